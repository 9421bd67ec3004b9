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
from game.compiled import any_int, compiled, inlined, internal, keep_apart, pasted, unsigned
from game.kinematics.forward_kernel import Row, matrix_row, past_joint, sin_cos
from game.safety.gap_kernel import FAR, Column, box_gap, box_gap_at_least, capsule_gap, column
from game.safety.lanes_kernel import WIDTH, Lanes, Singles, below, if_negative, least, load, store

_MOST_BATCHES = 128
CLEAR = 2.0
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
    """(node, joint)"""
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
    turns: Floats
    """How far each joint turns along the edge."""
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
        if judge.moves[7 * arm + 1]:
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
    nodes, count, frames = len(groups.shapes), len(groups.floors), len(groups.chains) + 1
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
        np.zeros(len(q)),
        np.empty((capacity, 2), np.int64),
        np.empty(capacity),
        np.empty((2 * nodes, 2), np.int64),
        np.zeros((_MOST_BATCHES, WIDTH), np.float32),
        np.empty((_MOST_BATCHES, 3)),
    )
    for axis in range(3):
        store(lanes, len(lanes) - 12 + 5 * axis, 1.0)
    for frame in range(frames - 1):
        judge.moves[frame] = frame % 7 > 0 and weights[frame // 7 * 6] > 0
    for arm in range(len(q) // 6):
        _place_arm(groups.chains, arm, q, q, judge.samples, any_int(0), lanes[8 * nodes :])
    for group in range(count):
        node = nodes - count + group
        anywhere = FAR * judge.moves[groups.frames[node, 1]]
        for axis, (low, high) in enumerate(_extent(_node(judge, node))):
            judge.extents[axis, group], judge.extents[3 + axis, group] = low - anywhere, high + anywhere
    return judge


@inlined
def _speed(judge: Judge, node: int, first_joint: int) -> float:
    """Bound a node's speed along the edge that is due to one joint of its arm and the later ones."""
    frame, speed = unsigned(judge.groups.frames[unsigned(node), 1]), 0.0
    if judge.moves[frame]:
        base = frame // unsigned(7) * unsigned(6)
        for joint in range(base + unsigned(first_joint), base + frame % unsigned(7)):
            speed += judge.groups.levers[unsigned(node), joint] * judge.turns[joint]
    return speed


@inlined
def _closing_speed(judge: Judge, node: int, target: int) -> float:
    """Within one arm, the joints before both nodes move them together."""
    frames = judge.groups.frames
    if target >= len(frames):
        return _speed(judge, node, any_int(0))
    own, others = frames[node, 0], frames[target, 0]
    together = own // 7 == others // 7 and own == frames[node, 1] and others == frames[target, 1]
    return _speed(judge, node, together * (others % 7)) + _speed(judge, target, together * (own % 7))


@inlined
def _first_pairs(judge: Judge, reach: float) -> int:
    """List each moving group with the targets that are near the box it sweeps. Returns how many pairs there are."""
    groups, limbs, count = judge.groups, len(judge.floors), 0
    runs = groups.floors.shape[1] // WIDTH
    # The tool comes first, since it most often blocks an edge.
    for group in range(len(groups.floors) - 1, -1, -1):
        if not judge.moves[groups.frames[limbs + group, 1]]:
            continue
        node = limbs + group
        box, travel = _extent(_node(judge, node)), _speed(judge, node, any_int(0)) * reach + judge.pad
        for run in range(runs):
            apart = load(groups.floors, run) * 0 - 1
            for axis, (low, high) in enumerate(box):
                lows, highs = load(judge.extents, axis * runs + run), load(judge.extents, (3 + axis) * runs + run)
                apart = max(apart, max(lows - high, low - highs))
            near = below(apart - load(groups.floors, group * runs + run), travel)
            while near:
                other, near = run * WIDTH + trailing_zeros(near), near & (near - 1)
                if not group < other < len(groups.floors) or not judge.moves[groups.frames[limbs + other, 1]]:
                    judge.pairs[count, 0], judge.pairs[count, 1] = node, limbs + other
                    judge.pair_rates[count], count = _closing_speed(judge, node, limbs + other), count + 1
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
    return float(judge.floors[node, target - len(groups.floors)])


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
def _doubtful_lanes(
    judge: Judge, batch: int, first: int, beyond: int, slack: float, blocked: float, enough: float
) -> tuple[int, int, float]:
    """Measure a range of pairs at the samples before `blocked`, and list after it those that stay in doubt.

    Returns a bit for each lane in doubt, where the new list ends, and where the edge is now known to be blocked.
    """
    groups, limbs, waiting = judge.groups, len(judge.floors), judge.waiting
    samples, reach = load(judge.samples, batch), judge.batches[batch, 0]
    doubtful, end, counted = 0, beyond, below(samples, blocked)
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
            if not below(gap, floor + travel) & counted:
                continue
            group = (node if node >= limbs else target if target < len(groups.shapes) else 0) - limbs
            if group >= 0 and below(gap, floor + judge.pad + _OPEN_WITHIN * travel) & counted:
                for limb in range(groups.members[group], groups.members[group + 1]):
                    waiting[count, 0], waiting[count, 1] = (limb, target) if node >= limbs else (node, limb)
                    count += 1
                continue
            if below(gap, floor + judge.pad) & counted:
                blocked = least(if_negative(gap - (floor + judge.pad), samples, CLEAR))
                counted = below(samples, blocked)
            if blocked < enough or end == len(judge.pairs):
                return 0, end, 0.0
            # A limb is often much slower than its group.
            own_rate = _closing_speed(judge, node, target)
            near = below(gap, floor + own_rate * reach - slack) & counted
            if near:
                judge.pairs[end, 0], judge.pairs[end, 1], judge.pair_rates[end] = node, target, own_rate
                doubtful, end = doubtful | near, end + 1
    return doubtful & counted, end, blocked


@internal
def first_block(judge: Judge, a: Floats, b: Floats, slack: float, enough: float) -> float:
    """Return the fraction of the way from `a` to `b` at which the edge is blocked, or CLEAR; 0 if under `enough`.

    The edge may cut `slack` metres into a floor unseen, which saves samples.
    """
    keep_apart()
    samples, batches, blocked = judge.samples, judge.batches, CLEAR
    for joint in range(len(a)):
        judge.turns[joint] = abs(b[joint] - a[joint])
    for lane in range(WIDTH):
        samples[0, lane] = lane / (WIDTH - 1)
    batches[0, 0], batches[0, 1], depth = 0.5 / (WIDTH - 1), -1, 1
    while depth and blocked:
        depth -= 1
        first, beyond = int(batches[depth, 1]), int(batches[depth, 2])
        _place(judge, a, b, depth)
        if first < 0:
            first, beyond = 0, _first_pairs(judge, batches[depth, 0])
        doubtful, end, blocked = _doubtful_lanes(judge, depth, first, beyond, slack, blocked, enough)
        if depth + 6 > _MOST_BATCHES:
            return 0.0
        depth = _split(samples, batches, depth, doubtful, beyond, end) if doubtful else depth
    return blocked


@pasted
def is_clear(judge: Judge, a: Floats, b: Floats) -> bool:
    return first_block(judge, a, b, 0.0, CLEAR) == CLEAR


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
