"""The scenario file, key by key. docs/scenarios.md explains each."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from game.scenario.files import Schema
from game.scenario.geometry_schema import (
    BoxSpec,
    CapsuleSpec,
    Direction,
    Distance,
    Name,
    Number,
    Point,
    PoseSpec,
    Positive,
    SixAngles,
)
from game.scenario.job import Step
from game.scenario.parts import Potential
from game.scenario.rules import DEFAULT_RULES

FORMAT = 1


def _any_case(value: object) -> object:
    return {potential.lower(): potential for potential in Potential}.get(str(value).strip().lower(), value)


PotentialName = Annotated[Potential, BeforeValidator(_any_case)]


class PartSpec(Schema):
    name: Name
    potential: PotentialName
    capsule: CapsuleSpec | None = None
    box: BoxSpec | None = None
    cover: bool = False

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if (self.capsule is None) == (self.box is None):
            raise ValueError("a part has either a 'capsule' or a 'box'")
        if self.cover and (self.capsule is None or self.potential is not Potential.INSULATING):
            raise ValueError("a cover is an insulating capsule")
        return self


class SwitchSpec(Schema):
    name: Name
    hinge: Point
    closed_tip: Point
    open_tip: Point
    radius: Positive = 0.015
    open: bool = False


class SeatSpec(PoseSpec):
    name: Name
    rests_on: Name
    lift: Direction = (0, 0, 1)
    nut: PoseSpec | None = None
    keeps: Name | None = None


class ItemSpec(Schema):
    """A library `kind`, or else a shape and mass of the user's own."""

    name: Name
    seat: Name | None = None
    held_by: Name | None = None
    kind: Name | None = None
    capsule: CapsuleSpec | None = None
    insulating: bool = False
    cover: bool = False
    mass_kg: Positive | None = None
    grip: PoseSpec = PoseSpec()

    @model_validator(mode="after")
    def _is_described_once(self) -> Self:
        own = self.model_fields_set & {"capsule", "insulating", "cover", "mass_kg", "grip"}
        if (self.kind and own) or not (self.kind or (self.capsule and self.mass_kg)):
            raise ValueError("an item has either a 'kind', or a 'capsule' and a 'mass_kg'")
        if self.seat and self.held_by:
            raise ValueError("an item starts either on a 'seat' or 'held_by' an arm")
        return self


class LeadSpec(Schema):
    name: Name
    ends: Annotated[dict[Name, Name | None], Field(min_length=2, max_length=2)]
    length: Positive
    swing_deg: Annotated[Number, Field(ge=0, le=90)] = 45


class ArmSpec(Schema):
    name: Name
    model: Name
    base: PoseSpec | None = None
    tool: Name | None = None
    start_deg: SixAngles = (0, -90, 0, -90, 0, 0)
    insulated: bool = False


class PoleSpec(Schema):
    span: Annotated[Number, Field(ge=20, le=200)] = 50
    sag: Annotated[Number, Field(ge=0, le=3)] = 0.5
    open_disconnectors: tuple[Literal["A", "B", "C"], ...] = ()


class TruckSpec(Schema):
    xy: tuple[Number, Number]
    yaw_deg: Number = 90


class PlatformSpec(Schema):
    xyz: Point
    yaw_deg: Number = 0
    arm_spacing: Annotated[Number, Field(ge=0.3, le=1.0)] = 0.7
    truck: TruckSpec | None = None
    fittings: tuple[PartSpec, ...] = ()
    seats: tuple[SeatSpec, ...] = ()


class MarginSpec(Schema):
    tracking: Distance = 0.005
    calibration: Distance = 0.015


class SpeedSpec(Schema):
    joint_deg_s: Annotated[Number, Field(ge=1, le=180)] = 60
    joint_acceleration_deg_s2: Annotated[Number, Field(ge=1, le=800)] = 90


class ScenarioSpec(Schema):
    format: Literal[1]
    title: str = ""
    rules: Name = DEFAULT_RULES
    altitude_m: Number = 0
    dead: bool = False
    margin: MarginSpec = MarginSpec()
    speed: SpeedSpec = SpeedSpec()
    pole: PoleSpec | None = None
    platform: PlatformSpec | None = None
    arms: Annotated[tuple[ArmSpec, ...], Field(min_length=1, max_length=4)]
    parts: Annotated[tuple[PartSpec, ...], Field(max_length=20_000)] = ()
    switches: tuple[SwitchSpec, ...] = ()
    seats: tuple[SeatSpec, ...] = ()
    items: tuple[ItemSpec, ...] = ()
    leads: tuple[LeadSpec, ...] = ()
    job: tuple[Step, ...] = ()

    @field_validator("parts", "switches", "seats", "items", "leads", "job", mode="before")
    @classmethod
    def _left_empty(cls, value: Any) -> Any:
        return () if value is None else value

    @field_validator("pole", mode="before")
    @classmethod
    def _standard_pole(cls, value: Any) -> Any:
        """A bare `pole:` asks for the standard pole; it must never read as no pole."""
        return {} if value is None else value

    @model_validator(mode="before")
    @classmethod
    def _not_from_a_later_release(cls, data: Any) -> Any:
        if isinstance(data, dict) and isinstance(data.get("format"), int) and data["format"] > FORMAT:
            raise ValueError(f"is in format {data['format']}, from a later Liveline; this one reads format {FORMAT}")
        return data
