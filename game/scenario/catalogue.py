"""The tools and items that a scenario can name by kind."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along
from game.scenario.dimensions import Arrester, Coupler, Gripper, HookRod, Lead, LineCover, Rod, Stripper, TapClamp
from game.scenario.movables import Item, Skill
from game.scenario.parts import Look, Part, Piece, Potential
from game.scenario.shapes import Capsule, capsule

METAL, INSULATING = Potential.FLOATING, Potential.INSULATING
HEAD = "head"
"""The terminal of a tool's metal that its insulation separates from the arm."""


def upright(bottom: float, top: float, radius: float, overhang: float = 0.6) -> Capsule:
    """Enclose a cylinder on the Z axis, trading a little width for ends that stand out by `overhang` radii."""
    inset = min(radius * (1 - overhang**2) / (2 * overhang), (top - bottom) / 2)
    return capsule((0, 0, bottom + inset), (0, 0, top - inset), math.hypot(radius, inset))


def coupler(name: str) -> Part:
    return Part(name, (Piece(upright(0, Coupler.LENGTH, Coupler.RADIUS, 0.5), METAL),), (Look("coupler"),))


def lead_clamp() -> Piece:
    return Piece(capsule((0, 0, 0), (0, 0, -Lead.CLAMP_LENGTH), Lead.CLAMP_RADIUS), METAL)


def _gripper(name: str) -> Item:
    # Two bars across the fingers hold them at any opening.
    out = (Gripper.OPENING + Gripper.FINGER_RADIUS) / 2
    bars = [capsule((0, -out, z), (0, out, z), 0.03) for z in (Gripper.BODY_LENGTH + 0.02, Gripper.LENGTH - 0.023)]
    shapes = [upright(0, Gripper.BODY_LENGTH, Gripper.BODY_RADIUS, 0.5), *bars]
    part = Part(name, tuple(Piece(shape, METAL) for shape in shapes), (Look("gripper"),))
    return Item(part, "gripper", Gripper.MASS, np.array([0, 0, 0.06]), tip=pose((0, 0, Gripper.TIP_AT)))


def _rod(name: str, kind: str = "clamp-rod", insulation: float = Rod.INSULATION) -> Item:
    head_at = Rod.FERRULE_LENGTH + insulation
    end = head_at + Rod.HEAD_LENGTH
    pieces = [
        Piece(upright(0, Rod.FERRULE_LENGTH, Rod.FERRULE_RADIUS, 0.5), METAL),
        Piece(capsule((0, 0, Rod.FERRULE_LENGTH), (0, 0, head_at), Rod.RADIUS), INSULATING),
        Piece(capsule((0, 0, head_at), (0, 0, end), Rod.HEAD_RADIUS), METAL, HEAD),
    ]
    part = Part(name, tuple(pieces), (Look(kind),))
    return Item(part, kind, Rod.MASS, np.array([0, 0, 0.5 * end]), tip=pose((0, 0, end)))


def _with_head(rod: Item, skill: Skill, mass: float, shape: Capsule, tip: Floats) -> Item:
    """Add to a rod's head. The shape and the new tip are given from the rod's end."""
    assert rod.tip is not None
    part = replace(rod.part, pieces=(*rod.part.pieces, Piece(shape.moved(rod.tip), METAL, HEAD)))
    centre = (Rod.MASS * rod.centre_of_mass + (mass - Rod.MASS) * rod.tip[:3, 3]) / mass
    return replace(rod, part=part, mass=mass, centre_of_mass=centre, tip=rod.tip @ tip, skill=skill)


def _sideways(length: float) -> Floats:
    return pose_along((-length, 0, 0), (-1, 0, 0), (0, 0, 1))


def _socket_rod(name: str) -> Item:
    socket = capsule((0, 0, 0), (0.01 - Rod.SOCKET_LENGTH, 0, 0), Rod.HEAD_RADIUS)
    return _with_head(_rod(name, "socket-rod"), Skill.TURN_NUTS, Rod.MASS, socket, _sideways(Rod.SOCKET_LENGTH))


def _hook_rod(name: str) -> Item:
    finger = capsule((0, 0, 0), (-HookRod.FINGER_LENGTH - 0.02, 0, 0), HookRod.FINGER_RADIUS)
    rod = _rod(name, "hook-rod", HookRod.INSULATION)
    return _with_head(rod, Skill.HOOK, HookRod.MASS, finger, _sideways(HookRod.FINGER_LENGTH))


def _stripper_rod(name: str) -> Item:
    half, out = Stripper.WIDTH / 2, Stripper.RADIUS
    drum = capsule((0, -half, out), (0, half, out), Stripper.RADIUS)
    return _with_head(_rod(name, "stripper-rod"), Skill.STRIP, Stripper.MASS, drum, pose((0, 0, out)))


def _tap_clamp(name: str) -> Item:
    half, low = TapClamp.HALF_LENGTH, -TapClamp.DROP
    shapes = capsule((0, 0, 0), (0, 0, low), TapClamp.RADIUS), capsule((0, -half, low), (0, half, low), TapClamp.RADIUS)
    part = Part(name, tuple(Piece(shape, METAL) for shape in shapes), (Look("tap-clamp"),))
    grip = pose_along((TapClamp.RADIUS, 0, low), (-0.8, 0, 0.6))
    return Item(part, "tap-clamp", TapClamp.MASS, np.array([0, 0, 0.7 * low]), grip)


def _arrester(name: str) -> Item:
    cap, top, lug = Arrester.CAP_HEIGHT, Arrester.HEIGHT, Arrester.CAP_HEIGHT / 2
    pieces = (
        Piece(upright(0, cap, Arrester.CAP_RADIUS, 0.5), METAL, "foot"),
        Piece(capsule((0, 0, lug), (Arrester.LUG_LENGTH, 0, lug), Arrester.LUG_RADIUS), METAL, "foot"),
        Piece(upright(cap, top - cap, Arrester.SHED_RADIUS), INSULATING),
        Piece(upright(top - cap, top, Arrester.CAP_RADIUS, 0.5), METAL, "top"),
    )
    middle = np.array([0, 0, top / 2])
    return Item(
        Part(name, pieces, (Look("arrester"),)), "arrester", Arrester.MASS, middle, pose_along(middle, (-1, 0, 0))
    )


def _line_cover(name: str) -> Item:
    half, knob = LineCover.LENGTH / 2, (LineCover.HANDLE_LENGTH, 0, 0)
    pieces = (
        Piece(capsule((0, -half, 0), (0, half, 0), LineCover.RADIUS), INSULATING, encloses=True),
        Piece(capsule((LineCover.RADIUS, 0, 0), knob, LineCover.HANDLE_RADIUS), INSULATING),
    )
    # The knob takes the rod from below and to one side, where a crew would stand.
    grip = pose_along(knob, (-0.36, 0.35, 0.87))
    return Item(Part(name, pieces, (Look("line-cover"),)), "line-cover", LineCover.MASS, np.array([0.03, 0, 0]), grip)


KINDS: dict[str, Callable[[str], Item]] = {
    "gripper": _gripper,
    "clamp-rod": _rod,
    "socket-rod": _socket_rod,
    "hook-rod": _hook_rod,
    "stripper-rod": _stripper_rod,
    "tap-clamp": _tap_clamp,
    "arrester": _arrester,
    "line-cover": _line_cover,
}
