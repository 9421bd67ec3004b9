"""Planning a motion: search, shorten, time, and prove the timed curve."""

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats
from game.errors import InputError, PlanningError, PlanningInputError, UnreachableError
from game.kinematics.frames import inverted
from game.kinematics.trajectory import Trajectory, linear, standing
from game.planning.groups import by_limbs, groups_of
from game.planning.search import paths
from game.planning.timing import JointLimits, flowing_through, slowed_for_permits, stopping_at_each, without_repeats
from game.safety.events import Hazard
from game.safety.monitor import Monitor
from game.safety.proof import first_approach, first_hazard, hazard_standing_at, is_clear
from game.safety.worksite import Worksite

_ROUNDINGS = 8
_PIECES_PER_POINT = 4


def plan(site: Worksite, start: ArrayLike, goal: ArrayLike, seed: int = 0) -> Trajectory:
    """Return a motion from rest to rest that is proved clear under the site's rules, or raise PlanningError.

    An arm whose start and goal are equal stays still. The same seed gives the same plan.
    """
    start_q, goal_q = _checked(site, start, "the start"), _checked(site, goal, "the goal")
    require_clear(site, start_q, "the start")
    require_clear(site, goal_q, "the goal")
    return plan_to_any(site, start_q, goal_q[None], seed)


def plan_to_pose(site: Worksite, start: ArrayLike, arm: str, world_T_tip: ArrayLike, seed: int = 0) -> Trajectory:
    """Like `plan`, to any inverse solution that puts one arm's tool tip at a pose in the world."""
    start_q = _checked(site, start, "the start")
    try:
        target = np.asarray(world_T_tip, dtype=float).reshape(4, 4)
        goals = clear_solutions(site, start_q, site.scenario.arm_index(arm), target)
    except (TypeError, ValueError) as error:
        raise PlanningInputError(str(error) if isinstance(error, InputError) else "a pose is a 4 x 4 matrix") from None
    require_clear(site, start_q, "the start")
    return plan_to_any(site, start_q, goals, seed)


def solutions(site: Worksite, q: Floats, arm: int, world_T_tip: Floats) -> Floats:
    """Return `q` with one arm at each inverse solution, nearest first, or raise UnreachableError."""
    mount, joints = site.arms[arm], slice(6 * arm, 6 * arm + 6)
    base_T_flange = inverted(mount.world_T_base) @ world_T_tip @ inverted(site.flange_T_tip(arm))
    found = mount.model.solutions_near(base_T_flange, q[joints])
    if not len(found):
        x, y, z = world_T_tip[:3, 3]
        raise UnreachableError(
            f"the pose at ({x:.3f}, {y:.3f}, {z:.3f}) m is out of the {mount.name} arm's reach: its flange would be "
            f"{np.linalg.norm(base_T_flange[:3, 3]):.3f} m from its base"
        )
    goals = np.tile(q, (len(found), 1))
    goals[:, joints] = found
    return goals


def clear_solutions(site: Worksite, q: Floats, arm: int, world_T_tip: Floats) -> Floats:
    """Return those `solutions` that are clear. If none is, say what is wrong with the best of them."""
    goals = solutions(site, q, arm, world_T_tip)
    clear = [is_clear(site, standing(goal)) for goal in goals]
    if not any(clear):
        hazards = (hazard for goal in goals if (hazard := hazard_standing_at(site, goal)))
        mildest = min(hazards, key=lambda hazard: hazard.rank)
        raise PlanningError(f"none of the {len(goals)} inverse solutions of the goal is clear; the best has {mildest}")
    return goals[clear]


def plan_to_any(site: Worksite, start: Floats, goals: Floats, seed: int, patient: bool = True) -> Trajectory:
    """Plan from a clear start to whichever of some clear goals is found first."""
    limits, refusal = JointLimits.of(site), None
    for path, room in paths(site, start, goals, seed, patient):
        trajectory = slowed_for_permits(
            site, _timed(site, without_repeats(path), by_limbs(groups_of(site), room), limits)
        )
        refusal = first_hazard(site, trajectory)
        if refusal is None:
            return trajectory
    if refusal:
        raise PlanningError(f"every path that was found has {refusal.hazard}")
    raise PlanningError(f"no clear path was found; the direct one has {_worst_on_direct_path(site, start, goals[0])}")


def _checked(site: Worksite, q: ArrayLike, what: str) -> Floats:
    try:
        return site.joints(q, what)
    except InputError as error:
        raise PlanningInputError(str(error)) from None


def require_clear(site: Worksite, q: Floats, what: str) -> None:
    if hazard := hazard_standing_at(site, q):
        raise PlanningError(f"{what} is not clear: {hazard}")


def _timed(site: Worksite, path: Floats, room: Floats, limits: JointLimits) -> Trajectory:
    """Round the corners. Where that takes over half of the path's room, tighten the corner and try again."""
    points, checks = path, site.checks._replace(floors=site.checks.floors + room / 2)
    for _ in range(_ROUNDINGS):
        trajectory = flowing_through(points, limits)
        time = first_approach(site, trajectory, checks=checks) if len(points) > 2 else None
        if time is None:
            return trajectory
        corner = np.clip((np.searchsorted(trajectory.times, time) - 1) // _PIECES_PER_POINT, 1, len(points) - 2)
        before, at, after = points[corner - 1 : corner + 2]
        points = np.insert(points, [corner, corner + 1], [at + (before - at) / 4, at + (after - at) / 4], axis=0)
    return stopping_at_each(path, limits)


def _worst_on_direct_path(site: Worksite, start: Floats, goal: Floats) -> Hazard | str:
    monitor = Monitor(site)
    hazards = [event.hazard for event in monitor.follow(linear([start, goal], [0, 1]), timed=False)]
    unpermitted = (hazard for hazard in hazards if not hazard.permitted)
    return max(unpermitted, key=lambda hazard: hazard.rank, default=None) or "under a millimetre to spare"
