"""Binds a kernel's remaining calls to OpenCL's built-in functions, and refuses what has no counterpart."""

from __future__ import annotations

import re

from . import CompileError, llvm
from .editing import Builder, replace
from .llvm import Kind, Op, Value, c
from .printing import OPENCL_PRINTF

# Functions of <math.h> that OpenCL has under the same name.
_MATHS = re.compile(
    "a?(cos|sin|tan)h?|atan2|cbrt|ceil|copysign|(cos|sin)pi|erfc?|exp(10|2|m1)?|fabs|fdim|floor|fma|fmax|fmin"
    "|fmod|hypot|ilogb|ldexp|[lt]gamma|log(10|1p|2|b)?|nextafter|pow|remainder|rint|round|r?sqrt|trunc"
)
_RENAMED = {
    "fmuladd": "fma",
    "llrint": "rint",
    "llround": "round",
    "lrint": "rint",
    "lround": "round",
    "maximumnum": "fmax",
    "maxnum": "fmax",
    "minimumnum": "fmin",
    "minnum": "fmin",
    "nearbyint": "rint",
    "powi": "pown",
    "roundeven": "rint",
    "scalbn": "ldexp",
}
_HINTS = re.compile(r"llvm\.(assume|experimental\.noalias|invariant\.(start|end)|lifetime|prefetch)")
# Intrinsics that LLVM's back end turns into core SPIR-V.
_INTRINSICS = re.compile(r"llvm\.(abs|bswap|ctlz|ctpop|cttz|fshl|fshr|is\.fpclass|[su]m(in|ax))\.")
# Our headers declare OpenCL's functions under this prefix and their mangled names, so no user's function is one.
_OPENCL_PREFIX = "opencl."
_GROUP_ID, _LOCAL_ID = "_Z12get_group_idj", "_Z12get_local_idj"
_GROUP_COUNT, _LOCAL_SIZE = "_Z14get_num_groupsj", "_Z14get_local_sizej"


def adopt_opencl_names(module: llvm.Module) -> set[str]:
    """Gives the built-in functions that our headers declare their real names, and returns those."""
    adopted = {OPENCL_PRINTF}
    for function in llvm.functions(module):
        if llvm.name(function).startswith(_OPENCL_PREFIX):
            name = llvm.name(function)[len(_OPENCL_PREFIX) :]
            _vacate(module, name)
            llvm.rename(function, name)
            adopted.add(name)
    return adopted


def _vacate(module: llvm.Module, name: str) -> None:
    """A user's function may have the mangled name of one of OpenCL's."""
    taken = c.GetNamedFunction(module, name.encode())
    if taken and not c.IsDeclaration(taken):
        llvm.rename(taken, name + ".user")


def drop_hints(kernel: Value) -> None:
    for call in reversed(llvm.instructions(kernel, Op.CALL)):
        if _HINTS.match(llvm.callee(call)):
            replace(call, c.GetUndef(c.TypeOf(call)) if c.GetFirstUse(call) else 0)


def take_warp_function(kernel: Value) -> Value:
    """Removes the marks that warp functions leave. Returns the name in the first, or 0."""
    marks = [i for i in llvm.instructions(kernel, Op.CALL) if llvm.callee(i) == "__graphrt_uses_warps"]
    name = c.GetOperand(marks[0], 0) if marks else 0
    for mark in marks:
        replace(mark)
    return name


def _query(value: Value) -> tuple[str, Value]:
    """The work-item function that gave `value`, and its dimension. No answer is too large for an int."""
    while llvm.opcode(value) in (Op.TRUNC, Op.ZEXT, Op.SEXT) and llvm.bits(value) >= 32:
        value = c.GetOperand(value, 0)
    name = llvm.callee(value)
    return (
        (name, c.GetOperand(value, 0))
        if name in (_GROUP_ID, _LOCAL_ID, _GROUP_COUNT, _LOCAL_SIZE)
        else ("", 0)
    )


def _times_block_size(value: Value, factor: str) -> Value:
    """The dimension, if `value` is the block's size times that function of the same dimension."""
    if llvm.opcode(value) == Op.ZEXT:
        value = c.GetOperand(value, 0)
    if llvm.opcode(value) != Op.MUL:
        return 0
    factors = dict(map(_query, llvm.operands(value)))
    return factors[factor] if set(factors) == {factor, _LOCAL_SIZE} and len(set(factors.values())) == 1 else 0


def use_global_ids(kernel: Value) -> None:
    """A kernel that only asks for its place in the whole grid leaves the optimiser free to regroup its threads.

    A launch has fewer than 2^32 threads along each dimension, so the 32-bit forms never wrap.
    """

    def ask(instruction: Value, name: str, dimension: Value) -> None:
        at = Builder(instruction)
        answer = at.call_builtin(name, llvm.integer_type(64), dimension)
        for user in llvm.users(instruction):
            if llvm.opcode(user) == Op.ZEXT and llvm.bits(user) == 64 and llvm.bits(instruction) == 32:
                replace(user, answer)
        replace(instruction, at.resize(answer, c.TypeOf(instruction)))

    for instruction in llvm.instructions(kernel, Op.ADD, Op.MUL):
        left, right = llvm.operands(instruction)
        if dimension := _times_block_size(instruction, _GROUP_COUNT):
            ask(instruction, "_Z15get_global_sizej", dimension)
        elif llvm.opcode(instruction) == Op.ADD:
            for product, thread in ((left, right), (right, left)):
                if (dimension := _times_block_size(product, _GROUP_ID)) and _query(thread) == (
                    _LOCAL_ID,
                    dimension,
                ):
                    ask(instruction, "_Z13get_global_idj", dimension)
                    break


def _maths_name(name: str) -> str:
    for stem in [name.split(".")[1]] if name.startswith("llvm.") else [name, name.removesuffix("f")]:
        if _MATHS.fullmatch(stem) or stem in _RENAMED:
            return _RENAMED.get(stem, stem)
    return ""


def _call_maths(instruction: Value, name: str, arguments: list[Value]) -> bool:
    letters = {Kind.FLOAT.value: "f", Kind.DOUBLE.value: "d", Kind.INTEGER.value: "i"}
    if not arguments or not all(llvm.kind(a) in letters for a in arguments):
        return False
    at, wanted = Builder(instruction), c.TypeOf(instruction)
    mangled = f"_Z{len(name)}{name}" + "".join(letters[llvm.kind(a)] for a in arguments)
    _vacate(c.GetGlobalParent(c.GetBasicBlockParent(at.block)), mangled)
    result = at.call_builtin(mangled, wanted if name == "ilogb" else c.TypeOf(arguments[0]), *arguments)
    replace(instruction, result if c.TypeOf(result) == wanted else at.cast(Op.FP_TO_SI, result, wanted))
    return True


def _refusal(call: Value) -> str:
    called = c.GetCalledValue(call)
    if c.IsAInlineAsm(called):
        return "inline assembly is not supported"
    if not c.IsAFunction(called):
        return "calls through function pointers and virtual functions are not supported"
    title = llvm.demangle(llvm.name(called))
    if not c.IsDeclaration(called):
        return f"recursive and variadic functions are not supported: see {title}"
    if title in ("malloc", "free"):
        return "malloc, free, new and delete are not supported in device code"
    if title.startswith("llvm."):
        return f"the compiler's built-in {title} is not supported"
    return f"{title} is not defined in this file, and device code is not linked between files"


def bind_calls(kernel: Value, opencl_names: set[str]) -> None:
    for instruction in llvm.instructions(kernel, Op.FREM):
        _call_maths(instruction, "fmod", llvm.operands(instruction))
    for call in llvm.instructions(kernel, Op.CALL):
        name = llvm.callee(call)
        if name in opencl_names or _INTRINSICS.match(name) or name in ("_Z4fmodff", "_Z4fmoddd"):
            continue
        maths = _maths_name(name) if name and c.IsDeclaration(c.GetCalledValue(call)) else ""
        if not maths or not _call_maths(call, maths, llvm.arguments(call)):
            raise CompileError(_refusal(call))


def check_types(kernel: Value) -> None:
    """LLVM's back end would give other integers the next larger width, and with it other results."""
    for instruction in llvm.instructions(kernel):
        if llvm.opcode(instruction) == Op.ALLOCA and llvm.constant(c.GetOperand(instruction, 0)) is None:
            raise CompileError("alloca and arrays of variable length are not supported")
        for value in (instruction, *llvm.operands(instruction)):
            if llvm.bits(value) not in (0, 1, 8, 16, 32, 64):
                raise CompileError(
                    f"integers of {llvm.bits(value)} bits, from _BitInt or packed bit-fields, "
                    "are not supported"
                )
