"""URScript's lists and poses, and its errors."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, Self

from game.arrays import Floats
from game.ur.primary import from_ur_pose, to_ur_pose


class ScriptError(Exception):
    """A compile or runtime error. It ends the program, and is reported on the primary port."""

    def __init__(self, text: str, line: int = 0) -> None:
        super().__init__(text)
        self.line = line


def _elementwise(operation: Callable[[Any, Any], Any]) -> Callable[["Vector", Any], "Vector"]:
    def apply(vector: "Vector", other: Any) -> "Vector":
        others = other if isinstance(other, Vector) else [other] * len(vector)
        return Vector(operation(a, b) for a, b in zip(vector, others, strict=True))

    return apply


class Vector(tuple[Any, ...]):
    """A list. URScript copies lists on assignment, which an immutable one makes free."""

    __slots__ = ()
    __add__ = __radd__ = _elementwise(operator.add)
    __sub__ = _elementwise(operator.sub)
    __mul__ = __rmul__ = _elementwise(operator.mul)
    __truediv__ = _elementwise(operator.truediv)

    def replaced(self, index: int, value: Any) -> Self:
        items = list(self)
        items[checked_index(index)] = value
        return type(self)(items)


class Pose(Vector):
    __slots__ = ()

    @classmethod
    def of(cls, matrix: Floats) -> Self:
        return cls(to_ur_pose(matrix))


def checked_index(index: int) -> int:
    if index < 0:
        raise ScriptError(f"the index {index} is out of range")
    return index


def remainder(a: float, b: float) -> float:
    """As in C, it has the sign of `a`."""
    result = math.fmod(a, b)
    return int(result) if isinstance(a, int) and isinstance(b, int) else result


def floats(values: Iterable[float], count: int = 6) -> list[float]:
    numbers = [value + 0.0 for value in values]
    if len(numbers) != count or not math.isfinite(sum(numbers)):
        raise ScriptError(f"expected a list of {count} finite numbers")
    return numbers


def matrix_of(pose: Iterable[float]) -> Floats:
    return from_ur_pose(tuple(floats(pose)))


def in_range(what: str, value: float, lowest: float, highest: float) -> float:
    if not lowest <= value <= highest:
        raise ScriptError(f"{what} is {value}, outside {lowest} to {highest}")
    return value
