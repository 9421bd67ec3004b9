"""Poses as 4 x 4 matrices that act on column vectors. `a_T_b` maps coordinates in frame b to frame a."""

import math

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats


def pose(xyz: ArrayLike = (0, 0, 0), rpy: ArrayLike = (0, 0, 0)) -> Floats:
    """Build a pose from metres and from roll, pitch and yaw in radians: Rz(yaw) Ry(pitch) Rx(roll)."""
    (sr, sp, sy), (cr, cp, cy) = np.sin(rpy), np.cos(rpy)
    result = np.eye(4)
    result[:3, :3] = [
        [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
        [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
        [-sp, cp * sr, cp * cr],
    ]
    result[:3, 3] = xyz
    return result


def pose_along(xyz: ArrayLike, z_axis: ArrayLike, x_hint: ArrayLike = (0, 0, -1)) -> Floats:
    """Build a pose whose Z axis is `z_axis` and whose X axis is as near to `x_hint` as that allows."""
    z = unit(z_axis)
    y = np.cross(z, np.asarray(x_hint, dtype=float))
    if np.linalg.norm(y) < 1e-9:
        y = np.cross(z, np.eye(3)[np.argmin(np.abs(z))])
    y = unit(y)
    result = np.eye(4)
    result[:3] = np.column_stack([np.cross(y, z), y, z, np.asarray(xyz, dtype=float)])
    return result


def shifted(a_T_b: Floats, offset: ArrayLike) -> Floats:
    """Move a pose by an offset given in frame a, keeping its orientation."""
    result = a_T_b.copy()
    result[:3, 3] += np.asarray(offset)
    return result


def inverted(a_T_b: Floats) -> Floats:
    b_T_a = np.eye(4)
    b_T_a[:3, :3] = a_T_b[:3, :3].T
    b_T_a[:3, 3] = -b_T_a[:3, :3] @ a_T_b[:3, 3]
    return b_T_a


def transformed(a_T_b: Floats, points: ArrayLike) -> Floats:
    """Express points of frame b, shaped (..., 3), in frame a."""
    moved: Floats = np.asarray(points, dtype=float) @ a_T_b[:3, :3].T + a_T_b[:3, 3]
    return moved


def unit(vector: ArrayLike) -> Floats:
    array: Floats = np.asarray(vector, dtype=np.float64)
    return np.divide(array, math.sqrt(array @ array))


def rotation_matrix(rotation_vector: ArrayLike) -> Floats:
    """Turn rotation vectors (axis times angle, as UR controllers state them), shaped (..., 3), into matrices."""
    vector = np.asarray(rotation_vector, dtype=float)
    angle = np.linalg.norm(vector, axis=-1)[..., None, None]
    skew = np.cross(np.eye(3), vector[..., None, :])
    result: Floats = np.eye(3) + np.sinc(angle / np.pi) * skew + 0.5 * np.sinc(angle / math.tau) ** 2 * skew @ skew
    return result


def rotation_vector(matrix: Floats) -> Floats:
    """Return axis times angle of a rotation or pose, with the angle in [0, pi]."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = matrix[:3, :3].tolist()
    # Each row is a multiple of the quaternion. The one with the largest diagonal entry is well conditioned.
    rows = [
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    ]
    w, x, y, z = rows[max(range(4), key=lambda row: rows[row][row])]
    sine = math.hypot(x, y, z)
    scale = math.copysign(2 * math.atan2(sine, abs(w)), w) / sine if sine else 0.0
    return np.array([x * scale, y * scale, z * scale])
