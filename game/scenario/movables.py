"""What can move or change on a site, and the state that says where each thing is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from game.arrays import Floats
from game.scenario.parts import Finish, Part


@dataclass(frozen=True, eq=False)
class Item:
    """A tool, a cover or a piece of equipment that an arm can carry. Everything is in the item's own frame."""

    part: Part
    kind: str
    mass: float
    centre_of_mass: Floats
    grip: Floats = field(default_factory=lambda: np.eye(4))
    """Where the tip that holds it goes. A tool is held by the coupler."""
    tip: Floats | None = None
    """Set for a tool."""
    turns_nuts: bool = False


@dataclass(frozen=True, eq=False)
class Seat:
    """A place for an item, or for the clamp at one end of a lead."""

    name: str
    pose: Floats
    rests_on: str
    """The part that is touched here, or another seat, meaning the item on that seat."""
    lift: Floats
    """The direction in which a thing leaves the seat."""
    nut: Floats | None = None
    """For a bolted seat, where a socket's tip goes."""
    on_platform: bool = False
    keeps: str | None = None
    """The tool that is put here when an arm changes it for another."""


@dataclass(frozen=True, eq=False)
class Lead:
    name: str
    ends: tuple[str, str]
    """The names by which the state and the job know its two clamps."""
    length: float
    swing: float
    """How far from the vertical it may swing while one end is loose, in radians."""
    finish: Finish = Finish.CABLE


@dataclass(frozen=True, eq=False)
class Switch:
    closed: Part
    open: Part


@dataclass(frozen=True)
class Seated:
    seat: str


@dataclass(frozen=True)
class Mounted:
    """A tool on an arm's coupler."""

    arm: int


@dataclass(frozen=True, eq=False)
class Held:
    arm: int
    tip_T_thing: Floats
    seat: str | None = None
    """The seat that it has not left yet."""


@dataclass(frozen=True)
class Loose:
    """A lead's end that hangs free."""


Place = Seated | Mounted | Held | Loose


@dataclass(frozen=True, eq=False)
class SiteState:
    places: Mapping[str, Place]
    """Where each item, and each end of each lead, is."""
    unbolted: frozenset[str] = frozenset()
    open_switches: frozenset[str] = frozenset()

    def with_place(self, thing: str, place: Place) -> "SiteState":
        return replace(self, places={**self.places, thing: place})

    def tool_of(self, arm: int) -> str | None:
        return next((thing for thing, place in self.places.items() if place == Mounted(arm)), None)

    def held_by(self, arm: int) -> str | None:
        return next((thing for thing, at in self.places.items() if isinstance(at, Held) and at.arm == arm), None)

    def occupant(self, seat: str) -> str | None:
        places = self.places.items()
        return next((thing for thing, at in places if isinstance(at, Seated | Held) and at.seat == seat), None)
