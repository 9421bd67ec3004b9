"""Installed equipment, as parts in their own frames."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from game.kinematics.frames import pose, pose_along
from game.scenario.catalogue import INSULATING, KINDS, METAL, upright
from game.scenario.dimensions import (
    Crossarm,
    Disconnector,
    Insulator,
    Outrigger,
    Pole,
    Standoff,
    Stirrup,
    Termination,
    TopBracket,
)
from game.scenario.movables import Switch
from game.scenario.parts import Finish, Look, Part, Piece, Potential
from game.scenario.shapes import box, capsule

EARTH = Potential.EARTH


def strand(name: str, points: Sequence[ArrayLike], radius: float, potential: Potential, finish: Finish) -> Part:
    """A conductor or a fixed lead through the given points."""
    pieces = tuple(Piece(capsule(a, b, radius), potential, finish=finish) for a, b in pairwise(points))
    return Part(name, pieces, origin=pose(points[0]))


def pole(name: str, height: float = Pole.HEIGHT) -> Part:
    """The standard pole's model is sunk into the ground for a lower one, and stretched for a higher one."""
    rise, heights = height - Pole.HEIGHT, np.linspace(0, height - 0.05, 7)
    shapes = (capsule((0, 0, low), (0, 0, high), Pole.radius(low - rise)) for low, high in pairwise(heights))
    look = Look("pole", pose((0, 0, min(rise, 0))), max(height / Pole.HEIGHT, 1))
    return Part(name, tuple(Piece(shape, EARTH) for shape in shapes), (look,))


def crossarm(name: str, ends: tuple[float, float] = (0, 0)) -> Part:
    """It is extended to `ends`, its lowest and highest X, if they lie beyond the standard length."""
    angle = box((0, 0, 0), (Crossarm.LENGTH, Crossarm.FLANGE, Crossarm.FLANGE))
    strap = box((0, Crossarm.STANDOFF, 0), (2 * Crossarm.STRAP_RADIUS, 2 * Crossarm.STRAP_RADIUS, Crossarm.FLANGE))
    pieces, half = [Piece(angle, EARTH), Piece(strap, EARTH)], Crossarm.LENGTH / 2
    for low, high in ((ends[0], -half), (half, ends[1])):
        if high - low > 1e-6:
            extension = box(((low + high) / 2, 0, 0), (high - low, Crossarm.FLANGE, Crossarm.FLANGE))
            pieces.append(Piece(extension, EARTH, finish=Finish.STEEL))
    return Part(name, tuple(pieces), (Look("crossarm"),))


def top_bracket(name: str) -> Part:
    shape = upright(-TopBracket.DEPTH, TopBracket.HEIGHT, TopBracket.RADIUS, 0.5)
    return Part(name, (Piece(shape, EARTH),), (Look("top-bracket"),))


def insulator(name: str) -> Part:
    foot = Piece(upright(0, Insulator.FOOT_HEIGHT, Insulator.FOOT_RADIUS), EARTH)
    body = Piece(upright(Insulator.FOOT_HEIGHT, Insulator.HEIGHT, Insulator.SHED_RADIUS), INSULATING)
    return Part(name, (foot, body), (Look("insulator"),))


def stirrup(name: str) -> Part:
    half, drop = Stirrup.WIDTH / 2, Stirrup.DROP
    corners = [(0, -half, 0), (0, -half, -drop), (0, half, -drop), (0, half, 0)]
    return Part(
        name, tuple(Piece(capsule(a, b, Stirrup.RADIUS), METAL) for a, b in pairwise(corners)), (Look("stirrup"),)
    )


def outrigger(name: str) -> Part:
    depth, at = Outrigger.HEIGHT, -Outrigger.ARRESTER_AT
    channel = box((0, -Outrigger.LENGTH / 2, -depth / 2), (Outrigger.WIDTH, Outrigger.LENGTH, depth))
    nut = capsule((0, at, -depth), (0, at, -depth - Outrigger.NUT_DROP), Outrigger.NUT_RADIUS)
    return Part(name, (Piece(channel, EARTH), Piece(nut, EARTH)), (Look("outrigger"),))


def standoff(name: str) -> Part:
    return Part(name, (Piece(upright(0, Standoff.HEIGHT, Standoff.RADIUS), INSULATING),), (Look("standoff"),))


def disconnector(name: str) -> Part:
    size = (Disconnector.BASE_WIDTH, Disconnector.BASE_LENGTH, Disconnector.BASE_HEIGHT)
    pieces = [Piece(box((0, size[1] / 2, size[2] / 2), size), EARTH)]
    for terminal, at in (("jaw", Disconnector.JAW_AT), ("hinge", Disconnector.HINGE_AT)):
        post = upright(size[2], size[2] + Disconnector.POST_HEIGHT, Disconnector.POST_RADIUS).moved(pose((0, at, 0)))
        contact = (0, at, Disconnector.BLADE_AT)
        pieces += [
            Piece(post, INSULATING),
            Piece(capsule(contact, contact, Disconnector.CONTACT_RADIUS), METAL, terminal),
        ]
    return Part(name, tuple(pieces), (Look("disconnector"),))


def switch(name: str) -> Switch:
    """The blade, in its disconnector's frame."""
    closed = _blade(name, False)
    return Switch.between(closed, _blade(name, True), closed.pieces[1].shape.axis()[0])


def _blade(name: str, is_open: bool) -> Part:
    ring = (-Disconnector.RING_RISE, 0, Disconnector.RING_AT)
    bar = capsule((0, 0, 0), (0, 0, Disconnector.HINGE_AT - Disconnector.JAW_AT), Disconnector.BLADE_RADIUS)
    pieces = (Piece(bar, METAL), Piece(capsule(ring, ring, Disconnector.RING_RADIUS), METAL))
    angle = math.radians(Disconnector.OPEN_DEG) if is_open else 0.0
    hinge = pose_along((0, Disconnector.HINGE_AT, Disconnector.BLADE_AT), (0, -math.cos(angle), math.sin(angle)))
    return Part(name, pieces, (Look("disconnector-blade"),)).moved(hinge)


def termination(name: str) -> Part:
    shape = capsule((0, 0, 0), (0, 0, Termination.LENGTH), Termination.SHED_RADIUS)
    return Part(name, (Piece(shape, INSULATING),), (Look("termination"),))


LIBRARY: dict[str, Callable[[str], Part]] = {
    make.__name__.replace("_", "-"): make
    for make in (pole, crossarm, top_bracket, insulator, stirrup, outrigger, standoff, disconnector, termination)
} | {"arrester": lambda name: KINDS["arrester"](name).part}
"""What a scenario can install by kind."""
