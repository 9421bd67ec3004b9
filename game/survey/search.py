"""Finding roughly where a cloud belongs, from a guess that may be nearer to the wrong wire than to the right one."""

import math

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import rotation_matrix
from game.survey.adjustment import apart, cells_of, starts_around
from game.survey.surface import SiteSurface, nearest_in, tree_of

_STAGES = ((32, (0.4, 0.3, 0.25, 0.2, 0.16, 0.13)), (12, (0.11, 0.09, 0.08, 0.07, 0.06, 0.05, 0.05, 0.04, 0.04)))
"""How many poses are followed, and the distances beyond which a point hardly pulls at each step."""
_POINTS = 350
_DISTINCT = 0.1


def spread_sample(points: Floats, count: int) -> Floats:
    """Pick points so that a near, densely scanned face counts for little more than a far wire, and strays for less."""
    _, crowd = cells_of(points, 0.15)
    chances = np.minimum(1, max(np.percentile(crowd, 40), 4) / crowd) * np.minimum(1, crowd / 4)
    order = np.argsort(np.random.default_rng(0).exponential(size=len(points)) / chances)
    return points[order[:count]]


def likely_poses(surface: SiteSurface, cloud: Floats, guess: Floats, most: int = 3) -> list[Floats]:
    """Return distinct poses of the platform, the likeliest first."""
    points = spread_sample(cloud, _POINTS)
    anchors = surface.points[np.unique(cells_of(surface.points, 0.04)[0], return_index=True)[1]]
    tree, poses = tree_of(anchors), starts_around(guess, _STAGES[0][0], 0.25, math.radians(8))
    for count, scales in _STAGES:
        poses = poses[:count]
        for scale in scales:
            world = points @ poses[:, :3, :3].mT + poses[:, None, :3, 3]
            gaps, nearest = nearest_in(tree, world, 3 * scale, slack=0.3)
            weights = 1 / (1 + (gaps / scale) ** 2) ** 2
            poses = _pulled(poses, world, world - anchors[nearest], weights)
        poses = poses[np.argsort(-weights.sum(axis=1))]
    distinct: list[Floats] = []
    for pose in poses:
        if all(apart(pose, other, points) > _DISTINCT for other in distinct):
            distinct.append(pose)
    return distinct[:most]


def _pulled(poses: Floats, world: Floats, offsets: Floats, weights: Floats) -> Floats:
    """Take a damped step down the distance field, for all the poses at once."""
    gaps, middle = np.linalg.norm(offsets, axis=-1, keepdims=True), world.mean(axis=1, keepdims=True)
    away = offsets / np.maximum(gaps, 1e-9)
    slopes = np.concatenate([away, np.cross(world - middle, away)], axis=-1)
    weighted = (slopes * weights[..., None]).mT
    steps = -np.linalg.solve(weighted @ slopes + np.eye(6), weighted @ gaps)[..., 0]
    turns, moved = rotation_matrix(steps[:, 3:]), poses.copy()
    moved[:, :3, :3] = turns @ poses[:, :3, :3]
    moved[:, :3, 3] = (turns @ (poses[:, :3, 3:] - middle.mT))[..., 0] + middle[:, 0] + steps[:, :3]
    return moved
