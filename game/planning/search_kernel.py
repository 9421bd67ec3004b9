"""One search for a path, wholly compiled: see what room the ends have, join them, and shorten the way."""

from typing import Any

import numpy as np

from game.arrays import Bools, Floats, Ints
from game.compiled import compiled, internal, pasted
from game.planning.edge_kernel import PAD, YIELDING, Judge, clear_share, is_clear, new_judge
from game.planning.sample_kernel import Groups
from game.planning.tree_kernel import Space, blend, connect, uniform
from game.safety.lanes_kernel import Singles

_LEEWAY = 0.002
"""A tight end has this much more room than the path keeps, so that there is a way to leave it."""
_LONGEST_PATH = 512
_LEAST_LEVER = 0.15
_PULLS_DRAWN, _PULLS_JUDGED = 40, 9
_LEAST_GAIN = 0.04


@internal
def _distance(a: Floats, b: Floats) -> float:
    squared = 0.0
    for joint in range(len(a)):
        squared += (a[joint] - b[joint]) ** 2
    return float(np.sqrt(squared))


@pasted
def _skip_corners(judge: Judge, path: Floats, length: int) -> int:
    """Go from each point straight to the farthest one that it can see. The ends cannot see each other."""
    kept, at = 1, 0
    while at < length - 1:
        to = length - 1 - (at == 0)
        while to > at + 1 and not is_clear(judge, path[at], path[to]):
            to -= 1
        blend(path[to], path[to], 1.0, path[kept])
        kept, at = kept + 1, to
    return kept


@pasted
def _pull_corners(judge: Judge, state: Ints, path: Floats) -> None:
    """Pull corners towards the line between their neighbours, where that gains enough."""
    pulled, judged, whole = np.empty(path.shape[1]), 0, _distance(path[0], path[-1])
    for _ in range(_PULLS_DRAWN):
        corner = 1 + int(uniform(state) * (len(path) - 2))
        before, at, after = path[corner - 1], path[corner], path[corner + 1]
        around, pull = _distance(before, at) + _distance(at, after), 0.3 + 0.7 * uniform(state)
        blend(before, after, _distance(before, at) / (around + 1e-12), pulled)
        for joint in range(len(at)):
            # Pulling only some joints finds what pulling all cannot, and the wrist's are the least often in the way.
            takes_part = uniform(state) < (0.35 if joint % 6 < 3 else 0.9)
            pulled[joint] = at[joint] + pull * takes_part * (pulled[joint] - at[joint])
        if around - _distance(before, pulled) - _distance(pulled, after) > _LEAST_GAIN * whole:
            if is_clear(judge, pulled, after) and is_clear(judge, before, pulled):
                blend(pulled, pulled, 1.0, at)
            judged += 1
            if judged == _PULLS_JUDGED:
                break


@pasted
def _space_around(start: Floats, goals: Floats, reach: float, limits: Floats, levers: Singles) -> tuple[Space, Bools]:
    """Return the joints' ranges out to `reach` beyond the ends, and which arms move: those that differ among them."""
    joints, longest = len(start), _LEAST_LEVER
    space, moves = Space(np.empty(joints), np.empty(joints), np.zeros(joints)), np.zeros(joints // 6, np.bool_)
    for joint in range(joints):
        space.low[joint] = space.high[joint] = start[joint]
        for angle in goals[:, joint]:
            space.low[joint], space.high[joint] = min(space.low[joint], angle), max(space.high[joint], angle)
        moves[joint // 6] |= space.low[joint] < space.high[joint]
    for joint in range(joints):
        if moves[joint // 6]:
            space.low[joint] = max(space.low[joint] - reach, limits[joint, 0])
            space.high[joint] = min(space.high[joint] + reach, limits[joint, 1])
            for lever in levers[joint]:
                space.weights[joint] = max(space.weights[joint], lever, _LEAST_LEVER)
            longest = max(longest, space.weights[joint])
    for joint in range(joints):
        space.weights[joint] /= longest
    return space, moves


@internal
def _share_out_room(margins: Singles, moves: Bools, needed: float, room: Singles) -> None:
    """Given the least excess at the ends in `margins`, and the `room` wanted, write what the path keeps in both."""
    for group in range(len(moves)):
        for target in range(margins.shape[1]):
            slack = margins[group, target] - needed - 2 * PAD
            kept = min(room[group, target] * moves[group], slack - min(_LEEWAY, abs(slack) / 2))
            margins[group, target], room[group, target] = needed + PAD + kept, max(kept, 0.0)
    for group in range(len(moves)):
        for other in range(len(moves) if moves[group] else 0):
            if other < group or not moves[other]:
                room[other, group] = room[group, other]


@compiled
def find_path(
    tables: tuple[Any, ...],
    limits: Floats,
    start: Floats,
    goals: Floats,
    needed: float,
    most_room: float,
    reach: float,
    tries: int,
    seed: int,
) -> tuple[Floats, Singles]:
    """Return the corners of a short path from `start` to one of `goals`, or no rows, and each group's room.

    The path keeps `needed` beyond the floors, and its room, up to `most_room`, where the ends have it. `tables`
    are the site's `Groups`, which pass from Python faster as a plain tuple.
    """
    groups = Groups(*tables)
    space, arm_moves = _space_around(start, goals, reach, limits, groups.levers)
    room, margins = groups.rooms.copy(), groups.rooms.copy()
    for pair in np.ndindex(room.shape):
        room[pair] = min(room[pair], most_room)
        margins[pair] = needed + 2 * PAD + room[pair] + _LEEWAY
    judge = new_judge(groups, start, arm_moves, margins)
    for end in range(-1, len(goals)):
        q = start if end < 0 else goals[end]
        clear_share(judge, q, q, YIELDING)
    path, state = np.empty((_LONGEST_PATH, len(start))), np.full(1, seed)
    _share_out_room(margins, judge.samples.moves, needed, room)
    length = connect(judge, space, start, goals, state, tries, path)
    if length > 2:
        length = _skip_corners(judge, path, length)
        _pull_corners(judge, state, path[:length])
    return path[:length], room
