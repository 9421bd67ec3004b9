"""A site as the search sees it: limbs that move as one are wrapped in a capsule, which is measured first."""

from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from game.arrays import Floats
from game.planning.edge_kernel import Groups
from game.safety.geometry import IGNORED
from game.safety.lanes_kernel import WIDTH, Singles
from game.safety.scene_kernel import Scene
from game.safety.worksite import Worksite

ROOM = 0.008
"""Metres that a path keeps beyond what is required where it can, so that its corners can be rounded."""


@lru_cache(maxsize=8)
def groups_of(site: Worksite) -> Groups:
    scene, limbs = site.geometry.scene, site.geometry.limbs
    keys = [
        (limb.arm, limb.frame, limb.role, limb.tethered and index, limb.arm is None and limb.part)
        for index, limb in enumerate(limbs)
    ]
    members = np.cumsum([0, *(len(list(run)) for _, run in groupby(keys))])
    firsts, count = members[:-1], len(limbs)
    wraps = [_wrap(scene.limb_shapes[first:beyond]) for first, beyond in pairwise(members)]
    floors = site.requirements.floors.copy()
    floors[:, :count] = np.where(np.tri(count, k=-1, dtype=bool), floors[:, :count], floors[:, :count].T)
    to_solids = np.maximum.reduceat(floors, firsts) + ROOM
    to_groups = np.maximum.reduceat(to_solids[:, :count], firsts, axis=1)
    np.fill_diagonal(to_groups, IGNORED)
    extents = np.hstack([np.zeros((6, len(firsts))), _extents(scene)])
    return Groups(
        members,
        _singles(np.vstack([scene.limb_shapes, wraps])),
        np.vstack([scene.limb_frames, scene.limb_frames[firsts]]),
        np.vstack([site.geometry.levers, np.maximum.reduceat(site.geometry.levers, firsts)]),
        _singles(to_solids[:, :count]),
        _padded(np.hstack([to_groups, to_solids[:, count:]]), IGNORED),
        _padded(extents, 0.0),
        *map(_singles, (scene.chains, scene.capsules, scene.boxes)),
    )


def _wrap(shapes: Floats) -> Floats:
    """Return a capsule around capsules, which runs between the two ends that lie farthest apart."""
    if len(shapes) == 1:
        return np.array(shapes[0])
    points, radii = shapes[:, :6].reshape(-1, 3), shapes[:, 6].repeat(2)
    start, end = points[list(divmod(np.square(points[:, None] - points).sum(axis=2).argmax(), len(points)))]
    along = np.clip((points - start) @ (end - start) / (np.square(end - start).sum() + 1e-18), 0, 1)
    off_axis = np.linalg.norm(points - start - along[:, None] * (end - start), axis=1)
    return np.array([*start, *end, (off_axis + radii).max()])


def _extents(scene: Scene) -> Floats:
    """Return the least and the greatest x, y and z of each installed capsule and box."""
    capsules, boxes = scene.capsules, scene.boxes
    centres = np.hstack([capsules[:3] + capsules[3:6] / 2, boxes[:3]])
    of_boxes = (np.abs(boxes[3:12].reshape(3, 3, -1)) * boxes[12:, None]).sum(axis=0)
    halves = np.hstack([np.abs(capsules[3:6]) / 2 + capsules[7], of_boxes])
    return np.vstack([centres - halves, centres + halves])


def _singles(table: Floats) -> Singles:
    return np.ascontiguousarray(table, dtype=np.float32)


def _padded(table: Floats, filler: float) -> Singles:
    padded = np.full((len(table), table.shape[1] + -table.shape[1] % WIDTH), filler, np.float32)
    padded[:, : table.shape[1]] = table
    return padded
