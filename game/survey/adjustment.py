"""Least squares for the platform's pose and the conductors together, and how sure its answer is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.arrays import Floats, Ints
from game.kinematics.frames import rotation_matrix, transformed
from game.scenario.conductors import Conductor

SIGMAS = 4.0
"""Uncertainties are stated at this many standard deviations."""
_VAGUE_POSE = np.array([1.0, 1.0, 1.0, 0.5, 0.5, 0.5])
_VAGUE_CONDUCTOR = np.array([0.3, 0.3, 2.0, 2.0])


@dataclass(frozen=True, eq=False)
class Estimate:
    world_T_platform: Floats
    conductors: tuple[Conductor, ...]

    def corrected(self, step: Floats) -> "Estimate":
        """A step holds a shift, a turn about the platform's origin, and then four numbers for each conductor."""
        pose = self.world_T_platform.copy()
        pose[:3, 3] += step[:3]
        pose[:3, :3] = rotation_matrix(step[3:6]) @ pose[:3, :3]
        changes = zip(self.conductors, step[6:].reshape(-1, 4), strict=True)
        return Estimate(pose, tuple(with_numbers(each, numbers_of(each) + change) for each, change in changes))


@dataclass(frozen=True, eq=False)
class Rows:
    """Measurements: how far each is from the model, how that changes with a step, and how much it counts."""

    residuals: Floats
    slopes: Floats
    weights: Floats

    @classmethod
    def joined(cls, groups: Sequence["Rows"]) -> "Rows":
        return cls(*(np.concatenate([getattr(each, key) for each in groups]) for key in cls.__annotations__))

    @property
    def rms(self) -> float:
        return float(np.sqrt(self.weights @ self.residuals**2 / max(self.weights.sum(), 1e-12)))


@dataclass(frozen=True, eq=False)
class Fit:
    estimate: Estimate
    covariance: Floats
    residual: float
    """The root mean square distance from the model of the points that were used."""
    percent_used: int
    rivals: tuple[Estimate, ...] = ()
    """Other answers that the measurements allow about as well."""


def numbers_of(conductor: Conductor) -> Floats:
    return np.array([*conductor.shift, *conductor.sag])


def with_numbers(conductor: Conductor, numbers: Floats) -> Conductor:
    across, up, back, ahead = numbers.tolist()
    return replace(conductor, shift=(across, up), sag=(back, ahead))


def on_axis(conductor: Conductor, y: Floats) -> Floats:
    x, middle, z = conductor.support
    return np.column_stack([np.full(len(y), x), y, z - conductor.drops(y - middle) @ conductor.sag])


def plane_rows(estimate: Estimate, points: Floats, anchors: Floats, normals: Floats, weights: Floats) -> Rows:
    """Rows for points in the world that should lie on the planes through `anchors`."""
    slopes = np.zeros((len(points), 6 + 4 * len(estimate.conductors)))
    slopes[:, :3], slopes[:, 3:6] = normals, np.cross(points - estimate.world_T_platform[:3, 3], normals)
    return Rows(np.einsum("nx,nx->n", points - anchors, normals), slopes, weights)


def conductor_rows(estimate: Estimate, index: int, points: Floats, weights: Floats) -> Rows:
    """Rows across, and then rows upwards, for points in the world that should lie on a conductor's axis."""
    conductor, first = estimate.conductors[index], 6 + 4 * index
    anchors = on_axis(conductor, points[:, 1])
    across, up = (plane_rows(estimate, points, anchors, np.tile(n, (len(points), 1)), weights) for n in np.eye(3)[::2])
    across.slopes[:, first] = up.slopes[:, first + 1] = -1
    up.slopes[:, first + 2 : first + 4] = conductor.drops(points[:, 1] - conductor.support[1])
    return Rows.joined([across, up])


class Adjuster:
    """Holds what was believed beforehand: next to nothing, unless the conductors' `tolerance` is given."""

    def __init__(self, described: Estimate, tolerance: float | None, reach: float) -> None:
        self.described = described
        spreads = [_VAGUE_POSE]
        for each in described.conductors:
            in_sag = 1 / each.drops(np.array([reach])).max()
            spreads.append(tolerance / SIGMAS * np.array([1, 1, in_sag, in_sag]) if tolerance else _VAGUE_CONDUCTOR)
        self._prior = np.concatenate(spreads) ** -2

    def improved(self, estimate: Estimate, rows: Rows, noise: float) -> tuple[Estimate, Floats]:
        """Take one Gauss-Newton step. Returns the new estimate and its covariance."""
        weighted = rows.slopes.T * rows.weights / noise**2
        covariance = np.linalg.inv(weighted @ rows.slopes + np.diag(self._prior))
        pairs = zip(estimate.conductors, self.described.conductors, strict=True)
        strayed = np.concatenate([np.zeros(6), *(numbers_of(now) - numbers_of(before) for now, before in pairs)])
        step = -covariance @ (weighted @ rows.residuals + self._prior * strayed)
        # Far from the answer the linear model overshoots.
        return estimate.corrected(step / max(1, np.abs(step[3:6]).max() / 0.1)), np.asarray(covariance, dtype=float)


def uncertainty(rows: Rows, covariance: Floats) -> Floats:
    """Return how far off the model may be along each row's direction."""
    return np.asarray(SIGMAS * np.sqrt(np.einsum("ni,ij,nj->n", rows.slopes, covariance, rows.slopes)))


def cells_of(points: Floats, size: float) -> tuple[Ints, Ints]:
    """Return the cube that each point is in, numbered from 0, and how many points share that cube."""
    keys = np.floor(points / size).astype(np.int64) @ (1 << 40, 1 << 20, 1)
    _, cell, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return cell, counts[cell]


def apart(one: Floats, other: Floats, points: Floats) -> float:
    """Return the farthest that two poses put any of these points from each other."""
    return float(np.linalg.norm(transformed(one, points) - transformed(other, points), axis=1).max())


def starts_around(guess: Floats, count: int, shift: float, turn: float) -> Floats:
    """Return the guess, and poses up to `shift` metres and `turn` radians from it in every direction."""
    steps = np.random.default_rng(0).normal(size=(2, count, 3))
    steps /= np.linalg.norm(steps, axis=2, keepdims=True)
    steps[:, 0] = 0
    poses = np.tile(guess, (count, 1, 1))
    poses[:, :3, 3] += shift * steps[0]
    poses[:, :3, :3] = rotation_matrix(turn * steps[1]) @ guess[:3, :3]
    return poses
