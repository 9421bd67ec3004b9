"""The visits that work a blade or strip a conductor."""

import math
from dataclasses import replace
from itertools import product

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along, transformed
from game.planning.visit import Passage, Stroke, Visit
from game.scenario.movables import Seat, SiteState, Switch

_STRIPPING = 4.0
"""Seconds that the stripper turns."""
_HOOKINGS = np.array([pose(rpy=np.radians((0, -slant, roll))) for roll, slant in product(range(0, 360, 15), (8, 22))])
"""The rod may come from any direction in the blade's plane, and leans a little out of it."""
_AROUND_A_WIRE = np.array(
    [pose(rpy=(0, turn, 0)) @ pose(rpy=(0, 0, roll)) for turn in np.radians(range(0, 360, 20)) for roll in (0, math.pi)]
)


def blade_visit(
    name: str, switch: Switch, state: SiteState, arm: int, to_open: bool, tip: Floats, passage: Passage
) -> Visit:
    """The finger goes through the ring from either side. A stroke that was cut short goes on from the `tip`."""
    angle = switch.angle_at(tip[:3, 3]) if name in state.swinging else switch.angle * (not to_open)
    others = {blade: by for blade, by in state.swinging.items() if blade != name}
    opened = state.open_switches | {name} if to_open else state.open_switches - {name}
    after = replace(state, swinging=others, open_switches=opened)
    along, _, axis, hinge = switch.hinge[:3].T
    ring = transformed(switch.turned(angle), switch.ring)
    tips = [each for side in (1, -1) for each in pose_along(ring, side * axis, along) @ _HOOKINGS]
    if name in state.swinging and math.dist(tip[:3, 3], ring) < 1e-3:
        tips = [tip]
    stroke = Stroke(replace(state, swinging={**others, name: arm}), hinge, axis, switch.angle * to_open - angle)
    return Visit([(each, after) for each in tips], None if tips[0] is tip else passage, passage, stroke=stroke)


def stripping_visit(seat: Seat, state: SiteState, passage: Passage) -> Visit:
    """The drum slips over the conductor from any side."""
    after = replace(state, stripped=state.stripped | {seat.name})
    return Visit([(tip, after) for tip in seat.pose @ _AROUND_A_WIRE], passage, passage, seconds=_STRIPPING)
