"""A part: one named thing on the site, with its shapes, its potentials and its appearance."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from game.arrays import Floats
from game.scenario.shapes import Shape


class Potential(StrEnum):
    A = "A"
    B = "B"
    C = "C"
    A2 = "A2"
    B2 = "B2"
    C2 = "C2"
    """A second circuit is another source, so its phases differ from all of the first one's."""
    LIVE = "live"
    """Live on no known phase, and so different from each."""
    EARTH = "earth"
    LOAD = "load"
    """A circuit that is live while it is joined to a phase, and a potential of its own while it is not."""
    FLOATING = "floating"
    """Metal that takes the potential of what it touches."""
    INSULATING = "insulating"

    @property
    def is_live(self) -> bool:
        return self in _LIVE


_LIVE = frozenset(map(Potential, ("A", "B", "C", "A2", "B2", "C2", "live")))


class Finish(StrEnum):
    """What a part that has no model is drawn in."""

    ALUMINIUM = "aluminium"
    STEEL = "steel"
    CONCRETE = "concrete"
    CABLE = "cable"
    EARTH_CABLE = "earth-cable"
    INSULATION = "insulation"
    UNKNOWN = "unknown"


@dataclass(frozen=True, eq=False)
class Piece:
    """One shape of a part. Metal pieces of a part that name the same `terminal` are one conductor."""

    shape: Shape
    potential: Potential
    terminal: str = ""
    finish: Finish | None = None
    """Set where no model shows this piece, so the view draws the shape itself."""
    encloses: bool = False
    """A cover: once fitted, it changes what is required of the metal inside it."""


@dataclass(frozen=True, eq=False)
class Look:
    """A model from models/, stretched along its Z axis and then placed."""

    model: str
    pose: Floats = field(default_factory=lambda: np.eye(4))
    stretch: float = 1.0
    glb: bytes | None = field(default=None, repr=False)
    """An imported model brings its own file."""


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    pieces: tuple[Piece, ...]
    looks: tuple[Look, ...] = ()
    origin: Floats = field(default_factory=lambda: np.eye(4))
    """The part's own frame, whose pose a vision system reports."""

    def moved(self, a_T_b: Floats) -> "Part":
        return Part(
            self.name,
            tuple(replace(piece, shape=piece.shape.moved(a_T_b)) for piece in self.pieces),
            tuple(replace(look, pose=a_T_b @ look.pose) for look in self.looks),
            a_T_b @ self.origin,
        )
