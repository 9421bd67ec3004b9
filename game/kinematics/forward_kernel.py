"""Forward kinematics of a six-joint chain.

A chain is seven 3 x 4 transforms: one from the outer frame to the first joint, then one after each joint's turn
about Z. That holds a DH table and a factory calibration alike.
"""

import numpy as np

from game.arrays import Floats
from game.compiled import allocation_free, compiled, inlined

Row = tuple[float, float, float, float]


@inlined
def sin_cos(angle: float) -> tuple[float, float]:
    """Branch-free, so that batches vectorise. Good to 1e-15 over the turns that a joint can make."""
    turns = np.rint(angle * (1 / np.pi))
    half = 0.5 * ((angle - turns * 3.1415926218032837) - turns * 3.178650954705639e-08)
    z = half * half
    s = 1 / 6227020800 - z * (1 / 1307674368000)
    s = half + half * z * (-1 / 6 + z * (1 / 120 + z * (-1 / 5040 + z * (1 / 362880 + z * (-1 / 39916800 + z * s)))))
    c = 1 / 479001600 + z * (-1 / 87178291200 + z * (1 / 20922789888000))
    c = 1 + z * (-1 / 2 + z * (1 / 24 + z * (-1 / 720 + z * (1 / 40320 + z * (-1 / 3628800 + z * c)))))
    sign = 1 - 2 * (turns - 2 * np.floor(0.5 * turns))
    return 2 * s * c * sign, (c - s) * (c + s) * sign


@inlined
def matrix_row(matrices: Floats, index: int, row: int) -> Row:
    return matrices[index, row, 0], matrices[index, row, 1], matrices[index, row, 2], matrices[index, row, 3]


@inlined
def _put(matrices: Floats, index: int, row: int, values: Row) -> None:
    matrices[index, row, 0], matrices[index, row, 1], matrices[index, row, 2], matrices[index, row, 3] = values


@inlined
def past_joint(row: Row, sine: float, cosine: float, chain: Floats, index: int) -> Row:
    x, y, z = row[0] * cosine + row[1] * sine, row[1] * cosine - row[0] * sine, row[2]
    a, b, c = matrix_row(chain, index, 0), matrix_row(chain, index, 1), matrix_row(chain, index, 2)
    return (
        x * a[0] + y * b[0] + z * c[0],
        x * a[1] + y * b[1] + z * c[1],
        x * a[2] + y * b[2] + z * c[2],
        x * a[3] + y * b[3] + z * c[3] + row[3],
    )


@allocation_free
def place_frames(chains: Floats, arm: int, q: Floats, frames: Floats) -> None:
    """Write one arm's frames 0 to 6 into rows `7 * arm` onwards. `chains` and `q` hold all arms, end to end."""
    first = 7 * arm
    for row in range(3):
        _put(frames, first, row, matrix_row(chains, first, row))
    for joint in range(6):
        sine, cosine = sin_cos(q[6 * arm + joint])
        index = first + joint + 1
        for row in range(3):
            _put(frames, index, row, past_joint(matrix_row(frames, index - 1, row), sine, cosine, chains, index))


@compiled
def flange_poses(chain: Floats, q: Floats, poses: Floats) -> bool:
    """Write a 4 x 4 pose for every six angles in `q`; both arrays are flat. Returns whether all were finite."""
    count = len(q) // 6
    matrices = poses.reshape((count, 4, 4))
    sines, cosines = np.empty(384), np.empty(384)
    check = 0.0
    for first in range(0, count, 64):
        block = q[6 * first : 6 * first + 384]
        for i in range(len(block)):
            sines[i], cosines[i] = sin_cos(block[i])
        for i in range(len(block) // 6):
            x, y, z = matrix_row(chain, 0, 0), matrix_row(chain, 0, 1), matrix_row(chain, 0, 2)
            for joint in range(6):
                sine, cosine = sines[6 * i + joint], cosines[6 * i + joint]
                x = past_joint(x, sine, cosine, chain, joint + 1)
                y = past_joint(y, sine, cosine, chain, joint + 1)
                z = past_joint(z, sine, cosine, chain, joint + 1)
                check += 0.0 * block[6 * i + joint]
            _put(matrices, first + i, 0, x)
            _put(matrices, first + i, 1, y)
            _put(matrices, first + i, 2, z)
            _put(matrices, first + i, 3, (0.0, 0.0, 0.0, 1.0))
    return check == 0.0
