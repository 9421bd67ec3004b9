"""Array types, and the check that numbers from a caller go through."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from game.errors import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def as_floats(values: ArrayLike, what: str) -> Floats:
    """Return a C-ordered float64 array, the only kind that the kernels are compiled for."""
    try:
        return np.ascontiguousarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise InputError(f"{what} must be an array of numbers") from None


def finite(values: ArrayLike, what: str) -> Floats:
    """Like `as_floats`, and refuse NaN and infinity."""
    array = as_floats(values, what)
    if not np.isfinite(array).all():
        raise InputError(f"{what} must be finite, but holds NaN or infinity")
    return array
