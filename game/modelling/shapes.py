"""Meshes of collision shapes, for the pieces that have no model."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np

from game.arrays import Floats, Ints
from game.kinematics.frames import pose_along, transformed
from game.modelling import materials as m
from game.modelling.lofting import Surface
from game.scenario.parts import Finish, Part
from game.scenario.shapes import Box, Shape

FINISHES = {
    Finish.ALUMINIUM: m.ALUMINIUM,
    Finish.STEEL: m.GALVANISED,
    Finish.CONCRETE: m.CONCRETE,
    Finish.CABLE: m.RUBBER,
    Finish.EARTH_CABLE: m.EARTH_SHEATH,
    Finish.INSULATION: m.FIBREGLASS,
    Finish.UNKNOWN: m.RED_PAINT,
}


def bare_surfaces(parts: Iterable[Part], grown: float = 0.0) -> list[Surface]:
    """Return the surfaces of the pieces that no model shows."""
    pieces = (piece for part in parts for piece in part.pieces)
    return [shape_surface(piece.shape, FINISHES[piece.finish], grown) for piece in pieces if piece.finish]


def shape_surface(shape: Shape, material: m.Material, grown: float = 0.0) -> Surface:
    """Return the surface that lies `grown` outside a shape: a ball, cut in eight and pulled apart."""
    if isinstance(shape, Box):
        frame, size, radius = shape.pose, shape.size, grown
    else:
        length = math.dist(shape.start, shape.end)
        frame = pose_along((shape.start + shape.end) / 2, shape.end - shape.start if length > 1e-9 else (0, 0, 1))
        size, radius = np.array([0, 0, length]), shape.radius + grown
    normals, octants, triangles = _cut_ball(1 if radius == 0 else 2 if radius < 0.1 else 4)
    points = octants * size / 2 + normals * radius
    edges = points[triangles] - points[np.roll(triangles, 1, axis=1)]
    spanning = triangles[np.abs(edges).max(axis=2).min(axis=1) > 1e-9]  # A cut that stays shut needs none.
    return Surface(material, transformed(frame, points), normals @ frame[:3, :3].T, spanning)


@cache
def _cut_ball(steps: int) -> tuple[Floats, Floats, Ints]:
    """Return a unit ball's points, doubled along the cuts; the octant of each; and triangles that span the cuts."""
    quarter = np.linspace(0, math.pi / 2, steps + 1)

    def grid(longitudes: Floats, latitudes: Floats) -> Floats:
        around, up = np.meshgrid(longitudes, latitudes)
        return np.stack([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)], -1).reshape(-1, 3)

    def quarters(angles: Floats, numbers: range) -> Floats:
        return np.concatenate([angles + number * math.pi / 2 for number in numbers])

    middle = np.full_like(quarter, math.pi / 4)
    points = grid(quarters(quarter, range(4)), quarters(quarter, range(-1, 1)))
    octants = np.sign(grid(quarters(middle, range(4)), quarters(middle, range(-1, 1))))
    index = np.arange(len(points)).reshape(2 * len(quarter), -1)
    ahead = np.roll(index, -1, axis=1)
    sides = np.stack([index[:-1], ahead[:-1], ahead[1:], index[1:]], -1).reshape(-1, 4)
    quads = np.vstack([sides, index[-1, :: len(quarter)], index[0, :: len(quarter)][::-1]])
    return points, octants, quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
