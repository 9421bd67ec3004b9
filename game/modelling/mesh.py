"""A model under construction, and the solids that it is put together from."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats
from game.kinematics.frames import pose_along, transformed, unit
from game.modelling.lofting import Surface, joined, loft
from game.modelling.materials import Material

Profile = Sequence[tuple[float, float]]
"""Pairs of radius and height."""

X, Y, Z = np.eye(3)
SMALLEST_FAR_SOLID = 0.03


class Mesh:
    """A mesh that is not `fine` is for distant views: it has fewer sides, no bevels and no small solids."""

    def __init__(self, fine: bool = True) -> None:
        self.fine = fine
        self._solids: list[Surface] = []
        self._frame = np.eye(4)

    def surfaces(self) -> list[Surface]:
        """Return one surface for each material."""
        materials = dict.fromkeys(solid.material for solid in self._solids)
        return [joined([solid for solid in self._solids if solid.material == material]) for material in materials]

    @contextmanager
    def at(self, origin: ArrayLike = (0, 0, 0), z_axis: ArrayLike = Z, x_hint: ArrayLike = X) -> Iterator[None]:
        """Build in another frame, given in the present one."""
        outer = self._frame
        self._frame = outer @ pose_along(origin, z_axis, x_hint)
        yield
        self._frame = outer

    def circle(self, radius: float) -> Floats:
        """Return the corners of a unit circle in the XY plane, as many as one of this radius needs."""
        sides = min(24, 4 * math.ceil(20 * math.sqrt(radius))) if self.fine else 12 if radius > 0.15 else 8
        return polygon(sides)

    def skin(self, material: Material, outlines: ArrayLike, *, rounded: bool = True, capped: bool = True) -> None:
        points = transformed(self._frame, outlines)
        if self.fine or not self._solids or np.ptp(points, axis=(0, 1)).max() >= SMALLEST_FAR_SOLID:
            self._solids.append(loft(material, points, rounded=rounded, capped=capped))

    def face(self, material: Material, corners: ArrayLike) -> None:
        """Add a flat, convex face, whose corners run anticlockwise as seen from its front."""
        points = transformed(self._frame, corners)
        normal = unit(np.cross(points[1] - points[0], points[2] - points[0]))
        fan = np.array([(0, corner, corner + 1) for corner in range(1, len(points) - 1)])
        self._solids.append(Surface(material, points, np.tile(normal, (len(points), 1)), fan))

    def turn(self, material: Material, profile: Profile, *, flats: int = 0) -> None:
        """Add a solid of revolution around Z, or one with that many flat sides."""
        section = polygon(flats) if flats else self.circle(max(radius for radius, _ in profile))
        self.skin(material, [section * radius + Z * height for radius, height in profile], rounded=not flats)

    def rod(self, material: Material, start: ArrayLike, end: ArrayLike, radius: float, *, flats: int = 0) -> None:
        along = np.subtract(end, start)
        with self.at(start, along):
            self.turn(material, [(radius, 0), (radius, float(np.linalg.norm(along)))], flats=flats)

    def disc(self, material: Material, radius: float, low: float, high: float, bevel: float = 0.0) -> None:
        """Add a cylinder around Z."""
        edge = [(radius - bevel, low), (radius, low + bevel), (radius, high - bevel), (radius - bevel, high)]
        self.turn(material, edge if bevel and self.fine else [(radius, low), (radius, high)])

    def block(self, material: Material, corner: ArrayLike, opposite: ArrayLike, bevel: float = 0.0) -> None:
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        bevel *= self.fine
        levels = [(low[2], bevel), (low[2] + bevel, 0.0), (high[2] - bevel, 0.0), (high[2], bevel)]
        outlines = [rectangle(low[:2] + inset, high[:2] - inset, z, bevel - inset / 2) for z, inset in levels]
        self.skin(material, outlines, rounded=False)

    def slab(self, material: Material, outline: Sequence[tuple[float, float]], y_from: float, y_to: float) -> None:
        """Add a convex outline in X and Z, drawn out along Y."""
        self.skin(material, [[(x, y, z) for x, z in outline] for y in (y_from, y_to)], rounded=False)

    def wire(self, material: Material, path: ArrayLike, radius: float) -> None:
        points = np.asarray(path, dtype=float)
        section, across, outlines = self.circle(radius) * radius, X, []
        for point, tangent in zip(points, np.gradient(points, axis=0), strict=True):
            frame = pose_along(point, tangent, across)
            across = frame[:3, 0]
            outlines.append(transformed(frame, section))
        self.skin(material, outlines)

    def ring(self, material: Material, outer_radius: float, wire_radius: float) -> None:
        """Add a torus around Z."""
        around = self.circle(outer_radius)
        section = polygon(10 if self.fine else 4) * wire_radius
        outlines = [around * (outer_radius - wire_radius + x) + Z * y for x, y, _ in [*section, section[0]]]
        self.skin(material, outlines, capped=False)

    def ball(self, material: Material, centre: ArrayLike, radius: float) -> None:
        with self.at(centre):
            self.turn(material, self.arc(radius, -90, 90))

    def arc(self, radius: float, from_deg: float, to_deg: float, height: float = 0.0) -> list[tuple[float, float]]:
        """Return a stretch of a sphere's profile, between two latitudes."""
        steps = math.ceil(abs(to_deg - from_deg) / (23 if self.fine else 36))
        angles = np.radians(np.linspace(from_deg, to_deg, steps + 1))
        return [(radius * math.cos(angle), height + radius * math.sin(angle)) for angle in angles]

    def sheds(self, material: Material, core: float, radii: Sequence[float], low: float, high: float) -> None:
        """Add an insulator's body, with one shed for each radius. The sheds slope down to throw off rain."""
        pitch = (high - low) / len(radii)
        fine = [(0, 0.2), (0.97, 0.14), (1, 0.29), (0.25, 0.66)]
        shed = fine if self.fine else [(0, 0.1), (1, 0.2)]
        profile = [
            (core + out * (radius - core), low + (number + up) * pitch)
            for number, radius in enumerate(radii)
            for out, up in shed
        ]
        self.turn(material, [(core, low), *profile, (core, high)])


def polygon(sides: int) -> Floats:
    angles = np.arange(sides) * math.tau / sides
    return np.column_stack([np.cos(angles), np.sin(angles), np.zeros(sides)])


def rectangle(low: Sequence[float] | Floats, high: Sequence[float] | Floats, z: float, cut: float) -> Floats:
    """Return a level outline with its four corners cut off."""
    (x0, y0), (x1, y1) = low, high
    xs = [x0 + cut, x1 - cut, x1, x1, x1 - cut, x0 + cut, x0, x0]
    ys = [y0, y0, y0 + cut, y1 - cut, y1, y1, y1 - cut, y0 + cut]
    return np.column_stack([xs, ys, [z] * 8])
