"""Where the desktop camera stands. Moving it never moves an arm."""

import math
from dataclasses import dataclass, replace

import numpy as np
from panda3d.core import DisplayRegion, PerspectiveLens

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along, transformed, unit
from game.safety.worksite import Worksite
from game.view.actions import View
from game.view.backdrop import ground_level
from game.view.canvas import Rect
from game.view.convert import Node, matrix

NEAR, FAR = 0.04, 2500.0
TURN_PER_PIXEL = 0.005
WRIST_ANGLE, HEAD_ANGLE = math.radians(62), math.radians(70)
FLANGE_T_CAMERA = pose_along((-0.1, 0, 0.02), (-1, 0, 0), (0, -1, 0)) @ pose(rpy=(-0.15, 0, 0))
"""Beside the tool, looking along it and a little towards it."""


@dataclass(frozen=True, eq=False)
class Viewpoint:
    target: Floats
    heading: float
    """The direction of the gaze, anticlockwise from +X."""
    pitch: float
    distance: float
    height_of_view: float = math.radians(40)

    @classmethod
    def between(cls, eye: Floats, target: Floats, height_of_view_deg: float) -> "Viewpoint":
        x, y, z = target - eye
        angles = math.atan2(y, x), math.atan2(z, math.hypot(x, y))
        return cls(target, *angles, math.hypot(x, y, z), math.radians(height_of_view_deg))

    def pose(self) -> Floats:
        """A camera looks along its +Y, with +Z up."""
        return pose(self.target, (self.pitch, 0, self.heading - math.pi / 2)) @ pose((0, -self.distance, 0))


def robot_and_work(site: Worksite) -> tuple[Floats, Floats]:
    """Return `world_T_robot`, between the arms' bases with +X towards the work, and the middle of the work."""
    robot = np.mean([arm.world_T_base[:3, 3] for arm in site.arms], axis=0)
    centres = [np.mean(solid.shape.axis()[:2], axis=0) for solid in site.solids[len(site.geometry.limbs) :]]
    nearby = [centre for centre in centres if math.dist(centre, robot) < 3 and centre[2] > robot[2] - 0.2]
    work = np.mean(nearby, axis=0) if nearby else robot + np.array([0.5, 0, 0.5])
    platform = site.scenario.spec.platform
    heading = math.radians(platform.yaw_deg) if platform else math.atan2(work[1] - robot[1], work[0] - robot[0])
    return pose(robot, (0, 0, heading)), work


def viewpoints(site: Worksite, ground_level: float) -> dict[View, Viewpoint]:
    """Frame the robot together with the parts around it."""
    world_T_robot, work = robot_and_work(site)
    robot, heading = world_T_robot[:3, 3], math.atan2(world_T_robot[1, 0], world_T_robot[0, 0])
    middle, span = 0.55 * robot + 0.45 * work + (0, 0, 0.1), float(np.linalg.norm(work - robot))
    height = max(middle[2] - ground_level, 2.0)
    bystander = transformed(world_T_robot, (-1.6 * height, -0.9 * height, 0))
    bystander[2] = ground_level + 1.7
    halfway_up = transformed(world_T_robot, (-0.15 * height, 0, 0))
    halfway_up[2] = ground_level + 0.5 * height
    return {
        View.ORBIT: Viewpoint(middle, heading - 1.1, -0.27, 2.55 + 1.15 * span),
        View.OPERATOR: Viewpoint.between(transformed(world_T_robot, (-0.95, 0, 1.2)), middle, 64),
        View.TOP: Viewpoint(middle, heading, -math.pi / 2, 7 + 2.5 * span, math.radians(22)),
        View.GROUND: Viewpoint.between(bystander, halfway_up, 42),
    }


class CameraRig:
    def __init__(self, camera: Node, region: DisplayRegion, site: Worksite) -> None:
        self.view = View.ORBIT
        self._camera, self._region = camera, region
        self.frame(site)
        self._viewpoint = self._presets[self.view]
        self._lens = PerspectiveLens()
        self._lens.set_near_far(NEAR, FAR)
        camera.node().set_lens(self._lens)
        self._area, self._focal, self.pose = Rect(0, 0, 1, 1), 1.0, np.eye(4)
        self._framed: object = None

    def frame(self, site: Worksite) -> None:
        """Aim the views at a site. The camera stays where it is until one is chosen."""
        self._ground_level = ground_level(site)
        self._presets = viewpoints(site, self._ground_level)

    def choose(self, view: View) -> None:
        self.view, self._viewpoint = view, self._presets.get(view, self._viewpoint)

    def turn(self, right: float, down: float) -> None:
        now = self._viewpoint
        pitch = min(max(now.pitch - down * TURN_PER_PIXEL, -math.pi / 2), 1.3)
        self._move(replace(now, heading=now.heading - right * TURN_PER_PIXEL, pitch=pitch))

    def pan(self, right: float, down: float) -> None:
        now = self._viewpoint
        self._move(replace(now, target=now.target + self.pose[:3, :3] @ (-right, 0, down) * now.distance / self._focal))

    def zoom(self, notches: float) -> None:
        self._move(replace(self._viewpoint, distance=min(max(self._viewpoint.distance * 0.88**notches, 0.3), 80)))

    def place(self, area: Rect, window: Rect, world_T_flange: Floats, world_T_head: Floats | None = None) -> None:
        """Fill an area of the window with the chosen view."""
        if self.view is View.WRIST:
            self.pose, angle = world_T_flange @ FLANGE_T_CAMERA, WRIST_ANGLE
        elif self.view is View.HEAD and world_T_head is not None:
            self.pose, angle = world_T_head, HEAD_ANGLE
        else:
            self.pose, angle = self._viewpoint.pose(), self._viewpoint.height_of_view
            self.pose[2, 3] = max(self.pose[2, 3], self._ground_level + 0.1)
        self._camera.set_mat(matrix(self.pose))
        if self._framed != (area, window, angle):
            self._framed = area, window, angle
            self._area, self._focal = area, area.height / 2 / math.tan(angle / 2)
            self._lens.set_film_size(area.width / self._focal, area.height / self._focal)
            self._lens.set_focal_length(1)
            left, right = area.x / window.width, area.right / window.width
            self._region.set_dimensions(left, right, 1 - area.bottom / window.height, 1 - area.y / window.height)

    def pixel_of(self, point: Floats) -> tuple[float, float] | None:
        """Return where a point of the site appears in the window, if it does."""
        right, ahead, up = ((point - self.pose[:3, 3]) @ self.pose[:3, :3]).tolist()
        if ahead < NEAR:
            return None
        centre_x, centre_y = self._area.centre
        x, y = centre_x + self._focal * right / ahead, centre_y - self._focal * up / ahead
        return (x, y) if self._area.holds(x, y) else None

    def metres_per_pixel(self, point: Floats) -> float:
        return float((point - self.pose[:3, 3]) @ self.pose[:3, 1]) / self._focal

    def ray_through(self, x: float, y: float) -> tuple[Floats, Floats]:
        centre_x, centre_y = self._area.centre
        return self.pose[:3, 3], unit(self.pose[:3, :3] @ (x - centre_x, self._focal, centre_y - y))

    def _move(self, viewpoint: Viewpoint) -> None:
        if self.view not in (View.WRIST, View.HEAD):
            self._viewpoint = viewpoint
