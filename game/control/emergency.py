"""The emergency drill: a simulated arm sets off by itself, and the trainee has to stop it."""

from dataclasses import replace

from game.control.dialogue import Dialogue
from game.control.driver import Driver, Outcome
from game.control.job import Job
from game.planning.moves import runaway
from game.planning.visit import Stage, with_holds

_CALM = 2.0
"""Seconds for which the arms rest first."""


class Emergency:
    def __init__(self, driver: Driver, job: Job, dialogue: Dialogue) -> None:
        self._driver, self._job, self._dialogue = driver, job, dialogue
        self.running = False
        self._calm_since: float | None = None
        self._tried: set[int] = set()

    def watch(self) -> bool:
        """Take one step of free work. True if the arm sets off now."""
        driver, job, now = self._driver, self._job, self._dialogue.time
        step = job.step
        if step is None or step.stop is None or job.done in self._tried or job.running or driver.busy or driver.real:
            self._calm_since = None
        elif self._calm_since is None:
            self._calm_since = now
        elif now - self._calm_since >= _CALM:
            self._tried.add(job.done)
            driver.run([Stage(driver.site, runaway(driver.site, driver.q, step))])
            self.running = True
            return True
        return False

    def came_to_rest(self, outcome: Outcome) -> None:
        running, self.running, site = self.running, False, self._driver.site
        if running and outcome is Outcome.INTERRUPTED:
            self._driver.adopt(with_holds(site, replace(site.state, reached=site.state.reached | {self._job.done})))
            self._job.catch_up()
        elif running:
            self._dialogue.say("The arm was not stopped", True)
