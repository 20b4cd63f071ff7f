"""From clang's device code for a source file to its image, which has a SPIR-V module for each kernel.

Modules of their own let the runtime build only the kernels that a program uses, and keep a kernel that a device
cannot run from stopping the others.
"""

from __future__ import annotations

import re
from pathlib import Path

from . import CompileError, calls, image, llvm
from .copies import expand_copies
from .editing import (
    SIMPLIFY,
    expand_constant_expressions,
    mark_for_inlining,
    restore_signed_conversions,
    simplify,
)
from .flow import threads_may_miss_a_barrier
from .llvm import Module, Value, c
from .parameters import copy_changed_structs, rebuild_kernel
from .printing import lower_printf, lower_traps
from .rounds import MEET, MOST_THREADS_IN_WARPS, run_in_rounds
from .spaces import follows_stored_pointers, infer_spaces, remove_generic_pointers
from .variables import Variables, string_literal

WARP_SIZE = 32


def _kernels(module: Module) -> list[Value]:
    defined = (f for f in llvm.functions(module) if not c.IsDeclaration(f))
    return [f for f in defined if c.GetFunctionCallConv(f) == llvm.SPIR_KERNEL]


def _launch_bounds(module: Module) -> dict[str, int]:
    annotations = c.GetNamedGlobal(module, b"llvm.global.annotations")
    bounds = {}
    for entry in llvm.operands(c.GetInitializer(annotations)) if annotations else []:
        subject, label, _, _, values = llvm.operands(entry)
        if string_literal(label) == b"launch_bounds":
            threads = c.GetAggregateElement(c.GetInitializer(llvm.base_and_offset(values)[0]), 0)
            bounds[llvm.name(llvm.base_and_offset(subject)[0])] = llvm.constant(threads) or 0
    return bounds


def _inline_everything(module: Module) -> None:
    for variable in llvm.variables(module):
        if llvm.name(variable).startswith("llvm."):
            c.DeleteGlobal(variable)
    kernels = _kernels(module)
    for function in llvm.functions(module):
        if function in kernels or llvm.name(function) == MEET:
            c.SetComdat(function, 0)
            c.SetLinkage(function, llvm.EXTERNAL_LINKAGE)
        elif not c.IsDeclaration(function):
            mark_for_inlining(function)
            for call in filter(c.IsACallInst, llvm.users(function)):
                c.RemoveCallSiteEnumAttribute(call, llvm.FUNCTION_ATTRIBUTES, llvm.attribute_kind("noinline"))
    each_function = f"function(lower-expect,lower-constant-intrinsics,{SIMPLIFY},tailcallelim)"
    llvm.run_passes(
        module, f"globaldce,{each_function},cgscc(devirt<4>(inline,function({SIMPLIFY}))),globaldce"
    )


def _drop_unused(module: Module) -> None:
    for variable in llvm.variables(module):
        if not c.IsDeclaration(variable):
            c.SetComdat(variable, 0)
            c.SetLinkage(variable, llvm.INTERNAL_LINKAGE)
    llvm.run_passes(module, "globaldce")


def _isolate(module: Module, symbol: str) -> Value:
    copy = c.CloneModule(module)
    for other in _kernels(copy):
        if llvm.name(other) != symbol:
            c.SetLinkage(other, llvm.INTERNAL_LINKAGE)
    _drop_unused(copy)
    return c.GetNamedFunction(copy, symbol.encode())


def _entry_name(title: str) -> str:
    """What logs and pictures call the kernel. The prefix keeps it from OpenCL's words."""
    bare = title.removeprefix("void ").replace("(anonymous namespace)::", "").partition("(")[0]
    return "hip_" + re.sub(r"[^A-Za-z0-9]+", "_", bare).strip("_")[:60]


def _require_warps(kernel: Value) -> None:
    label = b"intel_reqd_sub_group_size"
    node = c.MDNodeInContext2(llvm.context(), *llvm.array([c.ValueAsMetadata(llvm.integer(WARP_SIZE, 32))]))
    c.GlobalSetMetadata(kernel, c.GetMDKindIDInContext(llvm.context(), label, len(label)), node)


def _lower(kernel: Value, found: image.Kernel, variables: Variables, opencl_names: set[str]) -> Module:
    calls.drop_hints(kernel)
    infer_spaces(kernel)
    warp_function = calls.take_warp_function(kernel)
    found.warp_function = (string_literal(warp_function) or b"").decode() if warp_function else ""
    lower_printf(kernel)
    lower_traps(kernel, found.title)
    # Once to see which structs are only read, and again for the copies of the others.
    for step in (expand_copies, simplify, copy_changed_structs, simplify, expand_copies, simplify):
        step(kernel)
    calls.drop_hints(kernel)
    calls.bind_calls(kernel, opencl_names)
    calls.use_global_ids(kernel)
    calls.check_types(kernel)
    kernel, found.hidden = rebuild_kernel(kernel, found.entry, variables)
    _drop_unused(c.GetGlobalParent(kernel))
    module = remove_generic_pointers(kernel)
    c.DisposeModule(c.GetGlobalParent(kernel))

    (kernel,) = _kernels(module)
    simplify(kernel)
    found.follows_pointers = follows_stored_pointers(kernel)
    return module


def _emit(
    lowered: Module, keep_as: str | None, *, native_warps: bool = False, emulate_warps: bool = False
) -> bytes:
    module = c.CloneModule(lowered)
    (kernel,) = _kernels(module)
    meet = c.GetNamedFunction(module, MEET.encode())
    if meet and (emulate_warps or threads_may_miss_a_barrier(kernel)):
        run_in_rounds(kernel, emulate_warps=emulate_warps)
    elif meet:
        c.DeleteFunction(meet)
    if native_warps:
        _require_warps(kernel)
    _drop_unused(module)
    expand_constant_expressions(kernel)
    restore_signed_conversions(kernel)
    if keep_as:
        Path(f"{keep_as}.ll").write_bytes(llvm.module_text(module))
    spirv = llvm.emit_spirv(module, "1.3" if native_warps else "1.2")
    if keep_as:
        Path(f"{keep_as}.spv").write_bytes(spirv)
    c.DisposeModule(module)
    return spirv


def compile_device_code(bitcode: bytes, keep_as: str | None) -> bytes:
    """Returns the image. With `keep_as`, each kernel's last LLVM IR and its SPIR-V go to files that start so."""
    module = llvm.parse(bitcode)
    bounds, variables = _launch_bounds(module), Variables(module)
    opencl_names = calls.adopt_opencl_names(module)
    _inline_everything(module)
    kernels = []
    for number, symbol in enumerate(map(llvm.name, _kernels(module))):
        title = llvm.demangle(symbol)
        found = image.Kernel(symbol, title, _entry_name(title), max_threads=bounds.get(symbol, 0))
        stem = keep_as and f"{keep_as}-{number}-{found.entry}"
        try:
            lowered = _lower(_isolate(module, symbol), found, variables, opencl_names)
            found.spirv = _emit(lowered, stem, native_warps=bool(found.warp_function))
            if found.warp_function:
                found.spirv_without_warps = _emit(lowered, stem and f"{stem}-rounds", emulate_warps=True)
                found.max_threads = min(found.max_threads or MOST_THREADS_IN_WARPS, MOST_THREADS_IN_WARPS)
        except CompileError as error:
            raise CompileError(f"in kernel {title}: {error}") from error
        c.DisposeModule(lowered)
        kernels.append(found)
    return image.pack(kernels, variables.described)
