"""Following the job while the operator does it by hand: permits come and go, the trigger acts, and steps count."""

from game.arrays import Floats
from game.control.admission import admitted, holds_in, still_to_run, with_fingers_open
from game.control.conditions import Conditions
from game.control.dialogue import Say
from game.control.driver import Driver, Outcome
from game.control.free_hand import FreeHand
from game.control.handwork import Handwork
from game.control.job import Job
from game.control.site_change import safer_in
from game.control.snapshot import Task
from game.errors import InputError, PlanningError
from game.kinematics.trajectory import standing
from game.planning.steps import hands_on_permit
from game.planning.visit import Stage
from game.safety.proof import is_clear
from game.safety.worksite import Worksite


class JobByHand:
    def __init__(self, driver: Driver, job: Job, say: Say, conditions: Conditions) -> None:
        self._driver, self._job, self._say, self._conditions = driver, job, say, conditions
        self._work: Handwork | None = None
        self._free_hands = [FreeHand(arm) for arm in range(len(driver.site.arms))]
        self._task: tuple[Handwork, Floats, object, Task] | None = None
        self._pulled: int | None = None
        self._confirming = self._finishing = self._careless = False

    @property
    def busy(self) -> bool:
        """The hands have to wait."""
        return self._pulled is not None or self._finishing or self._confirming

    @property
    def task(self) -> Task | None:
        work, driver, error = self._present_work(), self._driver, self._conditions.model_error
        if work is None:
            return None
        known = self._task
        if known is None or known[0] is not work or known[1] is not driver.q or known[2] != error:
            known = self._task = work, driver.q, error, work.task(driver.site, driver.q, error)
        return known[3]

    def pull_trigger(self, arm: int) -> bool:
        """Have the work done once the arms rest. False if this arm has none that is ready."""
        work = self._work_of(arm)
        ready = bool(work and work.task(self._driver.site, self._driver.q).ready)
        self._pulled = arm if ready else None
        return ready

    def stop(self) -> None:
        self._pulled, self._confirming = None, False

    def follow(self, guarded: bool) -> bool:
        """Take a frame in which the operator steers, with the arms at rest or in the guard's motion.

        True if the tool has to slow down for the step's permit, which it does with the guard off too.
        """
        driver, slowing = self._driver, False
        for arm, hand in enumerate(self._free_hands):
            if (work := self._work_of(arm)) is None:
                continue
            is_aside = work is not self._work
            if is_aside and not (hand.closing_in or work.is_under_permit(driver.site)):
                continue
            wanted = work.site_wanted(driver.site, driver.q)
            if wanted is driver.site:
                continue
            if not is_clear(wanted, standing(driver.q)):
                # A trainee who is in a hazard already is not also charged with the work's own contact.
                if self._conditions.free_work and not guarded and not is_clear(driver.site, standing(driver.q)):
                    driver.adopt(wanted)
            elif driver.real and safer_in(driver.site, wanted):
                self._confirming = True
            elif self._goes_on_in(wanted) or not (guarded or is_aside or self._goes_on_in(driver.site)):
                driver.adopt(wanted)
            else:
                slowing |= not is_aside
        self._count()
        return slowing

    def go_on(self, guarded: bool) -> None:
        """Start whatever is due, while the arms rest."""
        pulled, confirming, self._pulled, self._confirming = self._pulled, self._confirming, None, False
        work = self._work_of(pulled) if pulled is not None else self._present_work() if confirming else None
        if work is None:
            return
        driver = self._driver
        if pulled is not None:
            try:
                stages = with_fingers_open(driver, work.finish(driver.site, driver.q))
            except InputError:
                raise PlanningError("that would make a short circuit") from None
        else:
            stages = [Stage(work.site_wanted(driver.site, driver.q), standing(driver.q))]
        driver.run([admitted(driver, stage, guarded) for stage in stages])
        self._finishing = True
        if any(stage.strained is not None for stage in stages):
            self._say("The nut has seized: work it again", True)

    def came_to_rest(self, outcome: Outcome) -> None:
        finishing, self._finishing = self._finishing, False
        if finishing and outcome is Outcome.FINISHED:
            self._count()

    def _goes_on_in(self, site: Worksite) -> bool:
        driver = self._driver
        return not driver.stage or holds_in(site, driver, still_to_run(driver, driver.stage))

    def _count(self) -> None:
        work, job, site = self._present_work(), self._job, self._driver.site
        if work and work.is_under_permit(site) and not hands_on_permit(site, job.done):
            return
        if self._conditions.free_work:
            job.catch_up()
        elif work and work.step and work.is_done:
            self._say(f"Done: {work.step.name}", False)
            job.count_step()

    def _work_of(self, arm: int) -> Handwork | None:
        """Return the job's step if it is this arm's or, in free work, whatever the arm's tool is at."""
        present = self._present_work()
        own = present if present and present.arm == arm else None
        if self._job.running or not self._conditions.free_work:
            return own
        return self._free_hands[arm].work(self._driver.site, self._driver.q, own)

    def _present_work(self) -> Handwork | None:
        site, step = self._driver.site, self._job.step
        if self._job.running or step is None:
            return None
        if self._work is None or not self._work.is_for(site, step) or self._careless != self._conditions.free_work:
            self._careless = self._conditions.free_work
            self._work = Handwork(site, self._driver.q, site.scenario.arm_index(step.arm), step, self._careless)
        return self._work
