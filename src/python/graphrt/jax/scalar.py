"""StableHLO's elementwise operations as expressions in OpenCL C, with XLA's results where C has none."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from . import hlo
from .arrays import BOOL, FLOAT32, Type, Unsupported

# In a template, {0} and so on are the operands; {T} is their type and {bits} its width; {S} and {U} are the
# signed and unsigned types of that width, and {W} the type in which arithmetic wraps.
_FLOAT = {
    "abs": "fabs({0})",
    "add": "{0} + {1}",
    "atan2": "atan2({0}, {1})",
    "cbrt": "cbrt({0})",
    "ceil": "ceil({0})",
    "cosine": "cos({0})",
    "divide": "{0} / {1}",
    "exp2": "exp2({0})",
    "exponential": "exp({0})",
    "exponential_minus_one": "expm1({0})",
    "floor": "floor({0})",
    "fma": "fma({0}, {1}, {2})",
    "is_finite": "fabs({0}) < INFINITY",
    "log": "log({0})",
    "log2": "log2({0})",
    "log_plus_one": "log1p({0})",
    "logistic": "1 / (1 + exp(-{0}))",
    "maximum": "({0} > {1}) | ({0} != {0}) ? {0} : {1}",
    "minimum": "({0} < {1}) | ({0} != {0}) ? {0} : {1}",
    "multiply": "{0} * {1}",
    "negate": "-{0}",
    "power": "pow({0}, {1})",
    "remainder": "fmod({0}, {1})",
    "round_nearest_afz": "round({0})",
    "round_nearest_even": "rint({0})",
    "rsqrt": "1 / sqrt({0})",
    "sign": "{0} > 0 ? 1 : {0} < 0 ? -1 : {0}",
    "sine": "sin({0})",
    "sqrt": "sqrt({0})",
    "subtract": "{0} - {1}",
    "tan": "tan({0})",
    "tanh": "tanh({0})",
}
_BITWISE = {"and": "{0} & {1}", "or": "{0} | {1}", "xor": "{0} ^ {1}"}
_BOOL = _BITWISE | {
    "add": "{0} | {1}",
    "maximum": "{0} | {1}",
    "minimum": "{0} & {1}",
    "multiply": "{0} & {1}",
    "not": "{0} ^ 1",
}
_UNSIGNED = _BITWISE | {
    "abs": "{0}",
    "add": "({W}){0} + ({W}){1}",
    "count_leading_zeros": "clz({0})",
    "divide": "{1} == 0 ? ({T})-1 : {0} / ({1} == 0 ? 1 : {1})",
    "maximum": "{0} > {1} ? {0} : {1}",
    "minimum": "{0} < {1} ? {0} : {1}",
    "multiply": "({W}){0} * ({W}){1}",
    "negate": "-({W}){0}",
    "not": "~{0}",
    "popcnt": "popcount({0})",
    "remainder": "{1} == 0 ? {0} : {0} % ({1} == 0 ? 1 : {1})",
    "shift_left": "({U}){1} < {bits} ? ({W}){0} << {1} : 0",
    "shift_right_arithmetic": "({S}){0} >> (({U}){1} < {bits} ? {1} : {bits} - 1)",
    "shift_right_logical": "({U}){1} < {bits} ? ({U}){0} >> {1} : 0",
    "sign": "{0} != 0",
    "subtract": "({W}){0} - ({W}){1}",
}
# A divisor is never 0 or -1, even where the quotient is not used: vector code computes both arms.
_SIGNED = _UNSIGNED | {
    "abs": "{0} < 0 ? -({W}){0} : ({W}){0}",
    "divide": "{1} == 0 ? -1 : {1} == -1 ? ({T})-({W}){0} : {0} / (({1} == 0) | ({1} == -1) ? 1 : {1})",
    "remainder": "{1} == 0 ? {0} : {0} % (({1} == 0) | ({1} == -1) ? 1 : {1})",
    "sign": "({0} > 0) - ({0} < 0)",
}
_COMPARISONS = {"EQ": "==", "NE": "!=", "LT": "<", "LE": "<=", "GT": ">", "GE": ">="}

# Declares a variable of a C type, with a value, and returns its name.
Let = Callable[[str, str], str]


def literal(type: Type, bits: int) -> str:
    return f"as_{type.c}(({type.unsigned.c}){bits:#x}{'ul' if type.size == 8 else 'u'})"


def by_name(name: str, type: Type, operands: Sequence[str]) -> str:
    table = _FLOAT if type.is_float else _BOOL if type == BOOL else _SIGNED if type.is_signed else _UNSIGNED
    if name not in table:
        raise Unsupported(f"the operation stablehlo.{name} on {type.name}")
    return table[name].format(
        *operands, T=type.c, S=type.signed.c, U=type.unsigned.c, W=type.wrapping.c, bits=type.bits
    )


def convert(source: Type, target: Type, x: str) -> str:
    if target == BOOL:
        return f"{x} != 0"
    if not source.is_float or target.is_float:
        return f"({target.c}){x}"
    # Saturates, with 0 for NaN. Not every driver's convert_T_sat does.
    least, most = int(np.iinfo(target.name).min), int(np.iinfo(target.name).max)
    suffix = "f" if source == FLOAT32 else ""
    return (
        f"{x} >= {most + 1}.0{suffix} ? {literal(target, most)} : {x} > {least}.0{suffix} ? ({target.c}){x} : "
        f"{x} == {x} ? {literal(target, least % 2**target.bits)} : 0"
    )


def _total_order(type: Type, x: str) -> str:
    """A key that sorts floats from -NaN to NaN, with -0 below 0."""
    if not type.is_float:
        return x
    bits = f"as_{type.signed.c}({x})"
    return f"({bits} < 0 ? {bits} ^ {literal(type.signed, 2 ** (type.bits - 1) - 1)} : {bits})"


def _compare(let: Let, op: hlo.Operation, type: Type, x: Sequence[str]) -> str:
    if "compare_type" in op.attributes and "TOTALORDER" in str(op.attributes["compare_type"]):
        x = [_total_order(type, each) for each in x]
    direction = hlo.dialect.ComparisonDirectionAttr(op.attributes["comparison_direction"]).value
    return f"{x[0]} {_COMPARISONS[direction]} {x[1]}"


def _clamp(let: Let, op: hlo.Operation, type: Type, x: Sequence[str]) -> str:
    return by_name("minimum", type, [let(type.c, by_name("maximum", type, [x[1], x[0]])), x[2]])


def _power(let: Let, op: hlo.Operation, type: Type, x: Sequence[str]) -> str:
    if type.is_float:
        return by_name("power", type, x)
    wide = type.wrapping.c
    square, product = let(wide, x[0]), "1"
    for bit in range(type.bits):
        product = let(wide, f"{x[1]} >> {bit} & 1 ? {product} * {square} : {product}")
        square = let(wide, f"{square} * {square}")
    return f"{x[1]} >= 0 || {x[0]} == 1 || {x[0]} == -1 ? {product} : 0" if type.is_signed else product


def _reduce_precision(let: Let, op: hlo.Operation, type: Type, x: Sequence[str]) -> str:
    word, info = type.unsigned, np.finfo(type.name)
    exponent_bits, dropped = (
        hlo.attribute(op, "exponent_bits"),
        info.nmant - hlo.attribute(op, "mantissa_bits"),
    )
    bits = let(word.c, f"as_{word.c}({x[0]})")
    if dropped > 0:
        to_even = f"{literal(word, 2 ** (dropped - 1) - 1)} + ({bits} >> {dropped} & 1)"
        bits = let(word.c, f"({bits} + {to_even}) >> {dropped} << {dropped}")
    if exponent_bits < info.nexp:
        bias, reach = 2 ** (info.nexp - 1) - 1, 2 ** (exponent_bits - 1) - 1
        exponent = let(word.c, f"{bits} << 1 >> {info.nmant + 1}")
        sign = let(word.c, f"{bits} & {literal(word, 2 ** (type.bits - 1))}")
        infinity = f"{sign} | {literal(word, 2**info.nexp - 1 << info.nmant)}"
        bits = let(
            word.c,
            f"{exponent} > {bias + reach} ? {infinity} : {exponent} <= {bias - reach} ? {sign} : {bits}",
        )
    return f"{x[0]} != {x[0]} ? {x[0]} : as_{type.c}({bits})"


_RULES: dict[str, Callable[[Let, hlo.Operation, Type, Sequence[str]], str]] = {
    "bitcast_convert": lambda let, op, type, x: f"as_{hlo.type_of(op.result).c}({x[0]})",
    "clamp": _clamp,
    "compare": _compare,
    "convert": lambda let, op, type, x: convert(type, hlo.type_of(op.result), x[0]),
    "power": _power,
    "reduce_precision": _reduce_precision,
    "select": lambda let, op, type, x: f"{x[0]} ? {x[1]} : {x[2]}",
}
NAMES = frozenset({*_FLOAT, *_BOOL, *_SIGNED, *_RULES})


def expression(let: Let, op: hlo.Operation, operands: Sequence[str]) -> str:
    """One element of the result of an operation in NAMES. The operands are variables."""
    name, type = hlo.name_of(op), hlo.type_of(op.operands[0])
    return _RULES[name](let, op, type, operands) if name in _RULES else by_name(name, type, operands)
