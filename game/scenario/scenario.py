"""A loaded scenario."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from game.arrays import Floats
from game.errors import InputError, PlanningError, unknown_name
from game.kinematics.arm import ArmModel
from game.scenario.arms import ArmType
from game.scenario.inventory import Inventory
from game.scenario.movables import LEAD_END, Seat, SiteState
from game.scenario.rules import Rules
from game.scenario.schema import ScenarioSpec


@dataclass(frozen=True, eq=False)
class SiteArm:
    name: str
    type: ArmType
    model: ArmModel
    """The type's nominal kinematics, until a controller's calibration replaces them."""
    world_T_base: Floats
    start: Floats
    has_coupler: bool
    insulated: bool


@dataclass(frozen=True, eq=False)
class Scenario:
    path: Path
    spec: ScenarioSpec
    rules: Rules
    arms: tuple[SiteArm, ...]
    inventory: Inventory
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """The imported models' files, by their paths from the scenario's folder."""

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def title(self) -> str:
        return self.spec.title or self.name

    @property
    def margin(self) -> float:
        """Tracking, calibration and alignment error, in metres. Every required distance grows by it."""
        return self.spec.margin.tracking + self.spec.margin.calibration + self.spec.margin.alignment

    @property
    def start(self) -> Floats:
        return np.concatenate([arm.start for arm in self.arms])

    @property
    def initial_state(self) -> SiteState:
        return SiteState(self.inventory.places, open_switches=frozenset(self.inventory.open_switches))

    def arm_index(self, name: str) -> int:
        names = [arm.name for arm in self.arms]
        if name not in names:
            raise InputError(f"{self.path}: {unknown_name('arm', name, names)}")
        return names.index(name)

    def support_of(self, seat: Seat, state: SiteState) -> str:
        """Return the part that a thing on this seat touches."""
        if seat.rests_on not in self.inventory.seats:
            return seat.rests_on
        beneath = state.occupant(seat.rests_on)
        if beneath is None:
            raise PlanningError(f"{seat.name} is on whatever {seat.rests_on} holds, and that is empty")
        return self.part_of(beneath)

    def riders(self, seat: str, state: SiteState) -> list[str]:
        """Return the things that sit on whatever a seat holds."""
        above = (each.name for each in self.inventory.seats.values() if each.rests_on == seat)
        return [thing for thing in map(state.occupant, above) if thing]

    def kind_of(self, thing: str) -> str:
        return item.kind if (item := self.inventory.items.get(thing)) else LEAD_END

    def part_of(self, thing: str) -> str:
        """Return the part that an item or a lead's end belongs to."""
        return next((lead.name for lead in self.inventory.leads if thing in lead.ends), thing)
