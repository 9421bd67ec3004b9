"""The limits around the arms as planes in joint space, and the nearest velocity that respects them."""

import math

from game.arrays import Floats, Ints
from game.compiled import allocation_free, inlined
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
_SWEEPS = 60


@allocation_free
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
def point_jacobian(frames: Floats, arm: int, joints: int, x: float, y: float, z: float, jacobian: Floats) -> None:
    """Write the map from an arm's speeds to the velocity and turn of a point that its first `joints` carry."""
    for joint in range(6):
        frame, on = frames[7 * arm + joint], joint < joints
        ax, ay, az = frame[0, 2] * on, frame[1, 2] * on, frame[2, 2] * on
        dx, dy, dz = x - frame[0, 3], y - frame[1, 3], z - frame[2, 3]
        jacobian[0, joint] = ay * dz - az * dy
        jacobian[1, joint] = az * dx - ax * dz
        jacobian[2, joint] = ax * dy - ay * dx
        jacobian[3, joint], jacobian[4, joint], jacobian[5, joint] = ax, ay, az


@allocation_free
def slow_down(scene: Scene, posed: Posed, limb_speeds: Floats, joint_speed: float, v: Floats, scratch: Floats) -> None:
    """Scale each arm's part of `v` so that no joint, and no point on a limb, is too fast."""
    limbs = posed.limbs
    for arm in range(len(v) // 6):
        strain = 1.0
        for joint in range(6):
            strain = max(strain, abs(v[6 * arm + joint]) / joint_speed)
        for limb in range(scene.arm_limbs[arm], scene.arm_limbs[arm + 1]):
            for end in range(2):
                x, y = limbs[0, limb] + end * limbs[3, limb], limbs[1, limb] + end * limbs[4, limb]
                z = limbs[2, limb] + end * limbs[5, limb]
                point_jacobian(posed.frames, arm, scene.limb_frames[limb, 1] - 7 * arm, x, y, z, scratch)
                moving, turning = 0.0, 0.0
                for axis in range(3):
                    along, about = 0.0, 0.0
                    for joint in range(6):
                        along += scratch[axis, joint] * v[6 * arm + joint]
                        about += scratch[3 + axis, joint] * v[6 * arm + joint]
                    moving, turning = moving + along * along, turning + about * about
                strain = max(strain, (math.sqrt(moving) + math.sqrt(turning) * limbs[7, limb]) / limb_speeds[limb])
        for joint in range(6):
            v[6 * arm + joint] /= strain


@allocation_free
def project(slopes: Floats, yields: Floats, least_rates: Floats, v: Floats, forces: Floats) -> None:
    """Change `v` as little as makes each room grow at its least rate, by Hildreth's method.

    A unit of force from a limit changes `v` by its column of `yields`.
    """
    for _ in range(_SWEEPS):
        largest = 0.0
        for row in range(len(least_rates)):
            lacking = least_rates[row]
            for joint in range(len(v)):
                lacking -= slopes[joint, row] * v[joint]
            if lacking <= 0 and forces[row] == 0:
                continue
            give = 0.0
            for joint in range(len(v)):
                give += slopes[joint, row] * yields[joint, row]
            if give > 1e-8:
                change = max(lacking / give, -forces[row])
                forces[row] += change
                largest = max(largest, abs(change) * give)
                for joint in range(len(v)):
                    v[joint] += change * yields[joint, row]
        if largest < 1e-6:
            return
