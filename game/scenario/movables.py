"""What can move or change on a site, and the state that says where each thing is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import inverted, pose, pose_along, transformed, unit
from game.scenario.parts import Finish, Part

LEAD_END = "lead-end"
"""The kind of a lead's clamp."""


class Skill(StrEnum):
    """What a tool can do."""

    GRIP = "grip"
    TURN_NUTS = "turn a nut"
    HOOK = "hook a blade"
    STRIP = "strip a conductor"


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
    skill: Skill = Skill.GRIP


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
    fits: str | None = None
    """The kind of thing that it is made for, where that is known."""
    sheathed: bool = False
    """It is on a conductor along its Y axis, which has to be stripped here before anything is put on it."""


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
    hinge: Floats
    """The closed blade lies along X, and opens by turning about Z."""
    angle: float
    ring: Floats
    """Where a hook takes the closed blade, in the world."""

    @classmethod
    def between(cls, closed: Part, opened: Part, ring: Floats | None = None) -> "Switch":
        """Each part begins with the blade, from hinge to tip. With no `ring`, the tip is hooked."""
        (hinge, tip, _), (_, open_tip, _) = (part.pieces[0].shape.axis() for part in (closed, opened))
        along, out = unit(tip - hinge), unit(open_tip - hinge)
        frame = pose_along(hinge, along, out)[:, [2, 0, 1, 3]]
        return cls(closed, opened, frame, float(np.arccos(np.clip(along @ out, -1, 1))), tip if ring is None else ring)

    def moved(self, a_T_b: Floats) -> "Switch":
        blades = self.closed.moved(a_T_b), self.open.moved(a_T_b)
        return Switch(*blades, a_T_b @ self.hinge, self.angle, transformed(a_T_b, self.ring))

    def turned(self, angle: float) -> Floats:
        """Return the motion, in the world, that opens the closed blade by an angle."""
        return self.hinge @ pose(rpy=(0, 0, angle)) @ inverted(self.hinge)

    def angle_at(self, point: Floats) -> float:
        """Return how far open the blade is when its ring is nearest to a point."""
        x, y, _ = transformed(inverted(self.hinge), [self.ring, point]).T
        turn = (np.diff(np.arctan2(y, x))[0] - self.angle / 2 + np.pi) % (2 * np.pi) - np.pi
        return float(np.clip(turn + self.angle / 2, 0, self.angle))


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


@dataclass(frozen=True)
class Dropped:
    """An item that has fallen to the ground."""

    x: float
    y: float


Place = Seated | Mounted | Held | Loose | Dropped


@dataclass(frozen=True, eq=False)
class SiteState:
    places: Mapping[str, Place]
    """Where each item, and each end of each lead, is."""
    unbolted: frozenset[str] = frozenset()
    open_switches: frozenset[str] = frozenset()
    swinging: Mapping[str, int] = field(default_factory=dict)
    """Each blade that is partway through its arc, with the arm that has hooked it. It counts as closed."""
    stripped: frozenset[str] = frozenset()
    reached: frozenset[int] = frozenset()
    """The job's steps that are motions and have been made."""
    seized: Mapping[str, int] = field(default_factory=dict)
    """For each seat whose nut has seized, how many more tries will fail."""
    wind: float = 0.0
    """Across the line, in m/s."""

    def with_place(self, thing: str, place: Place) -> "SiteState":
        return replace(self, places={**self.places, thing: place})

    def tool_of(self, arm: int) -> str | None:
        return next((thing for thing, place in self.places.items() if place == Mounted(arm)), None)

    def held_by(self, arm: int) -> str | None:
        return next((thing for thing, at in self.places.items() if isinstance(at, Held) and at.arm == arm), None)

    def occupant(self, seat: str) -> str | None:
        places = self.places.items()
        return next((thing for thing, at in places if isinstance(at, Seated | Held) and at.seat == seat), None)
