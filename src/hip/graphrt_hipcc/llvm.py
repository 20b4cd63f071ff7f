"""LLVM's C API, from the shared library that clang runs on. Nothing of LLVM is needed to build libgraphrt."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import cache
from typing import Any

from . import CompileError

# References to LLVM's objects are their addresses; 0 is none.
Block = int
Module = int
Type = int
Value = int

LIBRARY = "libLLVM.so.22.1"

# Address spaces, as the SPIR-V target numbers them.
PRIVATE, GLOBAL, CONSTANT, SHARED, GENERIC = range(5)
EXTERNAL_LINKAGE, INTERNAL_LINKAGE = 0, 8
SPIR_FUNCTION, SPIR_KERNEL = 75, 76
FUNCTION_ATTRIBUTES = -1
EQUAL, UNSIGNED_LESS = 32, 36


class Op(IntEnum):
    RET = 1
    ADD = 8
    SUB = 10
    MUL = 12
    FREM = 19
    AND = 23
    OR = 24
    ALLOCA = 26
    LOAD = 27
    STORE = 28
    GEP = 29
    TRUNC = 30
    ZEXT = 31
    SEXT = 32
    FP_TO_SI = 34
    UI_TO_FP = 35
    SI_TO_FP = 36
    PTR_TO_INT = 39
    INT_TO_PTR = 40
    ICMP = 42
    PHI = 44
    CALL = 45
    SELECT = 46
    CMPXCHG = 56
    ATOMIC_RMW = 57
    SPACE_CAST = 60
    FREEZE = 68


class Kind(IntEnum):
    VOID = 0
    FLOAT = 2
    DOUBLE = 3
    INTEGER = 8
    STRUCT = 10
    ARRAY = 11
    POINTER = 12
    VECTOR = 13


_RETURN_INT = {
    "CountParams",
    "GetAlignment",
    "GetConstOpcode",
    "GetEnumAttributeKindForName",
    "GetFunctionCallConv",
    "GetInstructionOpcode",
    "GetIntTypeWidth",
    "GetMDKindIDInContext",
    "GetNNeg",
    "GetNumArgOperands",
    "GetNumOperands",
    "GetNumSuccessors",
    "GetOrdering",
    "GetPointerAddressSpace",
    "GetTargetFromTriple",
    "GetTypeKind",
    "GetVolatile",
    "IsDeclaration",
    "IsExternallyInitialized",
    "IsGlobalConstant",
    "IsNull",
    "IsUndef",
    "ParseIRInContext",
    "TargetMachineEmitToMemoryBuffer",
    "VerifyModule",
}


@cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(LIBRARY)
    except OSError as error:
        raise CompileError(f"LLVM's library is missing (Debian: libllvm22): {error}") from error


class _Api:
    """c.Name calls LLVMName. All arguments are integers or pointers, so each is passed as one machine word."""

    def __getattr__(self, name: str) -> Callable[..., int]:
        function = getattr(_library(), "LLVM" + name)
        function.restype = ctypes.c_int if name in _RETURN_INT else ctypes.c_int64

        def call(*arguments: Any) -> int:
            return int(function(*(ctypes.c_int64(a) if isinstance(a, int) else a for a in arguments)))

        setattr(self, name, call)
        return call


c = _Api()


def array(items: Sequence[int]) -> tuple[Any, int]:
    """The two arguments by which the API takes a list."""
    return (ctypes.c_void_p * len(items))(*items), len(items)


def sized_bytes(getter: Callable[..., int], subject: int) -> bytes:
    size = ctypes.c_size_t()
    return ctypes.string_at(getter(subject, ctypes.byref(size)), size.value)


def _checked(call: Callable[..., int], *arguments: Any, last: Sequence[Any] = ()) -> None:
    message = ctypes.c_char_p()
    if call(*arguments, ctypes.byref(message), *last):
        raise CompileError("LLVM failed: " + (message.value or b"").decode(errors="replace"))


# ---- Modules ----


@cache
def context() -> int:
    for part in ("TargetInfo", "Target", "TargetMC", "AsmPrinter"):
        getattr(c, "InitializeSPIRV" + part)()
    # Without the last, the optimiser would not know that signed indices never wrap.
    extensions = b"+SPV_KHR_shader_clock,+SPV_EXT_shader_atomic_float_add,+SPV_KHR_no_integer_wrap_decoration"
    options = [b"graphrt-hipcc", b"-spirv-ext=" + extensions]
    c.ParseCommandLineOptions(len(options), (ctypes.c_char_p * len(options))(*options), None)
    return c.ContextCreate()


def _machine(triple: bytes) -> int:
    target = ctypes.c_void_p()
    _checked(c.GetTargetFromTriple, triple, ctypes.byref(target))
    return c.CreateTargetMachine(target, triple, b"", b"", 0, 0, 0)


@cache
def _machine_for_passes() -> int:
    return _machine(b"spirv64")


def parse(code: bytes) -> Module:
    """Reads bitcode or text."""
    module = ctypes.c_void_p()
    buffer = c.CreateMemoryBufferWithMemoryRangeCopy(code, len(code), b"device code")
    _checked(c.ParseIRInContext, context(), buffer, ctypes.byref(module))
    return module.value or 0


def module_text(module: Module) -> bytes:
    return ctypes.string_at(c.PrintModuleToString(module))


def run_passes(module: Module, passes: str) -> None:
    error = c.RunPasses(module, passes.encode(), _machine_for_passes(), c.CreatePassBuilderOptions())
    if error:
        raise CompileError("LLVM failed: " + ctypes.string_at(c.GetErrorMessage(error)).decode())


def _write_spirv(module: Module, triple: bytes, pipe: int) -> None:
    object_file, buffer = 1, ctypes.c_void_p()
    c.SetTarget(module, triple)
    _checked(
        c.TargetMachineEmitToMemoryBuffer, _machine(triple), module, object_file, last=[ctypes.byref(buffer)]
    )
    with open(pipe, "wb") as file:
        file.write(ctypes.string_at(c.GetBufferStart(buffer), c.GetBufferSize(buffer)))


def emit_spirv(module: Module, version: str) -> bytes:
    """Runs the back end in a child process.

    It ends the process over what it cannot translate. It also keeps ids from one module to the next, and then
    defines some twice.
    """
    return_status = 2
    _checked(c.VerifyModule, module, return_status)
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            _write_spirv(module, f"spirv64v{version}".encode(), writing)
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as file:
        spirv = file.read()
    if os.waitpid(child, 0)[1] != 0 or not spirv:
        raise CompileError("LLVM could not translate it to SPIR-V")
    return spirv


def _linked(first: int, following: Callable[..., int]) -> Iterator[int]:
    while first:
        yield first
        first = following(first)


# These give lists, so that the caller may edit as it walks.


def functions(module: Module) -> list[Value]:
    return list(_linked(c.GetFirstFunction(module), c.GetNextFunction))


def variables(module: Module) -> list[Value]:
    return list(_linked(c.GetFirstGlobal(module), c.GetNextGlobal))


def blocks(function: Value) -> list[Block]:
    return list(_linked(c.GetFirstBasicBlock(function), c.GetNextBasicBlock))


def block_instructions(block: Block) -> list[Value]:
    return list(_linked(c.GetFirstInstruction(block), c.GetNextInstruction))


def instructions(function: Value, *wanted: Op) -> list[Value]:
    found = (i for block in blocks(function) for i in block_instructions(block))
    return [i for i in found if not wanted or opcode(i) in wanted]


def parameters(function: Value) -> list[Value]:
    return [c.GetParam(function, i) for i in range(c.CountParams(function))]


def operands(value: Value) -> list[Value]:
    return [c.GetOperand(value, i) for i in range(c.GetNumOperands(value))]


def users(value: Value) -> list[Value]:
    return list(dict.fromkeys(c.GetUser(use) for use in _linked(c.GetFirstUse(value), c.GetNextUse)))


# ---- Types ----


def integer_type(bits: int) -> Type:
    return c.IntTypeInContext(context(), bits)


def pointer_type(address_space: int) -> Type:
    return c.PointerTypeInContext(context(), address_space)


def void_type() -> Type:
    return c.VoidTypeInContext(context())


def kind(value: Value) -> int:
    return c.GetTypeKind(c.TypeOf(value))


def bits(value: Value) -> int:
    """An integer's width, else 0."""
    return c.GetIntTypeWidth(c.TypeOf(value)) if kind(value) == Kind.INTEGER else 0


def space(value: Value) -> int | None:
    return c.GetPointerAddressSpace(c.TypeOf(value)) if kind(value) == Kind.POINTER else None


@cache
def _layout() -> int:
    return c.CreateTargetDataLayout(_machine_for_passes())


def size_of(of: Type) -> int:
    return c.ABISizeOfType(_layout(), of)


def member_offset(aggregate: Type, index: int) -> int:
    if c.GetTypeKind(aggregate) == Kind.STRUCT:
        return c.OffsetOfElement(_layout(), aggregate, index)
    return index * size_of(c.GetElementType(aggregate))


# ---- Values ----


def name(value: Value) -> str:
    return sized_bytes(c.GetValueName2, value).decode().lstrip("\1")


def rename(value: Value, text: str) -> None:
    c.SetValueName2(value, text.encode(), len(text.encode()))


def demangle(symbol: str) -> str:
    convert = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    convert.restype = ctypes.c_char_p
    text = convert(symbol.encode(), None, None, None) if symbol.startswith("_Z") else None
    return str(text.decode()) if text else symbol


def opcode(value: Value) -> int:
    """Of an instruction or a constant expression, else 0."""
    return c.GetInstructionOpcode(value) or (c.GetConstOpcode(value) if c.IsAConstantExpr(value) else 0)


def integer(value: int, width: int = 64) -> Value:
    return c.ConstInt(integer_type(width), value % (1 << width), 0)


def constant(value: Value) -> int | None:
    return c.ConstIntGetSExtValue(value) if c.IsAConstantInt(value) else None


def callee(value: Value) -> str:
    """The name of the function that `value` calls directly, else an empty one."""
    called = c.GetCalledValue(value) if opcode(value) == Op.CALL else 0
    return name(called) if called and c.IsAFunction(called) else ""


def arguments(call: Value) -> list[Value]:
    return operands(call)[: c.GetNumArgOperands(call)]


def base_and_offset(pointer: Value) -> tuple[Value, int]:
    """Looks through casts and constant indices."""
    if opcode(pointer) == Op.SPACE_CAST:
        return base_and_offset(c.GetOperand(pointer, 0))
    if opcode(pointer) != Op.GEP or not all(map(c.IsAConstantInt, operands(pointer)[1:])):
        return pointer, 0
    first, *rest = map(c.ConstIntGetSExtValue, operands(pointer)[1:])
    inside = c.GetGEPSourceElementType(pointer)
    base, offset = base_and_offset(c.GetOperand(pointer, 0))
    offset += first * size_of(inside)
    for index in rest:
        offset += member_offset(inside, index)
        is_struct = c.GetTypeKind(inside) == Kind.STRUCT
        inside = c.StructGetTypeAtIndex(inside, index) if is_struct else c.GetElementType(inside)
    return base, offset


def attribute_kind(attribute: str) -> int:
    return c.GetEnumAttributeKindForName(attribute.encode(), len(attribute))


def add_attribute(function: Value, index: int, attribute: str, value: int = 0) -> None:
    c.AddAttributeAtIndex(function, index, c.CreateEnumAttribute(context(), attribute_kind(attribute), value))
