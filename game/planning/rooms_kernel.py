"""The limits around the arms as planes in joint space: the room to each, and how each joint changes it."""

import math

from game.arrays import Bools, Floats, Ints
from game.compiled import allocation_free, inlined, internal
from game.safety.gap_kernel import FAR, box_gap, capsule_gap, column
from game.safety.scene_kernel import Posed, Scene, pose_at
from game.safety.sweep_kernel import Checks, excess_of

ARM_ROWS = 9
"""Each arm's rows come before those of the gaps: six joint limits, then three singularities."""
SINGULARITIES = ("shoulder", "elbow", "wrist")
METRES_PER_RADIAN = 0.3
_BEFORE_LIMIT, _BEFORE_ELBOW, _BEFORE_WRIST, _BEFORE_SHOULDER = 0.02, 0.12, 0.08, 0.04
_NOTICED, _CLOSE = 0.35, 0.04
_NUDGE = 1e-6


@internal
def _rooms(scene: Scene, posed: Posed, floors: Floats, ranges: Floats, pairs: Ints, count: int, rooms: Floats) -> None:
    """Write how far each of the first `count` limits is, in metres or their like."""
    q, frames, limbs = posed.q, posed.frames, len(scene.limb_shapes)
    for arm in range(len(q) // 6):
        row, first = ARM_ROWS * arm, 6 * arm
        for joint in range(first, first + 6):
            room = min(q[joint] - ranges[joint, 0], ranges[joint, 1] - q[joint])
            rooms[row + joint - first] = METRES_PER_RADIAN * (room - _BEFORE_LIMIT)
        wrist_ahead = 0.0
        for axis in range(3):
            wrist_ahead += (frames[7 * arm + 5, axis, 3] - frames[7 * arm, axis, 3]) * frames[7 * arm + 1, axis, 0]
        rooms[row + 6] = abs(wrist_ahead) - _BEFORE_SHOULDER
        rooms[row + 7] = METRES_PER_RADIAN * (abs(math.sin(q[first + 2])) - _BEFORE_ELBOW)
        rooms[row + 8] = METRES_PER_RADIAN * (abs(math.sin(q[first + 4])) - _BEFORE_WRIST)
    for row in range(ARM_ROWS * (len(q) // 6), count):
        limb, target = pairs[row, 0], pairs[row, 1]
        one, box = column(posed.limbs, limb), target - limbs - scene.capsules.shape[1]
        if box >= 0:
            gap = box_gap(one, scene.boxes, box)[0]
        else:
            other = column(posed.limbs, target) if target < limbs else column(scene.capsules, target - limbs)
            gap = capsule_gap(one, other)[0]
        rooms[row] = gap - floors[limb, target]


@inlined
def _add_pairs(gaps: Floats, floors: Floats, limb: int, first: int, beyond: int, pairs: Ints, count: int) -> int:
    """List the tightest gap in a range of targets, and every other that is close."""
    least = FAR
    for target in range(first, beyond):
        least = min(least, gaps[target] - floors[limb, target])
    if least < _NOTICED:
        for target in range(first, beyond):
            if gaps[target] - floors[limb, target] <= max(least, _CLOSE) and count < len(pairs):
                pairs[count, 0], pairs[count, 1] = limb, target
                count += 1
    return count


@allocation_free
def find_limits(
    scene: Scene, checks: Checks, posed: Posed, q: Floats, ranges: Floats, pairs: Ints, rooms: Floats, slopes: Floats
) -> int:
    """Write the room to each nearby limit, and into `slopes[joint]` how each changes. Returns their number."""
    pose_at(scene, posed, q)
    count, capsules = ARM_ROWS * (len(q) // 6), len(scene.limb_shapes)
    boxes = capsules + scene.capsules.shape[1]
    for check in range(len(checks.targets)):
        if excess_of(scene, checks, posed, check) < _NOTICED:
            at = checks.targets[check]
            for first, beyond in ((at[1], at[2]), (capsules, capsules + at[3]), (boxes, boxes + at[4])):
                count = _add_pairs(posed.gaps, checks.floors, at[0], first, beyond, pairs, count)
    _rooms(scene, posed, checks.floors, ranges, pairs, count, rooms)
    for joint in range(len(q)):
        angle = q[joint]
        q[joint] = angle + _NUDGE
        pose_at(scene, posed, q)
        q[joint] = angle
        _rooms(scene, posed, checks.floors, ranges, pairs, count, slopes[joint])
        for row in range(count):
            slopes[joint, row] = (slopes[joint, row] - rooms[row]) / _NUDGE
    pose_at(scene, posed, q)
    return count


@allocation_free
def survey_arms(rooms: Floats, slopes: Floats, forces: Floats, foreign: Bools, pairs: Ints, found: Floats) -> None:
    """Write, for each arm, the row that presses on it hardest or -1, and its least room to what `foreign` marks."""
    for arm in range(len(found)):
        hardest, found[arm, 0], found[arm, 1] = 1e-7, -1.0, FAR
        for row in range(len(rooms)):
            steepest = 0.0
            for joint in range(6 * arm, 6 * arm + 6):
                steepest = max(steepest, abs(slopes[joint, row]))
            if forces[row] * steepest > hardest:
                hardest, found[arm, 0] = forces[row] * steepest, row
            if row >= ARM_ROWS * len(found) and steepest > 0.01 and foreign[pairs[row, 0], pairs[row, 1]]:
                found[arm, 1] = min(found[arm, 1], rooms[row])
