"""How files write names, points, poses and shapes."""

from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from game.arrays import Floats
from game.kinematics.frames import pose
from game.scenario.files import Schema
from game.scenario.shapes import Box, Capsule, box, capsule

FARTHEST = 10_000.0


def _not_a_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not yes or no")
    return value


def _not_zero(vector: tuple[float, float, float]) -> tuple[float, float, float]:
    if max(map(abs, vector)) < 1e-9:
        raise ValueError("a direction cannot be zero")
    return vector


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Number = Annotated[float, BeforeValidator(_not_a_truth_value), Field(ge=-FARTHEST, le=FARTHEST)]
Positive = Annotated[Number, Field(gt=0)]
Distance = Annotated[Number, Field(ge=0)]
Point = tuple[Number, Number, Number]
Direction = Annotated[Point, AfterValidator(_not_zero)]
SixAngles = tuple[Number, Number, Number, Number, Number, Number]


class PoseSpec(Schema):
    xyz: Point = (0, 0, 0)
    rpy_deg: Point = (0, 0, 0)

    def build(self) -> Floats:
        return pose(self.xyz, np.radians(self.rpy_deg))


class CapsuleSpec(Schema):
    start: Point = Field(alias="from")
    end: Point = Field(alias="to")
    radius: Distance

    def build(self) -> Capsule:
        return capsule(self.start, self.end, self.radius)


class BoxSpec(Schema):
    centre: Point
    size: tuple[Positive, Positive, Positive]
    rpy_deg: Point = (0, 0, 0)

    def build(self) -> Box:
        return box(self.centre, self.size, np.radians(self.rpy_deg))
