"""Motions whose path is given, so that they need only timing and proof."""

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats
from game.errors import PlanningError
from game.kinematics.cartesian import ToolPath, circle, follow, line
from game.kinematics.frames import inverted, transformed
from game.kinematics.trajectory import Trajectory
from game.planning.timing import within_limits
from game.safety.proof import first_hazard
from game.safety.worksite import Worksite

_BRISK = 0.05
"""Seconds that a motion is first given when the limits are to set its time."""


def along(site: Worksite, q: Floats, arm: int, path_in_base: ToolPath, seconds: float | None = None) -> Trajectory:
    """Carry one arm's tip along a path, taking `seconds` or as long as the limits need. It is not yet proved."""
    own = follow(site.arms[arm].model, site.flange_T_tip(arm), q[6 * arm : 6 * arm + 6], path_in_base)
    return within_limits(site, own.within(q, arm).stretched(seconds or _BRISK))


def straight_to(site: Worksite, q: Floats, arm: int, world_T_tip: Floats, seconds: float | None = None) -> Trajectory:
    base_T_world = inverted(site.arms[arm].world_T_base)
    return along(site, q, arm, line(base_T_world @ site.tip_pose(arm, q), base_T_world @ world_T_tip), seconds)


def around(
    site: Worksite, q: Floats, arm: int, centre: ArrayLike, axis: ArrayLike, angle: float, seconds: float | None = None
) -> Trajectory:
    """Carry the tip round an axis of the world."""
    base_T_world = inverted(site.arms[arm].world_T_base)
    own_centre, own_axis = transformed(base_T_world, centre), base_T_world[:3, :3] @ np.asarray(axis)
    return along(site, q, arm, circle(base_T_world @ site.tip_pose(arm, q), own_centre, own_axis, angle), seconds)


def proved(site: Worksite, trajectory: Trajectory) -> Trajectory:
    """Return the trajectory if it is clear, or else raise PlanningError."""
    if event := first_hazard(site, trajectory):
        raise PlanningError(f"the motion is not clear: {event if np.any(event.time) else event.hazard}")
    return trajectory
