"""RRT-Connect and shortening, wholly compiled.

The trees grow on edges that are judged with some slack. Those that a path uses are then judged with none.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from game.arrays import Bools, Floats, Ints
from game.compiled import any_int, compiled, inlined, internal, pasted
from game.planning.edge_kernel import CLEAR, Groups, Judge, first_block, is_clear, new_judge
from game.safety.gap_kernel import FAR
from game.safety.lanes_kernel import WIDTH, Singles, below, least, load, store
from game.safety.scene_kernel import Scene, all_gaps

_SHORTEST_STEP, _LONGEST_STEP = 0.4, 3.0
_SLACK = 0.04
_LEAST_SHARE, _KEPT_SHARE = 0.25, 0.65
"""An edge that is clear for the first share of its length is cut back to the second share of what is clear."""
_SHORTCUT_TRIES = 14
_LONGEST_PATH = 512
_MOST_NODES = 40_000
_LEAST_LEVER = 0.15
_CUT_OFF = 1e15


class Space(NamedTuple):
    low: Floats
    high: Floats
    """A joint that must not move has `low` equal to `high`."""
    weights: Floats
    """What a radian of each joint counts for in a distance."""
    pad: float
    """An edge is given up where it comes this near to a floor."""


class _Trees(NamedTuple):
    """The first grows from the start and the second from the goals. A node comes after its parent."""

    nodes: Floats
    """(tree, node, joint)"""
    weighted: Singles
    """(tree, run, joint, lane): the nodes again, laid out for the search for the nearest."""
    parents: Ints
    judged: Bools
    """Whether the edge to the parent has been judged with no slack."""
    counts: Ints


@inlined
def _uniform(state: Ints) -> float:
    """SplitMix64, so that a seed means the same on every machine and in every thread."""
    state[0] += -0x61C8864680B583EB
    z = np.uint64(state[0])
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@internal
def _distance(weights: Floats, a: Floats, b: Floats) -> float:
    squared = 0.0
    for joint in range(len(a)):
        squared += (weights[joint] * (a[joint] - b[joint])) ** 2
    return float(np.sqrt(squared))


@internal
def _blend(a: Floats, b: Floats, fraction: float, result: Floats) -> None:
    for joint in range(len(a)):
        result[joint] = b[joint] if fraction >= 1 else a[joint] + fraction * (b[joint] - a[joint])


@internal
def _nearest(weighted: Singles, count: int, weights: Floats, q: Floats) -> int:
    first, last = 0, len(q)
    while weights[first] == 0:
        first += 6
    while weights[last - 1] == 0:
        last -= 6
    nearest, best = 0, _CUT_OFF
    for run in range((count + WIDTH - 1) // WIDTH):
        squared = load(weighted, run * len(q) + first) * 0
        for joint in range(first, last):
            offset = load(weighted, run * len(q) + joint) - weights[joint] * q[joint]
            squared = squared + offset * offset
        if below(squared, best):
            best = least(squared)
            nearest = run * WIDTH + trailing_zeros(~below(best, squared))
    return nearest


@internal
def _add(trees: _Trees, weights: Floats, tree: int, parent: int, q: Floats) -> int:
    node = int(trees.counts[tree])
    for joint in range(len(q)):
        if node % WIDTH == 0:
            store(trees.weighted[tree], node // WIDTH * len(q) + joint, _CUT_OFF)
        trees.nodes[tree, node, joint] = q[joint]
        trees.weighted[tree, node // WIDTH, joint, node % WIDTH] = weights[joint] * q[joint]
    trees.parents[tree, node], trees.judged[tree, node] = parent, False
    trees.counts[tree] += 1
    return node


@pasted
def _holds(judge: Judge, trees: _Trees, tree: int, node: int) -> bool:
    """Judge the way from a node to its root with no slack, and cut off the branch beyond an edge that fails."""
    nodes, parents, weighted, judged = trees.nodes[tree], trees.parents[tree], trees.weighted[tree], trees.judged[tree]
    while parents[node] >= 0 and (judged[node] or is_clear(judge, nodes[parents[node]], nodes[node])):
        judged[node], node = True, parents[node]
    if parents[node] < 0:
        return True
    for later in range(node, trees.counts[tree]):
        parent = parents[later]
        if later == node or (parent >= 0 and weighted[parent // WIDTH, 0, parent % WIDTH] > 1e9):
            for joint in range(nodes.shape[1]):
                weighted[later // WIDTH, joint, later % WIDTH] = _CUT_OFF
    return False


@internal
def _trace(trees: _Trees, from_start: int, from_goal: int, path: Floats) -> int:
    length, node = 0, from_start
    while node >= 0:
        length, node = length + 1, trees.parents[0, node]
    if length > _LONGEST_PATH:
        return 0
    for row in range(length - 1, -1, -1):
        _blend(path[row], trees.nodes[0, from_start], 1.0, path[row])
        from_start = trees.parents[0, from_start]
    from_goal = trees.parents[1, from_goal]
    while from_goal >= 0 and length < _LONGEST_PATH:
        _blend(path[length], trees.nodes[1, from_goal], 1.0, path[length])
        length, from_goal = length + 1, trees.parents[1, from_goal]
    return length if from_goal < 0 else 0


@pasted
def _connect(judge: Judge, space: Space, trees: _Trees, state: Ints, tries: int, path: Floats) -> int:
    """Grow the trees until they meet. Writes a path, and returns its length or 0."""
    _, capacity, joints = trees.nodes.shape
    weights, target = space.weights, path[0]
    for goal in range(trees.counts[1]):
        if is_clear(judge, trees.nodes[0, 0], trees.nodes[1, goal]):
            _blend(path[0], trees.nodes[0, 0], 1.0, path[0])
            _blend(path[1], trees.nodes[1, goal], 1.0, path[1])
            return 2
    for _ in range(tries):
        # The smaller tree is the one that is hemmed in.
        tree = int((trees.counts[1] < trees.counts[0]) != (_uniform(state) < 0.05))
        other = 1 - tree
        if max(trees.counts[0], trees.counts[1]) >= capacity:
            break
        for joint in range(joints):
            target[joint] = space.low[joint] + _uniform(state) * (space.high[joint] - space.low[joint])
        step = _SHORTEST_STEP * (_LONGEST_STEP / _SHORTEST_STEP) ** np.sqrt(_uniform(state))
        node = _nearest(trees.weighted[tree], trees.counts[tree], weights, target)
        near = trees.nodes[tree, node]
        _blend(near, target, step / _distance(weights, near, target), target)
        blocked = first_block(judge, near, target, _SLACK, _LEAST_SHARE)
        if not blocked:
            continue
        _blend(near, target, _KEPT_SHARE * blocked, target)
        tip = _add(trees, weights, tree, node, target)
        node = _nearest(trees.weighted[other], trees.counts[other], weights, target)
        blocked = first_block(judge, trees.nodes[other, node], target, _SLACK, _LEAST_SHARE)
        if blocked:
            _blend(trees.nodes[other, node], target, _KEPT_SHARE * blocked, target)
            node = _add(trees, weights, other, node, target)
        if blocked == CLEAR and _holds(judge, trees, tree, tip) and _holds(judge, trees, other, node):
            return _trace(trees, node if tree else tip, tip if tree else node, path)
    return 0


@pasted
def _skip_corners(judge: Judge, path: Floats, length: int) -> int:
    """Go from each point straight to the farthest one that it can see."""
    kept, at = 1, 0
    while at < length - 1:
        to = length - 1
        while to > at + 1 and not is_clear(judge, path[at], path[to]):
            to -= 1
        _blend(path[to], path[to], 1.0, path[kept])
        kept, at = kept + 1, to
    return kept


@pasted
def _shorten(judge: Judge, weights: Floats, state: Ints, path: Floats, length: int) -> int:
    """Pull each corner towards the line between its neighbours, while that gains enough."""
    if length < 3:
        return length
    length = _skip_corners(judge, path, length)
    entry, leave = path[-1], path[-2]
    for _ in range(_SHORTCUT_TRIES if length > 2 else 0):
        corner = 1 + int(_uniform(state) * (length - 2))
        before, at, after = path[corner - 1], path[corner], path[corner + 1]
        around = _distance(weights, before, at) + _distance(weights, at, after)
        along, pull = _distance(weights, before, at) / (around + 1e-12), _uniform(state)
        _blend(before, after, along, leave)
        for joint in range(len(at)):
            # Pulling only some joints finds what pulling all of them cannot.
            entry[joint] = at[joint] + (pull if _uniform(state) < 0.7 else 0.0) * (leave[joint] - at[joint])
        gain = around - _distance(weights, before, entry) - _distance(weights, entry, after)
        if gain > 0.025 * around and is_clear(judge, before, entry) and is_clear(judge, entry, after):
            _blend(entry, entry, 1.0, at)
    return _skip_corners(judge, path, length)


@compiled
def room_at(
    scene: Scene, floors: Floats, ends: Floats, spare: float, least_pad: float, most_pad: float, most_room: float
) -> tuple[Floats, float, float]:
    """Return the room that each pair has at all the ends, a pad that fits within it, and the tightest pair's excess."""
    room, tightest = all_gaps(scene, ends[0]), FAR
    for end in range(1, len(ends)):
        gaps = all_gaps(scene, ends[end])
        for limb in range(len(room)):
            for target in range(room.shape[1]):
                room[limb, target] = min(room[limb, target], gaps[limb, target])
                tightest = min(tightest, room[limb, target] - floors[limb, target] - spare)
    pad = max(min(most_pad, tightest / 2), least_pad)
    for limb in range(len(room)):
        for target in range(room.shape[1]):
            room[limb, target] = min(max(room[limb, target] - floors[limb, target] - spare - 2 * pad, 0.0), most_room)
    return room, pad, tightest


@compiled
def space_around(ends: Floats, reach: float, limits: Floats, levers: Floats, pad: float) -> Space:
    """Return the joints' ranges out to `reach` beyond the ends. An arm that is the same at all of them stays still."""
    low, high, weights = np.empty(len(limits)), np.empty(len(limits)), np.empty(len(limits))
    for joint in range(len(limits)):
        low[joint], high[joint], weights[joint], moves = FAR, -FAR, 0.0, False
        for end in ends:
            low[joint], high[joint] = min(low[joint], end[joint]), max(high[joint], end[joint])
            for other in range(joint - joint % 6, joint - joint % 6 + 6):
                moves |= end[other] != ends[0, other]
        if moves:
            low[joint], high[joint] = (
                max(low[joint] - reach, limits[joint, 0]),
                min(high[joint] + reach, limits[joint, 1]),
            )
            for node in range(len(levers)):
                weights[joint] = max(weights[joint], levers[node, joint], _LEAST_LEVER)
    longest = _LEAST_LEVER
    for weight in weights:
        longest = max(longest, weight)
    for joint in range(len(limits)):
        weights[joint] /= longest
    return Space(low, high, weights, pad)


@compiled
def find_path(
    groups: Groups, floors: Floats, space: Space, start: Floats, goals: Floats, seed: int, tries: int
) -> Floats:
    """Return the corners of a short, clear path from `start` to one of `goals`; no rows if none was found."""
    joints, capacity = len(start), min(tries, _MOST_NODES) + len(goals)
    # The path's last two rows, and its first until it is found, are working space.
    path, state = np.empty((_LONGEST_PATH + 2, joints)), np.empty(1, np.int64)
    judge, state[0] = new_judge(groups, floors, space.pad, start, space.weights), seed
    trees = _Trees(
        np.empty((2, capacity, joints)),
        np.empty((2, capacity // WIDTH + 1, joints, WIDTH), np.float32),
        np.empty((2, capacity), np.int64),
        np.empty((2, capacity), np.bool_),
        np.zeros(2, np.int64),
    )
    _add(trees, space.weights, any_int(0), any_int(-1), start)
    for goal in range(len(goals)):
        _add(trees, space.weights, any_int(1), any_int(-1), goals[goal])
    length = _connect(judge, space, trees, state, tries, path)
    return path[: _shorten(judge, space.weights, state, path, length)]
