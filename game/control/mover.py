"""Deciding what the arms, or their ghost, do next. Every motion leaves through `_admitted`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from game.control.commands import Jog, MoveJoint
from game.control.driver import Driver, Outcome
from game.control.gate import admitted_for_real_arms, retreat_for_real_arms
from game.control.hands import Hands
from game.control.manual import jog_motion, joint_motion
from game.control.site_change import safer_in
from game.errors import LivelineError, PlanningError
from game.kinematics.trajectory import Trajectory, standing
from game.planning.direct import proved
from game.planning.retreat import plan_retreat
from game.planning.steps import plan_step, require_free
from game.planning.timing import rejoined
from game.planning.visit import Stage, with_holds
from game.safety.proof import is_clear

Say = Callable[[str, bool], None]
"""Takes a text for the operator, and whether it is a refusal."""

_START_TOLERANCE = 1e-3


class Mover:
    def __init__(self, driver: Driver, say: Say) -> None:
        self.driver, self.hands = driver, Hands()
        self.guard = True
        self.steps_done = 0
        self.job_running = False
        self.job_failure: str | None = None
        self.retreating = False
        self._say = say
        self._ending = ""
        self._in_step = self._step_interrupted = False

    def step(self, time: float) -> None:
        """Take one fixed step, after the driver has read the arms."""
        if self.hands.lapsed(time):
            self.driver.stop()
        outcome = self.driver.step()
        if outcome:
            self._came_to_rest(outcome)
        if not self.driver.busy:
            try:
                self._start_next()
            except LivelineError as error:
                self.job_failure = str(error) if self.job_running else self.job_failure
                self.stop()
                self._say(str(error), True)

    def stop(self) -> None:
        self.job_running = False
        self.hands.forget()
        self.driver.stop()

    def require_idle(self) -> None:
        if self.driver.busy or self.job_running:
            raise PlanningError("the arms are moving; stop them first")

    def run_job(self) -> None:
        self.require_idle()
        job = self.driver.site.scenario.spec.job
        if self.steps_done == len(job):
            raise PlanningError("the job is done" if job else "this scenario has no job")
        self.job_running, self.job_failure = True, None

    def prepared(self, trajectory: Trajectory) -> Stage:
        """Pass a motion that is not part of the job through the gate."""
        return self._admitted(Stage(self.driver.site, trajectory), guarded=self.guard)

    def leave_step(self) -> None:
        """Refuse to let another motion use an interrupted step's permit: outside a step nothing is permitted."""
        site = self.driver.site
        outside = with_holds(site, site.state)
        if outside is site:
            return
        if not is_clear(outside, standing(self.driver.q)) or (self.driver.real and safer_in(site, outside)):
            raise PlanningError("a job step was interrupted under a permit; go on with the job, or retreat")
        self.driver.adopt(outside)

    def start(self, stage: Stage) -> None:
        self.require_idle()
        if (
            stage.site is not self.driver.site
            or np.abs(stage.trajectory.start - self.driver.q).max() > _START_TOLERANCE
        ):
            raise PlanningError("the arms or the site have changed since that was planned")
        self.driver.run([stage])

    def retreat(self) -> None:
        self.require_idle()
        driver = self.driver
        site = with_holds(driver.site, driver.site.state)
        holding = [permit.arm for permit in site.permits]
        movable = [
            arm not in holding and (not driver.real or driver.real.is_connected(site.arms[arm].name))
            for arm in range(len(site.arms))
        ]
        motion = plan_retreat(site, driver.q, np.repeat(movable, 6).astype(float))
        driver.run([Stage(site, retreat_for_real_arms(site, motion, driver.real.limits) if driver.real else motion)])
        self.retreating = True

    def _admitted(self, stage: Stage, guarded: bool = True) -> Stage:
        site, trajectory, real = stage.site, stage.trajectory, self.driver.real
        for arm, mount in enumerate(site.arms):
            if trajectory.of_arm(arm).peak(1).max() > 1e-9 or (stage.grip and stage.grip[0] == arm):
                if real and not real.is_connected(mount.name):
                    raise PlanningError(f"the {mount.name} arm is not connected")
                if not stage.grip:
                    require_free(site, arm)
        if real:
            return replace(stage, trajectory=admitted_for_real_arms(site, trajectory, real.limits))
        return replace(stage, trajectory=proved(site, trajectory)) if guarded else stage

    def _came_to_rest(self, outcome: Outcome) -> None:
        finished, job = outcome is Outcome.FINISHED, self.driver.site.scenario.spec.job
        self._step_interrupted = self._in_step and not finished
        if self.driver.problem:
            self._say(self.driver.problem, True)
        if self._in_step and finished:
            self.steps_done += 1
            if self.steps_done == len(job):
                self.job_running = False
                self._say("The job is done", False)
        elif self.job_running:
            self.job_running = False
            self.job_failure = self.driver.problem or self.driver.reading.stop_reason or "the arms were stopped"
        elif finished and self._ending:
            self._say(f"Stopped: {self._ending}", True)
        self.hands.serving, self._ending, self.retreating, self._in_step = None, "", False, False

    def _start_next(self) -> None:
        driver, wanted = self.driver, self.hands.wanted
        if self.job_running:
            driver.run([self._admitted(stage) for stage in self._rest_of_step()])
            self._in_step = True
        elif wanted:
            self.hands.wanted = None
            self.leave_step()
            motion, ending = self._asked_by(wanted)
            if motion.duration:
                driver.run([self.prepared(motion)])
                self.hands.serving, self._ending = wanted, ending
            elif ending:
                self._say(f"No further: {ending}", True)

    def _rest_of_step(self) -> list[Stage]:
        """Take up an interrupted step where it stopped, since it may have stopped under a permit; or plan a step."""
        driver = self.driver
        if not (self._step_interrupted and driver.unfinished):
            return plan_step(driver.site, driver.q, self.steps_done)
        first, *later = driver.unfinished
        return [replace(first, trajectory=rejoined(first.site, driver.q, first.trajectory)), *later]

    def _asked_by(self, wanted: Jog | MoveJoint) -> tuple[Trajectory, str]:
        site, q = self.driver.site, self.driver.q
        if isinstance(wanted, Jog):
            return jog_motion(site, q, wanted, self.guard)
        return joint_motion(site, q, 6 * wanted.arm + wanted.joint, wanted.angle, self.guard)
