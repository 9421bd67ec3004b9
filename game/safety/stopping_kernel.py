"""Proving every way in which real arms can stop.

An arm that loses its setpoints goes on along the tangent while its watchdog waits, and then brakes along that same
line. So it can come to any `q(t) + share * reach(t) * qd(t)`, with `share` between 0 and 1, and each arm has its own
`t` and `share`. Each arm's set is halved into cells, until each combination of cells is clear as a whole.

A cell's joint angles lie close to the convex hull of its corners, so its limbs lie close to the hull of where the
corners put them. That is much tighter than adding up each joint's lever, which serves for gaps within one arm.
"""

import math
from typing import NamedTuple

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import any_int, compiled, internal
from game.kinematics.curve_kernel import bounds, derivative, piece_at
from game.safety.scene_kernel import Posed, Scene, new_posed, pose_at, squared_shift
from game.safety.sweep_kernel import CLEAR, TOLERANCE, Checks, excess_of

_DEEPEST = 256
_KEPT = 251
_START, _END, _LEAST_SHARE, _MOST_SHARE = range(4)


class Cells(NamedTuple):
    """The cells that were last enclosed, by slot and then by arm, joint or limb. All checks share them."""

    boxes: Floats
    centres: Floats
    half_widths: Floats
    limbs: Floats
    radii: Floats
    """How far each limb can be from where the centre puts it."""
    by_share: Floats
    """1 if the cell is longer in shares than in time."""


@internal
def _over_time(
    times: Floats, coefficients: Floats, joint: int, order: int, start: float, end: float
) -> tuple[float, float]:
    least, most = 1e300, -1e300
    for piece in range(piece_at(times, start), piece_at(times, end) + 1):
        first, last = max(start, times[piece]) - times[piece], min(end, times[piece + 1]) - times[piece]
        low, high = bounds(coefficients, piece, joint, order, first, last)
        least, most = min(least, low), max(most, high)
    return least, most


@internal
def _corners(
    times: Floats,
    coefficients: Floats,
    arm: int,
    box: Floats,
    wait: float,
    deceleration: float,
    corners: Floats,
    misses: Floats,
) -> tuple[int, float]:
    """Write a cell's corners, in pairs along tangents, and how far each joint can be from their hull.

    Returns their number, and how much of the way between a pair is due to the shares and not to the speed's change.
    """
    start, end, slowest, fastest = box[_START], box[_END], 0.0, 0.0
    for joint in range(6):
        low, high = _over_time(times, coefficients, 6 * arm + joint, any_int(1), start, end)
        slowest, fastest, misses[joint] = max(slowest, max(low, -high)), max(fastest, max(-low, high)), 0.0
    shortest = box[_LEAST_SHARE] * (wait + slowest / (2 * deceleration))
    longest = box[_MOST_SHARE] * (wait + fastest / (2 * deceleration))
    count = 0
    for piece in range(piece_at(times, start), piece_at(times, end) + 1):
        first, last = max(start, times[piece]) - times[piece], min(end, times[piece + 1]) - times[piece]
        for joint in range(6):
            column, span = 6 * arm + joint, last - first
            for side in range(2):
                t = last if side else first
                q, speed = derivative(coefficients, piece, column, 0, t), derivative(coefficients, piece, column, 1, t)
                corners[count + 2 * side, joint] = q + shortest * speed
                corners[count + 2 * side + 1, joint] = q + longest * speed
            # How far the angle, and the speed, can be from a straight line between the two ends.
            low, high = bounds(coefficients, piece, column, 2, first, last)
            misses[joint] = max(misses[joint], max(-low, high) * span * span / 8 + longest * (high - low) * span / 4)
        count += 4
    return count, longest * (1 - box[_LEAST_SHARE] / box[_MOST_SHARE]) / (longest - shortest + 1e-300)


@internal
def _enclose(
    scene: Scene,
    posed: Posed,
    levers: Floats,
    arm: int,
    corners: Floats,
    misses: Floats,
    due_to_shares: float,
    q: Floats,
    cells: Cells,
    slot: int,
) -> None:
    """Fill one arm's part of a slot, from its cell's corners. `q` is working space."""
    first, beyond, joints = scene.arm_limbs[arm], scene.arm_limbs[arm + 1], 6 * arm
    halves, limbs, radii = cells.half_widths[slot], cells.limbs[slot], cells.radii[slot]
    in_all, in_shares = 0.0, 0.0
    for joint in range(6):
        low, high, across, lever = 1e300, -1e300, 0.0, 0.0
        for corner in range(len(corners)):
            low, high = min(low, corners[corner, joint]), max(high, corners[corner, joint])
            across = max(across, abs(corners[corner, joint] - corners[corner ^ 1, joint]))
        for limb in range(first, beyond):
            lever = max(lever, levers[limb, joints + joint])
        cells.centres[slot, joints + joint] = q[joints + joint] = 0.5 * (low + high)
        halves[joints + joint] = 0.5 * (high - low) + misses[joint]
        in_all, in_shares = in_all + 2 * halves[joints + joint] * lever, in_shares + across * lever
    cells.by_share[slot, arm] = 2 * in_shares * due_to_shares > in_all
    pose_at(scene, posed, q)
    for limb in range(first, beyond):
        radii[limb] = 0.0
        for row in range(8):
            limbs[row, limb] = posed.limbs[row, limb]
    for corner in range(len(corners)):
        for joint in range(6):
            q[joints + joint] = corners[corner, joint]
        pose_at(scene, posed, q)
        for limb in range(first, beyond):
            radii[limb] = max(radii[limb], squared_shift(posed.limbs, limbs, limb))
    for limb in range(first, beyond):
        # A point's second derivative by two joints is at most its lever about the later one.
        radius, earlier = math.sqrt(radii[limb]), 0.0
        for joint in range(6):
            half = halves[joints + joint]
            radius += levers[limb, joints + joint] * (misses[joint] + half * (earlier + 0.5 * half))
            earlier += half
        radii[limb] = radius


@internal
def _travel(scene: Scene, checks: Checks, check: int, arm: int, cells: Cells, slot: int) -> float:
    """Bound how much one arm, anywhere in its cell, can take from a check's gaps at the centre."""
    by_levers, own, others, targets = 0.0, 0.0, 0.0, checks.targets[check]
    for joint in range(6 * arm, 6 * arm + 6):
        by_levers += checks.levers[joint, check] * cells.half_widths[slot, joint]
    if scene.arm_limbs[arm] <= targets[0] < scene.arm_limbs[arm + 1]:
        own = cells.radii[slot, targets[0]]
    for limb in range(max(targets[1], scene.arm_limbs[arm]), min(targets[2], scene.arm_limbs[arm + 1])):
        others = max(others, cells.radii[slot, limb])
    return min(by_levers, own + others)


@compiled
def first_unsafe_stop(
    scene: Scene,
    checks: Checks,
    levers: Floats,
    times: Floats,
    coefficients: Floats,
    wait: float,
    deceleration: float,
    skew: float,
    spare: float,
    patience: int,
) -> tuple[float, Floats]:
    """Return CLEAR, or a time from which a stop is not proved clear and the joints that it could end at.

    The arms begin to stop at most `skew` seconds apart. The proof gives up after `patience` combinations of cells.
    """
    arms, limbs = coefficients.shape[2] // 6, len(scene.limb_shapes)
    q, centre = coefficients[0, 0].copy(), coefficients[0, 0].copy()
    scratch, posed = new_posed(scene, q), new_posed(scene, q)
    corners, misses = np.empty((4 * len(coefficients), 6)), np.empty(6)
    cells = Cells(
        np.empty((_KEPT, arms, 4)),
        np.empty((_KEPT, 6 * arms)),
        np.empty((_KEPT, 6 * arms)),
        np.empty((_KEPT, 8, limbs)),
        np.empty((_KEPT, limbs)),
        np.empty((_KEPT, arms)),
    )
    cells.boxes[:] = -1.0
    stack = np.empty((_DEEPEST, arms, 4))
    slots: Ints = np.empty((_DEEPEST, arms), np.int64)
    for check in range(len(checks.targets)):
        for arm in range(arms):
            box, slots[0, arm] = stack[0, arm], 1
            box[_START], box[_END], box[_LEAST_SHARE], box[_MOST_SHARE] = 0.0, times[-1], 0.0, 1.0
        depth = 1
        while depth:
            depth, patience = depth - 1, patience - 1
            latest_start, earliest_end = 0.0, 1e300
            for arm in range(arms):
                latest_start = max(latest_start, stack[depth, arm, _START])
                earliest_end = min(earliest_end, stack[depth, arm, _END])
            if latest_start > earliest_end + skew:
                continue
            travel, widest, split = 0.0, -1.0, 0
            for arm in range(arms):
                box, slot, known = stack[depth, arm], slots[depth, arm], True
                for entry in range(4):
                    known &= cells.boxes[slot, arm, entry] == box[entry]
                    cells.boxes[slot, arm, entry] = box[entry]
                if not known:
                    count, shares = _corners(times, coefficients, arm, box, wait, deceleration, corners, misses)
                    _enclose(scene, scratch, levers, arm, corners[:count], misses, shares, q, cells, slot)
                for row in range(8):
                    for limb in range(scene.arm_limbs[arm], scene.arm_limbs[arm + 1]):
                        posed.limbs[row, limb] = cells.limbs[slot, row, limb]
                of_arm = _travel(scene, checks, check, arm, cells, slot)
                travel += of_arm
                if of_arm > widest:
                    widest, split = of_arm, arm
            if excess_of(scene, checks, posed, check) - spare > travel:
                continue
            if travel < TOLERANCE or depth + 2 > _DEEPEST or patience < 0:
                for joint in range(6 * arms):
                    centre[joint] = cells.centres[slots[depth, joint // 6], joint]
                return latest_start, centre
            for arm in range(arms):
                slots[depth + 1, arm] = slots[depth, arm]
                for entry in range(4):
                    stack[depth + 1, arm, entry] = stack[depth, arm, entry]
            slot = slots[depth, split]
            low = _LEAST_SHARE if cells.by_share[slot, split] else _START
            middle = 0.5 * (stack[depth, split, low] + stack[depth, split, low + 1])
            stack[depth, split, low] = stack[depth + 1, split, low + 1] = middle
            slots[depth, split], slots[depth + 1, split] = 2 * slot % _KEPT, (2 * slot + 1) % _KEPT
            depth += 2
    return CLEAR, centre
