"""The arms and their ghost, and which of the two the operator's controls act on."""

from collections.abc import Callable
from dataclasses import replace

from game.arrays import Floats
from game.control.arms import Arms
from game.control.conditions import Conditions
from game.control.dialogue import Dialogue
from game.control.driver import Driver
from game.control.mover import Mover
from game.control.simulated import SimulatedArms
from game.errors import PlanningError
from game.planning.visit import with_holds
from game.safety.worksite import Worksite
from game.scenario.movables import SiteState


class Movers:
    def __init__(
        self,
        arms: Arms,
        site: Worksite,
        now: float,
        dialogue: Dialogue,
        on_change: Callable[[Worksite, Floats | None], None],
        done: int,
    ) -> None:
        """`on_change` is told of each new site, and of the joints that the arms jump to, if they do."""
        self._now, self._dialogue, self._on_change = now, dialogue, on_change
        self.conditions = Conditions()
        self.arms = self._new_arms(arms, site, done)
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
        self.conditions.link.forget()
        for mover in self._all:
            mover.stop()

    def use_ghost(self, on: bool) -> None:
        driver = self.arms.driver
        if on and not self.ghost:
            self.arms.require_idle()
            self.arms.stop()
            copy = Driver(SimulatedArms(driver.q), driver.site, self._now)
            self.ghost = Mover(copy, self._dialogue, Conditions(), is_ghost=True)
            self.ghost.teleoperation.forget()
        elif self.ghost and not on:
            self.ghost = None
            self.arms.teleoperation.forget()

    def reset(self) -> None:
        if self.arms.driver.real:
            raise PlanningError("real arms cannot be put back to the start")
        scenario = self.arms.driver.site.scenario
        self.put_at(scenario.initial_state, scenario.start, 0)

    def put_at(self, state: SiteState, q: Floats, done: int) -> None:
        """Jump to a state of the site and of simulated arms. The wind blows on."""
        before = self.arms.driver.site
        site = with_holds(before, replace(state, wind=before.state.wind))
        self._on_change(site, q)
        self.arms, self.ghost = self._new_arms(SimulatedArms(q), site, done), None
        self.conditions.link.forget()
        self.arms.teleoperation.forget()

    @property
    def _all(self) -> list[Mover]:
        return [self.arms, self.ghost] if self.ghost else [self.arms]

    def _new_arms(self, arms: Arms, site: Worksite, done: int) -> Mover:
        return Mover(Driver(arms, site, self._now, self._adopted), self._dialogue, self.conditions, done)

    def _adopted(self, site: Worksite) -> None:
        self.arms.job.progress = self.arms.job.progress.after(site.state)
        self._on_change(site, None)
