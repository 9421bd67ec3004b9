"""Wind across the line. All the room that it can swing things through is judged, so a proof holds in every gust."""

import math
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from game.arrays import Floats
from game.scenario.conductors import conductors_of
from game.scenario.parts import Part
from game.scenario.scenario import Scenario
from game.scenario.shapes import capsule

STRONGEST = 15.0
"""In m/s. Crews stop at about 10."""
_GUST = 1.3
_DRAG_PER_WEIGHT = 0.5 * 1.225 * 1.1 * 0.015 / (0.467 * 9.81)
"""For each (m/s)²: air, a stranded cylinder's drag coefficient, and LGJ-120/20's diameter and weight."""
_NEAR, _PITCH = 2.5, 0.25


def swing_angle(speed: float) -> float:
    """Return how far a gust swings what hangs, in radians."""
    return math.atan(_DRAG_PER_WEIGHT * (_GUST * speed) ** 2)


def sway(speed: float, time: float, seed: float = 0.0) -> float:
    """Return the angle at one moment, for drawing. It stays within `swing_angle`."""
    return swing_angle(speed) * (0.3 + 0.45 * math.sin(4.4 * time + seed) + 0.25 * math.sin(0.9 * time + 2 * seed))


@lru_cache(maxsize=4)
def swept_conductors(scenario: Scenario, speed: float) -> dict[str, Part]:
    """Return each of the pole's conductors, thickened to hold all of its swing about the line of its supports."""
    pole, parts, swept = scenario.spec.pole, {part.name: part for part in scenario.inventory.parts}, {}
    chord = 2 * math.sin(swing_angle(speed) / 2)
    for conductor in conductors_of(pole) if pole and speed else ():
        part, points = parts[conductor.name], np.array(conductor.points())
        y = points[:, 1] - conductor.support[1]
        stations = np.union1d(y.round(9), np.arange(-_NEAR, _NEAR + _PITCH / 2, _PITCH))
        path: Floats = np.column_stack([np.interp(stations, y, axis) for axis in points.T])
        radii = part.pieces[0].shape.axis()[2] + chord * np.abs(path[:, 2] - conductor.support[2])
        shapes = (capsule(*ends, max(widths)) for ends, widths in zip(pairwise(path), pairwise(radii), strict=True))
        swept[part.name] = replace(part, pieces=tuple(replace(part.pieces[0], shape=shape) for shape in shapes))
    return swept
