"""Rule sets: the distances that must be kept, each with its source."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from game.errors import InputError
from game.scenario.files import Document, Schema, locate
from game.scenario.geometry_schema import Distance, Number, Positive

DEFAULT_RULES = "cn-10kv"


class RuleValue(Schema):
    value: Distance
    source: str
    verified: bool = False
    grows_with_altitude: Distance = 0.0
    """The share of `value` that the altitude factor multiplies."""


class _Altitude(Schema):
    source: str
    verified: bool = False
    factors: tuple[tuple[Number, Positive], ...]
    """Rows of the highest altitude in metres and its factor."""


class RulesSpec(Schema):
    format: Literal[1]
    title: str
    approach_to_earth_m: RuleValue
    approach_to_phase_m: RuleValue
    flashover_to_earth_m: RuleValue
    flashover_to_phase_m: RuleValue
    steel_boom_m: RuleValue
    rod_insulation_m: RuleValue
    boom_insulation_m: RuleValue
    cover_overlap_m: RuleValue
    contact_speed_m_s: RuleValue
    altitude: _Altitude | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if not self.contact_speed_m_s.value:
            raise ValueError("contact_speed_m_s must be more than 0")
        return self


@dataclass(frozen=True)
class Rules:
    """A rule set at one altitude, in metres and metres per second. The site's margin comes on top."""

    name: str
    spec: RulesSpec
    approach_to_earth: float
    approach_to_phase: float
    flashover_to_earth: float
    flashover_to_phase: float
    steel_boom: float
    rod_insulation: float
    boom_insulation: float
    cover_overlap: float
    contact_speed: float

    def sources(self) -> list[tuple[str, float, RuleValue]]:
        """Return each value's key in the file, the value in force, and what the file says of it."""
        keys = [key for key, value in self.spec if isinstance(value, RuleValue)]
        values = [getattr(self, field.name) for field in fields(self)[2:]]
        return [(key, value, getattr(self.spec, key)) for key, value in zip(keys, values, strict=True)]


def load_rules(name: str | Path, altitude: float = 0.0, beside: Path = Path()) -> Rules:
    """Load a shipped rule set by name, or a file."""
    document = Document(locate("rule set", "rules", name, beside))
    spec = document.read(RulesSpec)
    factor = _altitude_factor(spec, altitude, document.path)
    values = (value for _, value in spec if isinstance(value, RuleValue))
    rules = Rules(document.path.stem, spec, *(rule.value + rule.grows_with_altitude * (factor - 1) for rule in values))
    # The proof keeps each gap to a phase. That bounds two gaps in series only while this holds.
    for kind in ("approach", "flashover"):
        if getattr(rules, f"{kind}_to_phase") > 2 * getattr(rules, f"{kind}_to_earth"):
            raise document.complaint((f"{kind}_to_phase_m",), f"cannot be more than twice {kind}_to_earth_m")
    return rules


def _altitude_factor(spec: RulesSpec, altitude: float, path: Path) -> float:
    if spec.altitude is None:
        return 1.0
    for highest, factor in sorted(spec.altitude.factors):
        if altitude <= highest:
            return factor
    raise InputError(f"{path}: has no altitude factor for a site at {altitude:g} m")
