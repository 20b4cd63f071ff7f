"""Kernels in which each work-item makes one element from the same element of each operand; copies too."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence

import numpy as np

from . import scalar
from .arrays import Type, View, collapse
from .kernel import Kernel
from .program import Launch, Program

Formula = Callable[[Kernel, Sequence[str]], str]


def _launch(
    program: Program,
    label: str,
    result: View,
    operands: Sequence[View],
    formula: Formula,
    replaces: bool = False,
) -> Launch:
    views = collapse([result, *operands])
    result, *operands = views if views[0].rank else [view.broadcast((1,)) for view in views]
    kernel = Kernel(program, label)
    at = kernel.items(result.shape, is_square=any(abs(view.strides[-1]) > 16 for view in operands))
    # The library keeps an array in registers only if a kernel reads it through one pointer.
    load = functools.cache(lambda view, _: kernel.load(view, at))
    value = formula(kernel, [load(view, None if view.buffer else i) for i, view in enumerate(operands)])
    kernel.line(f"{kernel.element(result, at, replaces=replaces)} = {value};")
    launch = kernel.finish()
    if result.is_whole:
        aligned = [view.is_whole and view.type.size == result.type.size for view in operands]
        crossed = {view.buffer for view, is_aligned in zip(operands, aligned, strict=True) if not is_aligned}
        launch.in_place = [view.buffer for view in operands if view.buffer and view.buffer not in crossed]
    return launch


def apply(program: Program, label: str, type: Type, operands: Sequence[View], formula: Formula) -> View:
    """Operands have one shape or are scalars. Along an axis where none varies, one element is computed."""
    shape = max((operand.shape for operand in operands), key=len)
    operands = [operand if operand.rank else operand.broadcast(shape) for operand in operands]
    varying = [
        n if any(view.strides[axis] for view in operands) else min(n, 1) for axis, n in enumerate(shape)
    ]
    result = program.array(type, varying)
    if result.buffer:
        _launch(program, label, result, [view.strided(varying, view.strides) for view in operands], formula)
    return result.broadcast(shape, range(len(shape)))


def write(program: Program, target: View, source: View, replaces: bool = False) -> None:
    """Copies elements. Unless it `replaces` the target's buffer, the rest of that keeps its contents."""
    if target.size:
        bits = target.type.unsigned
        launch = _launch(
            program, "copy", target.retype(bits), [source.retype(bits)], lambda _, x: x[0], replaces
        )
        launch.is_move = bool(launch.in_place)


def copy(program: Program, source: View) -> View:
    """The same array in a buffer of its own. The copy is dropped later if the two can share one."""
    result = program.array(source.type, source.shape)
    write(program, result, source)
    return result


def assign(program: Program, targets: Sequence[View], sources: Sequence[View]) -> None:
    """Overwrites whole buffers, all at once: a source may be another's target."""
    for target, saved in zip(targets, [copy(program, source) for source in sources], strict=True):
        write(program, target, saved, replaces=True)


def reshape(program: Program, view: View, shape: Sequence[int]) -> View:
    result = view.reshape(shape) or copy(program, view).reshape(shape)
    assert result
    return result


def convert(program: Program, view: View, type: Type) -> View:
    if view.type == type or (view.type.is_integer and type.is_integer and view.type.size == type.size):
        return view.retype(type)
    if not view.buffer and (type.is_float or not view.type.is_float):
        number = np.frombuffer(view.bits.to_bytes(view.type.size, "little"), view.type.name)
        with np.errstate(all="ignore"):
            return View.splat(type, view.shape, int.from_bytes(number.astype(type.name).tobytes(), "little"))
    return apply(program, "convert", type, [view], lambda _, x: scalar.convert(view.type, type, x[0]))


def bitcast(program: Program, view: View, type: Type, shape: Sequence[int]) -> View:
    if type.size == view.type.size:
        return view.retype(type)
    count = view.size * view.type.size // type.size
    return reshape(program, View(type, (count,), (1,), copy(program, view).buffer), shape)
