"""The PJRT plug-in, through ctypes. The structs are those of its program.h."""

from __future__ import annotations

import ctypes
import traceback
from collections.abc import Sequence
from ctypes import c_char, c_char_p, c_int32, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any

import numpy as np
from jaxlib import xla_client

from .._library import FOLDER, Error
from . import device, hlo
from .arrays import Buffer, Unsupported
from .graph import nodes_of
from .lowering import lower
from .memory import assign_memory
from .program import Launch, Program, walk

PATH = str(FOLDER / "libgraphrt_pjrt.so.0")
library = ctypes.CDLL(PATH)

_NONE = -1
_WHILE, _SWITCH = 1, 2
_NOT_SUPPORTED, _UNKNOWN = 801, 999


class _Buffer(ctypes.Structure):
    _fields_ = [("storage", c_int32), ("index", c_int32), ("bytes", c_uint64), ("contents", c_char_p)]


class _Input(ctypes.Structure):
    _fields_ = [("bytes", c_uint64), ("is_donated", c_int32)]


class _Output(ctypes.Structure):
    _fields_ = [("type", c_int32), ("donor", c_int32), ("rank", c_uint32)]


class _Argument(ctypes.Structure):
    _fields_ = [("buffer", c_int32), ("value", c_uint64)]


class _Node(ctypes.Structure):
    _fields_ = [
        ("function", c_void_p),
        ("parent", c_int32),
        ("body", c_uint32),
        ("first_argument", c_uint32),
        ("argument_count", c_uint32),
        ("first_dependency", c_uint32),
        ("dependency_count", c_uint32),
        ("grid", c_uint32 * 3),
        ("block", c_uint32 * 3),
        ("conditional_type", c_int32),
        ("body_count", c_uint32),
    ]


class _List(ctypes.Structure):
    _fields_ = [("at", c_void_p), ("count", c_size_t)]


class _Description(ctypes.Structure):
    _fields_ = [("device", c_int32), ("lists", _List * 9)]


def _array(type: Any, items: Sequence[Any] | bytes) -> Any:
    return (type * len(items))(*items)


def _graph_lists(program: Program) -> list[Any]:
    """The nodes, their arguments and their dependencies."""
    functions = device.build(
        program.device, {launch.name: launch.source for launch, _ in walk(program.steps)}
    )
    numbers: dict[Buffer | None, int] = {buffer: number for number, buffer in enumerate(program.buffers)}
    nodes: list[_Node] = []
    arguments: list[tuple[int, int]] = []
    dependencies: list[int] = []
    for node in nodes_of(program.steps):
        step = node.step
        own = step.arguments if isinstance(step, Launch) else [(step.condition, 0)]
        parent = _NONE if node.parent is None else node.parent
        packed = _Node(
            None, parent, node.body, len(arguments), len(own), len(dependencies), len(node.dependencies)
        )
        if isinstance(step, Launch):
            packed.function, packed.grid, packed.block = functions[step.name], step.grid, step.block
        else:
            packed.conditional_type, packed.body_count = _WHILE if step.is_loop else _SWITCH, len(step.bodies)
        nodes.append(packed)
        arguments += [(numbers[buffer] if buffer else _NONE, value) for buffer, value in own]
        dependencies += node.dependencies
    return [_array(_Node, nodes), _array(_Argument, arguments), _array(c_uint32, dependencies)]


def _accept(compilation: int, program: Program) -> None:
    outputs = [
        (each.view.type.pjrt, _NONE if each.donor is None else each.donor, each.view.rank)
        for each in program.outputs
    ]
    lists = [
        _array(c_char, program.name.encode()),
        _array(c_char, _assignment(program.device.number)),
        _array(_Input, [(each.bytes, each.is_donated) for each in program.inputs]),
        _array(_Output, outputs),
        _array(c_int64, [extent for each in program.outputs for extent in each.view.shape]),
        _array(_Buffer, [(each.storage, each.index, each.bytes, each.contents) for each in program.buffers]),
        *_graph_lists(program),
    ]
    description = _Description(
        program.device.number, tuple((ctypes.addressof(each), len(each)) for each in lists)
    )
    library.grtPjrtAccept(c_void_p(compilation), ctypes.byref(description))


def _assignment(number: int) -> bytes:
    return bytes(xla_client.DeviceAssignment.create(np.array([[number]])).serialize())


def _chosen_device(serialised_options: bytes) -> int:
    options = xla_client.CompileOptions.ParseFromString(serialised_options)
    if (count := options.num_replicas * options.num_partitions) > 1:
        raise Unsupported(f"a function that is replicated or sharded over {count} devices")
    if options.device_assignment is None:
        return 0
    # The bindings do not show an assignment's contents.
    return [_assignment(number) for number in range(device.count())].index(
        options.device_assignment.serialize()
    )


def _compile(compilation: int, code: int, code_size: int, options: int, options_size: int) -> None:
    def refuse(error: int, reason: str) -> None:
        library.grtPjrtRefuse(c_void_p(compilation), error, reason.encode(errors="replace"))

    try:
        chosen = device.describe(_chosen_device(ctypes.string_at(options, options_size)))
        program = lower(ctypes.string_at(code, code_size), chosen)
        assign_memory(program)
        _accept(compilation, program)
    except Unsupported as obstacle:
        refuse(_NOT_SUPPORTED, f"graphrt does not support {obstacle}")
    except Error as error:
        refuse(_UNKNOWN, str(error))
    except BaseException:  # nothing can be raised through the plug-in
        refuse(_UNKNOWN, f"graphrt's compiler failed:\n{traceback.format_exc()}")


_compiler = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_size_t, c_void_p, c_size_t)(_compile)
library.grtPjrtSetCompiler(_compiler, _array(c_int64, hlo.version()))
