"""Searching for a short, clear path of straight edges in joint space."""

from collections.abc import Iterator

import numpy as np

from game.arrays import Floats
from game.planning.groups import ROOM, ROOM_FROM_LIVE, groups_of
from game.planning.search_kernel import find_path
from game.safety.lanes_kernel import Singles
from game.safety.proof import SPARE
from game.safety.sweep_kernel import TOLERANCE
from game.safety.worksite import Worksite

_NEEDED = SPARE + TOLERANCE
"""The final proof gives up within TOLERANCE of SPARE."""
_SEARCHES = ((ROOM_FROM_LIVE, 2.0, 800), (ROOM, 2.0, 1500), (0.0005, np.pi, 20_000), (0.0005, 4 * np.pi, 60_000))
"""For each search: the most room that it keeps, in metres, how far beyond the ends it samples, and how often."""


def paths(
    site: Worksite, start: Floats, goals: Floats, seed: int, patient: bool = True
) -> Iterator[tuple[Floats, Singles]]:
    """Search first near the ends, with all the room and then with less; then everywhere, with next to none.

    `goals` come nearest first. With each path comes the room that it keeps beyond the site's floors, by groups.
    """
    groups, limits = tuple(groups_of(site)), site.joint_limits
    for attempt, (most_room, reach, tries) in enumerate(_SEARCHES if patient else _SEARCHES[:-1]):
        own_seed = (len(_SEARCHES) * int(seed) + attempt) % 2**63
        path, room = find_path(groups, limits, start, goals, _NEEDED, most_room, reach, tries, own_seed)
        if len(path) and len(goals) > 1 and (path[-1] != goals[0]).any():
            # A far goal in plain sight is found first, although a detour to the nearest one may be much shorter.
            detour = find_path(groups, limits, start, goals[:1], _NEEDED, most_room, reach, _SEARCHES[0][2], own_seed)
            if len(detour[0]) and length(detour[0]) < length(path):
                path, room = detour
        if len(path):
            yield path, room


def length(path: Floats) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())
