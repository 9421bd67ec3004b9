"""The motions of job steps that only move an arm. They are not yet proved."""

import math

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose
from game.kinematics.trajectory import Trajectory, quintic
from game.planning.direct import around, straight_to
from game.planning.planner import clear_solutions, plan, plan_to_pose
from game.planning.timing import within_limits
from game.safety.worksite import Worksite
from game.scenario.job import Step, Target

_RUNAWAY, _REACTION = 6.0, 0.3
"""Seconds that an arm in an emergency drill takes, and the share of them after which a demonstration stops it."""


def motion_of(site: Worksite, q: Floats, step: Step, seed: int) -> Trajectory:
    arm = site.scenario.arm_index(step.arm)
    if step.stop:
        whole = runaway(site, q, step)
        seconds = _REACTION * whole.duration
        return within_limits(site, quintic([q, whole.position(seconds)], [0, 1.5 * seconds]))
    if circle := step.circle:
        return around(site, q, arm, circle.centre, circle.axis, math.radians(circle.angle_deg), step.seconds)
    target = step.move or step.line
    assert target is not None
    goal, tip = goal_of(site, q, arm, target)
    if step.line:
        return straight_to(site, q, arm, tip, step.seconds)
    if step.seconds:
        goal = clear_solutions(site, q, arm, tip)[0] if goal is None else goal
        return within_limits(site, quintic([q, goal], [0, step.seconds]))
    return plan_to_pose(site, q, step.arm, tip, seed) if goal is None else plan(site, q, goal, seed)


def goal_of(site: Worksite, q: Floats, arm: int, target: Target) -> tuple[Floats | None, Floats]:
    """Return the joints, if the target gives them, and the tip's pose."""
    if target.joints_deg:
        goal = q.copy()
        goal[6 * arm : 6 * arm + 6] = np.radians(target.joints_deg)
        return goal, site.tip_pose(arm, goal)
    tip = site.tip_pose(arm, q) if target.rpy_deg is None else pose(rpy=np.radians(target.rpy_deg))
    tip[:3, 3] = target.xyz
    return None, tip


def runaway(site: Worksite, q: Floats, step: Step) -> Trajectory:
    """Return the motion of a `stop` step that nobody stops."""
    assert step.stop is not None
    goal, first = q.copy(), 6 * site.scenario.arm_index(step.arm)
    goal[first : first + 6] = np.radians(step.stop.joints_deg)
    return within_limits(site, quintic([q, goal], [0, step.seconds or _RUNAWAY]))
