"""Taking arms through a queue of stages."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from game.arrays import Floats
from game.control.arms import Arms, RealArms
from game.control.site_change import safer_in
from game.errors import LivelineError
from game.planning.visit import Stage
from game.safety.limits import load_of
from game.safety.worksite import Worksite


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
        self.unconfirmed: str | None = None
        """What the operator has to confirm before the next stage may begin."""
        self.problem: str | None = None
        """Why the last stages were interrupted, if nobody asked for that."""
        self.unfinished: list[Stage] = []
        """The stages that the last interruption cut short or left out, until anything else is run."""
        self.openings = [float(site.state.held_by(arm) is None) for arm in range(len(site.arms))]
        self._waiting: deque[Stage] = deque()
        self._on_site_change = on_site_change
        self._confirmed: Worksite | None = None
        self._gripping: Future[Any] | None = None
        self._interrupted = False
        self._tell_tools()

    @property
    def busy(self) -> bool:
        return self.stage is not None or bool(self._waiting)

    @property
    def setpoint(self) -> Floats:
        progress = self.reading.progress
        return self.stage.trajectory.position(progress) if self.stage and progress is not None else self.q

    def run(self, stages: Iterable[Stage]) -> None:
        """Queue stages. They begin with the next step."""
        self._waiting, self._interrupted, self.problem = deque(stages), False, None
        self.unfinished = []

    def stop(self) -> None:
        if self.busy:
            self._interrupted = True
            self.arms.stop()

    def confirm(self) -> None:
        self._confirmed, self.unconfirmed = self._waiting[0].site, None

    def adopt(self, site: Worksite) -> None:
        if site is not self.site:
            self.site, self.unfinished = site, []
            self._tell_tools()
            if self._on_site_change:
                self._on_site_change(site)

    def read(self, now: float) -> None:
        reading = self.arms.read(now)
        if reading is not self.reading:
            self.reading, self.q = reading, reading.q

    def step(self) -> Outcome | None:
        """Act on the last reading. Returns an outcome once, when the arms have come to rest."""
        if not self.busy:
            return None
        if not self.reading.in_control:
            self._interrupted = True
        if self.reading.progress is not None:
            return None
        try:
            if self.stage and self.stage.trajectory.duration and not self.reading.arrived:
                self._interrupted = True
            if not self._interrupted and not self._go_on():
                return None
        except LivelineError as error:
            self._interrupted, self.problem = True, str(error)
        self.unfinished = [*([self.stage] if self.stage else []), *self._waiting]
        self.stage, self.unconfirmed, self._gripping = None, None, None
        self._waiting.clear()
        return Outcome.INTERRUPTED if self._interrupted else Outcome.FINISHED

    def _go_on(self) -> bool:
        """Start the next stage that takes time, unless something has to be waited for. True if none is left."""
        if self._gripping:
            if not self._gripping.done():
                return False
            self._gripping.result()
        self.stage, self._gripping = None, None
        while self._waiting:
            stage = self._waiting[0]
            if self.real and stage.site not in (self.site, self._confirmed):
                self.unconfirmed = self.unconfirmed or safer_in(self.site, stage.site)
                if self.unconfirmed:
                    return False
            self.stage = self._waiting.popleft()
            self.adopt(stage.site)
            if stage.grip:
                self._gripping = self.grip(*stage.grip)
            if stage.trajectory.duration:
                self.arms.follow(stage.trajectory)
                self.reading = replace(self.reading, progress=0.0, arrived=False)
                return False
            self.stage = None
        return True

    def grip(self, arm: int, opening: float) -> Future[Any] | None:
        future = self.real.grip(self.site.arms[arm].name, opening) if self.real else None
        self.openings[arm] = opening
        return future

    def _tell_tools(self) -> None:
        for index, arm in enumerate(self.site.arms):
            if self.real and self.real.commanding and self.real.is_connected(arm.name):
                load = load_of(self.site, index)
                self.real.set_tool(arm.name, self.site.flange_T_tip(index), load.mass, load.centre)
