"""The motions behind jogs, sliders and picked targets."""

import math
from dataclasses import replace

import numpy as np

from game.arrays import Floats
from game.control.commands import Jog, JogFrame
from game.errors import InputError, PlanningError
from game.kinematics.arm import JOINT_NAMES
from game.kinematics.cartesian import track
from game.kinematics.frames import inverted, pose, pose_along, rotation_matrix, unit
from game.kinematics.trajectory import Trajectory, linear, standing
from game.planning.planner import clear_solutions, plan_to_any, require_clear, solutions
from game.planning.timing import JointLimits, flowing_through, slowed_for_permits
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.limits import limit_events
from game.safety.proof import SPARE, first_approach, is_clear
from game.safety.sweep_kernel import TOLERANCE
from game.safety.worksite import Worksite

JOINT_SPEED = math.radians(25)
TOOL_SPEED, TOOL_TURN = 0.1, math.radians(20)
"""Jogging speeds, in rad/s and m/s."""
_ROOM = 0.004
"""A guarded motion ends this far before a required distance, in metres."""
_BEFORE_LIMIT = 0.01
_TOOL_STEP_SECONDS, _TOOL_STEPS = 0.1, 180


def jog_motion(site: Worksite, q: Floats, jog: Jog, guarded: bool) -> tuple[Trajectory, str]:
    """Return the whole motion that holding a jog would make, and what ends it."""
    velocity, joints = np.clip(jog.velocity, -1, 1), slice(6 * jog.arm, 6 * jog.arm + 6)
    limits = JointLimits.of(site)
    if jog.frame is JogFrame.JOINTS:
        low, high = site.joint_limits[joints].T
        with np.errstate(divide="ignore"):
            room = np.maximum(np.where(velocity > 0, high - q[joints], q[joints] - low) - _BEFORE_LIMIT, 0.0)
            shares = np.where(velocity != 0, (room + 1e-300) / np.abs(velocity), np.inf)
        own = np.array([q[joints], q[joints] + shares.min() * velocity])
        ending, span = f"the {JOINT_NAMES[shares.argmin()]} joint reaches its limit", 0.0
        limits = replace(limits, speed=min(limits.speed, JOINT_SPEED * float(np.abs(velocity).max())))
    else:
        own, ending = _tool_path(site, q, jog, velocity)
        span = _TOOL_STEP_SECONDS
    path = np.tile(q, (len(own), 1))
    path[:, joints] = own
    return _as_far_as_clear(site, path, limits, span, ending, guarded)


def joint_motion(site: Worksite, q: Floats, joint: int, angle: float, guarded: bool) -> tuple[Trajectory, str]:
    low, high = site.joint_limits[joint]
    path = np.array([q, q])
    path[1, joint] = min(max(angle, low + _BEFORE_LIMIT), high - _BEFORE_LIMIT)
    return _as_far_as_clear(site, path, JointLimits.of(site), 0.0, "", guarded)


def _tool_path(site: Worksite, q: Floats, jog: Jog, velocity: Floats) -> tuple[Floats, str]:
    arm, start = site.arms[jog.arm], q[6 * jog.arm : 6 * jog.arm + 6]
    tip = site.tip_pose(jog.arm, q)
    axes = tip[:3, :3] if jog.frame is JogFrame.TOOL else np.eye(3)
    times = _TOOL_STEP_SECONDS * np.arange(1, _TOOL_STEPS + 1)[:, None]
    tips = np.tile(tip, (len(times), 1, 1))
    tips[:, :3, 3] += times * TOOL_SPEED * (axes @ velocity[:3])
    tips[:, :3, :3] = rotation_matrix(times * TOOL_TURN * (axes @ velocity[3:])) @ tip[:3, :3]
    rows, obstacle = track(arm.model, start, inverted(arm.world_T_base) @ tips @ inverted(site.flange_T_tip(jog.arm)))
    return np.vstack([start, rows]), f"{obstacle}; jog a joint to back out" if "singularity" in obstacle else obstacle


def _as_far_as_clear(
    site: Worksite, path: Floats, limits: JointLimits, span: float, ending: str, guarded: bool
) -> tuple[Trajectory, str]:
    if guarded and len(path) > 1:
        require_clear(site, path[0], "where the arms stand")
        route, floors = linear(path, np.arange(len(path))), site.requirements.floors
        # A gap that already has less room keeps most of what it has, so the arm can always move away again.
        room = np.clip(0.8 * (site.geometry.gaps(path[0]) - floors - SPARE - 2 * TOLERANCE), 0.0, _ROOM)
        reached = first_approach(site, route, checks=site.checks._replace(floors=floors + room))
        if reached is not None:
            hazards = hazards_at(Instant(site, route.position(reached)), _ROOM + SPARE + 2 * TOLERANCE)
            gap = min(
                (hazard.path[0] for hazard in hazards if not hazard.permitted),
                key=lambda gap: gap.metres - gap.required,
            )
            ending = f"the {gap.arm} arm's {gap.link} must keep {gap.required * 1000:.0f} mm from {gap.part}"
            if gap.metres - gap.required < 0.7 * _ROOM:
                reached = 0.0
        for event in limit_events(site, route, timed=False)[:1]:
            if reached is None or (event.time or 0.0) < reached:
                reached, ending = 0.98 * (event.time or 0.0), event.hazard.cause
        if reached is not None:
            path = np.vstack([path[: int(reached) + 1], route.position(reached)])
    return slowed_for_permits(site, flowing_through(path, limits, span)), ending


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
