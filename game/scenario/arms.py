"""The arm types in config/arms/."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from game.errors import InputError, unknown_name
from game.kinematics.arm import LINK_NAMES, ArmModel, dh_chain
from game.scenario.files import Document, Schema, shipped
from game.scenario.geometry_schema import CapsuleSpec
from game.scenario.shapes import Capsule, Shape


class _JointSpec(Schema):
    a: float
    d: float
    alpha_deg: float
    limit_deg: float
    top_speed_deg_s: float


class _LinkCapsuleSpec(CapsuleSpec):
    never_touches: str | tuple[str, ...] = ()

    def links_apart(self) -> tuple[int, ...]:
        names = (self.never_touches,) if isinstance(self.never_touches, str) else self.never_touches
        return tuple(map(LINK_NAMES.index, names))


class _ArmSpec(Schema):
    joints: tuple[_JointSpec, ...]
    payload_kg: float
    wrist_moment_nm: float
    capsules: dict[str, tuple[_LinkCapsuleSpec, ...]]


@dataclass(frozen=True, eq=False)
class ArmType:
    model: ArmModel
    capsules: tuple[tuple[Capsule, ...], ...]
    """For each link, in its DH frame."""
    never_touches: dict[Shape, tuple[int, ...]]
    """For some capsules, the links that they may overlap although the real parts cannot meet."""


@cache
def arm_type(name: str) -> ArmType:
    known = shipped("arms")
    if name.lower() not in known:
        raise InputError(unknown_name("arm model", name, known))
    spec = Document(known[name.lower()]).read(_ArmSpec)
    dh = np.array([(0.0, joint.a, joint.d, np.radians(joint.alpha_deg)) for joint in spec.joints])
    model = ArmModel(
        name=name.lower(),
        dh=dh,
        chain=dh_chain(dh),
        joint_limits=np.radians([(-joint.limit_deg, joint.limit_deg) for joint in spec.joints]),
        top_speed=np.radians([joint.top_speed_deg_s for joint in spec.joints]),
        payload=spec.payload_kg,
        wrist_moment=spec.wrist_moment_nm,
    )
    links = [{shape.build(): shape.links_apart() for shape in spec.capsules[link]} for link in LINK_NAMES]
    never_touches: dict[Shape, tuple[int, ...]] = {
        shape: others for link in links for shape, others in link.items() if others
    }
    return ArmType(model, tuple(map(tuple, links)), never_touches)


def arm_model(name: str) -> ArmModel:
    """Return the kinematics of a shipped arm: "ur3", "ur5" or "ur10", or one of those with an "e"."""
    return arm_type(name).model
