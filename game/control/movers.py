"""The arms and their ghost, and which of the two the operator's controls act on."""

from collections.abc import Callable

from game.control.arms import Arms
from game.control.dialogue import Dialogue
from game.control.driver import Driver
from game.control.mover import Mover
from game.control.simulated import SimulatedArms
from game.errors import PlanningError
from game.safety.worksite import Worksite


class Movers:
    def __init__(
        self, arms: Arms, site: Worksite, now: float, dialogue: Dialogue, on_change: Callable[[Worksite, bool], None]
    ) -> None:
        """`on_change` is told of each new site, and whether the arms jump to its start."""
        self._now, self._dialogue, self._on_change = now, dialogue, on_change
        self.arms = self._new_arms(arms, site)
        self.ghost: Mover | None = None

    @property
    def active(self) -> Mover:
        return self.ghost or self.arms

    def read(self, now: float) -> None:
        self._now = now
        for mover in self._all:
            mover.driver.read(now)

    def step(self) -> None:
        for mover in self._all:
            mover.step()

    def stop(self) -> None:
        for mover in self._all:
            mover.stop()

    def use_ghost(self, on: bool) -> None:
        driver = self.arms.driver
        if on and not self.ghost:
            self.arms.require_idle()
            self.arms.stop()
            self.ghost = Mover(Driver(SimulatedArms(driver.q), driver.site, self._now), self._dialogue, is_ghost=True)
            self.ghost.teleoperation.forget()
        elif self.ghost and not on:
            self.ghost = None
            self.arms.teleoperation.forget()

    def reset(self) -> None:
        if self.arms.driver.real:
            raise PlanningError("real arms cannot be put back to the start")
        site = Worksite(self.arms.driver.site.scenario)
        self._on_change(site, True)
        self.arms, self.ghost = self._new_arms(SimulatedArms(site.start), site), None
        self.arms.teleoperation.forget()

    @property
    def _all(self) -> list[Mover]:
        return [self.arms, self.ghost] if self.ghost else [self.arms]

    def _new_arms(self, arms: Arms, site: Worksite) -> Mover:
        return Mover(Driver(arms, site, self._now, lambda new: self._on_change(new, False)), self._dialogue)
