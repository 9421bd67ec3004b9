"""One line of the vision feed."""

import json
import math
from typing import Any, Literal, Self

import numpy as np
from pydantic import ValidationError, model_validator

from game.arrays import Floats
from game.errors import InputError
from game.kinematics.frames import pose, rotation_matrix
from game.scenario.files import Schema, explained, spelt
from game.scenario.geometry_schema import Name, Number, Point


class Sighting(Schema):
    """With no orientation, the part keeps the one it has. `{}` only says that the sender is alive."""

    part: Name | None = None
    xyz: Point | None = None
    rpy_deg: Point | None = None
    rotation_vector: Point | None = None
    quaternion_xyzw: tuple[Number, Number, Number, Number] | None = None
    frame: Literal["world", "platform"] = "world"
    last: bool = False
    """The part stays here, and its silence from now on is no fault."""

    @model_validator(mode="after")
    def _is_one_pose(self) -> Self:
        if self.model_fields_set and (self.part is None or self.xyz is None):
            raise ValueError("a pose needs 'part' and 'xyz'")
        if [self.rpy_deg, self.rotation_vector, self.quaternion_xyzw].count(None) < 2:
            raise ValueError("give at most one of 'rpy_deg', 'rotation_vector' and 'quaternion_xyzw'")
        if self.rotation_vector and math.hypot(*self.rotation_vector) > math.tau:
            raise ValueError("'rotation_vector' is in radians, but these can only be degrees")
        if self.quaternion_xyzw and abs(math.hypot(*self.quaternion_xyzw) - 1) > 0.01:
            raise ValueError("'quaternion_xyzw' must have a length of 1")
        return self

    def in_world(self, world_T_frame: Floats, before: Floats) -> Floats:
        assert self.xyz is not None
        seen, vector = pose(self.xyz, np.radians(self.rpy_deg or (0, 0, 0))), self.rotation_vector
        if self.quaternion_xyzw:
            *axis, w = self.quaternion_xyzw
            sine = math.hypot(*axis)
            seen[:3, :3] = rotation_matrix(np.multiply(axis, 2 * math.atan2(sine, w) / (sine or 1)))
        elif vector:
            seen[:3, :3] = rotation_matrix(vector)
        seen = world_T_frame @ seen
        if not (self.rpy_deg or vector or self.quaternion_xyzw):
            seen[:3, :3] = before[:3, :3]
        return seen


def parse_sighting(line: bytes) -> Sighting:
    try:
        return Sighting.model_validate(json.loads(line, object_pairs_hook=_without_repeats))
    except ValidationError as error:
        raise InputError(spelt(*explained(error.errors()[0]))) from None
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not one JSON object: {error}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = [key for key, _ in pairs]
    if len(set(keys)) < len(keys):
        raise InputError(f"'{max(keys, key=keys.count)}' is given twice")
    return dict(pairs)
