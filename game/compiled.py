"""The one way to compile a hot loop. Compiled functions live in modules whose names end in `_kernel`."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

any_int = cast(Callable[[int], int], np.int64)
"""Wraps a constant that one kernel passes to another, or numba would compile a second copy for that value."""
unsigned = cast(Callable[[int], int], np.uint64)
"""Wraps an index that is never negative, which spares the check for one that counts from the end."""

_FLOORS = ("kinematics", "safety", "planning")


@cache
def _cache_folder(floor: str) -> str:
    """Name the cache after all the source that can be compiled into it.

    numba itself watches only a function's own file, so it would go on using an old copy of a callee.
    """
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for package in _FLOORS[: _FLOORS.index(floor) + 1]:
        for source in sorted((Path(__file__).parent / package).glob("*_kernel.py")):
            digest.update(source.read_bytes())
    return str(user_cache_path("liveline") / "kernels" / digest.hexdigest()[:16])


def _compile(function: Function, **options: Any) -> Function:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent.name)
    try:
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
        return cast(Function, jit(function))
    finally:
        numba.config.CACHE_DIR = users_folder


def compiled(function: Function) -> Function:
    """Compile with IEEE arithmetic, apart from fused multiply-adds."""
    return _compile(function, fastmath={"contract"}, _nrt=True)


def allocation_free(function: Function) -> Function:
    """Like `compiled`, for a function that makes no arrays and so need not count references to any."""
    return _compile(function, fastmath={"contract"}, _nrt=False)


def internal(function: Function) -> Function:
    """Like `allocation_free`, for a function that only other kernels call. That halves the time to compile it."""
    return _compile(function, fastmath={"contract"}, no_cpython_wrapper=True, _nrt=False)


def vectorised(function: Function) -> Function:
    """Like `internal`, for a loop that never sees NaN, which lets LLVM vectorise its minima and maxima."""
    return _compile(function, fastmath={"contract", "nnan", "nsz", "reassoc"}, no_cpython_wrapper=True, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a helper that only other kernels call, and that is folded into their loops."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "_nrt": False}
    return _compile(function, fastmath={"contract", "nnan", "nsz"}, **options)
