"""Planning a motion: search, shorten, time, and prove the timed curve."""

from collections.abc import Iterator
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats
from game.errors import InputError, PlanningError, PlanningInputError, UnreachableError
from game.kinematics.frames import inverted
from game.kinematics.trajectory import Trajectory, linear, standing
from game.planning.search_kernel import Space, find_path
from game.planning.timing import JointLimits, flowing_through, slowed_for_permits, stopping_at_each, without_repeats
from game.safety.events import Hazard
from game.safety.monitor import Monitor
from game.safety.proof import SPARE, first_approach, first_hazard, hazard_standing_at, is_clear
from game.safety.sweep_kernel import TOLERANCE, Checks
from game.safety.worksite import Worksite

_ROOM = 0.008
"""Metres that a path keeps beyond what is required where it can, so that its corners can be rounded."""
_PAD = 0.002
_SEARCHES = ((1.0, 2.0, 6_000), (0.0, np.pi, 24_000), (0.0, 4 * np.pi, 150_000))
"""The share of the room that each search keeps, how far beyond the ends it samples, and how many samples it tries."""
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
    for path, checks in _paths(site, start, goals, seed, patient):
        trajectory = slowed_for_permits(site, _timed(site, path, checks, limits))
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


def _paths(site: Worksite, start: Floats, goals: Floats, seed: int, patient: bool) -> Iterator[tuple[Floats, Checks]]:
    """Search first with room to spare and near the ends; then everywhere, with no room.

    With each path come the checks that its rounded corners should keep to.
    """
    moving = np.repeat((goals != start).any(axis=0).reshape(-1, 6).any(axis=1), 6)
    everything, floors = site.checks, site.checks.floors
    relevant = everything.levers[moving].any(axis=0)
    checks = Checks(everything.targets[relevant], everything.levers.compress(relevant, axis=1), floors)
    ends = np.vstack([start, goals])
    excess = reduce(np.minimum, map(site.geometry.gaps, ends)) - floors - SPARE
    pad = max(min(_PAD, float(excess.min()) / 2), 0.99 * TOLERANCE)
    room = np.clip(excess - 2 * pad, 0.0, _ROOM)
    weights = moving * np.maximum(site.geometry.levers.max(axis=0), 0.15)
    weights /= weights.max() or 1.0
    for attempt, (share, reach, tries) in enumerate(_SEARCHES if patient else _SEARCHES[:1]):
        low = np.where(moving, np.maximum(ends.min(axis=0) - reach, site.joint_limits[:, 0]), start)
        high = np.where(moving, np.minimum(ends.max(axis=0) + reach, site.joint_limits[:, 1]), start)
        # The final proof gives up within TOLERANCE of SPARE, so an edge keeps that much more if its ends do.
        spare = SPARE + min(TOLERANCE, float(excess.min()) - pad)
        space = Space(low, high, weights, spare, pad if share else min(pad, _PAD / 4))
        roomy = checks._replace(floors=floors + share * room)
        path = find_path(site.geometry.scene, roomy, space, start, goals, (3 * int(seed) + attempt) % 2**63, tries)
        if len(path):
            yield without_repeats(path), checks._replace(floors=floors + share * room / 2) if len(path) > 2 else checks


def _timed(site: Worksite, path: Floats, checks: Checks, limits: JointLimits) -> Trajectory:
    """Round the corners. Where that cuts too close, tighten the corner and try again."""
    points = path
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
