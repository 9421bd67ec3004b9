"""The one way to compile a hot loop. Compiled functions live in modules whose names end in `_kernel`."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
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


def is_cached(kernel: Any) -> bool:
    return any(Path(kernel.stats.cache_path).glob(f"*.{kernel.__name__}-*.nbi"))


def _compile(function: Function, forceinline: bool = False, **options: Any) -> Function:
    """An option that is not given would be inherited from whichever caller happens to be compiled first."""
    jit = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, forceinline=forceinline, **options)
    return cast(Function, jit(function))


def _cached(function: Function, **options: Any) -> Function:
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(Path(inspect.getfile(function)).parent.name)
    try:
        return _compile(function, cache=True, fastmath={"contract"}, **options)
    finally:
        numba.config.CACHE_DIR = users_folder


def compiled(function: Function) -> Function:
    """Compile with IEEE arithmetic, apart from fused multiply-adds."""
    return _cached(function, _nrt=True)


def allocation_free(function: Function) -> Function:
    """Like `compiled`, for a function that makes no arrays and so need not count references to any."""
    return _cached(function, _nrt=False)


def internal(function: Function) -> Function:
    """Like `allocation_free`, for a function that only other kernels call. It is cached as part of them."""
    return _compile(function, fastmath={"contract"}, no_cpython_wrapper=True, _nrt=False)


def vectorised(function: Function) -> Function:
    """Like `internal`, for a loop that never sees NaN, which lets LLVM vectorise its minima and maxima."""
    return _compile(function, fastmath={"contract", "nnan", "nsz", "reassoc"}, no_cpython_wrapper=True, _nrt=False)


def inlined(function: Function) -> Function:
    """Like `internal`, for a helper that is folded into its callers' loops."""
    return _compile(
        function, forceinline=True, fastmath={"contract", "nnan", "nsz"}, no_cpython_wrapper=True, _nrt=False
    )


def pasted(function: Function) -> Function:
    """Make a function's source part of each caller.

    It is for the middle of a deep chain of calls, since numba optimises all that lies beneath again at each level.
    """
    return _compile(function, inline="always")


def _keep_apart(_: Any) -> Any:
    return numba.none(), lambda _, builder, *rest: builder.function.attributes.add("noinline")


keep_apart = cast(Callable[[], None], intrinsic(_keep_apart))
"""Call this in a large kernel, and LLVM will not copy it into each of its callers."""
