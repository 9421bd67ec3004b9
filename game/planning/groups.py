"""A site as the search sees it: limbs that move as one are wrapped in a capsule, which is measured first."""

from functools import lru_cache
from itertools import groupby, pairwise

import numpy as np

from game.arrays import Bools, Floats
from game.planning.sample_kernel import Groups
from game.safety.gap_kernel import FAR
from game.safety.geometry import IGNORED
from game.safety.lanes_kernel import WIDTH, Singles
from game.safety.scene_kernel import Scene
from game.safety.worksite import Worksite

ROOM, ROOM_FROM_LIVE = 0.008, 0.05
"""Metres that a path keeps, where it can, beyond what is required: to anything, and across an electrical distance."""


@lru_cache(maxsize=8)
def groups_of(site: Worksite) -> Groups:
    scene, limbs = site.geometry.scene, site.geometry.limbs
    keys = [
        (limb.arm, limb.frame, limb.role, limb.tethered and index, limb.arm is None and limb.part)
        for index, limb in enumerate(limbs)
    ]
    members = np.cumsum([0, *(len(list(run)) for _, run in groupby(keys))])
    firsts, count, shapes, frames = members[:-1], len(limbs), scene.limb_shapes, scene.limb_frames
    wraps = np.array([_wrap(shapes[first:beyond].tobytes()) for first, beyond in pairwise(members)])
    balls = (shapes[:, :3] == shapes[:, 3:6]).all(axis=1) & (frames[:, 0] == frames[:, 1])
    floors = _floors_that_matter(site, balls)
    radii = np.concatenate([shapes[:, 6], scene.capsules[7], np.zeros(scene.boxes.shape[1])])
    cores = np.where(floors > IGNORED, np.maximum(floors + radii + radii[:count, None], 0.0), FAR)
    rooms = np.where(site.requirements.floors > site.requirements.touch, ROOM_FROM_LIVE, ROOM)
    targets, wrap_floors = np.append(firsts, np.arange(count, len(radii))), np.maximum.reduceat(floors, firsts)
    return Groups(
        members,
        frames[firsts],
        np.logical_and.reduceat(balls, firsts),
        _singles(wraps[:, 7]),
        _padded(np.maximum.reduceat(site.geometry.levers, firsts).T, 0.0),
        _singles(np.vstack([shapes, wraps[:, :7]])),
        _singles(floors.T),
        _singles(wrap_floors[:, :count]),
        _padded(np.maximum.reduceat(wrap_floors, targets, axis=1), IGNORED),
        _padded(np.maximum.reduceat(np.maximum.reduceat(rooms, firsts), targets, axis=1), 0.0),
        _singles(np.minimum.reduceat(np.minimum.reduceat(cores, firsts), targets, axis=1)),
        _padded(np.hstack([np.zeros((6, len(firsts))), _extents(scene)]), 0.0),
        *map(_singles, (scene.chains, scene.capsules, scene.boxes)),
    )


def by_limbs(groups: Groups, table: Singles) -> Floats:
    """Spread a (group, target) table over (limb, solid), with 0 for the pairs that the search leaves out."""
    sizes, installed = np.diff(groups.members), len(groups.limb_floors) - groups.members[-1]
    spread = table[:, : len(sizes) + installed].repeat(np.append(sizes, np.ones(installed, int)), axis=1)
    return np.where(groups.limb_floors.T > IGNORED, spread.repeat(sizes, axis=0), 0.0)


def _floors_that_matter(site: Worksite, balls: Bools) -> Floats:
    """Give the floors between limbs both ways round, but for two balls that no joint moves apart."""
    floors, count = site.requirements.floors.copy(), len(balls)
    among_limbs = np.where(np.tri(count, k=-1, dtype=bool), floors[:, :count], floors[:, :count].T)
    poses = np.random.default_rng(0).uniform(-np.pi, np.pi, (4, len(site.start)))
    centres = site.geometry.limb_ends(poses)[:, balls, 0]
    fixed = np.ptp(np.linalg.norm(centres[:, None] - centres[:, :, None], axis=3), axis=0) < 1e-9
    among_limbs[np.ix_(balls, balls)] = np.where(fixed, IGNORED, among_limbs[np.ix_(balls, balls)])
    np.fill_diagonal(among_limbs, IGNORED)
    floors[:, :count] = among_limbs
    return floors


@lru_cache(maxsize=256)
def _wrap(limb_shapes: bytes) -> Floats:
    """Return a capsule around capsules, along their longest axis, and then how far their own axes lie from it."""
    shapes = np.frombuffer(limb_shapes).reshape(-1, 7)
    if len(shapes) == 1:
        return np.append(shapes[0], 0.0)
    points, radii = shapes[:, :6].reshape(-1, 3), shapes[:, 6].repeat(2)
    centre = points.mean(axis=0)
    axis = np.linalg.eigh((points - centre).T @ (points - centre))[1][:, -1]
    along = (points - centre) @ axis
    off_axis = np.linalg.norm(points - centre - along[:, None] * axis, axis=1)
    radius = (off_axis + radii).max()
    play = np.sqrt(np.maximum((radius - radii) ** 2 - off_axis**2, 0.0))
    low, high = sorted([(along + play).min(), (along - play).max()])
    spread = np.hypot(off_axis, along - np.clip(along, low, high)).max()
    return np.array([*(centre + low * axis), *(centre + high * axis), radius, spread])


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
