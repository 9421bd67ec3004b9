"""The motion to a target that the operator points at."""

import math

import numpy as np

from game.arrays import Floats
from game.errors import InputError, PlanningError
from game.kinematics.frames import pose, pose_along, unit
from game.kinematics.trajectory import Trajectory, standing
from game.planning.planner import clear_solutions, plan_to_any, require_clear, solutions
from game.safety.proof import is_clear
from game.safety.worksite import Worksite


def pointing_motion(site: Worksite, q: Floats, arm: int, point: Floats, normal: Floats) -> Trajectory:
    """Plan to point the tool at a spot, from the nearest place that is clear."""
    if not (np.isfinite([point, normal]).all() and np.any(normal)):
        raise InputError("a target is a finite point with a direction")
    require_clear(site, q, "where the arms stand")
    from_base = unit(point - site.arms[arm].world_T_base[:3, 3])
    directions = [
        -unit(normal),
        unit(from_base - 0.9 * unit(normal)),
        from_base,
        unit(from_base + np.array([0, 0, 1.1])),
    ]
    reachable = None
    for distance in np.arange(0.06, 0.8, 0.04):
        for direction in directions:
            tips = [
                pose_along(point - distance * direction, direction) @ pose(rpy=(0, 0, roll))
                for roll in (0, math.pi / 2)
            ]
            try:
                goals = np.vstack([solutions(site, q, arm, tip) for tip in tips])
                reachable = tips[0]
                if clear := [goal for goal in goals if is_clear(site, standing(goal))]:
                    return plan_to_any(site, q, np.array(clear), 0, patient=False)
            except PlanningError:
                continue
    if reachable is None:
        raise PlanningError(f"that spot is out of the {site.arms[arm].name} arm's reach")
    return plan_to_any(site, q, clear_solutions(site, q, arm, reachable), 0, patient=False)
