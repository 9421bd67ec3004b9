"""Where a pole's layout puts each conductor, and how it hangs."""

import math
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose
from game.scenario import dimensions as size
from game.scenario.pole_schema import ConductorSpec, PoleSpec

CHORD_ERROR = 0.001
"""Within `FINE_REACH` of the pole, the straight pieces stay this close to the parabola."""
FINE_REACH = 6.0


@dataclass(frozen=True, eq=False)
class Conductor:
    """A parabola on each side of its insulator, in straight pieces. They are short near the pole, where it matters."""

    phase: str
    described: Floats
    """Where the layout has it rest."""
    crossarm_at: float | None
    """The height of its crossarm; None on the pole's top."""
    shift: tuple[float, float]
    sag: tuple[float, float]
    span: float

    @property
    def name(self) -> str:
        return f"wire-{self.phase.lower()}"

    @property
    def support(self) -> Floats:
        return np.asarray(self.described + np.array([self.shift[0], 0, self.shift[1]]))

    def drops(self, along: Floats) -> Floats:
        """Return how far it hangs, this far along Y from its support, for each metre of sag in the two spans."""
        share = np.abs(along) / self.span
        return np.asarray(np.column_stack([along < 0, along > 0]) * (4 * share * (1 - share))[:, None])

    def points(self) -> list[Floats]:
        pieces = max(3, math.ceil(FINE_REACH / self.span * math.sqrt(max(map(abs, self.sag)) / CHORD_ERROR)))
        out = np.r_[np.linspace(0, FINE_REACH, pieces, endpoint=False), np.linspace(FINE_REACH, self.span, 9)]
        along = np.r_[-out[:0:-1], out]
        return list(self.support + np.column_stack([0 * along, along, -self.drops(along) @ self.sag]))

    def pose_at(self, y: float) -> Floats:
        _, along, height = np.transpose(self.points())
        z, ahead = np.interp([y, y + 1e-3], along, height)
        return pose((self.support[0], y, z), (math.atan2(ahead - z, 1e-3), 0, 0))


def conductors_of(spec: PoleSpec) -> list[Conductor]:
    """Return them in the order of their phases."""
    conductors = []
    for suffix, side in (("", 1), ("2", -1))[: spec.circuits]:
        for phase, (x, drop) in sorted(zip(spec.order, _places(spec), strict=True)):
            crossarm_at = None if drop is None else spec.height - drop
            if crossarm_at is None:
                foot = (0.0, 0.0, spec.height + size.TopBracket.HEIGHT)
            else:
                foot = (side * x, -size.Crossarm.STANDOFF, crossarm_at + size.Crossarm.FLANGE / 2)
            own = spec.conductors.get(phase + suffix) or ConductorSpec()  # type: ignore[call-overload]
            rest, sag = np.add(foot, (0, 0, size.Insulator.HEIGHT)), own.sag or (spec.sag, spec.sag)
            conductors.append(Conductor(phase + suffix, rest, crossarm_at, own.shift, sag, spec.span))
    return conductors


def _places(spec: PoleSpec) -> list[tuple[float, float | None]]:
    """Return, in `order`, each phase's X and its crossarm's drop from the pole's top."""
    step, near = spec.spacing, spec.offset
    drop = spec.crossarm_drop or (0.6 if (spec.layout, spec.circuits) == ("triangular", 1) else 0.08)
    match spec.layout, spec.circuits:
        case "vertical", _:
            return [(near, drop + level * step) for level in range(3)]
        case "horizontal", 1:
            return [(step, drop), (0.0, drop), (-step, drop)]
        case "horizontal", _:
            return [(near + place * step, drop) for place in (2, 1, 0)]
        case _, 1:
            return [(step, drop), (0.0, None), (-step, drop)]
    return [(near + step, drop + step), (near + step / 2, drop), (near, drop + step)]
