"""Judging a straight edge in joint space for the search, sixteen configurations at a time.

A sample settles the stretch around it if each gap exceeds its floor by more than the limb can travel there. What is
not settled is split, and only the pairs that were in doubt are measured again. This is single precision, so it only
steers the search: the verdict is always the proof's.

A node is a limb or, numbered after the limbs, a group. A target is a node or, after those, a capsule or a box.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from game.arrays import Bools, Floats, Ints
from game.compiled import any_int, compiled, inlined, internal, unsigned
from game.kinematics.forward_kernel import Row, matrix_row, past_joint, sin_cos
from game.safety.gap_kernel import FAR, Column, box_gap, box_gap_at_least, capsule_gap, column
from game.safety.lanes_kernel import WIDTH, Lanes, Singles, below, least, load, store

_MOST_BATCHES = 128
_BLOCKED = -1
_FEWEST_PARTS = 2
_OPEN_WITHIN = 0.25
"""A group is opened when its gap is under this share of what would settle it."""


class Groups(NamedTuple):
    members: Ints
    """Group `g` wraps the limbs from `members[g]` up to `members[g + 1]`."""
    shapes: Singles
    frames: Ints
    """Like a scene's `limb_shapes` and `limb_frames`, for each node."""
    levers: Floats
    """(group, joint)"""
    limb_floors: Singles
    """(group, limb): the most that any member must keep."""
    floors: Singles
    """(group, target after the limbs), padded to whole runs of lanes."""
    extents: Singles
    """(6, target after the limbs): the least, then the greatest x, y and z. A judge fills in the groups'."""
    chains: Singles
    capsules: Singles
    boxes: Singles


class Judge(NamedTuple):
    groups: Groups
    floors: Floats
    """(limb, solid), as in the site's requirements."""
    pad: float
    """An edge is given up where it comes this near to a floor."""
    moves: Bools
    """For each frame, whether its arm may move."""
    lanes: Singles
    """Eight rows for each node, then twelve for each frame."""
    placed: Bools
    """For each node, whether its rows are up to date."""
    extents: Singles
    rates: Floats
    """(group, joint): a bound on the group's speed from this joint of its arm and the later ones."""
    pairs: Ints
    pair_rates: Floats
    """Stacks of a node and a target that are in doubt, and how fast they can close."""
    waiting: Ints
    samples: Singles
    batches: Floats
    """A stack of samples, as fractions of the edge, with their reach and their range in `pairs`."""


@inlined
def _turned(row: Row, x: float, y: float, z: float) -> Lanes:
    return row[0] * x + row[1] * y + row[2] * z + row[3]


@inlined
def _frame_row(lanes: Singles, at: int) -> Row:
    return load(lanes, at), load(lanes, at + 1), load(lanes, at + 2), load(lanes, at + 3)


@inlined
def _put_row(lanes: Singles, at: int, row: Row) -> None:
    for entry in range(4):
        store(lanes, at + entry, row[entry])


@inlined
def _node(judge: Judge, node: int) -> Column:
    """Return a node's capsule, placing it only once it is asked for."""
    shapes, frames, lanes, k, at = judge.groups.shapes, judge.groups.frames, judge.lanes, unsigned(node), 8 * node
    if not judge.placed[k]:
        from_row, to_row = 8 * len(shapes) + 12 * frames[k, 0], 8 * len(shapes) + 12 * frames[k, 1]
        for axis in range(3):
            start = _turned(_frame_row(lanes, from_row + 4 * axis), shapes[k, 0], shapes[k, 1], shapes[k, 2])
            end = _turned(_frame_row(lanes, to_row + 4 * axis), shapes[k, 3], shapes[k, 4], shapes[k, 5])
            store(lanes, at + axis, start)
            store(lanes, at + 3 + axis, end - start)
        x, y, z = load(lanes, at + 3), load(lanes, at + 4), load(lanes, at + 5)
        store(lanes, at + 6, 1 / (x * x + y * y + z * z + 1e-12))
        store(lanes, at + 7, shapes[k, 6])
        judge.placed[k] = True
    return _frame_row(lanes, at) + _frame_row(lanes, at + 4)


@internal
def _place_arm(chains: Singles, arm: int, a: Floats, b: Floats, samples: Singles, batch: int, frames: Singles) -> None:
    first = 7 * arm
    for axis in range(3):
        _put_row(frames, 12 * first + 4 * axis, matrix_row(chains, first, axis))
    for joint in range(6):
        start = a[6 * arm + joint]
        sine, cosine = sin_cos(start + load(samples, batch) * (b[6 * arm + joint] - start))
        for axis in range(3):
            at = 12 * (first + joint) + 4 * axis
            _put_row(frames, at + 12, past_joint(_frame_row(frames, at), sine, cosine, chains, first + joint + 1))


@inlined
def _place(judge: Judge, a: Floats, b: Floats, batch: int) -> None:
    groups = judge.groups
    for arm in range(len(a) // 6):
        if judge.moves[7 * arm]:
            _place_arm(groups.chains, arm, a, b, judge.samples, batch, judge.lanes[8 * len(groups.shapes) :])
    for node in range(len(judge.placed)):
        judge.placed[node] = False


@inlined
def _span(start: Lanes, along: Lanes, radius: Lanes) -> tuple[float, float]:
    return least(start + min(along, 0.0) - radius), -least(-start - max(along, 0.0) - radius)


@inlined
def _extent(one: Column) -> tuple[tuple[float, float], ...]:
    return _span(one[0], one[3], one[7]), _span(one[1], one[4], one[7]), _span(one[2], one[5], one[7])


@compiled
def new_judge(groups: Groups, floors: Floats, pad: float, q: Floats, weights: Floats) -> Judge:
    """An arm whose joints have no weight stands at `q` on every edge."""
    nodes, count, frames = len(groups.shapes), len(groups.levers), len(groups.chains) + 1
    memory = np.zeros((8 * nodes + 12 * frames + 1) * WIDTH, np.float32)
    lanes = memory[-np.int64(memory.ctypes.data) % 64 // 4 :][: len(memory) - WIDTH].reshape((-1, WIDTH))
    capacity = 4096 + 4 * groups.floors.size
    judge = Judge(
        groups,
        floors,
        pad,
        np.zeros(frames, np.bool_),
        lanes,
        np.zeros(nodes, np.bool_),
        groups.extents.copy(),
        np.zeros((count, 7)),
        np.empty((capacity, 2), np.int64),
        np.empty(capacity),
        np.empty((2 * nodes, 2), np.int64),
        np.zeros((_MOST_BATCHES, WIDTH), np.float32),
        np.empty((_MOST_BATCHES, 3)),
    )
    for axis in range(3):
        store(lanes, len(lanes) - 12 + 5 * axis, 1.0)
    for frame in range(frames - 1):
        judge.moves[frame] = weights[frame // 7 * 6] > 0
    for arm in range(len(q) // 6):
        _place_arm(groups.chains, arm, q, q, judge.samples, any_int(0), lanes[8 * nodes :])
    for group in range(count):
        node = nodes - count + group
        anywhere = FAR * judge.moves[groups.frames[node, 1]]
        for axis, (low, high) in enumerate(_extent(_node(judge, node))):
            judge.extents[axis, group], judge.extents[3 + axis, group] = low - anywhere, high + anywhere
    return judge


@inlined
def _set_rates(judge: Judge, a: Floats, b: Floats) -> None:
    for group in range(len(judge.rates)):
        frame = judge.groups.frames[len(judge.floors) + group, 1]
        for joint in range(5 if judge.moves[frame] else -1, -1, -1):
            at = 6 * (frame // 7) + joint
            own = judge.groups.levers[group, at] * abs(b[at] - a[at])
            judge.rates[group, joint] = judge.rates[group, joint + 1] + own


@inlined
def _closing_rate(judge: Judge, group: int, other: int) -> float:
    """Within one arm, the joints before both groups move them together."""
    frames, limbs, rates = judge.groups.frames, len(judge.floors), judge.rates
    if other >= len(rates):
        return float(rates[group, 0])
    own, others = frames[limbs + group, 0], frames[limbs + other, 0]
    if own // 7 == others // 7 and own == frames[limbs + group, 1] and others == frames[limbs + other, 1]:
        return float(rates[group, others % 7] + rates[other, own % 7])
    return float(rates[group, 0] + rates[other, 0])


@inlined
def _first_pairs(judge: Judge, reach: float) -> int:
    """List each moving group with the targets that are near the box it sweeps. Returns how many pairs there are."""
    groups, limbs, count = judge.groups, len(judge.floors), 0
    runs = groups.floors.shape[1] // WIDTH
    # The tool comes first, since it most often blocks an edge.
    for group in range(len(judge.rates) - 1, -1, -1):
        if not judge.moves[groups.frames[limbs + group, 1]]:
            continue
        node = limbs + group
        box = _extent(_node(judge, node))
        for run in range(runs):
            apart = load(groups.floors, run) * 0 - 1
            for axis, (low, high) in enumerate(box):
                lows, highs = load(judge.extents, axis * runs + run), load(judge.extents, (3 + axis) * runs + run)
                apart = max(apart, max(lows - high, low - highs))
            near = below(apart - load(groups.floors, group * runs + run), judge.rates[group, 0] * reach + judge.pad)
            while near:
                other, near = run * WIDTH + trailing_zeros(near), near & (near - 1)
                if not group < other < len(judge.rates) or not judge.moves[groups.frames[limbs + other, 1]]:
                    judge.pairs[count, 0], judge.pairs[count, 1] = node, limbs + other
                    judge.pair_rates[count], count = _closing_rate(judge, group, other), count + 1
    return count


@inlined
def _floor(judge: Judge, node: int, target: int) -> float:
    limbs, groups = len(judge.floors), judge.groups
    if target < limbs:
        return float(
            judge.floors[max(node, target), min(node, target)]
            if node < limbs
            else groups.limb_floors[node - limbs, target]
        )
    if node >= limbs:
        return float(groups.floors[node - limbs, target - limbs])
    if target < len(groups.shapes):
        return float(groups.limb_floors[target - limbs, node])
    return float(judge.floors[node, target - len(groups.levers)])


@inlined
def _gap(judge: Judge, node: int, target: int, enough: float) -> Lanes:
    """Return the gap, or a lower bound on it for a group or where that is `enough`."""
    groups, one = judge.groups, _node(judge, node)
    installed = target - len(groups.shapes)
    if installed < 0:
        return capsule_gap(one, _node(judge, target))[0]
    if installed < groups.capsules.shape[1]:
        return capsule_gap(one, column(groups.capsules, unsigned(installed)))[0]
    box = unsigned(installed - groups.capsules.shape[1])
    gap = box_gap_at_least(one, groups.boxes, box)
    if node < len(judge.floors) and below(gap, enough) and below(one[6], 1e11):
        return box_gap(one, groups.boxes, box)[0]
    return gap


@inlined
def _doubtful_lanes(judge: Judge, first: int, beyond: int, reach: float, slack: float) -> tuple[int, int]:
    """Measure a range of pairs, and list after it those that stay in doubt.

    Returns a bit for each lane in doubt, or _BLOCKED, and where the new list ends.
    """
    groups, limbs, waiting = judge.groups, len(judge.floors), judge.waiting
    doubtful, end = 0, beyond
    for pair in range(first, beyond):
        rate = judge.pair_rates[pair]
        travel = max(rate * reach - slack, judge.pad)
        waiting[0, 0], waiting[0, 1], count = judge.pairs[pair, 0], judge.pairs[pair, 1], 1
        while count:
            count -= 1
            node, target = waiting[count, 0], waiting[count, 1]
            floor = _floor(judge, node, target)
            if floor < -1:
                continue
            gap = _gap(judge, node, target, floor + travel)
            near = below(gap, floor + travel)
            if not near:
                continue
            group = (node if node >= limbs else target if target < len(groups.shapes) else 0) - limbs
            if group >= 0 and below(gap, floor + judge.pad + _OPEN_WITHIN * travel):
                for limb in range(groups.members[group], groups.members[group + 1]):
                    waiting[count, 0], waiting[count, 1] = (limb, target) if node >= limbs else (node, limb)
                    count += 1
            elif below(gap, floor + judge.pad) or end == len(judge.pairs):
                return _BLOCKED, end
            else:
                judge.pairs[end, 0], judge.pairs[end, 1], judge.pair_rates[end] = node, target, rate
                doubtful, end = doubtful | near, end + 1
    return doubtful, end


@internal
def is_clear(judge: Judge, a: Floats, b: Floats, slack: float) -> bool:
    """Judge the edge from `a` to `b`. It may cut `slack` metres into a floor unseen, which saves samples."""
    samples, batches = judge.samples, judge.batches
    _set_rates(judge, a, b)
    for lane in range(WIDTH):
        samples[0, lane] = lane / (WIDTH - 1)
    batches[0, 0], batches[0, 1], depth = 0.5 / (WIDTH - 1), -1, 1
    while depth:
        depth -= 1
        reach, first, beyond = batches[depth, 0], int(batches[depth, 1]), int(batches[depth, 2])
        _place(judge, a, b, depth)
        if first < 0:
            first, beyond = 0, _first_pairs(judge, reach)
        doubtful, end = _doubtful_lanes(judge, first, beyond, reach, slack)
        if doubtful == _BLOCKED or depth + 6 > _MOST_BATCHES:
            return False
        depth = _split(samples, batches, depth, doubtful, beyond, end) if doubtful else depth
    return True


@inlined
def _split(samples: Singles, batches: Floats, depth: int, doubtful: int, first: int, beyond: int) -> int:
    """Replace the batch at `depth` with those that cover its doubtful lanes more finely. Returns the new depth."""
    store(samples, _MOST_BATCHES - 1, load(samples, depth))
    count = 0
    for lane in range(WIDTH):
        count += doubtful >> lane & 1
    new_batches = (_FEWEST_PARTS * count + WIDTH - 1) // WIDTH
    parts = new_batches * WIDTH // count
    reach, at = batches[depth, 0] / parts, depth * WIDTH
    while doubtful:
        centre, doubtful = samples[-1, trailing_zeros(doubtful)], doubtful & (doubtful - 1)
        for part in range(parts):
            sample = min(max(centre + (2 * part + 1 - parts) * reach, 0.0), 1.0)
            if at % WIDTH == 0:
                store(samples, at // WIDTH, sample)  # Lanes that are left over repeat the first.
            samples[at // WIDTH, at % WIDTH], at = sample, at + 1
    for batch in range(depth, depth + new_batches):
        batches[batch, 0], batches[batch, 1], batches[batch, 2] = reach, first, beyond
    return int(depth + new_batches)
