"""How files write names, points, poses and shapes."""

import math
from typing import Annotated

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along
from game.scenario.files import Schema
from game.scenario.shapes import Box, Capsule, Shape, box, capsule

FARTHEST = 10_000.0


def _not_a_truth_value(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number, not yes or no")
    return value


def _not_zero(vector: tuple[float, float, float]) -> tuple[float, float, float]:
    if max(map(abs, vector)) < 1e-9:
        raise ValueError("a direction cannot be zero")
    return vector


NUMERIC = BeforeValidator(_not_a_truth_value)
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Number = Annotated[float, Field(ge=-FARTHEST, le=FARTHEST), NUMERIC]
Positive = Annotated[float, Field(gt=0, le=FARTHEST), NUMERIC]
Distance = Annotated[float, Field(ge=0, le=FARTHEST), NUMERIC]
Point = tuple[Number, Number, Number]
Direction = Annotated[Point, AfterValidator(_not_zero)]
SixAngles = tuple[Number, Number, Number, Number, Number, Number]


class PoseSpec(Schema):
    xyz: Point = (0, 0, 0)
    rpy_deg: Point = (0, 0, 0)

    def build(self) -> Floats:
        return pose(self.xyz, np.radians(self.rpy_deg))

    @classmethod
    def of(cls, a_T_b: Floats) -> "PoseSpec":
        (xx, _, _), (yx, yy, yz), (zx, zy, zz) = a_T_b[:3, :3]
        level = math.hypot(xx, yx)
        roll, yaw = (math.atan2(zy, zz), math.atan2(yx, xx)) if level > 1e-9 else (math.atan2(-yz, yy), 0.0)
        angles = np.degrees([roll, math.atan2(-zx, level), yaw])
        return cls(xyz=(a_T_b[:3, 3].round(6) + 0.0).tolist(), rpy_deg=(angles.round(6) + 0.0).tolist())


class CapsuleSpec(Schema):
    start: Point = Field(alias="from")
    end: Point = Field(alias="to")
    radius: Distance

    def build(self) -> Capsule:
        return capsule(self.start, self.end, self.radius)


class CylinderSpec(CapsuleSpec):
    def enclosed(self) -> Shape:
        """Return the capsule or the box around it, whichever is smaller."""
        length, radius = math.dist(self.start, self.end), self.radius
        if length == 0 or math.pi * (length + 4 * radius / 3) <= 4 * length:
            return self.build()
        frame = pose_along(np.add(self.start, self.end) / 2, np.subtract(self.end, self.start))
        return Box(frame, np.array([2 * radius, 2 * radius, length]))


class BoxSpec(Schema):
    centre: Point
    size: tuple[Positive, Positive, Positive]
    rpy_deg: Point = (0, 0, 0)

    def build(self) -> Box:
        return box(self.centre, self.size, np.radians(self.rpy_deg))
