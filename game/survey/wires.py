"""Telling a conductor's points from the foliage and the strays around it."""

import numpy as np

from game.arrays import Bools, Floats
from game.scenario.conductors import Conductor
from game.survey.adjustment import numbers_of, on_axis, with_numbers

FARTHEST_SHIFT = 0.25
_STRETCH = 0.1
_FEWEST_STRETCHES = 6
_AT_SUPPORT = 0.15
_TRIALS = 300
_SEARCHED = 1200


def on_conductor(conductor: Conductor, points: Floats, gate: float) -> Bools:
    """Mark points within `gate` of the axis, in stretches where they outnumber those just beyond it."""
    gaps = np.linalg.norm(points - on_axis(conductor, points[:, 1]), axis=1)
    stretch = np.unique(np.floor(points[:, 1] / _STRETCH), return_inverse=True)[1]
    tight = (gaps < gate) & (np.abs(points[:, 1] - conductor.support[1]) > _AT_SUPPORT)
    thin = np.bincount(stretch, tight) > np.maximum(2 * np.bincount(stretch, ~tight & (gaps < 2.5 * gate)), 1)
    return np.asarray(tight & thin[stretch] & (thin.sum() >= _FEWEST_STRETCHES))


def around(conductor: Conductor, points: Floats) -> Bools:
    """Mark the points that could be on it. Its sag is unknown, so the room widens away from the pole."""
    offsets = np.abs(points - on_axis(conductor, points[:, 1]))
    slack = conductor.drops(points[:, 1] - conductor.support[1]).sum(axis=1)
    return np.asarray((offsets[:, 0] < FARTHEST_SHIFT) & (offsets[:, 2] < FARTHEST_SHIFT + slack))


def found(conductor: Conductor, points: Floats, gate: float) -> Conductor:
    """Try the curves through random triples of points, and return the one that is a thin wire for longest."""
    if len(points) < _FEWEST_STRETCHES:
        return conductor
    rng = np.random.default_rng(0)
    some = rng.permutation(points)[:_SEARCHED]
    offsets = some - on_axis(conductor, some[:, 1])
    basis = np.column_stack([np.ones(len(some)), -conductor.drops(some[:, 1] - conductor.support[1])])
    # The second and third point are drawn from those in the first one's vertical plane.
    first = rng.integers(len(some), size=_TRIALS)
    in_plane = np.abs(offsets[:, 0] - offsets[first, :1]) < gate
    triples = np.column_stack([first, np.argpartition(-(rng.random(in_plane.shape) + in_plane), 2)[:, :2]])
    rows, across = basis[triples], offsets[triples, 0].mean(axis=1)
    upright = np.linalg.solve(rows.mT @ rows + np.diag([1e-6, 1e-4, 1e-4]), rows.mT @ offsets[triples, 2:])[..., 0]
    gaps = np.hypot(offsets[:, 0] - across[:, None], offsets[:, 2] - upright @ basis.T)
    stretch = np.unique(np.floor(some[:, 1] / _STRETCH), return_inverse=True)[1]
    votes = ((gaps < gate) * 3.0 - (gaps < 2.5 * gate) * 2.0) @ np.eye(stretch.max() + 1)[stretch]
    scores = np.clip(votes, 0, 3).sum(axis=1) * (np.abs(upright[:, 0]) < FARTHEST_SHIFT)
    best = np.argmax(scores)
    return with_numbers(conductor, numbers_of(conductor) + np.r_[across[best], upright[best]])
