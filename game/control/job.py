"""Running the scenario's job by planned motions."""

from dataclasses import replace

from game.control.admission import admitted, with_fingers_open
from game.control.conditions import Conditions
from game.control.dialogue import Dialogue, Question
from game.control.driver import Driver, Outcome
from game.control.pictures import preview_of
from game.errors import PlanningError
from game.kinematics.trajectory import Trajectory, joined
from game.planning.steps import plan_step
from game.planning.timing import rejoined
from game.planning.visit import Stage
from game.scenario.job import Step
from game.scenario.progress import Progress


class Job:
    def __init__(self, driver: Driver, dialogue: Dialogue, conditions: Conditions, done: int) -> None:
        self._driver, self._dialogue, self._conditions = driver, dialogue, conditions
        self.done = done
        self.progress = Progress.of(driver.site.scenario, done).after(driver.site.state)
        self._announced = self.progress.order
        self.running = False
        self.failure: str | None = None
        self.replanning = False
        """The step was stopped because the site moved, and a new plan is to be proposed."""
        self._in_step = self._step_interrupted = False
        self._resumed: dict[Trajectory, Trajectory] = {}
        """The motion last taken up again, with its plan. Resuming a resumed motion would make it ever slower."""

    @property
    def step(self) -> Step | None:
        """The first that is not done."""
        steps = self._driver.site.scenario.spec.job
        return steps[self.done] if self.done < len(steps) else None

    def run(self) -> None:
        if self.step is None:
            raise PlanningError("the job is done" if self.done else "this scenario has no job")
        self.running, self.failure, self.replanning = True, None, False

    def pause(self) -> None:
        self.running = self.replanning = False

    def count_step(self) -> None:
        self._step_interrupted = False
        if self._conditions.free_work:
            before = self.done
            self.catch_up()
            self.running &= self.done != before  # After a trainee's detour, a step can have nothing left to do.
        else:
            self.done += 1
            if self.step is None:
                self._dialogue.say("The job is done")
        self.running &= self.step is not None

    def catch_up(self) -> None:
        """In free work, go to the first step that the site's states leave to be done."""
        steps, order = self._driver.site.scenario.spec.job, self.progress.order
        for index in (index for index in order if index not in self._announced):
            self._dialogue.say(f"Done: {steps[index].name}")
        if order != self._announced and len(order) == len(steps):
            self._dialogue.say("The job is done")
        following = self.progress.next
        self.done, self._announced = len(steps) if following is None else following, order

    def came_to_rest(self, outcome: Outcome) -> None:
        in_step, self._in_step, driver = self._in_step, False, self._driver
        self._step_interrupted = in_step and outcome is Outcome.INTERRUPTED
        if in_step and outcome is Outcome.FINISHED:
            self.count_step()
        elif self.running:
            self.running = False
            self.failure = driver.problem or driver.reading.stop_reason or "the arms were stopped"

    def go_on(self) -> None:
        """Start whatever is due, while the arms rest."""
        if self.running:
            self._start(self._planned())
        elif self.replanning and self.step and self._dialogue.question is None:
            self._propose(self.step, self._planned())

    def _start(self, stages: list[Stage]) -> None:
        self._driver.run(stages)
        self._in_step = True

    def _propose(self, step: Step, stages: list[Stage]) -> None:
        site, motion = self._driver.site, joined([stage.trajectory for stage in stages])

        def start() -> None:
            self._driver.require_as_planned(site, motion)
            self.run()
            self._start(stages)

        text = f"The site has moved. Go on with '{step.name}' by this new plan? It takes {motion.duration:.1f} s."
        travel = next(stage.trajectory for stage in stages if not stage.grip)
        self._dialogue.question = Question(text, start, preview_of(site, travel))

    def _planned(self) -> list[Stage]:
        """Take up an interrupted step where it stopped, since it may have stopped under a permit; or plan a step."""
        driver = self._driver
        if not (self._step_interrupted and driver.unfinished):
            return self._admitted(plan_step(driver.site, driver.q, self.done))
        first, *later = driver.unfinished
        planned = self._resumed.get(first.trajectory, first.trajectory)
        stages = self._admitted([replace(first, trajectory=rejoined(first.site, driver.q, planned)), *later])
        self._resumed = {stages[-1 - len(later)].trajectory: planned}
        return stages

    def _admitted(self, stages: list[Stage]) -> list[Stage]:
        return [admitted(self._driver, stage) for stage in with_fingers_open(self._driver, stages)]
