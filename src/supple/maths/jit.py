"""How Supple's Numba kernels are compiled. Importing Numba is slow, so callers import kernels when they need them.

A kernel checks no bounds and allocates nothing: its caller validates the indices, passes inputs through
`arrays.frozen`, so that there is one compilation, and owns the outputs.
"""

import functools
import hashlib
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# All of fast-math but the assumptions that no value is infinite or NaN.
FAST_MATH = ("arcp", "contract", "nsz", "reassoc", "afn")
_OPTIONS = {"fastmath": set(FAST_MATH), "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile `function` when it is first called, keep the result on disk, and run it without the GIL."""
    # Numba's cache watches only the kernel's own file, so the files of its helpers go into the cached name.
    function.__qualname__ += "_" + _fingerprint(function.__module__)
    try:
        dispatcher = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder can be written to
        return cast(Function, numba.njit(nogil=True, **_OPTIONS)(function))
    _load_directly(dispatcher._cache)
    return cast(Function, dispatcher)


def inline(function: Function) -> Function:
    """A helper for kernels, compiled into each one that calls it."""
    return cast(Function, numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function))


def routine(function: Function) -> Function:
    """A helper for kernels that is too large to be copied into each place that calls it."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def _load_directly(cache: Any) -> None:
    """Numba sets up its whole compiler before it reads its cache. A kernel needs none of that: it saves 0.3 s."""

    def load(signature: Any, context: Any) -> Any:
        try:
            return cache._load_overload(signature, context)
        except Exception:  # this Numba is built otherwise
            return usual(signature, context)

    usual, cache.load_overload = cache.load_overload, load


@functools.cache
def _fingerprint(name: str) -> str:
    """A digest of a module's source and that of the modules of kernel code which it imports."""
    module = sys.modules[name]
    imported = {
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in vars(module).values()
    }
    digest = hashlib.sha256(Path(module.__file__ or "").read_bytes())
    for other in sorted(str(other) for other in imported):
        if other != name and other.startswith("supple.") and other.endswith(("kernels", ".simd", ".jit")):
            digest.update(_fingerprint(other).encode())
    return digest.hexdigest()[:8]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs, once, why the first run is slow."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("supple."):
            self.said = True
            logging.getLogger("supple").info("compiling kernels; this happens once and takes some seconds")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
