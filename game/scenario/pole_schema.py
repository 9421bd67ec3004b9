"""How a scenario describes a pole by its dimensions."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from game.scenario import dimensions
from game.scenario.files import Schema
from game.scenario.geometry_schema import NUMERIC

PHASES = ("A", "B", "C", "A2", "B2", "C2")

Phase = Annotated[Literal["A", "B", "C", "A2", "B2", "C2"], BeforeValidator(lambda name: str(name).upper())]
Sag = Annotated[float, Field(ge=-3, le=6), NUMERIC]
Shift = Annotated[float, Field(ge=-1, le=1), NUMERIC]


class ConductorSpec(Schema):
    """How one conductor differs from the layout."""

    shift: tuple[Shift, Shift] = (0, 0)
    """Along X and along Z, in metres."""
    sag: tuple[Sag, Sag] | None = None
    """In the span towards -Y, and in the span towards +Y."""


class PoleSpec(Schema):
    """A pole at the origin, with its line along Y. Lengths are in metres."""

    layout: Literal["triangular", "horizontal", "vertical"] = "triangular"
    circuits: Literal[1, 2] = 1
    height: Annotated[float, Field(ge=6, le=20), NUMERIC] = dimensions.Pole.HEIGHT
    """From the ground to the pole's top."""
    crossarm_drop: Annotated[float, Field(ge=0.05, le=3), NUMERIC] | None = None
    """From the pole's top down to the highest crossarm."""
    spacing: Annotated[float, Field(ge=0.3, le=2), NUMERIC] = 0.7
    """Between neighbouring phases: across the line, or upwards in a vertical layout."""
    offset: Annotated[float, Field(ge=0.25, le=2), NUMERIC] = 0.6
    """From the pole's axis to the nearest conductor, where a circuit is on one side of the pole."""
    order: tuple[Phase, Phase, Phase] = ("A", "B", "C")
    """The phases from +X to -X, or from the top down. A second circuit mirrors the first."""
    span: Annotated[float, Field(ge=20, le=200), NUMERIC] = 50
    sag: Annotated[float, Field(ge=0, le=3), NUMERIC] = 0.5
    conductor_radius: Annotated[float, Field(ge=0.002, le=0.02), NUMERIC] = dimensions.Conductor.RADIUS
    sheathed: bool = False
    """The conductors have a sheath. It is not rated insulation, so they are judged as bare."""
    conductors: dict[Phase, ConductorSpec] = Field(default_factory=dict)
    arresters: tuple[Phase, ...] | None = None
    """The phases that have one. By default all do, if there is one circuit and it is not vertical."""
    disconnectors: tuple[Phase, ...] | None = None
    """Like `arresters`."""
    open_disconnectors: tuple[Phase, ...] = ()

    @property
    def phases(self) -> tuple[str, ...]:
        return PHASES[: 3 * self.circuits]

    def fitted_with(self, equipment: str) -> tuple[str, ...]:
        listed: tuple[str, ...] | None = getattr(self, equipment)
        usual = self.phases if self.circuits == 1 and self.layout != "vertical" else ()
        return usual if listed is None else listed

    @model_validator(mode="after")
    def _names_its_own_phases(self) -> Self:
        if sorted(self.order) != ["A", "B", "C"]:
            raise ValueError("'order' holds A, B and C, once each")
        for key in ("conductors", "arresters", "disconnectors", "open_disconnectors"):
            if absent := set(getattr(self, key) or ()) - set(self.phases):
                raise ValueError(f"'{key}' names {min(absent)}, but the pole has one circuit")
        if absent := set(self.open_disconnectors) - set(self.fitted_with("disconnectors")):
            raise ValueError(f"'open_disconnectors' names {min(absent)}, which has no disconnector")
        return self
