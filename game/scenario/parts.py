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
    EARTH = "earth"
    LOAD = "load"
    """A circuit that is live while it is joined to a phase, and a potential of its own while it is not."""
    FLOATING = "floating"
    """Metal that takes the potential of what it touches."""
    INSULATING = "insulating"

    @property
    def is_live(self) -> bool:
        return self in (Potential.A, Potential.B, Potential.C)


class Finish(StrEnum):
    """What a part that has no model is drawn in."""

    ALUMINIUM = "aluminium"
    STEEL = "steel"
    CONCRETE = "concrete"
    CABLE = "cable"
    EARTH_CABLE = "earth-cable"
    INSULATION = "insulation"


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


@dataclass(frozen=True, eq=False)
class Part:
    name: str
    pieces: tuple[Piece, ...]
    looks: tuple[Look, ...] = ()

    def moved(self, a_T_b: Floats) -> "Part":
        return Part(
            self.name,
            tuple(replace(piece, shape=piece.shape.moved(a_T_b)) for piece in self.pieces),
            tuple(replace(look, pose=a_T_b @ look.pose) for look in self.looks),
        )
