"""Where the room lies in the site. It is only ever turned about the vertical, and never scaled."""

import math
from enum import Enum, auto

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import inverted, pose, transformed
from game.safety.worksite import Worksite
from game.view.actions import Request
from game.view.backdrop import ground_level
from game.view.cameras import robot_and_work

EYE_HEIGHT = 1.65
SNAP = math.radians(30)
STAND_OFF, STRIDE, FURTHEST = 0.7, 1.0, 40.0
"""A teleport ends this far short of a part, goes this far through empty air, and at most this far over the ground."""


class Place(Request, Enum):
    PLATFORM = auto()
    WORK = auto()
    GROUND = auto()


def standpoint(site: Worksite, place: Place, work: Floats | None = None) -> Floats:
    """Return `world_T_head` for a place. `work` is the point to stand beside, if the job knows one."""
    world_T_robot, middle = robot_and_work(site)
    target = middle if work is None or place is not Place.WORK else work
    if place is Place.PLATFORM:
        return world_T_robot @ pose((-0.9, 0, 1.0), (0, 0, -math.pi / 2))
    if place is Place.WORK:
        eye = target + world_T_robot[:3, :3] @ (-0.55, -0.85, 0.25)
    else:
        ground = ground_level(site)
        height = max(target[2] - ground, 2.0)
        eye = transformed(world_T_robot, (-0.5 * height, -1.0 * height, 0))
        eye[2] = ground + EYE_HEIGHT
    return pose(eye, (0, 0, math.atan2(eye[0] - target[0], target[1] - eye[1])))


def heading_of(a_T_b: Floats) -> float:
    """The turn about the vertical, which holds for a head that looks straight up or down as well."""
    return math.atan2(a_T_b[1, 0] - a_T_b[0, 1], a_T_b[0, 0] + a_T_b[1, 1])


def levelled(a_T_b: Floats) -> Floats:
    return pose(a_T_b[:3, 3], (0, 0, heading_of(a_T_b)))


def landing(eye: Floats, origin: Floats, direction: Floats, hit: Floats | None, ground: float) -> Floats:
    """Return where the eyes go for a teleport along a ray. Aloft, a step through the air is as needed as a floor."""
    if hit is not None:
        arrival = hit - direction * min(STAND_OFF, math.dist(hit, origin))
    elif direction[2] < 0 and eye[2] < ground + 2 * EYE_HEIGHT:
        arrival = origin + direction * min((ground - origin[2]) / direction[2], FURTHEST)
        arrival[2] = ground + EYE_HEIGHT
    else:
        arrival = eye + direction * STRIDE
    arrival[2] = max(arrival[2], ground + 0.3)
    return np.asarray(arrival)


class Stance:
    def __init__(self) -> None:
        self.world_T_room = np.eye(4)

    def stand(self, world_T_head: Floats, room_T_head: Floats) -> None:
        self.world_T_room = levelled(world_T_head) @ inverted(levelled(room_T_head))

    def turn(self, snaps: int, room_T_head: Floats) -> None:
        """Turn to the right, about the head."""
        self.stand(levelled(self.world_T_room @ room_T_head) @ pose(rpy=(0, 0, -snaps * SNAP)), room_T_head)

    def go(self, eye: Floats, room_T_head: Floats) -> None:
        self.world_T_room = pose(eye - (self.world_T_room @ room_T_head)[:3, 3]) @ self.world_T_room
