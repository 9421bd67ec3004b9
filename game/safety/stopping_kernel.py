"""Proving every way in which real arms can stop.

An arm that loses its setpoints goes on along the tangent while its watchdog waits, and then brakes along that same
line. So it can come to any `q(t) + share * reach(t) * qd(t)`, with `share` between 0 and 1, and each arm has its own
`t` and `share`. That set is cut into boxes until each box is clear as a whole.
"""

import numpy as np

from game.arrays import Floats
from game.compiled import any_int, compiled, internal
from game.kinematics.curve_kernel import bounds, piece_at
from game.safety.scene_kernel import Scene, new_posed, pose_at
from game.safety.sweep_kernel import CLEAR, TOLERANCE, Checks, excess_of

_DEEPEST = 256
_MOST_BOXES = 3_000_000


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
def _enclose(
    times: Floats,
    coefficients: Floats,
    arm: int,
    box: Floats,
    levers: Floats,
    wait: float,
    deceleration: float,
    centre: Floats,
    speeds: Floats,
) -> tuple[float, float]:
    """Write the middle of the joint angles that one arm can stop at, for a box of its times and shares.

    Returns how far a point can be from where that middle puts it, and how much of that is due to the shares.
    """
    start, end, least_share, most_share = box[0, 0], box[0, 1], box[1, 0], box[1, 1]
    slowest, fastest = 0.0, 0.0
    for joint in range(6):
        low, high = _over_time(times, coefficients, 6 * arm + joint, any_int(1), start, end)
        speeds[joint, 0], speeds[joint, 1] = low, high
        slowest, fastest = max(slowest, max(low, -high)), max(fastest, max(-low, high))
    shortest = least_share * (wait + slowest / (2 * deceleration))
    longest = most_share * (wait + fastest / (2 * deceleration))
    travel, by_share = 0.0, 0.0
    for joint in range(6):
        low, high = _over_time(times, coefficients, 6 * arm + joint, any_int(0), start, end)
        low += min(shortest * speeds[joint, 0], longest * speeds[joint, 0])
        high += max(shortest * speeds[joint, 1], longest * speeds[joint, 1])
        lever = levers[6 * arm + joint]
        centre[6 * arm + joint] = 0.5 * (low + high)
        travel += 0.5 * (high - low) * lever
        by_share += 0.25 * abs(speeds[joint, 0] + speeds[joint, 1]) * longest * (1 - least_share / most_share) * lever
    return travel, by_share


@compiled
def first_unsafe_stop(
    scene: Scene,
    checks: Checks,
    times: Floats,
    coefficients: Floats,
    wait: float,
    deceleration: float,
    skew: float,
    spare: float,
) -> tuple[float, Floats]:
    """Return CLEAR, or a time from which a stop is not proved clear and the joints that it could end at.

    The arms begin to stop at most `skew` seconds apart.
    """
    arms = coefficients.shape[2] // 6
    centre, speeds, levers = coefficients[0, 0].copy(), np.empty((6, 2)), np.empty(6 * arms)
    posed = new_posed(scene, centre)
    stack = np.empty((_DEEPEST, arms * 4))
    boxes = stack.reshape((_DEEPEST, arms, 2, 2))
    visited = 0
    for check in range(len(checks.targets)):
        for joint in range(6 * arms):
            levers[joint] = checks.levers[joint, check]
        for arm in range(arms):
            stack[0, 4 * arm], stack[0, 4 * arm + 1], stack[0, 4 * arm + 2], stack[0, 4 * arm + 3] = 0, times[-1], 0, 1
        depth = 1
        while depth:
            depth, visited = depth - 1, visited + 1
            box = boxes[depth]
            travel, widest, split, latest_start, earliest_end = 0.0, 0.0, 0, 0.0, 1e300
            for arm in range(arms):
                of_arm, by_share = _enclose(
                    times, coefficients, arm, box[arm], levers, wait, deceleration, centre, speeds
                )
                travel += of_arm
                if max(by_share, of_arm - by_share) > widest:
                    widest, split = max(by_share, of_arm - by_share), 4 * arm + 2 * (2 * by_share > of_arm)
                latest_start, earliest_end = max(latest_start, box[arm, 0, 0]), min(earliest_end, box[arm, 0, 1])
            if latest_start > earliest_end + skew:
                continue
            pose_at(scene, posed, centre)
            if excess_of(scene, checks, posed, check) - spare > travel:
                continue
            if travel < TOLERANCE or depth + 2 > _DEEPEST or visited > _MOST_BOXES:
                return latest_start, centre
            for entry in range(4 * arms):
                stack[depth + 1, entry] = stack[depth, entry]
            stack[depth, split] = stack[depth + 1, split + 1] = 0.5 * (stack[depth, split] + stack[depth, split + 1])
            depth += 2
    return CLEAR, centre
