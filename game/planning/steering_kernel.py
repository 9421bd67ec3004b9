"""The limits around the arms as planes in joint space, and the nearest velocity that respects them."""

import math

import numpy as np

from game.arrays import Bools, Floats, Ints
from game.compiled import allocation_free, compiled, inlined, internal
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
_FURTHEST, _WIDEST = 0.1, 0.25
"""Errors count up to these, in metres and radians, so that a hand far beyond a limit does not twist the tool."""
_DAMPING = 1e-4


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


@inlined
def _point_jacobian(frames: Floats, arm: int, joints: int, x: float, y: float, z: float, jacobian: Floats) -> None:
    """Write the map from an arm's speeds to the velocity and turn of a point that its first `joints` carry."""
    for joint in range(6):
        frame, on = frames[7 * arm + joint], joint < joints
        ax, ay, az = frame[0, 2] * on, frame[1, 2] * on, frame[2, 2] * on
        dx, dy, dz = x - frame[0, 3], y - frame[1, 3], z - frame[2, 3]
        jacobian[0, joint] = ay * dz - az * dy
        jacobian[1, joint] = az * dx - ax * dz
        jacobian[2, joint] = ax * dy - ay * dx
        jacobian[3, joint], jacobian[4, joint], jacobian[5, joint] = ax, ay, az


@compiled
def _product(left: Floats, right: Floats) -> Floats:
    """Multiply two square matrices. numba's own product needs SciPy."""
    result = np.empty(left.shape)
    for row in range(len(left)):
        for col in range(len(left)):
            total = 0.0
            for k in range(len(left)):
                total += left[row, k] * right[k, col]
            result[row, col] = total
    return result


@inlined
def _invert(matrix: Floats) -> None:
    """Invert a positive definite matrix in place, by Gauss and Jordan."""
    for pivot in range(6):
        scale, matrix[pivot, pivot] = 1 / matrix[pivot, pivot], 1.0
        for col in range(6):
            matrix[pivot, col] *= scale
        for row in range(6):
            if row != pivot:
                share, matrix[row, pivot] = matrix[row, pivot], 0.0
                for col in range(6):
                    matrix[row, col] -= share * matrix[pivot, col]


@inlined
def _length(vector: Floats, first: int) -> float:
    return math.sqrt(vector[first] ** 2 + vector[first + 1] ** 2 + vector[first + 2] ** 2)


@inlined
def _pose_error(tip: Floats, aim: Floats, error: Floats) -> tuple[float, float]:
    """Write the shift and the turn that take `tip` to `aim`, and return their sizes."""
    cosine = -0.5
    for axis in range(3):
        one, other = (axis + 1) % 3, (axis + 2) % 3
        error[axis], error[3 + axis] = aim[axis, 3] - tip[axis, 3], 0.0
        for k in range(3):
            error[3 + axis] += 0.5 * (aim[other, k] * tip[one, k] - aim[one, k] * tip[other, k])
            cosine += 0.5 * aim[axis, k] * tip[axis, k]
    sine = _length(error, 3)
    angle = math.atan2(sine, cosine)
    for axis in range(3, 6):
        error[axis] *= angle / max(sine, 1e-12)
    return _length(error, 0), angle


@allocation_free
def closing_rate(largest_error: float, top_gain: float, acceleration: float) -> float:
    """Return the share of an error in the joints to close each second, so that they can still brake in time."""
    return min(top_gain, math.sqrt(1.1 * acceleration / (largest_error + 1e-12)))


@compiled
def towards_pose(
    frames: Floats,
    arm: int,
    flange_T_tip: Floats,
    aim: Floats,
    twist: Floats,
    weights: Floats,
    ahead: float,
    top_gain: float,
    acceleration: float,
    v: Floats,
    compliance: Floats,
) -> tuple[float, float]:
    """Write one arm's speeds by damped least squares, and how they yield to a force. An empty `aim` has no pose.

    Returns the distance and the angle that are left to go.
    """
    tip, jacobian, error = _product(frames[7 * arm + 6], flange_T_tip), np.empty((6, 6)), np.empty(6)
    _point_jacobian(frames, arm, 6, tip[0, 3], tip[1, 3], tip[2, 3], jacobian)
    distance, angle = _pose_error(tip, aim if len(aim) else tip, error)
    weighted = _product(jacobian.T, weights)
    normal = _product(weighted, jacobian)
    for joint in range(6):
        normal[joint, joint] += _DAMPING
    _invert(normal)
    inverse, closing, largest = _product(normal, weighted), np.empty(6), 0.0
    for joint in range(6):
        v[joint] = closing[joint] = 0.0
        for axis in range(6):
            far = distance / _FURTHEST if axis < 3 else angle / _WIDEST
            # How a distant aim moves says nothing about the way to it.
            rate = twist[axis] * min(max(2 - 2 * far, 0.0), 1.0)
            v[joint] += inverse[joint, axis] * rate
            closing[joint] += inverse[joint, axis] * (error[axis] / max(far, 1.0) + rate * ahead)
            compliance[joint, axis] = normal[joint, axis]
        largest = max(largest, abs(closing[joint]))
    for joint in range(6):
        v[joint] += closing[joint] * closing_rate(largest, top_gain, acceleration)
    return distance, angle


@internal
def _strain(scene: Scene, posed: Posed, arm: int, limb_speeds: Floats, v: Floats, scratch: Floats) -> float:
    """Return by how many times the fastest point on the surface of an arm's limbs exceeds its speed."""
    limbs, strain = posed.limbs, 0.0
    for limb in range(scene.arm_limbs[arm], scene.arm_limbs[arm + 1]):
        for end in range(2):
            x, y = limbs[0, limb] + end * limbs[3, limb], limbs[1, limb] + end * limbs[4, limb]
            z = limbs[2, limb] + end * limbs[5, limb]
            _point_jacobian(posed.frames, arm, scene.limb_frames[limb, 1] - 7 * arm, x, y, z, scratch)
            moving, turning = 0.0, 0.0
            for axis in range(3):
                along, about = 0.0, 0.0
                for joint in range(6):
                    along += scratch[axis, joint] * v[6 * arm + joint]
                    about += scratch[3 + axis, joint] * v[6 * arm + joint]
                moving, turning = moving + along * along, turning + about * about
            strain = max(strain, (math.sqrt(moving) + math.sqrt(turning) * limbs[7, limb]) / limb_speeds[limb])
    return strain


@compiled
def _slow_down(scene: Scene, posed: Posed, limb_speeds: Floats, joint_speed: float, v: Floats) -> None:
    """Scale each arm's part of `v` so that no joint, and no point on a limb, is too fast."""
    scratch = np.empty((6, 6))
    for arm in range(len(v) // 6):
        strain = max(1.0, _strain(scene, posed, arm, limb_speeds, v, scratch))
        for joint in range(6 * arm, 6 * arm + 6):
            strain = max(strain, abs(v[joint]) / joint_speed)
        for joint in range(6 * arm, 6 * arm + 6):
            v[joint] /= strain


@inlined
def _rate(slopes: Floats, row: int, v: Floats) -> float:
    rate = 0.0
    for joint in range(len(v)):
        rate += slopes[joint, row] * v[joint]
    return rate


@compiled
def _project(rooms: Floats, slopes: Floats, compliances: Floats, horizon: float, v: Floats, forces: Floats) -> None:
    """Change `v` as little as lets each room last for `horizon` seconds, by Hildreth's method."""
    yields = np.empty(len(v))
    for _ in range(_SWEEPS):
        largest = 0.0
        for row in range(len(rooms)):
            lacking = -max(rooms[row], 0.0) / horizon - _rate(slopes, row, v)
            if lacking <= 0 and forces[row] == 0:
                continue
            for joint in range(len(v)):
                arm, yields[joint] = joint // 6, 0.0
                for other in range(6):
                    yields[joint] += compliances[arm, joint % 6, other] * slopes[6 * arm + other, row]
            give = _rate(slopes, row, yields)
            if give > 1e-12 and (forces[row] > 0 or lacking > 1e-6):
                change = max(lacking / give, -forces[row])
                forces[row] += change
                largest = max(largest, abs(change) * give)
                for joint in range(len(v)):
                    v[joint] += change * yields[joint]
        if largest < 1e-6:
            return


@inlined
def _win_back(rooms: Floats, slopes: Floats, first: int, beyond: int, arm: int, pace: float, v: Floats) -> None:
    """Add a drift, of at most `pace` rad/s for each limit, out of those whose room is overdrawn."""
    for row in range(first, beyond):
        if rooms[row] < 0:
            steepness = 0.0
            for joint in range(6 * arm, 6 * arm + 6):
                steepness += slopes[joint, row] ** 2
            if steepness > 1e-4:
                push = min(-5 * rooms[row] / steepness, pace / math.sqrt(steepness))
                for joint in range(6 * arm, 6 * arm + 6):
                    v[joint] += push * slopes[joint, row]


@compiled
def keep_within(
    scene: Scene,
    posed: Posed,
    rooms: Floats,
    slopes: Floats,
    compliances: Floats,
    urges: Floats,
    limb_speeds: Floats,
    joint_speed: float,
    horizon: float,
    v: Floats,
    forces: Floats,
) -> None:
    """Make `v` slide along the limits, and write how hard each one pushes back.

    An arm with an urge, in rad/s, may also drift away from limits: that is the only way out of a singularity, and it
    makes up for what sliding along a curved limit loses.
    """
    arms = len(urges)
    for arm in range(arms):
        _win_back(rooms, slopes, ARM_ROWS * arm + 6, ARM_ROWS * (arm + 1), arm, urges[arm], v)
    _slow_down(scene, posed, limb_speeds, joint_speed, v)
    _project(rooms, slopes, compliances, horizon, v, forces)
    for arm in range(arms):
        fastest = 0.0
        for joint in range(6 * arm, 6 * arm + 6):
            fastest = max(fastest, abs(v[joint]))
        _win_back(rooms, slopes, ARM_ROWS * arms, len(rooms), arm, min(0.1 * fastest, urges[arm]), v)
    _slow_down(scene, posed, limb_speeds, joint_speed, v)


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
