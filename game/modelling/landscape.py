"""The ground: a lane beside a line that runs along Y, among fields, with trees and hills for scale."""

import math
from itertools import pairwise

import numpy as np

from game.modelling.materials import Material
from game.modelling.mesh import Mesh, Z, polygon

REACH = 600.0
LANE = (3.0, 10.2)
VERGE = Material("verge", "#7f8d6b", 0.0, 1.0)
GRAVEL = Material("gravel", "#a39c8a", 0.0, 1.0)
ASPHALT = Material("asphalt", "#6f7276", 0.0, 0.95)
MARKING = Material("road marking", "#cfd0cb", 0.0, 0.9)
BARK = Material("bark", "#5d4c3c", 0.0, 1.0)
HILL = Material("hill", "#66806a", 0.0, 1.0)
CROPS = [
    Material(f"crop {n}", srgb, 0.0, 1.0)
    for n, srgb in enumerate(("#86966f", "#9a9f79", "#7a8c69", "#a5a07f", "#8d9a77"))
]
LEAVES = [Material(f"leaves {n}", srgb, 0.0, 1.0) for n, srgb in enumerate(("#587150", "#687f56"))]


def ground(mesh: Mesh) -> None:
    _lane(mesh)
    edges = np.array([0, 28, 65, 115, 190, 320, REACH])
    for row, (x_from, x_to) in enumerate([*pairwise(18 + edges), *pairwise(-14 - edges)]):
        cuts = [-REACH, *(np.arange(-5, 6) * 62 + 50 * _scatter(row)), REACH]
        for column, (y_from, y_to) in enumerate(pairwise(cuts)):
            _tile(mesh, CROPS[(3 * row + 2 * column) % len(CROPS)], x_from, x_to, y_from, y_to)
    for number in range(44):
        x = (46.0, -42.0, 83.0, -79.0)[number % 4] + 3 * _scatter(number, 3)
        with mesh.at((x, 340 * (_scatter(number) - 0.5), 0)):
            _tree(mesh, LEAVES[number % 3 % 2], 5 + 3 * _scatter(number, 2))
    for number, direction in enumerate(polygon(14)):
        radius, height = 130 + 60 * _scatter(number, 2), 14 + 26 * _scatter(number)
        with mesh.at(direction * 0.92 * REACH):
            mesh.skin(
                HILL,
                [
                    polygon(12) * radius * out + Z * height * up
                    for out, up in ((1, -0.1), (0.65, 0.45), (0.35, 0.87), (0.12, 1))
                ],
            )


def _scatter(number: int, stream: int = 5) -> float:
    """Spread numbers evenly over 0 to 1, the same on every computer."""
    return (number + 1) * math.sqrt(stream) % 1


def _lane(mesh: Mesh) -> None:
    left, right = LANE
    edges = [-14, left - 0.9, left, left + 0.25, left + 0.37, right - 0.37, right - 0.25, right, right + 0.9, 18]
    strips = [VERGE, GRAVEL, ASPHALT, MARKING, ASPHALT, MARKING, ASPHALT, GRAVEL, VERGE]
    cuts = [-REACH, -200, -80, -30, -10, 10, 30, 80, 200, REACH]
    for material, (x_from, x_to) in zip(strips, pairwise(edges), strict=True):
        for y_from, y_to in pairwise(cuts):
            _tile(mesh, material, x_from, x_to, y_from, y_to)


def _tile(mesh: Mesh, material: Material, x_from: float, x_to: float, y_from: float, y_to: float) -> None:
    (west, east), (south, north) = sorted((x_from, x_to)), sorted((y_from, y_to))
    mesh.face(material, [(west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)])


def _tree(mesh: Mesh, leaves: Material, height: float) -> None:
    mesh.turn(BARK, [(0.2, 0), (0.14, 0.4 * height)], flats=4)
    crown = [(0.12, 0.26), (0.27, 0.38), (0.3, 0.55), (0.22, 0.8), (0.08, 0.98)]
    mesh.skin(leaves, [(polygon(8 if mesh.fine else 5) * out + Z * up) * height for out, up in crown])
