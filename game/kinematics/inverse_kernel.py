"""The eight inverse solutions of a UR arm, in closed form.

Each joint's sine and cosine is found algebraically, and the arctangents are taken together in one flat loop.
Solution `4 * shoulder + 2 * wrist + elbow` belongs to one branch, where each of the three is 0 or 1.
"""

import math

import numpy as np

from game.arrays import Floats
from game.compiled import compiled, inlined

EXACT = 2e-10
"""A pose that misses the workspace by less than this, in metres or radians, lies on its edge."""
NOT_A_POSE = -1
_RIGID = 1e-5
_BLOCK = 16

Vector = tuple[float, float, float]


@inlined
def _arctangent(y: float, x: float) -> float:
    """atan2 with no branches: fold into |t| <= tan(pi / 8), where Gauss's continued fraction is good to 3e-16."""
    small, large = min(abs(x), abs(y)), max(abs(x), abs(y))
    folded = small > 0.41421356237309503 * large
    t = (small - large if folded else small) / ((small + large if folded else large) + 1e-300)
    z = t * t
    top = 13749310575 + z * (31426995600 + z * (24861326490 + z * (7913505600 + z * (865153575 + z * 14745600))))
    bottom = 13749310575 + z * (36010099125 + z * (34114830750 + z * (14047283250 + z * (2341213875 + z * 108056025))))
    angle = t * top / bottom + (0.25 * np.pi if folded else 0.0)
    angle = 0.5 * np.pi - angle if abs(y) > abs(x) else angle
    angle = np.pi - angle if x < 0 else angle
    return -angle if y < 0 else angle


@compiled
def _is_rigid(x: Vector, y: Vector, z: Vector, p: Vector, last_row: float) -> bool:
    error = (
        abs(x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1)
        + abs(y[0] * y[0] + y[1] * y[1] + y[2] * y[2] - 1)
        + abs(x[0] * y[0] + x[1] * y[1] + x[2] * y[2])
        + abs(x[1] * y[2] - x[2] * y[1] - z[0])
        + abs(x[2] * y[0] - x[0] * y[2] - z[1])
        + abs(x[0] * y[1] - x[1] * y[0] - z[2])
    )
    return error + last_row + 0.0 * (p[0] + p[1] + p[2]) < _RIGID


@inlined
def _turn_into_reach(
    out: float, up: float, d5: float, reach: float, sine: float, cosine: float
) -> tuple[float, float, float]:
    """Turn q2 + q3 + q4 the least that puts joint 4 at `reach`. Returns its sine and cosine, and the miss."""
    span = math.sqrt(out * out + up * up) + 1e-300
    wanted = (span * span + d5 * d5 - reach * reach) / (2 * span * d5)
    along = min(max(wanted, -1.0), 1.0)
    across = math.copysign(math.sqrt(1 - along * along), sine * up + cosine * out)
    miss = abs(wanted - along) * span * d5 / reach
    return (along * out + across * up) / span, (across * out - along * up) / span, miss


@inlined
def _solve_pose(
    lengths: Floats, x: Vector, y: Vector, z: Vector, p: Vector, free_q6: float, sines: Floats, cosines: Floats, at: int
) -> int:
    """Write 48 sines and cosines from `at` on. Returns a bit for each branch that has a solution of its own."""
    d1, a2, a3, d4, d5, d6 = lengths[0], lengths[1], lengths[2], lengths[3], lengths[4], lengths[5]
    longest, shortest = abs(a2 + a3), abs(a2 - a3)
    wrist_x, wrist_y, up = p[0] - d6 * z[0], p[1] - d6 * z[1], p[2] - d6 * z[2] - d1
    spare = wrist_x * wrist_x + wrist_y * wrist_y - d4 * d4
    if spare < -2 * d4 * EXACT:
        return 0
    at_shoulder_singularity = spare < 1e-15
    outward = 0.0 if at_shoulder_singularity else math.sqrt(spare)
    scale = 1 / math.sqrt((outward * outward + d4 * d4) * (spare + d4 * d4))
    found = 0
    for shoulder in range(1 if at_shoulder_singularity else 2):
        out = outward if shoulder else -outward
        s1, c1 = (out * wrist_y + d4 * wrist_x) * scale, (out * wrist_x - d4 * wrist_y) * scale
        x_out, y_out, z_out = c1 * x[0] + s1 * x[1], c1 * y[0] + s1 * y[1], c1 * z[0] + s1 * z[1]
        c5, tilt = s1 * z[0] - c1 * z[1], math.sqrt(z_out * z_out + z[2] * z[2])
        if tilt > 1e-12:
            s234, c234 = -z[2] / tilt, -z_out / tilt
        else:
            s6, c6 = math.sin(free_q6), math.cos(free_q6)
            s234, c234 = -(x_out * s6 + y_out * c6), x[2] * s6 + y[2] * c6
        for wrist in range(2):
            side = 1.0 - 2 * wrist
            s, c, s5 = side * s234, side * c234, side * tilt
            far, high = out - d5 * s, up + d5 * c
            squared = far * far + high * high
            if squared > (longest + EXACT) ** 2 or squared < (shortest - EXACT) ** 2:
                if tilt > 1e-3:
                    continue
                # Near the wrist singularity q2 + q3 + q4 hardly changes the pose, so it can serve the elbow.
                new_s, new_c, miss = _turn_into_reach(out, up, d5, longest if squared > longest**2 else shortest, s, c)
                if miss > EXACT or tilt * (abs(new_s - s) + abs(new_c - c)) > EXACT:
                    continue
                s, c = new_s, new_c
                far, high = out - d5 * s, up + d5 * c
                squared = far * far + high * high
            c3 = min(max((squared - a2 * a2 - a3 * a3) * (0.5 / (a2 * a3)), -1.0), 1.0)
            bend = math.sqrt((1 - c3) * (1 + c3))
            for elbow in range(2 if bend > 0 else 1):
                s3 = -bend if elbow else bend
                s2, c2 = high * (a2 + a3 * c3) - far * a3 * s3, far * (a2 + a3 * c3) + high * a3 * s3
                s23, c23 = s2 * c3 + c2 * s3, c2 * c3 - s2 * s3
                branch = 4 * shoulder + 2 * wrist + elbow
                i = np.uint64(at + 6 * branch)
                for joint, (sine, cosine) in enumerate(
                    (
                        (s1, c1),
                        (s2, c2),
                        (s3, c3),
                        (s * c23 - c * s23, c * c23 + s * s23),
                        (s5, c5),
                        (c * x[2] - s * x_out, c * y[2] - s * y_out),
                    )
                ):
                    sines[i + np.uint64(joint)], cosines[i + np.uint64(joint)] = sine, cosine
                found |= 1 << branch
    return found


@compiled
def solve_poses(lengths: Floats, poses: Floats, free_q6: float, packed: bool, solutions: Floats) -> int:
    """Write 48 angles for each pose, and return how many solutions there are, or NOT_A_POSE. The arrays are flat.

    `lengths` is d1, a2, a3, d4, d5, d6. `free_q6` is the angle that joint 6 prefers at the wrist singularity.
    A branch with no solution is NaN, unless `packed`, which moves the solutions to the front.
    """
    count = len(poses) // 16
    cosines = np.zeros(48 * min(count, _BLOCK) + _BLOCK)
    branches = cosines[-_BLOCK:]
    total = 0
    for first in range(0, count, _BLOCK):
        angles = solutions[48 * first : 48 * (first + _BLOCK)]
        angles[:] = 0.0
        for i in range(len(angles) // 48):
            m = poses[16 * (first + i) :]
            x, y, z, p = (m[0], m[4], m[8]), (m[1], m[5], m[9]), (m[2], m[6], m[10]), (m[3], m[7], m[11])
            if not _is_rigid(x, y, z, p, abs(m[12]) + abs(m[13]) + abs(m[14]) + abs(m[15] - 1)):
                return NOT_A_POSE
            branches[i] = _solve_pose(lengths, x, y, z, p, free_q6, angles, cosines, 48 * i)
        for i in range(len(angles)):
            angles[i] = _arctangent(angles[i], cosines[i])
        for row in range(len(angles) // 6):
            solved = int(branches[row >> 3]) >> (row & 7) & 1
            if packed and solved:
                for joint in range(6):
                    solutions[6 * total + joint] = angles[6 * row + joint]
            elif not solved:
                for joint in range(6):
                    angles[6 * row + joint] = np.nan
            total += solved
    return total
