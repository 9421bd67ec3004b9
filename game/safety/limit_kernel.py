"""The speeds of joints and of points along a motion."""

import math

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import any_int, compiled
from game.kinematics.curve_kernel import ranges
from game.safety.scene_kernel import Scene, new_posed, pose_at, squared_shift


@compiled
def joint_room(times: Floats, coefficients: Floats, limits: Floats, top_speeds: Floats) -> tuple[float, float, float]:
    """Return the least room to any joint's range, the least to any top speed, and the greatest speed."""
    angles, speeds = ranges(times, coefficients, any_int(0)), ranges(times, coefficients, any_int(1))
    in_angle, in_speed, fastest = np.inf, np.inf, 0.0
    for piece in range(len(coefficients)):
        for joint in range(len(limits)):
            low, high = angles[0, piece, joint] - limits[joint, 0], limits[joint, 1] - angles[1, piece, joint]
            speed = max(-speeds[0, piece, joint], speeds[1, piece, joint])
            in_angle, in_speed = min(in_angle, min(low, high)), min(in_speed, top_speeds[joint] - speed)
            fastest = max(fastest, speed)
    return in_angle, in_speed, fastest


@compiled
def farthest_travel(scene: Scene, limbs: Ints, q: Floats) -> Floats:
    """Between each two rows of `q`, return how far the fastest point on the surface of the given limbs goes."""
    before, after, travel = new_posed(scene, q[0]), new_posed(scene, q[0]), np.zeros(len(q) - 1)
    for row in range(len(travel)):
        before, after = after, before
        pose_at(scene, after, q[row + 1])
        for limb in limbs:
            turned, frame = 0.0, scene.limb_frames[limb, 1]
            for axis in range(3):
                for other in range(3):
                    turned += (after.frames[frame, axis, other] - before.frames[frame, axis, other]) ** 2
            shift = math.sqrt(squared_shift(after.limbs, before.limbs, limb))
            on_surface = shift + math.sqrt(turned / 2) * scene.limb_shapes[limb, 6]
            travel[row] = max(travel[row], on_surface)
    return travel
