"""Telling what a trainee's tool is at, when any work may be done in any order."""

from game.arrays import Floats
from game.control.handwork import Handwork
from game.planning.free_work import Choices
from game.safety.worksite import Worksite
from game.scenario.job import Step


class FreeHand:
    def __init__(self, arm: int) -> None:
        self._arm = arm
        self._choices: Choices | None = None
        self._aside: Handwork | None = None
        self._nearest: tuple[Step | None, float] = None, 0.0
        self._seen = b""
        self.closing_in = False
        """The tool last moved towards that work. One that only passes by, or draws back, gets no permit."""

    def work(self, site: Worksite, q: Floats, present: Handwork | None) -> Handwork:
        """`present` is the job's step, if that is this arm's."""
        arm, choices, step = self._arm, self._choices, present.step if present else None
        if not (choices and choices.state is site.state and choices.scenario is site.scenario) or (
            choices.present is not step
        ):
            choices = self._choices = Choices(site, q, arm, step)
            self._seen, self._nearest = b"", (None, 0.0)
        if (joints := q[6 * arm : 6 * arm + 6].tobytes()) != self._seen:
            before, self._seen, self._nearest = self._nearest, joints, choices.nearest(site.tip_pose(arm, q))
            self.closing_in = self._nearest[0] is before[0] and self._nearest[1] < before[1]
        chosen = self._nearest[0]
        if present and (chosen is step or (present.is_done and not self.closing_in and self._nearest[1] > 0)):
            return present
        if self._aside is None or not self._aside.is_for(site, chosen):
            self._aside = Handwork(site, q, arm, chosen, careless=True)
        return self._aside
