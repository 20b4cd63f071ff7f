"""Transfers, donation, memory, threads and errors, as a JAX program meets them."""

import gc
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import graphrt.jax

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from reference import array


def python(*arguments, **environment):
    environment = {
        key: value for key, value in os.environ.items() if not key.startswith("JAX_")
    } | environment
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, timeout=300
    )


def test_arrays_of_any_strides_come_back(rng):
    for dtype in ("bool", "int8", "uint16", "float32", "int64"):
        x = array(rng, (4, 5, 6), dtype)
        for host in (
            x,
            x.T,
            x[::-1, 1:, ::2],
            x[:, 2:4],
            np.broadcast_to(x[0, 0], (3, 6)),
            x[0, 0, 0],
            x[:0],
        ):
            back = np.asarray(jax.device_put(host))
            assert back.dtype == host.dtype
            np.testing.assert_array_equal(back, host)


def test_arrays_move_between_platforms_and_devices(rng):
    host = array(rng, (3, 400))
    x, twice = jax.device_put(host), jax.jit(lambda x: x + x)
    devices = [*jax.devices("graphrt"), jax.devices("cpu")[0], *jax.devices("graphrt")[::-1]]
    for device in devices:
        x = twice(jax.device_put(x, device, may_alias=False))
        assert x.devices() == {device}
    np.testing.assert_array_equal(x, host * 2 ** len(devices))


def test_a_donated_array_is_updated_in_place():
    def put(x, i):
        return lax.dynamic_update_slice(x, i[None], [i], allow_negative_indices=False)

    donating, x = jax.jit(put, donate_argnums=0), jnp.zeros(1000, "int32") + 0
    address = x.unsafe_buffer_pointer()
    y = donating(x, np.int32(7))
    assert x.is_deleted() and y.unsafe_buffer_pointer() == address
    assert np.flatnonzero(y).tolist() == [7]
    assert [each.nodes for each in graphrt.jax.upload() if each.name == "jit_put"] == [1]
    with pytest.raises((RuntimeError, ValueError), match="deleted"):
        donating(x, np.int32(1))


def test_an_array_that_is_donated_and_also_passed_is_read_intact():
    x = jax.device_put(np.arange(5000.0))
    np.testing.assert_array_equal(
        jax.jit(lambda a, b: a + b[::-1], donate_argnums=0)(x, x), np.full(5000, 4999.0)
    )


def test_memory_is_reused_and_returned():
    def stats():
        gc.collect()
        return jax.devices()[0].memory_stats()

    x = jax.device_put(np.ones(100_000, "float32"))
    before = stats()
    table = np.arange(100_000, dtype="float32")
    compiled = jax.jit(lambda x: (x + table)[::-1] + x)
    compiled(x).block_until_ready()
    loaded = stats()
    assert loaded["bytes_in_use"] >= before["bytes_in_use"] + table.nbytes
    assert loaded["bytes_reserved"] >= before["bytes_reserved"] + table.nbytes
    for _ in range(200):
        compiled(x)
    assert stats()["pool_bytes"] == loaded["pool_bytes"]
    del compiled
    jax.clear_caches()
    assert stats()["bytes_in_use"] <= before["bytes_in_use"]
    np.asarray(x + x)  # graph memory goes at a wait that follows its last launch
    assert stats()["bytes_reserved"] <= before["bytes_reserved"]


def test_threads_share_functions_and_compile_at_once():
    shared = jax.jit(lambda x, n: lax.fori_loop(0, n, lambda _, y: y + x, x))

    def work(number):
        own, x = jax.jit(lambda x: x + number), jax.device_put(np.full(64, number))
        results = [own(shared(x, n)) for n in range(25)]
        return [np.asarray(result).tolist() for result in results]

    with ThreadPoolExecutor(4) as pool:
        for number, results in enumerate(pool.map(work, range(4))):
            assert results == [[number * (n + 2)] * 64 for n in range(25)]


def test_compiling_ahead_of_time():
    compiled = jax.jit(lambda x: x + x).lower(jax.ShapeDtypeStruct((3,), "int64")).compile()
    assert np.asarray(compiled(np.arange(3))).tolist() == [0, 2, 4]


def summed_in_a_loop(x):
    return lax.reduce(x, 0.0, lambda a, b: lax.fori_loop(0, 2, lambda _, c: c + b, a), [0])


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: lax.linalg.triangular_solve(x, x), "the operation stablehlo.triangular_solve"),
        (lambda x: jax.ffi.ffi_call("mine", x)(x), "the operation stablehlo.custom_call mine"),
        (lambda x: summed_in_a_loop(x[0]), "stablehlo.while inside the function of a reduction"),
        (lambda x: x.astype("bfloat16"), "the type bfloat16"),
        (lambda x: lax.complex(x, x).real, "stablehlo.complex"),
        (lambda x: jnp.zeros((2**16, 2**15), "int8"), r"more than 2\^30 elements"),
    ],
)
def test_what_is_not_supported_is_named(function, words):
    with pytest.raises(
        jax.errors.JaxRuntimeError, match=f"UNIMPLEMENTED: graphrt does not support .*{words}"
    ):
        jax.jit(function)(np.eye(2))


def test_arrays_of_other_types_are_refused_by_name(pretend):
    with pytest.raises(jax.errors.JaxRuntimeError, match="the type float16"):
        jax.device_put(np.ones(2, "float16")).block_until_ready()
    pretend(has_float64=False)
    with pytest.raises(jax.errors.JaxRuntimeError, match="float64 on device 0, which lacks it"):
        jax.jit(lambda x: x - 1)(np.ones(2))


def test_the_default_platform_stays_and_nothing_is_printed():
    done = python("-c", "import jax; print(jax.default_backend(), jax.devices('graphrt')[0].platform)")
    assert done.stdout in ("cpu graphrt\n", "gpu graphrt\n") and done.stderr == ""


@pytest.mark.parametrize(
    ("setup", "environment", "words"),
    [
        ("jaxlib.version.__version__ = '0.99.0'", {}, "and this is 0.99.0"),
        ("", {"OCL_ICD_VENDORS": "/nonexistent", "OCL_ICD_FILENAMES": ""}, "OpenCL"),
    ],
    ids=["another jaxlib", "no driver"],
)
def test_only_those_who_ask_hear_that_it_cannot_start(setup, environment, words):
    program = f"import jax, jaxlib.version\n{setup}\nprint(jax.default_backend())\njax.devices('graphrt')"
    done = python("-c", program, **environment)
    assert done.stdout in ("cpu\n", "gpu\n") and words in done.stderr.splitlines()[-1]


def test_the_sample():
    sample = Path(__file__).parents[2] / "samples" / "jaxTraining" / "train.py"
    done = python(sample, "--steps", "300", JAX_PLATFORMS="graphrt")
    assert done.returncode == 0 and "graphrt" in done.stdout, done.stdout + done.stderr
