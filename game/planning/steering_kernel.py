"""The nearest velocity that respects the limits around the arms, and their top speeds."""

import math

import numpy as np

from game.arrays import Floats
from game.compiled import compiled, inlined, internal
from game.planning.aim_kernel import point_jacobian
from game.planning.rooms_kernel import ARM_ROWS
from game.safety.scene_kernel import Posed, Scene

_SWEEPS = 60


@internal
def _strain(scene: Scene, posed: Posed, arm: int, limb_speeds: Floats, v: Floats, scratch: Floats) -> float:
    """Return by how many times the fastest point on the surface of an arm's limbs exceeds its speed."""
    limbs, strain = posed.limbs, 0.0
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
