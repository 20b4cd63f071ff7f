"""JAX's platform `graphrt`. JAX finds this module by itself; a program only sets JAX_PLATFORMS=graphrt."""

from __future__ import annotations

import ctypes
import re
from typing import Any, NamedTuple

from .._library import Error, check

__all__ = ["Compiled", "initialize", "upload"]

PLATFORM = "graphrt"
# The plug-in declares PJRT's structs itself, and the lowering uses bindings that promise no stability.
OLDEST_JAXLIB, FIRST_UNTESTED_JAXLIB = (0, 10, 0), (0, 13)


def _check_version(version: str) -> None:
    if not OLDEST_JAXLIB <= tuple(map(int, re.findall(r"\d+", version)[:3])) < FIRST_UNTESTED_JAXLIB:
        oldest, untested = (".".join(map(str, each)) for each in (OLDEST_JAXLIB, FIRST_UNTESTED_JAXLIB))
        raise Error(
            f"graphrt works with jaxlib from {oldest} and before {untested}, and this is {version}; "
            'pip install "graphrt[jax]" installs one that suits',
            "grtErrorNotSupported",
        )


def _make_client() -> Any:
    import jaxlib.version

    _check_version(jaxlib.version.__version__)

    from jax._src.interpreters import mlir
    from jaxlib import xla_client

    from . import plugin

    if not xla_client.pjrt_plugin_loaded(PLATFORM):
        xla_client.load_pjrt_plugin_dynamically(PLATFORM, plugin.PATH)
        xla_client.initialize_pjrt_plugin(PLATFORM)
        # JAX has no public way for a plug-in to say that it takes donations.
        mlir._platforms_with_donation.append(PLATFORM)
    return xla_client.make_c_api_client(PLATFORM, {}, None)


def initialize() -> None:
    """Registers the platform, below the CPU. If it cannot start, only a program that asks for it is told."""
    from jax.extend.backend import register_backend_factory

    register_backend_factory(PLATFORM, _make_client, priority=-100, fail_quietly=True)


class Compiled(NamedTuple):
    """A compiled function's graph: its nodes, and the dispatches that fusion leaves of them."""

    name: str
    nodes: int
    dispatches: int


class _ExecInfo(ctypes.Structure):
    _fields_ = [("backend", ctypes.c_int), ("nodes", ctypes.c_size_t), ("dispatches", ctypes.c_size_t)]


def upload() -> list[Compiled]:
    """Waits for the fused kernels of each compiled function that has been called, and describes them.

    They are built in the background after a function's first call, so this is for timing and for looking.
    """
    from . import plugin

    found = []

    def report(name: int, size: int, info: Any) -> None:
        found.append(Compiled(ctypes.string_at(name, size).decode(), info[0].nodes, info[0].dispatches))

    reporter = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_size_t, ctypes.POINTER(_ExecInfo))(report)
    check(plugin.library.grtPjrtUpload(reporter))
    return found
