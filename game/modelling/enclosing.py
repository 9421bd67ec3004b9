"""A few capsules and boxes around triangles or points.

Each triangle goes whole to one shape. The shape is convex and holds its corners, so it holds all of it.
"""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.spatial.distance import cdist

from game.arrays import Floats
from game.modelling.reading import Triangles
from game.modelling.reduction import sample_surface
from game.scenario.geometry_schema import BoxSpec, CapsuleSpec, PoseSpec
from game.scenario.shapes import Box, Capsule, Shape

SKIN = 0.0002
"""Added all round, in metres, so that rounding in a file never cuts into the model."""
_SEARCHED = 1500
_CUTS = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9)
_WORTHWHILE = 0.04
"""One more shape must save this share of the volume."""


class Kinds(StrEnum):
    AUTO = "auto"
    CAPSULES = "capsules"
    BOXES = "boxes"


@dataclass(frozen=True)
class _Cut:
    normal: Floats
    level: float
    saving: float


def volume(shape: Shape) -> float:
    if isinstance(shape, Box):
        return float(np.prod(shape.size))
    return math.pi * shape.radius**2 * (math.dist(shape.start, shape.end) + 4 * shape.radius / 3)


def enclose(pieces: Floats, most: int = 8, kinds: Kinds = Kinds.AUTO, grown: float = SKIN) -> list[Shape]:
    """Enclose `pieces`, shaped (count, corners, 3), with `grown` metres to spare."""
    groups = [(pieces, _best_cut(pieces, kinds, grown))]
    best = shapes = [_fitted(pieces, kinds, grown)]
    # A cut that saves little can open the way for one that saves much, as in a cross or a ring.
    while len(groups) < most and any(cut for _, cut in groups):
        index = int(np.argmax([cut.saving if cut else -np.inf for _, cut in groups]))
        group, cut = groups.pop(index)
        assert cut is not None
        below = group.mean(axis=1) @ cut.normal <= cut.level
        halves = (group[below], group[~below])
        groups += [(half, _best_cut(half, kinds, grown)) for half in halves]
        shapes = [*shapes[:index], *shapes[index + 1 :], *(_fitted(half, kinds, grown) for half in halves)]
        if sum(map(volume, shapes)) < sum(map(volume, best)) * (1 - _WORTHWHILE) ** (len(shapes) - len(best)):
            best = shapes
    return best


def enclose_solid(mesh: Triangles, most: int = 8, kinds: Kinds = Kinds.AUTO) -> list[Shape]:
    """Enclose a model with its inside. Around the triangles alone, thin plates would always take the least volume."""
    rng = np.random.default_rng(0)
    samples, on = sample_surface(mesh.xyz, _SEARCHED, rng)
    sizes = np.linalg.norm(mesh.areas, axis=1)
    patches = mesh.areas[on] / sizes[on, None] * sizes.sum() / len(on)
    tried = rng.uniform(mesh.points.min(axis=0), mesh.points.max(axis=0), (_SEARCHED, 3))
    # From inside, the surface's patches fill the whole sphere of directions.
    facing = np.einsum("sx,sx->s", patches, samples) - tried @ patches.T
    winding = (facing / np.maximum(cdist(tried, samples), 1e-9) ** 3).sum(axis=1) / (4 * math.pi)
    inside = tried[np.abs(np.abs(winding) - 1) < 0.1]
    return enclose(np.vstack([mesh.xyz, np.repeat(inside[:, None], 3, axis=1)]), most, kinds)


def as_spec(shape: Shape) -> CapsuleSpec | BoxSpec:
    if isinstance(shape, Capsule):
        ends = {"from": shape.start.round(5).tolist(), "to": shape.end.round(5).tolist()}
        return CapsuleSpec.model_validate({**ends, "radius": round(shape.radius, 5)})
    placed = PoseSpec.of(shape.pose)
    return BoxSpec(centre=placed.xyz, size=shape.size.round(5).tolist(), rpy_deg=placed.rpy_deg)


def _best_cut(pieces: Floats, kinds: Kinds, grown: float) -> _Cut | None:
    some = pieces[np.random.default_rng(0).permutation(len(pieces))[:_SEARCHED]]
    whole, centres, cuts = _fitted(some, kinds, grown), some.mean(axis=1), []
    for normal in _frames(some.reshape(-1, 3))[0].T:
        along = centres @ normal
        for level in along.min() + np.ptp(along) * np.array(_CUTS) if np.ptp(along) > SKIN else ():
            halves = (_fitted(some[side], kinds, grown) for side in (along <= level, along > level))
            cuts.append(_Cut(normal, level, volume(whole) - sum(map(volume, halves))))
    return max(cuts, key=lambda cut: cut.saving, default=None)


def _frames(points: Floats) -> list[Floats]:
    """Return the principal axes and the model's own, each as the columns of a rotation."""
    centred = points - points.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    return [axes * np.linalg.det(axes), np.eye(3)]


def _fitted(pieces: Floats, kinds: Kinds, grown: float) -> Shape:
    points = pieces.reshape(-1, 3)
    shapes: list[Shape] = []
    for axes in _frames(points):
        local = axes.T @ points.T
        low, high = local.min(axis=1), local.max(axis=1)
        if kinds is not Kinds.CAPSULES:
            frame = np.eye(4)
            frame[:3] = np.column_stack([axes, axes @ (low + high) / 2])
            shapes.append(Box(frame, high - low + 2 * grown))
        if kinds is not Kinds.BOXES:
            shapes.append(_capsule(local, axes, (low + high) / 2, int(np.argmax(high - low)), grown))
    return min(shapes, key=volume)


def _capsule(local: Floats, axes: Floats, centre: Floats, long: int, grown: float) -> Capsule:
    squared = sum(np.square(local[k] - centre[k]) for k in range(3) if k != long)
    widest = float(np.max(squared))
    # How far from its end of the axis each point may lie.
    slack = np.sqrt(widest - squared)
    first, last = float((local[long] + slack).min()), float((local[long] - slack).max())
    ends = np.array([centre, centre])
    ends[:, long] = (first, last) if first < last else (first + last) / 2
    return Capsule(axes @ ends[0], axes @ ends[1], math.sqrt(widest) + grown)
