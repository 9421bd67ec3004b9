"""RRT-Connect and shortening, wholly compiled. Every edge is proved, never sampled."""

from typing import NamedTuple

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import allocation_free, any_int, compiled, inlined, vectorised
from game.safety.scene_kernel import Scene
from game.safety.sweep_kernel import CLEAR, Checks, Survey, Walker, new_walker, refill, walk_piece

_SHORTEST_STEP, _LONGEST_STEP = 0.1, 1.6
_SHORTCUT_TRIES = 24
_LONGEST_PATH = 512


class Space(NamedTuple):
    low: Floats
    high: Floats
    """A joint that must not move has `low` equal to `high`."""
    weights: Floats
    """What a radian of each joint counts for in a distance."""
    spare: float
    pad: float
    """An edge keeps `spare` beyond every floor, and is given up when it comes within `pad` of that."""


class _Prover(NamedTuple):
    scene: Scene
    checks: Checks
    no_survey: Survey
    walker: Walker
    edge: Floats
    spare: float
    pad: float


@inlined
def _uniform(state: Ints) -> float:
    """SplitMix64, so that a seed means the same on every machine and in every thread."""
    state[0] += -0x61C8864680B583EB
    z = np.uint64(state[0])
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@compiled
def _new_prover(scene: Scene, checks: Checks, space: Space, q: Floats) -> _Prover:
    no_survey = Survey(np.empty((0, 0)), np.empty((0, 0)))
    walker = new_walker(scene, checks, q)
    return _Prover(scene, checks, no_survey, walker, np.zeros((1, 6, len(q))), space.spare, space.pad)


@allocation_free
def _is_clear(prover: _Prover, known: Floats, new: Floats) -> bool:
    """Prove the straight edge between two points. It is walked from the new one, where it most often fails."""
    scene, checks, no_survey, walker, edge, spare, pad = prover
    for joint in range(len(new)):
        walker.q[joint], edge[0, 0, joint], edge[0, 1, joint] = new[joint], new[joint], known[joint] - new[joint]
    walker.budgets[:] = -1.0
    if not refill(scene, checks, no_survey, walker, spare, pad):
        return False
    return walk_piece(scene, checks, no_survey, walker, edge, any_int(0), 0.0, 1.0, spare, pad) == CLEAR


@vectorised
def _distance(weights: Floats, a: Floats, b: Floats) -> float:
    squared = 0.0
    for joint in range(len(a)):
        squared += (weights[joint] * (a[joint] - b[joint])) ** 2
    return float(np.sqrt(squared))


@vectorised
def _nearest(columns: Floats, count: int, weights: Floats, q: Floats, squared: Floats) -> int:
    squared[:count] = 0.0
    for joint in range(len(q)):
        weight, angle, angles = weights[joint], q[joint], columns[joint]
        if weight > 0:
            for node in range(np.uint64(count)):
                squared[node] += (weight * (angles[node] - angle)) ** 2
    least = 1e300
    for node in range(np.uint64(count)):
        least = min(least, squared[node])
    for node in range(count):
        if squared[node] == least:
            return node
    return 0


@inlined
def _blend(a: Floats, b: Floats, fraction: float, result: Floats) -> None:
    for joint in range(len(a)):
        result[joint] = b[joint] if fraction >= 1 else a[joint] + fraction * (b[joint] - a[joint])


@inlined
def _add(trees: Floats, parents: Ints, counts: Ints, tree: int, parent: int, q: Floats) -> int:
    node = int(counts[tree])
    for joint in range(len(q)):
        trees[tree, joint, node] = q[joint]
    parents[tree, node] = parent
    counts[tree] += 1
    return node


@inlined
def _read(trees: Floats, tree: int, node: int, q: Floats) -> None:
    for joint in range(len(q)):
        q[joint] = trees[tree, joint, node]


@compiled
def _connect(prover: _Prover, space: Space, start: Floats, goals: Floats, state: Ints, tries: int, path: Floats) -> int:
    """Grow a tree from the start and one from the goals. Writes a path, and returns its length or 0."""
    for goal in goals:
        if _is_clear(prover, start, goal):
            _blend(start, start, 1.0, path[0])
            _blend(goal, goal, 1.0, path[1])
            return 2
    capacity = min(tries, 30_000) + len(goals)
    trees, parents = np.empty((2, len(start), capacity)), np.empty((2, capacity), np.int64)
    counts, scratch = np.zeros(2, np.int64), np.empty(capacity)
    target, near, new = np.empty(len(start)), np.empty(len(start)), np.empty(len(start))
    _add(trees, parents, counts, any_int(0), any_int(-1), start)
    for goal in goals:
        _add(trees, parents, counts, any_int(1), any_int(-1), goal)
    for _ in range(tries):
        # The smaller tree is the one that is hemmed in.
        tree = int((counts[1] < counts[0]) != (_uniform(state) < 0.1))
        other = 1 - tree
        if max(counts[0], counts[1]) >= capacity:
            break
        for joint in range(len(start)):
            target[joint] = space.low[joint] + _uniform(state) * (space.high[joint] - space.low[joint])
        step = _SHORTEST_STEP * (_LONGEST_STEP / _SHORTEST_STEP) ** np.sqrt(_uniform(state))
        node = _nearest(trees[tree], counts[tree], space.weights, target, scratch)
        _read(trees, tree, node, near)
        _blend(near, target, step / _distance(space.weights, near, target), target)
        if not _is_clear(prover, near, target):
            continue
        tip = _add(trees, parents, counts, tree, node, target)
        node = _nearest(trees[other], counts[other], space.weights, target, scratch)
        while counts[other] < capacity:
            _read(trees, other, node, near)
            fraction = 0.5 * _LONGEST_STEP / (_distance(space.weights, near, target) + 1e-12)
            _blend(near, target, fraction, new)
            if not _is_clear(prover, near, new):
                break
            if fraction >= 1:
                return _trace(trees, parents, node if tree else tip, tip if tree else node, path)
            node = _add(trees, parents, counts, other, node, new)
    return 0


@allocation_free
def _trace(trees: Floats, parents: Ints, from_start: int, from_goal: int, path: Floats) -> int:
    length, node = 0, from_start
    while node >= 0:
        length, node = length + 1, parents[0, node]
    if length > len(path):
        return 0
    node = from_start
    for row in range(length - 1, -1, -1):
        _read(trees, any_int(0), node, path[row])
        node = parents[0, node]
    while from_goal >= 0 and length < len(path):
        _read(trees, any_int(1), from_goal, path[length])
        length, from_goal = length + 1, parents[1, from_goal]
    return length if from_goal < 0 else 0


@allocation_free
def _skip_corners(prover: _Prover, path: Floats, length: int) -> int:
    """Go from each point straight to the farthest one that it can see."""
    kept, at = 1, 0
    while at < length - 1:
        to = length - 1
        while to > at + 1 and not _is_clear(prover, path[to], path[at]):
            to -= 1
        _blend(path[to], path[to], 1.0, path[kept])
        kept, at = kept + 1, to
    return kept


@compiled
def _shorten(prover: _Prover, weights: Floats, state: Ints, path: Floats, length: int) -> int:
    """Pull each corner towards the line between its neighbours, and cut across it, while that gains enough."""
    length = _skip_corners(prover, path, length)
    entry, leave = np.empty(path.shape[1]), np.empty(path.shape[1])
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
        if gain > 0.01 * around and _is_clear(prover, before, entry) and _is_clear(prover, after, entry):
            _blend(entry, entry, 1.0, at)
    return _skip_corners(prover, path, length)


@compiled
def find_path(
    scene: Scene, checks: Checks, space: Space, start: Floats, goals: Floats, seed: int, tries: int
) -> Floats:
    """Return the corners of a short, clear path from `start` to one of `goals`; no rows if none was found."""
    prover, state = _new_prover(scene, checks, space, start), np.zeros(1, np.int64)
    state[0] = seed
    path = np.empty((_LONGEST_PATH, len(start)))
    length = _connect(prover, space, start, goals, state, tries, path)
    return path[: _shorten(prover, space.weights, state, path, length) if length > 2 else length]
