"""Taking arms through a queue of stages."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, auto
from typing import Any

import numpy as np

from game.arrays import Floats
from game.control.arms import Arms, RealArms
from game.control.fingers import Fingers
from game.control.forces import strain, with_forces
from game.control.pace import PAST
from game.control.site_change import safer_in
from game.errors import LivelineError, PlanningError
from game.kinematics.trajectory import Trajectory
from game.planning.splicing import spliced
from game.planning.visit import Stage
from game.safety.limits import load_of
from game.safety.worksite import Worksite

_START_TOLERANCE = 1e-3
_GRIP_IN_DOUBT = "a gripper and the twin disagree about what it holds"


class Outcome(Enum):
    FINISHED = auto()
    INTERRUPTED = auto()


class Driver:
    """Whatever it is given has passed the gate. It starts each stage only when the one before has arrived."""

    def __init__(
        self, arms: Arms, site: Worksite, now: float, on_site_change: Callable[[Worksite], None] | None = None
    ) -> None:
        self.arms, self.site = arms, site
        self.real = arms if isinstance(arms, RealArms) else None
        self.reading = arms.read(now)
        self.q = self.reading.q
        self.stage: Stage | None = None
        """The one that is running."""
        self.steered = False
        """It was begun at once, and is being spliced."""
        self.problem: str | None = None
        """Why the last stages were interrupted, if nobody asked for that."""
        self.unfinished: list[Stage] = []
        """The stages that the last interruption cut short or left out, until anything else is run."""
        self.fingers = Fingers(self.real, site)
        self.waiting: deque[Stage] = deque()
        self.pushes: dict[int, Floats] = {}
        """What simulated arms are to report of the things that they have run into."""
        self._on_site_change = on_site_change
        self._confirmed: Worksite | None = None
        self._safer: str | None = None
        self._doubt: tuple[int, str | None] | None = None
        self._gripping: Future[Any] | None = None
        self._interrupted = self._outdated = self._site_unseen = self._gripped = False
        self._tell_tools()

    @property
    def busy(self) -> bool:
        return self.stage is not None or bool(self.waiting)

    @property
    def stopping(self) -> bool:
        return self.busy and self._interrupted

    @property
    def unconfirmed(self) -> str | None:
        """What the operator has to confirm before the arms may go on."""
        return self.fingers.claim(*self._doubt) if self._doubt else self._safer

    @property
    def openings(self) -> list[float]:
        return self.fingers.openings

    @property
    def setpoint(self) -> Floats:
        progress = self.reading.progress
        return self.stage.trajectory.position(progress) if self.stage and progress is not None else self.q

    def run(self, stages: Iterable[Stage]) -> None:
        """Queue stages. They begin with the next step."""
        self.waiting, self._interrupted, self.problem = deque(stages), False, None
        self.unfinished, self._outdated = [], False

    def begin(self, stage: Stage) -> None:
        """Start a motion in the present site at once."""
        self.run([])
        self._follow(stage.trajectory)
        self.stage, self.steered = stage, True

    def splice(self, at: float, onward: Trajectory) -> bool:
        """Replace the running motion from its time `at`. False if that came too late."""
        if not (self.stage and self.arms.splice(at, onward)):
            return False
        self.stage = Stage(self.site, spliced(self.stage.trajectory, at, onward, (self.reading.progress or 0.0) - PAST))
        return True

    def stop(self) -> None:
        if self.busy:
            self._interrupted = True
            self.arms.stop()

    def require_connected(self, arm: int) -> None:
        if self.real and not self.real.is_connected(self.site.arms[arm].name):
            raise PlanningError(f"the {self.site.arms[arm].name} arm is not connected")

    def part_at_fingers(self, arm: int) -> str | None:
        return self.fingers.part_between(self.site, arm)

    def require_grip_known(self, arm: int) -> None:
        self.fingers.require_known(self.site, arm)
        if self._doubt:
            raise PlanningError(_GRIP_IN_DOUBT)

    def require_as_planned(self, site: Worksite, motion: Trajectory) -> None:
        if self.busy or site is not self.site or np.abs(motion.start - self.q).max() > _START_TOLERANCE:
            raise PlanningError("the arms or the site have changed since that was planned")

    def confirm(self) -> None:
        if self._doubt:
            self.fingers.vouch_for(*self._doubt)
            self._doubt = None
        else:
            self._confirmed, self._safer = self.waiting[0].site, None

    def adopt(self, site: Worksite) -> None:
        if site is not self.site:
            self.site, self.unfinished, self._site_unseen = site, [], True
            self._tell_tools()
            if self._on_site_change:
                self._on_site_change(site)

    def replace_site(self, site: Worksite) -> None:
        """Adopt a change that was not planned for. What was planned before it is never taken up again."""
        self.stop()
        self._outdated = True
        self.adopt(site)

    def move_into(self, site: Worksite, waiting: Iterable[Stage]) -> None:
        """Go on in a changed site, in which the running stage and these later ones have been proved."""
        confirmed = bool(self.waiting) and self.waiting[0].site is self._confirmed
        self.waiting, self.stage = deque(waiting), self.stage and replace(self.stage, site=site)
        self._confirmed = self.waiting[0].site if confirmed else None
        self.adopt(site)

    def begin_frame(self) -> None:
        self._site_unseen = False

    def read(self, now: float) -> None:
        reading = self.arms.read(now)
        reading = with_forces(reading, self.pushes | strain(self.stage, reading))
        if reading is not self.reading:
            self.reading, self.q = reading, reading.q

    def step(self) -> Outcome | None:
        """Act on the last reading. Returns an outcome once, when the arms have come to rest."""
        if self.real:
            self._check_grips()
        if not self.busy:
            return None
        if not (self.reading.in_control or self._interrupted):
            self.stop()
        if self.reading.progress is not None:
            return None
        try:
            if self.stage and self.stage.trajectory.duration and not self.reading.arrived:
                self._interrupted = True
            if not self._interrupted and not self._go_on():
                return None
        except LivelineError as error:
            self._interrupted, self.problem = True, str(error)
        self.unfinished = [] if self._outdated else [*([self.stage] if self.stage else []), *self.waiting]
        self.stage, self._safer, self._gripping, self.steered = None, None, None, False
        self.waiting.clear()
        return Outcome.INTERRUPTED if self._interrupted else Outcome.FINISHED

    def _check_grips(self) -> None:
        """Hold what the grippers feel against the site that the arms are in, or are about to go on in."""
        # Asked before the grippers are read, so that their word is no older than the end of the order.
        self._gripped = self._gripping is None or self._gripping.done()
        self.fingers.read()
        moving = self.reading.progress is not None
        if not self.reading.in_control:
            self._doubt = None
        elif self.waiting and self._gripped and not moving:
            self._doubt = self.fingers.doubted(self.waiting[0].site, mid_step=any(each.grip for each in self.waiting))
        else:
            self._doubt = self.fingers.doubted(self.site, mid_step=True)
        if self._doubt and moving and not self._interrupted:
            self.stop()
            self.problem = _GRIP_IN_DOUBT

    def _go_on(self) -> bool:
        """Start the next stage that takes time, unless something has to be waited for. True if none is left."""
        if self._gripping:
            if not self._gripped:
                return False
            self._gripping.result()
        if self._doubt:
            return False
        self.stage, self._gripping, self.steered = None, None, False
        while self.waiting:
            stage = self.waiting[0]
            if self.real and stage.site not in (self.site, self._confirmed):
                self._safer = self._safer or safer_in(self.site, stage.site)
                if self._safer:
                    return False
            self.adopt(stage.site)
            # The first frame in a new site is slow, and real arms that move stop for a slow frame.
            if self.real and self._site_unseen and stage.trajectory.duration:
                return False
            self.stage = self.waiting.popleft()
            if stage.grip:
                self._gripping = self.grip(*stage.grip)
            if stage.trajectory.duration:
                self._follow(stage.trajectory)
                return False
            self.stage = None
        return True

    def _follow(self, trajectory: Trajectory) -> None:
        self.arms.follow(trajectory)
        self.reading = replace(self.reading, progress=0.0, arrived=False)

    def grip(self, arm: int, opening: float) -> Future[Any] | None:
        return self.fingers.move(arm, opening)

    def _tell_tools(self) -> None:
        for index, arm in enumerate(self.site.arms):
            if self.real and self.real.commanding and self.real.is_connected(arm.name):
                load = load_of(self.site, index)
                self.real.set_tool(arm.name, self.site.flange_T_tip(index), load.mass, load.centre)
