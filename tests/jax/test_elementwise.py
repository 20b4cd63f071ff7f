import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from reference import agree, agree_each, array, assert_same, on, shape

COMPARISONS = [lax.eq, lax.ne, lax.lt, lax.le, lax.gt, lax.ge]


def corners(rng, dtype):
    """Every pair of the type's awkward values, and some random ones."""
    if np.dtype(dtype).kind == "f":
        special = [
            0.0,
            -0.0,
            0.5,
            -0.5,
            1,
            -1,
            1.5,
            2.5,
            -2.5,
            3,
            1e-6,
            20,
            -90,
            1e20,
            np.inf,
            -np.inf,
            np.nan,
        ]
    else:
        info = np.iinfo(dtype)
        special = [
            n for n in (0, 1, 2, 3, -1, -2, info.bits - 1, info.bits, info.min, info.max) if n >= info.min
        ]
    values = np.concatenate([np.array(special, dtype), array(rng, shape(rng, 1, 20), dtype)])
    return [each.ravel() for each in np.meshgrid(values, values)]


def each(functions, *arguments):
    return {function.__name__: (function, *arguments) for function in functions}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_floats(rng, dtype):
    x, y = corners(rng, dtype)
    unary = [lax.abs, lax.neg, lax.sign, lax.floor, lax.ceil, lax.round, jnp.rint, lax.is_finite, lax.sqrt]
    unary += [lax.rsqrt, lax.cbrt, lax.exp, lax.expm1, lax.log, lax.log1p, lax.logistic, lax.tanh, lax.sin]
    unary += [lax.cos, lax.tan, lax.erf, lax.exp2, jnp.log2]
    binary = [lax.add, lax.sub, lax.mul, lax.div, lax.rem, lax.max, lax.min, lax.pow, lax.atan2]
    cases = each(unary, x) | each(binary + COMPARISONS, x, y)
    cases["clamp"] = (lambda x, y: lax.clamp(np.array(-1, dtype), x, jnp.abs(y)), x, y)
    cases["select"] = (lambda x, y: (jnp.where(x < y, x, y), lax.select(x[0] < 1, x, y)), x, y)
    for bits in [(5, 10), (8, 7)]:
        cases[f"precision {bits}"] = (lambda x, bits=bits: lax.reduce_precision(x, *bits), x)
    agree_each(cases)


@pytest.mark.parametrize("function", [lax.exp, lax.tanh, lax.log], ids=lambda function: function.__name__)
def test_functions_are_within_a_few_ulps_over_all_floats(function):
    x = np.arange(0, 2**32, 8191, dtype=np.uint64).astype(np.uint32).view(np.float32)
    x = x[~(np.abs(x) < np.finfo(np.float32).tiny)]
    with np.errstate(all="ignore"):
        exact = getattr(np, function.__name__)(x.astype(np.float64)).astype(np.float32)
    np.testing.assert_allclose(on("graphrt", function, x), exact, rtol=5e-7, atol=np.finfo(np.float32).tiny)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "uint32", "int64"])
def test_integers(rng, dtype):
    x, y = corners(rng, dtype)
    unary = [lax.neg, lax.sign, lax.bitwise_not, lax.population_count, lax.clz, jnp.abs]
    binary = [lax.add, lax.sub, lax.mul, lax.div, lax.rem, lax.max, lax.min, lax.bitwise_and, lax.bitwise_or]
    binary += [lax.bitwise_xor, lax.shift_left, lax.shift_right_logical, lax.shift_right_arithmetic]
    agree_each(each(unary, x) | each([*binary, lax.eq, lax.lt], x, y))


def test_bools(rng):
    x, y = array(rng, (2, *shape(rng, 2)), bool)
    binary = [jnp.add, jnp.multiply, jnp.maximum, jnp.minimum, jnp.logical_xor, lax.ne, lax.lt]
    agree_each(each([jnp.logical_not], x) | each(binary, x, y))


def test_conversions(rng):
    floats = np.array(
        [0, -0.0, 0.9, -0.9, -1.5, 127.5, 200, -200, 7e4, 2**31, -(2**31), 5e9, 2e19, -2e19, np.inf, np.nan]
    )
    sources = {"float32": floats.astype("float32"), "float64": floats}
    sources |= {dtype: array(rng, 20, dtype) for dtype in ("bool", "int8", "uint32", "int64")}
    targets = ["bool", "int8", "uint16", "int32", "uint64", "float32", "float64"]
    agree(
        lambda xs: {f"{a} to {b}": lax.convert_element_type(x, b) for a, x in xs.items() for b in targets},
        sources,
    )


def test_bitcasts(rng):
    def casts(x, small):
        cast = lax.bitcast_convert_type
        return (
            cast(x, "int32"),
            cast(x.T, "uint8"),
            cast(small[1:], "uint32"),
            cast(jnp.ones(3, "float32"), "int16"),
        )

    agree(casts, array(rng, shape(rng, 2)), array(rng, (5, 4), "uint8"))


def test_functions_that_are_made_of_others(rng):
    x = np.clip(array(rng, 50) / 3, -0.99, 0.99)
    functions = [
        lax.erf_inv,
        lax.erfc,
        lax.lgamma,
        lax.asin,
        lax.atanh,
        lax.sinh,
        jax.nn.gelu,
        jax.nn.softplus,
    ]
    agree_each(
        each(functions, x) | each([lax.nextafter, jnp.hypot, jnp.copysign], x, x[::-1]), tolerance=1e-4
    )


def test_broadcasts_of_any_rank(rng, both_forms):
    cases = {}
    for rank in range(6):
        full = shape(rng, rank, 5)
        parts = [
            [n if keep else 1 for n, keep in zip(full, rng.random(rank) < 0.6, strict=True)] for _ in "ab"
        ]
        cases[f"rank {rank}"] = (
            lambda a, b, c: a - b - c.T,
            *(array(rng, each) for each in (*parts, full[::-1])),
        )
    cases["tall"] = (lax.sub, array(rng, (70001, 2)), array(rng, (1, 2)))
    agree_each(cases)


def test_random_numbers_are_those_of_the_cpu():
    def draw(seed):
        keys = jax.random.split(jax.random.fold_in(jax.random.key(seed), 5), 6)
        return (
            jax.random.bits(keys[0], (3, 5), "uint32"),
            jax.random.uniform(keys[1], (9,), "float32"),
            jax.random.normal(keys[2], (4, 4), "float32"),
            jax.random.randint(keys[3], (7,), -5, 90, "int32"),
            jax.random.permutation(keys[4], 13),
            jax.random.categorical(keys[5], jnp.zeros((6, 4), "float32")),
        )

    compiled = jax.jit(draw)
    for seed in (0, 7):
        assert_same(on("graphrt", compiled, seed), on("cpu", compiled, seed))
