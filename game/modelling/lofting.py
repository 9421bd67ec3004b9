"""Skin a row of outlines with triangles. Every solid in every model is made this way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from game.arrays import Floats, Ints
from game.modelling.materials import Material

CREASE = math.cos(math.radians(40))
"""Faces that meet at a sharper angle keep a crisp edge."""


@dataclass(frozen=True, eq=False)
class Surface:
    material: Material
    points: Floats
    normals: Floats
    triangles: Ints


def loft(material: Material, outlines: Floats, *, rounded: bool, capped: bool = True) -> Surface:
    """Join closed outlines, shaped (count, corners, 3). A `rounded` outline is smooth however few corners it has."""
    if capped:
        centres = np.broadcast_to(outlines.mean(axis=1, keepdims=True), outlines.shape)
        outlines = np.concatenate([centres[:1], outlines, centres[-1:]])
    quads = _quads(outlines)
    if np.sum(_areas(quads) * (quads - outlines.mean(axis=(0, 1))).mean(axis=2)) < 0:  # inside out
        quads = _quads(outlines[:, ::-1])
    corners = np.concatenate([quads, _corner_normals(_unit(_areas(quads)), rounded)], axis=-1)
    # Rounding lets corners merge, and hides the last bits, which differ between computers.
    triangles = corners[:, :, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 6).round(5) + 0.0
    sides = triangles[:, 1:, :3] - triangles[:, :1, :3]
    triangles = triangles[np.cross(sides[:, 0], sides[:, 1]).any(axis=1)]
    vertices, index = np.unique(triangles.reshape(-1, 6), axis=0, return_inverse=True)
    return Surface(material, vertices[:, :3], _unit(vertices[:, 3:]), index.reshape(-1, 3))


def joined(surfaces: Sequence[Surface]) -> Surface:
    """Merge surfaces into one that has the first one's material."""
    starts = np.cumsum([0] + [len(surface.points) for surface in surfaces[:-1]])
    return Surface(
        surfaces[0].material,
        np.concatenate([surface.points for surface in surfaces]),
        np.concatenate([surface.normals for surface in surfaces]),
        np.concatenate([surface.triangles + start for surface, start in zip(surfaces, starts, strict=True)]),
    )


def _quads(outlines: Floats) -> Floats:
    turned = np.roll(outlines, -1, axis=1)
    return np.stack([outlines[:-1], turned[:-1], turned[1:], outlines[1:]], axis=2)


def _areas(quads: Floats) -> Floats:
    return np.cross(quads[:, :, 2] - quads[:, :, 0], quads[:, :, 3] - quads[:, :, 1])


def _unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    result: Floats = np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 1e-12)
    return result


def _corner_normals(faces: Floats, rounded: bool) -> Floats:
    """Average, at each corner of each quad, the faces around it that no crease parts from the quad."""
    padded = np.pad(faces, ((1, 1), (0, 0), (0, 0)))
    normals = {}
    for along, around in product((-1, 1), repeat=2):
        ahead = padded[1 + along : len(padded) - 1 + along]
        beside = np.roll(faces, -around, axis=1)
        joins_ahead = np.sum(faces * ahead, axis=-1, keepdims=True) > CREASE
        joins_beside = (np.sum(faces * beside, axis=-1, keepdims=True) > CREASE) | rounded
        diagonal = np.roll(ahead, -around, axis=1)
        normals[along, around] = faces + joins_ahead * ahead + joins_beside * (beside + joins_ahead * diagonal)
    return _unit(np.stack([normals[-1, -1], normals[-1, 1], normals[1, 1], normals[1, -1]], axis=2))
