"""Searching for a short, clear path of straight edges in joint space."""

from collections.abc import Iterator

import numpy as np

from game.arrays import Floats
from game.planning.groups import ROOM, groups_of
from game.planning.search_kernel import find_path, room_at, space_around
from game.safety.proof import SPARE
from game.safety.sweep_kernel import TOLERANCE
from game.safety.worksite import Worksite

_PAD = 0.001
_SEARCHES = ((1.0, 2.0, 800), (0.0, np.pi, 20_000), (0.0, 4 * np.pi, 60_000))
"""The share of the room that each search keeps, how far beyond the ends it samples, and how many samples it tries."""


def paths(
    site: Worksite, start: Floats, goals: Floats, seed: int, patient: bool = True
) -> Iterator[tuple[Floats, Floats]]:
    """Search first with room to spare and near the ends; then everywhere, with no room.

    `goals` come nearest first. With each path comes the room that it keeps beyond the site's floors, for each pair.
    """
    if (goals == start).all():
        yield goals[:1], np.zeros_like(site.requirements.floors)
        return
    groups, floors, ends = groups_of(site), site.requirements.floors, np.concatenate([start[None], goals])
    room, pad, tightest = room_at(site.geometry.scene, floors, ends, SPARE, 0.99 * TOLERANCE, _PAD, ROOM)
    # The final proof gives up within TOLERANCE of SPARE, so an edge keeps that much more if its ends do.
    spare = SPARE + min(TOLERANCE, tightest - pad)
    for attempt, (share, reach, tries) in enumerate(_SEARCHES if patient else _SEARCHES[:2]):
        space = space_around(ends, reach, site.joint_limits, groups.levers, pad if share else min(pad, _PAD / 2))
        kept = room if share else np.zeros_like(room)
        roomy, own_seed = floors + kept + spare, (3 * int(seed) + attempt) % 2**63
        path = find_path(groups, roomy, space, start, goals, own_seed, tries)
        if len(path) and len(goals) > 1 and (path[-1] != goals[0]).any():
            # A far goal in plain sight is found first, although a detour to the nearest one may be much shorter.
            detour = find_path(groups, roomy, space, start, goals[:1], own_seed, _SEARCHES[0][2])
            path = min(path, detour, key=_length) if len(detour) else path
        if len(path):
            yield path, kept


def _length(path: Floats) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())
