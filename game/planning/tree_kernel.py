"""RRT-Connect. A node from which edges keep being blocked tries shorter ones."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from game.arrays import Floats, Ints
from game.compiled import any_int, inlined, internal, pasted
from game.planning.edge_kernel import Judge, clear_share, is_clear
from game.safety.lanes_kernel import WIDTH, Singles, below, in_each_lane, least, load, store

_SHORTEST_STEP, _LONGEST_STEP = 0.3, 1.2
_SHRINKING = 0.85
_LEAST_SHARE = 0.6
_STILL_JOINTS = 0.3
"""How often a joint takes no part in a step. Few joints at a time find the way out of a narrow place."""
_DRAWING_IN = 0.65
"""How often a step from either end folds the elbow and keeps the tool's pitch, to draw it out of where it works."""
_MOST_NODES = 40_000
_UNUSED = 1e15


class Space(NamedTuple):
    low: Floats
    high: Floats
    """A joint that must not move has `low` equal to `high`."""
    weights: Floats
    """What a radian of each joint counts for in a distance."""


class _Trees(NamedTuple):
    """The first grows from the start and the second from the goals."""

    nodes: Floats
    """(tree, node, joint)"""
    weighted: Singles
    """(tree, run, joint, lane): the nodes again, laid out for the search for the nearest."""
    parents: Ints
    failures: Ints
    counts: Ints


@inlined
def uniform(state: Ints) -> float:
    """SplitMix64, so that a seed means the same on every machine and in every thread."""
    state[0] += -0x61C8864680B583EB
    z = np.uint64(state[0])
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@internal
def blend(a: Floats, b: Floats, fraction: float, result: Floats) -> None:
    for joint in range(len(a)):
        result[joint] = b[joint] if fraction >= 1 else a[joint] + fraction * (b[joint] - a[joint])


@internal
def _nearest(weighted: Singles, count: int, weights: Floats, q: Floats) -> int:
    first, last = 0, len(q)
    while weights[first] == 0:
        first += 6
    while weights[last - 1] == 0:
        last -= 6
    nearest, best = 0, _UNUSED
    for run in range((count + WIDTH - 1) // WIDTH):
        squared = in_each_lane(0.0)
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
            store(trees.weighted[tree], node // WIDTH * len(q) + joint, _UNUSED)
        trees.nodes[tree, node, joint] = q[joint]
        trees.weighted[tree, node // WIDTH, joint, node % WIDTH] = weights[joint] * q[joint]
    trees.parents[tree, node] = parent
    trees.failures[tree, node] = trees.failures[tree, parent] // 2 if parent >= 0 else 0
    trees.counts[tree] += 1
    return node


@internal
def _step_towards(space: Space, state: Ints, near: Floats, failures: int, is_end: bool, target: Floats) -> bool:
    """Turn a random `target` into the end of one step from `near`. Returns whether that is a step at all."""
    for joint in range(len(near)):
        target[joint] = (target[joint] - near[joint]) * (uniform(state) > _STILL_JOINTS)
    if is_end and uniform(state) < _DRAWING_IN:
        for base in range(0, len(near), 6):
            elbow = np.copysign(target[base + 2], near[base + 2])
            shoulder = -1.5 * uniform(state) * elbow
            target[base + 1], target[base + 2], target[base + 3] = shoulder, elbow, -shoulder - elbow
            target[base + 4] = target[base + 5] = 0.0
    squared, share = 0.0, 1.0
    for joint in range(len(near)):
        if target[joint]:
            bound = space.high[joint] if target[joint] > 0 else space.low[joint]
            squared += (space.weights[joint] * target[joint]) ** 2
            share = min(share, (bound - near[joint]) / target[joint])
    step = max(_LONGEST_STEP * _SHRINKING ** (failures * uniform(state)), _SHORTEST_STEP)
    share = min(share, step / np.sqrt(squared))
    for joint in range(len(near)):
        target[joint] = min(max(near[joint] + share * target[joint], space.low[joint]), space.high[joint])
    return squared * share > 0


@internal
def _trace(trees: _Trees, from_start: int, from_goal: int, path: Floats) -> int:
    length, node = 0, from_start
    while node >= 0:
        length, node = length + 1, trees.parents[0, node]
    if length > len(path):
        return 0
    for row in range(length - 1, -1, -1):
        blend(path[row], trees.nodes[0, from_start], 1.0, path[row])
        from_start = trees.parents[0, from_start]
    while from_goal >= 0 and length < len(path):
        blend(path[length], trees.nodes[1, from_goal], 1.0, path[length])
        length, from_goal = length + 1, trees.parents[1, from_goal]
    return length if from_goal < 0 else 0


@pasted
def connect(judge: Judge, space: Space, start: Floats, goals: Floats, state: Ints, tries: int, path: Floats) -> int:
    """Grow two trees until they meet. Writes a path, and returns its length or 0."""
    joints, capacity = len(start), min(tries, _MOST_NODES) + len(goals)
    trees = _Trees(
        np.empty((2, capacity, joints)),
        np.empty((2, capacity // WIDTH + 1, joints, WIDTH), np.float32),
        np.empty((2, capacity), np.int64),
        np.empty((2, capacity), np.int64),
        np.zeros(2, np.int64),
    )
    weights, target = space.weights, np.empty(joints)
    _add(trees, weights, any_int(0), any_int(-1), start)
    for goal in range(len(goals)):
        _add(trees, weights, any_int(1), any_int(-1), goals[goal])
        if is_clear(judge, start, goals[goal]):
            return _trace(trees, any_int(0), goal, path)
    for _ in range(tries):
        # The smaller tree is the one that is hemmed in.
        tree = int(trees.counts[1] <= trees.counts[0])
        other = 1 - tree
        if trees.counts[other] >= capacity:
            break
        for joint in range(joints):
            target[joint] = space.low[joint] + uniform(state) * (space.high[joint] - space.low[joint])
        node = _nearest(trees.weighted[tree], trees.counts[tree], weights, target)
        near = trees.nodes[tree, node]
        if not _step_towards(space, state, near, trees.failures[tree, node], trees.parents[tree, node] < 0, target):
            continue
        share = clear_share(judge, near, target, _LEAST_SHARE)
        if not share:
            trees.failures[tree, node] += 1
            continue
        blend(near, target, share, target)
        tip = _add(trees, weights, tree, node, target)
        node = _nearest(trees.weighted[other], trees.counts[other], weights, target)
        share = clear_share(judge, trees.nodes[other, node], target, _LEAST_SHARE)
        if share == 1:
            return _trace(trees, node if tree else tip, tip if tree else node, path)
        if share:
            blend(trees.nodes[other, node], target, share, target)
            _add(trees, weights, other, node, target)
    return 0
