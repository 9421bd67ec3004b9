"""Passing whole motions through the gate, for whichever arms a driver has."""

from dataclasses import replace

import numpy as np

from game.control import gate
from game.control.driver import Driver
from game.control.pace import PAST
from game.kinematics.trajectory import Trajectory, standing
from game.planning.direct import proved
from game.planning.retreat import plan_retreat
from game.planning.splicing import from_time
from game.planning.steps import require_free
from game.planning.visit import GRIP_SECONDS, Stage, with_holds
from game.safety.proof import is_clear
from game.safety.stopping import unsafe_stop
from game.safety.worksite import Worksite


def admitted(driver: Driver, stage: Stage, guarded: bool = True) -> Stage:
    """Return the stage, slowed if need be, or raise PlanningError. Real arms are proved whatever `guarded` says."""
    site, trajectory = stage.site, stage.trajectory
    for arm in range(len(site.arms)):
        if trajectory.of_arm(arm).peak(1).max() > 1e-9 or (stage.grip and stage.grip[0] == arm):
            driver.require_connected(arm)
            if not stage.grip:
                require_free(site, arm)
    if driver.real:
        return replace(stage, trajectory=gate.admitted_for_real_arms(site, trajectory, driver.real.limits))
    return replace(stage, trajectory=proved(site, trajectory)) if guarded else stage


def with_fingers_open(driver: Driver, stages: list[Stage]) -> list[Stage]:
    """Open the fingers before stages that reach for a thing, or that leave one which they have closed on again.

    A real gripper may have been left closed before we connected.
    """
    first, grip = stages[0], next((stage.grip for stage in stages if stage.grip), None)
    before, after = driver.site.state, first.site.state
    for arm, opening in enumerate(driver.openings):
        takes = grip == (arm, 0.0) and not first.grip and (driver.real or opening < 1)
        leaves = before.held_by(arm) and not after.held_by(arm) and opening < 1
        if takes or leaves:
            site = first.site if takes else driver.site
            return [Stage(site, standing(first.trajectory.start, GRIP_SECONDS), (arm, 1.0)), *stages]
    return stages


def admitted_retreat(driver: Driver) -> list[Stage]:
    """Return a retreat, which is always planned and proved as if nothing were permitted.

    Where it is also clear under the permit that the tool has, it keeps that until it is out, as any way out does.
    """
    for index in range(len(driver.site.arms)):
        driver.require_grip_known(index)
    site = with_holds(driver.site, driver.site.state)
    holding = [permit.arm for permit in site.permits]
    movable = [
        index not in holding and (not driver.real or driver.real.is_connected(arm.name))
        for index, arm in enumerate(site.arms)
    ]
    motion = plan_retreat(site, driver.q, np.repeat(movable, 6).astype(float))
    if driver.real:
        motion = gate.retreat_for_real_arms(site, motion, driver.real.limits)
    if site is driver.site or not holds_in(driver.site, driver, motion):
        return [Stage(site, motion)]
    out = standing(motion.end)
    return [Stage(driver.site, motion), *([Stage(site, out)] if is_clear(site, out) else [])]


def holds_in(site: Worksite, driver: Driver, motion: Trajectory) -> bool:
    """Tell whether a motion that was admitted in one site is proved, at the same pace, in another."""
    if not is_clear(site, motion):
        return False
    return not driver.real or unsafe_stop(site, motion, gate.stopping_of(motion, driver.real.limits)) is None


def still_to_run(driver: Driver, running: Stage) -> Trajectory:
    """Return what is left of the running stage, with the stretch on which real servos may still be."""
    return from_time(running.trajectory, (driver.reading.progress or 0.0) - PAST * bool(driver.real))
