"""Whether the arms may be moved at all: taking control of real ones, and what forbids motion meanwhile."""

from game.control.arms import Arms, Reading, RealArms
from game.control.dialogue import Dialogue, Question
from game.control.gate import require_fit_for_commanding
from game.control.snapshot import Control
from game.errors import PlanningError
from game.safety.worksite import Worksite


class Authority:
    def __init__(self, arms: Arms, site: Worksite, dialogue: Dialogue) -> None:
        self.real = arms if isinstance(arms, RealArms) else None
        if not arms.simulated and self.real is None:
            raise TypeError("arms that are not simulated must tell the gate how they stop")
        if self.real and self.real.commanding:
            require_fit_for_commanding(site, self.real.limits)
        self._dialogue = dialogue
        self._site_confirmed = False
        self.job_follows = False
        """The job is to start as soon as control has been taken."""

    def control(self, reading: Reading) -> Control:
        if self.real is None:
            return Control.SIMULATED
        if reading.in_control:
            return Control.IN_CONTROL
        return Control.READY if self.real.commanding else Control.MIRRORING

    def commanded(self) -> RealArms:
        if self.real is None:
            raise PlanningError("the arms are simulated")
        if not self.real.commanding:
            raise PlanningError("the arms are only mirrored; connect with --command to move them")
        return self.real

    def require_control(self, reading: Reading) -> None:
        if self.real and self.commanded() and not reading.in_control:
            raise PlanningError("take control of the arms first")

    def take(self, site: Worksite, then_run_job: bool) -> None:
        real = self.commanded()

        def engage() -> None:
            self._site_confirmed = True
            real.engage()
            self.job_follows = then_run_job

        if self._site_confirmed and not then_run_job:
            engage()
        else:
            job = " and run the job" if then_run_job else ""
            text = f"Take control{job}? Confirm that the real site matches the scenario '{site.scenario.title}'."
            self._dialogue.question = Question(text, engage)

    def release(self) -> None:
        self.job_follows = False
        if self.real and self.real.commanding:
            self.real.disengage()
