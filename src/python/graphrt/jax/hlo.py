"""Reading StableHLO through jaxlib's bindings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from jax.interpreters.mlir import make_ir_context
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

from .arrays import TYPES, Shape, Type, Unsupported

# The bindings choose an object's class as the program runs, which their stubs cannot say.
Operation: TypeAlias = Any
Block: TypeAlias = Any
Value: TypeAlias = Any
dialect: Any = stablehlo


def version() -> list[int]:
    return [int(part) for part in dialect.get_current_version().split(".")]


@contextmanager
def read(artifact: bytes) -> Iterator[Operation]:
    """The module's operation, which lasts until the block ends."""
    with make_ir_context() as context:
        module = dialect.deserialize_portable_artifact(context, artifact)
        yield module.operation


def name_of(op: Operation) -> str:
    """Without the dialect if that is StableHLO. A custom call goes by its target."""
    name: str = op.operation.name
    if name == "stablehlo.custom_call":
        return f"custom_call {op.attributes['call_target_name'].value}"
    return name.removeprefix("stablehlo.")


def body_of(op: Operation, region: int = 0) -> Block:
    return op.regions[region].blocks[0]


def _tensor(value: Value) -> Any:
    tensor = value.type
    if not isinstance(tensor, ir.RankedTensorType) or not tensor.has_static_shape:
        raise Unsupported(f"the type {tensor}")
    return tensor


def type_of(value: Value) -> Type:
    name = str(_tensor(value).element_type)
    if name not in TYPES:
        spelled = {
            "f16": "float16",
            "bf16": "bfloat16",
            "complex<f32>": "complex64",
            "complex<f64>": "complex128",
        }
        raise Unsupported(f"the type {spelled[name]} ({name})" if name in spelled else f"the type {name}")
    return TYPES[name]


def shape_of(value: Value) -> Shape:
    return tuple(_tensor(value).shape)


def attribute(op: Operation, name: str, default: Any = None) -> Any:
    """The value of a number, a truth or a string."""
    return op.attributes[name].value if name in op.attributes else default  # noqa: SIM401


def integers(op: Operation, name: str, default: Shape = ()) -> Shape:
    return tuple(int(each) for each in op.attributes[name]) if name in op.attributes else default


def padding(op: Operation, rank: int) -> tuple[Shape, Shape]:
    """The low and the high padding of each axis."""
    if "padding" not in op.attributes or not rank:
        return (0,) * rank, (0,) * rank
    low, high = np.array(op.attributes["padding"]).reshape(rank, 2).T.tolist()
    return tuple(low), tuple(high)


def elements(op: Operation) -> bytes:
    """A constant's bytes: those of one element, if all are the same."""
    value = op.attributes["value"]
    array = np.asarray(value)
    contents: bytes = (array.flat[0] if value.is_splat else array).astype(type_of(op.result).name).tobytes()
    return contents
