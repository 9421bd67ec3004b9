"""The scenario file, key by key. docs/scenarios.md explains each."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from game.scenario.files import Schema
from game.scenario.geometry_schema import (
    NUMERIC,
    BoxSpec,
    CapsuleSpec,
    CylinderSpec,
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
from game.scenario.pole_schema import PoleSpec
from game.scenario.rules import DEFAULT_RULES
from game.scenario.shapes import Shape

FORMAT = 1
MOST_PARTS = 20_000


def _any_case(value: object) -> object:
    return {potential.lower(): potential for potential in Potential}.get(str(value).strip().lower(), value)


PotentialName = Annotated[Potential, BeforeValidator(_any_case)]


class PartSpec(Schema):
    name: Name
    potential: PotentialName
    capsule: CapsuleSpec | None = None
    box: BoxSpec | None = None
    cylinder: CylinderSpec | None = None
    cover: bool = False

    def shape(self) -> Shape:
        if self.cylinder:
            return self.cylinder.enclosed()
        exact = self.capsule or self.box
        assert exact is not None
        return exact.build()

    @model_validator(mode="after")
    def _has_one_shape(self) -> Self:
        if [self.capsule, self.box, self.cylinder].count(None) != 2:
            raise ValueError("a part has one shape: a 'capsule', a 'box' or a 'cylinder'")
        if self.cover and (self.capsule is None or self.potential is not Potential.INSULATING):
            raise ValueError("a cover is an insulating capsule")
        return self


class EquipmentSpec(PoseSpec):
    """A `kind` from the library, or a `model` file that `liveline model import` wrote."""

    name: Name
    kind: Name | None = None
    model: Annotated[str, Field(min_length=1)] | None = None
    potential: PotentialName | None = None
    """Of all of a model, or of a kind's bare metal."""

    @model_validator(mode="after")
    def _is_described_once(self) -> Self:
        if (self.kind is None) == (self.model is None):
            raise ValueError("equipment has either a 'kind' or a 'model'")
        if self.model and self.potential is None:
            raise ValueError("a 'model' needs a 'potential'; 'live' is the safe one if it is not known")
        return self


class SwitchSpec(Schema):
    name: Name
    hinge: Point
    closed_tip: Point
    open_tip: Point
    radius: Positive = 0.015
    open: bool = False

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if self.hinge in (self.closed_tip, self.open_tip):
            raise ValueError("a blade's tip cannot be at its 'hinge'")
        return self


class SeatSpec(PoseSpec):
    name: Name
    rests_on: Name
    lift: Direction = (0, 0, 1)
    nut: PoseSpec | None = None
    keeps: Name | None = None
    sheathed: bool = False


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
        own = self.capsule or self.insulating or self.cover or self.mass_kg or self.grip != PoseSpec()
        if (self.kind and own) or not (self.kind or (self.capsule and self.mass_kg)):
            raise ValueError("an item has either a 'kind', or a 'capsule' and a 'mass_kg'")
        if self.seat and self.held_by:
            raise ValueError("an item starts either on a 'seat' or 'held_by' an arm")
        return self


class LeadSpec(Schema):
    name: Name
    ends: Annotated[dict[Name, Name | None], Field(min_length=2, max_length=2)]
    length: Positive
    swing_deg: Annotated[float, Field(ge=0, le=90), NUMERIC] = 45


class ArmSpec(Schema):
    name: Name
    model: Name
    base: PoseSpec | None = None
    tool: Name | None = None
    start_deg: SixAngles = (0, -90, 0, -90, 0, 0)
    insulated: bool = False


class TruckSpec(Schema):
    xy: tuple[Number, Number]
    yaw_deg: Number = 90


class PlatformSpec(Schema):
    xyz: Point
    yaw_deg: Number = 0
    tilt_deg: tuple[Number, Number] = (0, 0)
    """Roll and pitch."""
    arm_spacing: Annotated[float, Field(ge=0.3, le=1.0), NUMERIC] = 0.7
    truck: TruckSpec | None = None
    fittings: tuple[PartSpec, ...] = ()
    seats: tuple[SeatSpec, ...] = ()

    def at(self, placed: PoseSpec) -> Self:
        return self.model_copy(update={"xyz": placed.xyz, "tilt_deg": placed.rpy_deg[:2], "yaw_deg": placed.rpy_deg[2]})


class MarginSpec(Schema):
    tracking: Distance = 0.005
    calibration: Distance = 0.015
    alignment: Distance = 0.0
    """How far the site may be from its description. `liveline align` writes it."""


class SpeedSpec(Schema):
    joint_deg_s: Annotated[float, Field(ge=1, le=180), NUMERIC] = 60
    joint_acceleration_deg_s2: Annotated[float, Field(ge=1, le=800), NUMERIC] = 90


class ScenarioSpec(Schema):
    format: Literal[1]
    title: str = ""
    summary: str = ""
    """One sentence, for a menu."""
    drill: bool = False
    """An exercise for a beginner, and no real job."""
    rules: Name = DEFAULT_RULES
    altitude_m: Number = 0
    dead: bool = False
    margin: MarginSpec = MarginSpec()
    speed: SpeedSpec = SpeedSpec()
    pole: PoleSpec | None = None
    platform: PlatformSpec | None = None
    arms: Annotated[tuple[ArmSpec, ...], Field(min_length=1, max_length=4)]
    parts: Annotated[tuple[PartSpec, ...], Field(max_length=MOST_PARTS)] = ()
    equipment: Annotated[tuple[EquipmentSpec, ...], Field(max_length=MOST_PARTS)] = ()
    switches: tuple[SwitchSpec, ...] = ()
    seats: tuple[SeatSpec, ...] = ()
    items: tuple[ItemSpec, ...] = ()
    leads: tuple[LeadSpec, ...] = ()
    job: tuple[Step, ...] = ()
    moved: dict[Name, PoseSpec] = Field(default_factory=dict)
    """Where parts or seats were seen to be, instead of where they are described."""

    @model_serializer(mode="wrap")
    def _without_absent_pole(self, dump: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        """A null pole would read back as the standard one. A return type would replace the fields' schema."""
        return {key: value for key, value in dump(self).items() if key != "pole" or self.pole}

    @field_validator("parts", "equipment", "switches", "seats", "items", "leads", "job", mode="before")
    @classmethod
    def _left_empty(cls, value: Any) -> Any:
        return () if value is None else value

    @field_validator("title", "summary", mode="before")
    @classmethod
    def _untitled(cls, value: Any) -> Any:
        return "" if value is None else value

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
