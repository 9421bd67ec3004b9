"""The two collision shapes."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats
from game.kinematics.frames import pose, shifted, transformed


@dataclass(frozen=True, eq=False)
class Capsule:
    """Every point within `radius` of the segment from `start` to `end`."""

    start: Floats
    end: Floats
    radius: float

    def moved(self, a_T_b: Floats) -> "Capsule":
        return Capsule(transformed(a_T_b, self.start), transformed(a_T_b, self.end), self.radius)

    def axis(self) -> tuple[Floats, Floats, float]:
        """Return the ends of the long axis, and the radius around it that holds the shape."""
        return self.start, self.end, self.radius

    def slice(self, low: float, high: float) -> "Capsule":
        """Cut out the stretch between two fractions of the long axis."""
        along = self.end - self.start
        return Capsule(self.start + low * along, self.start + high * along, self.radius)

    def wireframe(self) -> list["Capsule"]:
        """Return capsules that, measured both ways, give the exact distance between two shapes."""
        return [self]


@dataclass(frozen=True, eq=False)
class Box:
    """A box around the origin of `pose`, with edges of `size` along its axes. Its methods are `Capsule`'s."""

    pose: Floats
    size: Floats

    def moved(self, a_T_b: Floats) -> "Box":
        return Box(a_T_b @ self.pose, self.size)

    def axis(self) -> tuple[Floats, Floats, float]:
        longest = int(np.argmax(self.size))
        half = self.pose[:3, longest] * self.size[longest] / 2
        return self.pose[:3, 3] - half, self.pose[:3, 3] + half, float(np.hypot(*np.delete(self.size, longest)) / 2)

    def slice(self, low: float, high: float) -> "Box":
        start, end, _ = self.axis()
        size = self.size.copy()
        size[np.argmax(size)] *= high - low
        return Box(shifted(self.pose, (end - start) * (low + high - 1) / 2), size)

    def wireframe(self) -> list[Capsule]:
        corners = transformed(self.pose, np.array(list(product((-0.5, 0.5), repeat=3))) * self.size)
        return [Capsule(corners[i], corners[i | bit], 0.0) for i in range(8) for bit in (1, 2, 4) if not i & bit]


Shape = Capsule | Box


def capsule(start: ArrayLike, end: ArrayLike, radius: float) -> Capsule:
    return Capsule(np.array(start, dtype=float), np.array(end, dtype=float), radius)


def box(centre: ArrayLike, size: ArrayLike, rpy: ArrayLike = (0, 0, 0)) -> Box:
    return Box(pose(centre, rpy), np.array(size, dtype=float))
