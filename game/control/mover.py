"""Deciding what the arms, or their ghost, do next: the job, a confirmed plan, a retreat, or what the hands ask."""

from game.control.admission import admitted, admitted_retreat
from game.control.conditions import Conditions
from game.control.dialogue import Dialogue
from game.control.driver import Driver
from game.control.emergency import Emergency
from game.control.job import Job
from game.control.job_by_hand import JobByHand
from game.control.site_change import safer_in
from game.control.teleoperation import Teleoperation
from game.errors import LivelineError, PlanningError
from game.kinematics.trajectory import Trajectory, standing
from game.planning.visit import Stage, with_holds
from game.safety.proof import is_clear


class Mover:
    def __init__(
        self, driver: Driver, dialogue: Dialogue, conditions: Conditions, done: int = 0, is_ghost: bool = False
    ) -> None:
        self.driver, self._dialogue, self._conditions, self._is_ghost = driver, dialogue, conditions, is_ghost
        self.teleoperation = Teleoperation(driver, dialogue.say)
        self.job = Job(driver, dialogue, conditions, done)
        self.by_hand = JobByHand(driver, self.job, dialogue.say, conditions)
        self.emergency = Emergency(driver, self.job, dialogue)
        self.guarded = True
        self.retreating = False
        """The motion begins in a hazard, so a hazard does not stop it."""

    def step(self) -> None:
        """Take one fixed step, after the driver has read the arms."""
        if outcome := self.driver.step():
            if self.driver.problem:
                self._dialogue.say(self.driver.problem, True)
            self.retreating = False
            self.job.came_to_rest(outcome)
            self.by_hand.came_to_rest(outcome)
            self.emergency.came_to_rest(outcome)
        if self._conditions.free_work and self.emergency.watch():
            self.teleoperation.forget()
        if not self.driver.busy:
            try:
                self.job.go_on()
                self.by_hand.go_on(self.guarded)
            except LivelineError as error:
                if self.job.running or self.job.replanning:
                    self.job.failure = str(error)
                    self.stop()
                self._dialogue.say(str(error), True)

    def steer(self, late: float) -> None:
        """Take a frame of the hands, which comes `late` seconds after the last step."""
        hands = self.teleoperation
        if hands.engaged:
            self.require_steerable()
            self.job.pause()
        steering = self.driver.steered or (hands.engaged and not self.driver.busy)
        slowing = steering and not (self._is_ghost or self.by_hand.busy) and self.by_hand.follow(self.guarded)
        if steering and not (self.by_hand.busy or self.driver.stopping):
            hands.steer(late, self.guarded or slowing)
        else:
            hands.wait()

    def stop(self) -> None:
        self.job.pause()
        self.by_hand.stop()
        self.teleoperation.forget()
        self.driver.stop()

    def lose_control(self) -> None:
        """Forget every request. A running job notices by itself, and says why it failed."""
        self.job.replanning = False
        self.by_hand.stop()
        self.teleoperation.forget()

    def require_steerable(self) -> None:
        """Refuse while something other than the operator's hands moves the arms."""
        theirs = self.driver.steered or self.by_hand.busy or self.driver.stopping
        if self.job.running or (self.driver.busy and not theirs):
            raise PlanningError("the arms are moving; stop them first")

    def require_idle(self) -> None:
        if self.driver.busy or self.job.running or self.by_hand.busy:
            raise PlanningError("the arms are moving; stop them first")

    def run_job(self) -> None:
        self._take_from_hands()
        self.job.run()

    def prepared(self, trajectory: Trajectory) -> Stage:
        """Pass a motion that is not part of the job through the gate."""
        return admitted(self.driver, Stage(self.driver.site, trajectory), self.guarded)

    def leave_step(self) -> None:
        """Refuse to let a planned motion use a step's permit: outside a step nothing is permitted."""
        site = self.driver.site
        outside = with_holds(site, site.state)
        if outside is site:
            return
        if not is_clear(outside, standing(self.driver.q)) or (self.driver.real and safer_in(site, outside)):
            raise PlanningError("the tool is under a job step's permit; go on with the step, draw back, or retreat")
        self.driver.adopt(outside)

    def start(self, stage: Stage) -> None:
        self._take_from_hands()
        self.driver.require_as_planned(stage.site, stage.trajectory)
        self.driver.run([stage])

    def retreat(self) -> None:
        self._take_from_hands()
        stages = admitted_retreat(self.driver)
        self.driver.run(stages)
        self.retreating = not is_clear(stages[0].site, stages[0].trajectory)

    def _take_from_hands(self) -> None:
        self.require_idle()
        self.job.pause()
        self.teleoperation.forget()
