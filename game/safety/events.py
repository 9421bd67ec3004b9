"""What can go wrong, as data."""

from dataclasses import dataclass
from enum import StrEnum

from game.arrays import Floats
from game.scenario.parts import Potential


class Kind(StrEnum):
    """From the mildest to the worst."""

    LIMIT = "limit"
    BREACH = "breach"
    COLLISION = "collision"
    FLASHOVER_RISK = "flashover_risk"
    CONTACT = "contact"
    EARTH_FAULT = "earth_fault"
    PHASE_FAULT = "phase_fault"

    @property
    def severity(self) -> int:
        return list(Kind).index(self)

    @property
    def is_fault(self) -> bool:
        return self in (Kind.EARTH_FAULT, Kind.PHASE_FAULT)


@dataclass(frozen=True, eq=False)
class Gap:
    """The shortest line from one of the robot's limbs to a solid."""

    limb: int
    target: int
    """Both index `Worksite.solids`."""
    arm: str | None
    link: str
    part: str
    potential: Potential
    """The part's."""
    metres: float
    required: float
    """With the margin."""
    on_limb: Floats
    on_part: Floats


@dataclass(frozen=True, eq=False)
class Hazard:
    kind: Kind
    arm: str | None
    """None for the platform, the boom and loose leads."""
    link: str | None
    part: str | None
    gap: float | None
    """Surface distance in metres, negative for an overlap; for gaps in series their sum; None for a limit."""
    required: float | None = None
    cause: str = ""
    """For a fault path, a shorted rod or a limit: what happens, in words that stay the same while it lasts."""
    path: tuple[Gap, ...] = ()
    """The gap concerned or, for a fault, each gap in turn from one potential to the other."""
    permitted: bool = False

    @property
    def key(self) -> tuple[object, ...]:
        """Equal for as long as the same thing is wrong."""
        return self.kind, self.arm, self.link, self.part, self.cause, self.permitted

    @property
    def rank(self) -> tuple[bool, int, float]:
        """Orders hazards from the mildest to the worst."""
        return not self.permitted, self.kind.severity, (self.required or 0.0) - (self.gap or 0.0)

    def __str__(self) -> str:
        name = self.kind.replace("_", " ")
        who = f"{self.arm} arm's {self.link}" if self.arm else self.link
        if self.gap is None or self.kind.is_fault:
            return f"{name}: {self.cause}"
        gap, required = self.gap * 1000, (self.required or 0.0) * 1000
        if self.cause:
            return f"{name}: {self.cause}, leaving {gap:.0f} mm where {required:.0f} mm is required"
        if self.permitted:
            return f"permitted contact: {who} on {self.part}"
        if gap <= 0:
            return f"{name}: {who} touches {self.part}, {-gap:.0f} mm deep"
        short = f", {required - gap:.0f} mm short" if required - gap >= 0.5 else ""
        return f"{name}: {who} is {gap:.0f} mm from {self.part} where {required:.0f} mm is required{short}"


@dataclass(frozen=True, eq=False)
class Event:
    """A hazard from when it begins, with the least gap that it reached."""

    time: float | None
    """Seconds; None in a motion that has no time."""
    hazard: Hazard
    until: float | None = None

    def as_json(self) -> dict[str, object]:
        hazard = self.hazard
        return {
            "time_s": self.time,
            "until_s": self.until,
            "kind": hazard.kind.value,
            "arm": hazard.arm,
            "link": hazard.link,
            "part": hazard.part,
            "gap_m": hazard.gap,
            "required_m": hazard.required,
            "permitted": hazard.permitted,
            "text": str(hazard),
        }

    def __str__(self) -> str:
        return str(self.hazard) if self.time is None else f"at {self.time:.3f} s, {self.hazard}"
