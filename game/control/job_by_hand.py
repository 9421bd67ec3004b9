"""Following the job while the operator does it by hand: permits come and go, the trigger acts, and steps count."""

from game.arrays import Floats
from game.control.admission import admitted, holds_in, still_to_run
from game.control.dialogue import Say
from game.control.driver import Driver, Outcome
from game.control.handwork import Handwork
from game.control.job import Job
from game.control.site_change import safer_in
from game.control.snapshot import Task
from game.kinematics.trajectory import standing
from game.planning.visit import GRIP_SECONDS, Stage
from game.safety.proof import is_clear


class JobByHand:
    def __init__(self, driver: Driver, job: Job, say: Say) -> None:
        self._driver, self._job, self._say = driver, job, say
        self._work: Handwork | None = None
        self._task: tuple[Handwork, Floats, Task] | None = None
        self._pulled = self._confirming = self._finishing = self._triggered = False

    @property
    def busy(self) -> bool:
        """The hands have to wait."""
        return self._pulled or self._finishing or self._confirming

    @property
    def task(self) -> Task | None:
        work, driver = self._present_work(), self._driver
        if work is None:
            return None
        if self._task is None or self._task[0] is not work or self._task[1] is not driver.q:
            self._task = work, driver.q, work.task(driver.site, driver.q)
        return self._task[2]

    def pull_trigger(self, arm: int) -> bool:
        """Have the task done once the arms rest. False if this arm has none that is ready."""
        task = self.task
        self._pulled = ready = bool(task and task.arm == arm and task.ready)
        return ready

    def stop(self) -> None:
        self._pulled = self._confirming = False

    def follow(self, guarded: bool) -> None:
        """Take a frame in which the operator steers, with the arms at rest or in the guard's motion."""
        work, driver = self._present_work(), self._driver
        if work is None:
            return
        wanted = work.site_wanted(driver.site, driver.q)
        if wanted is not driver.site and is_clear(wanted, standing(driver.q)):
            if driver.real and safer_in(driver.site, wanted):
                self._confirming = True
            elif not (guarded and driver.stage) or holds_in(wanted, driver, still_to_run(driver, driver.stage)):
                driver.adopt(wanted)
        self._count(work)

    def go_on(self, guarded: bool) -> None:
        """Start whatever is due, while the arms rest."""
        pulled, confirming, self._pulled, self._confirming = self._pulled, self._confirming, False, False
        if not (pulled or confirming) or (work := self._present_work()) is None:
            return
        driver = self._driver
        if pulled:
            stages = work.finish(driver.site, driver.q)
            if any(stage.grip == (work.arm, 0.0) for stage in stages) and driver.openings[work.arm] < 1:
                stages.insert(0, Stage(stages[0].site, standing(driver.q, GRIP_SECONDS), (work.arm, 1.0)))
        else:
            stages = [Stage(work.site_wanted(driver.site, driver.q), standing(driver.q))]
        driver.run([admitted(driver, stage, guarded) for stage in stages])
        self._finishing, self._triggered = True, pulled

    def came_to_rest(self, outcome: Outcome) -> None:
        finishing, self._finishing = self._finishing, False
        if finishing and outcome is Outcome.FINISHED:
            if self._triggered:
                self._work = Handwork(self._driver.site, self._driver.q, self._job.done, triggered=True)
            if work := self._present_work():
                self._count(work)

    def _count(self, work: Handwork) -> None:
        if (step := self._job.step) and work.is_done(self._driver.site):
            self._say(f"Done: {step.name}", False)
            self._job.count_step()

    def _present_work(self) -> Handwork | None:
        driver, job = self._driver, self._job
        if job.running or job.step is None:
            return None
        if self._work is None or not self._work.is_for(driver.site, job.done):
            self._work = Handwork(driver.site, driver.q, job.done)
        return self._work
