"""The joint speeds that take a tool towards its aim, if nothing is in the way; and how an aim moves."""

import math

import numpy as np

from game.arrays import Floats
from game.compiled import allocation_free, compiled, inlined

_FURTHEST, _WIDEST = 0.1, 0.25
"""Errors count up to these, in metres and radians, so that a hand far beyond a limit does not twist the tool."""
_DAMPING = 1e-4


@inlined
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


@allocation_free
def pose_error(tip: Floats, aim: Floats, error: Floats) -> tuple[float, float]:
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


@compiled
def nearest_pose(poses: Floats, tip: Floats, metres_per_radian: float) -> tuple[int, float, float]:
    """Return which of the poses is nearest to `tip`, with the distance and the angle to it."""
    error, best, least = np.empty(6), 0, (np.inf, np.inf)
    for index in range(len(poses)):
        distance, angle = pose_error(tip, poses[index], error)
        if distance + metres_per_radian * angle < least[0] + metres_per_radian * least[1]:
            best, least = index, (distance, angle)
    return best, least[0], least[1]


@compiled
def moved_by(pose: Floats, step: Floats) -> Floats:
    """Shift and turn a pose along and about its parent's axes, which undoes `pose_error`."""
    moved, angle = pose.copy(), _length(step, 3) + 1e-100
    across, inwards = math.sin(angle) / angle, 2 * (math.sin(angle / 2) / angle) ** 2
    for k in range(3):
        moved[k, 3] += step[k]
        along = step[3] * pose[0, k] + step[4] * pose[1, k] + step[5] * pose[2, k]
        for axis in range(3):
            one, other = (axis + 1) % 3, (axis + 2) % 3
            cross = step[3 + one] * pose[other, k] - step[3 + other] * pose[one, k]
            moved[axis, k] += across * cross + inwards * (along * step[3 + axis] - angle * angle * pose[axis, k])
    return moved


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
    point_jacobian(frames, arm, 6, tip[0, 3], tip[1, 3], tip[2, 3], jacobian)
    distance, angle = pose_error(tip, aim if len(aim) else tip, error)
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
