"""Placing the robot at eight samples of an edge.

Limbs that move as one form a group, which is wrapped in a capsule. A node is a limb or, numbered after the limbs, a
wrap. A target is a group or, numbered after the groups, an installed capsule or box.
"""

from typing import NamedTuple

import numpy as np

from game.arrays import Bools, Floats, Ints
from game.compiled import compiled, inlined, internal, unsigned
from game.kinematics.forward_kernel import Row, matrix_row, past_joint, sin_cos
from game.safety.gap_kernel import Column
from game.safety.lanes_kernel import WIDTH, Lanes, Singles, in_each_lane, load, store

_WRAP, _LIMBS = 1, 2


class Groups(NamedTuple):
    members: Ints
    """Group `g` holds the limbs from `members[g]` up to `members[g + 1]`."""
    frames: Ints
    """(group, 2): the frame of the start and of the end of its capsules."""
    only_balls: Bools
    spreads: Singles
    """How far the axes of a group's limbs lie from that of its wrap."""
    levers: Singles
    """(joint, group)"""
    shapes: Singles
    """(node, 7), like a scene's `limb_shapes`."""
    limb_floors: Singles
    """(solid, limb)"""
    wrap_floors: Singles
    """(group, limb): the most that any member must keep from a limb."""
    floors: Singles
    """(group, target): the most that any pair of their members must keep."""
    rooms: Singles
    """(group, target): what to keep beyond that, if possible."""
    cores: Singles
    """(group, target): the least that any pair must keep, measured between axes."""
    extents: Singles
    """(6, target): the least, then the greatest x, y and z of what is installed."""
    chains: Singles
    capsules: Singles
    boxes: Singles


class Samples(NamedTuple):
    moves: Bools
    """For each group."""
    arm_moves: Bools
    frames: Singles
    """Twelve rows of lanes for each frame."""
    nodes: Singles
    """Eight rows of lanes for each node, which make its `Column`."""
    placed: Ints
    """For each group, how much of it is up to date: 0, `_WRAP` or `_LIMBS`."""


@inlined
def _row(lanes: Singles, at: int) -> Row:
    return load(lanes, at), load(lanes, at + 1), load(lanes, at + 2), load(lanes, at + 3)


@inlined
def _put_row(lanes: Singles, at: int, row: Row) -> None:
    for entry in range(4):
        store(lanes, at + entry, row[entry])


@internal
def _place_arm(chains: Singles, arm: int, a: Floats, b: Floats, fractions: Lanes, frames: Singles) -> None:
    first = 7 * arm
    x, y, z = _row(frames, 12 * first), _row(frames, 12 * first + 4), _row(frames, 12 * first + 8)
    for joint in range(6):
        k, frame = unsigned(6 * arm + joint), first + joint + 1
        sine, cosine = sin_cos(a[k] + fractions * (b[k] - a[k]))
        x = past_joint(x, sine, cosine, chains, unsigned(frame))
        y = past_joint(y, sine, cosine, chains, unsigned(frame))
        z = past_joint(z, sine, cosine, chains, unsigned(frame))
        _put_row(frames, 12 * frame, x)
        _put_row(frames, 12 * frame + 4, y)
        _put_row(frames, 12 * frame + 8, z)


@inlined
def place(groups: Groups, samples: Samples, a: Floats, b: Floats, fractions: Lanes) -> None:
    """Place the frames at these fractions of the way from `a` to `b`. The nodes follow once they are asked for."""
    for arm in range(len(samples.arm_moves)):
        if samples.arm_moves[arm]:
            _place_arm(groups.chains, arm, a, b, fractions, samples.frames)
    for group in range(len(samples.moves)):
        samples.placed[group] *= not samples.moves[group]


@compiled
def new_samples(groups: Groups, q: Floats, arm_moves: Bools) -> Samples:
    """An arm that does not move stands at `q` on every edge."""
    count, frames = len(groups.frames), 12 * (len(groups.chains) + 1)
    memory = np.empty((frames + 8 * len(groups.shapes) + 1) * WIDTH, np.float32)
    lanes = memory[-np.int64(memory.ctypes.data) % 64 // 4 :][: len(memory) - WIDTH].reshape((-1, WIDTH))
    samples = Samples(np.zeros(count, np.bool_), arm_moves, lanes[:frames], lanes[frames:], np.zeros(count, np.int64))
    for entry in range(12):
        store(lanes, frames - 12 + entry, entry % 5 == 0)
    for node in range(len(groups.shapes)):
        for row in range(3, 8):
            store(samples.nodes, 8 * node + row, groups.shapes[node, 6] * (row == 7))
    for arm in range(len(arm_moves)):
        for axis in range(3):
            _put_row(lanes, 12 * 7 * arm + 4 * axis, matrix_row(groups.chains, 7 * arm, axis))
        _place_arm(groups.chains, arm, q, q, in_each_lane(0.0), samples.frames)
        for group in range(count):
            for joint in range(6 * arm, 6 * arm + 6):
                samples.moves[group] |= arm_moves[arm] and groups.levers[joint, group] > 1e-9
    return samples


@inlined
def _turned(row: Row, shapes: Singles, node: int, at: int) -> Lanes:
    point = shapes[unsigned(node)]
    turned: Lanes = row[3] + row[0] * point[at] + row[1] * point[at + 1] + row[2] * point[at + 2]
    return turned


@inlined
def _frame(groups: Groups, samples: Samples, group: int, end: int) -> tuple[Row, Row, Row]:
    at = 12 * groups.frames[unsigned(group), end]
    return _row(samples.frames, at), _row(samples.frames, at + 4), _row(samples.frames, at + 8)


@inlined
def _place_starts(groups: Groups, samples: Samples, group: int, first: int, beyond: int) -> None:
    x, y, z = _frame(groups, samples, group, 0)
    for node in range(first, beyond):
        store(samples.nodes, 8 * node, _turned(x, groups.shapes, node, 0))
        store(samples.nodes, 8 * node + 1, _turned(y, groups.shapes, node, 0))
        store(samples.nodes, 8 * node + 2, _turned(z, groups.shapes, node, 0))


@inlined
def _place_ends(groups: Groups, samples: Samples, group: int, first: int, beyond: int) -> None:
    frame, nodes = _frame(groups, samples, group, 1), samples.nodes
    for node in range(first, beyond):
        x = _turned(frame[0], groups.shapes, node, 3) - load(nodes, 8 * node)
        y = _turned(frame[1], groups.shapes, node, 3) - load(nodes, 8 * node + 1)
        z = _turned(frame[2], groups.shapes, node, 3) - load(nodes, 8 * node + 2)
        _put_row(nodes, 8 * node + 3, (x, y, z, 1 / (x * x + y * y + z * z + 1e-12)))


@inlined
def capsule_of(samples: Samples, node: int) -> Column:
    return _row(samples.nodes, 8 * node) + _row(samples.nodes, 8 * node + 4)


@inlined
def ball_of(samples: Samples, node: int) -> Column:
    """The zeros are constants, so most of a distance's arithmetic is compiled away."""
    (x, y, z, _), zero = _row(samples.nodes, 8 * node), in_each_lane(0.0)
    return x, y, z, zero, zero, zero, zero, load(samples.nodes, 8 * node + 7)


@inlined
def wrap_of(groups: Groups, samples: Samples, group: int) -> Column:
    node = len(groups.shapes) - len(groups.frames) + group
    if not samples.placed[unsigned(group)]:
        _place_starts(groups, samples, group, node, node + 1)
        _place_ends(groups, samples, group, node, node + 1)
        samples.placed[unsigned(group)] = _WRAP
    return capsule_of(samples, node)


@inlined
def limbs_of(groups: Groups, samples: Samples, group: int) -> tuple[int, int]:
    """Place a group's limbs, and return their range."""
    first, beyond = groups.members[unsigned(group)], groups.members[unsigned(group + 1)]
    if samples.placed[unsigned(group)] < _LIMBS:
        _place_starts(groups, samples, group, first, beyond)
        if not groups.only_balls[unsigned(group)]:
            _place_ends(groups, samples, group, first, beyond)
        samples.placed[unsigned(group)] = _LIMBS
    return first, beyond
