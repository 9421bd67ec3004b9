"""A quintic spline along a path: straight along each edge at a steady speed, and rounded at each corner.

In a corner the velocity changes from one edge's to the next one's. The acceleration rises smoothly, holds, and
falls again, so speed and acceleration keep to their limits by construction, and jerk is continuous.
"""

import numpy as np

from game.arrays import Floats
from game.compiled import compiled
from game.kinematics.curve_kernel import hermite

_RAMP = 0.2
"""The share of a corner's time in which the acceleration rises, and again falls."""
_SHORTEST_CORNER, _SHORTEST_CRUISE = 0.02, 0.002


@compiled
def _corner_times(path: Floats, spans: Floats, top_acceleration: float, velocities: Floats, corners: Floats) -> None:
    """Write the velocity before each point and after the last, and the time that each change of velocity takes."""
    for point in range(len(path)):
        change = 0.0
        for joint in range(path.shape[1]):
            if point < len(spans):
                velocities[point + 1, joint] = (path[point + 1, joint] - path[point, joint]) / spans[point]
            change = max(change, abs(velocities[point + 1, joint] - velocities[point, joint]))
        corners[point] = max(change / ((1 - _RAMP) * top_acceleration), _SHORTEST_CORNER)


@compiled
def rounded_spline(path: Floats, spans: Floats, top_acceleration: float) -> tuple[Floats, Floats]:
    """Return times and coefficients. `spans` holds each edge's least time, and grows until the corners fit."""
    points, joints = path.shape
    velocities, corners = np.zeros((points + 1, joints)), np.empty(points)
    fits = False
    while not fits:
        _corner_times(path, spans, top_acceleration, velocities, corners)
        fits = True
        for edge in range(points - 1):
            shortfall = (0.5 * (corners[edge] + corners[edge + 1]) + _SHORTEST_CRUISE) / spans[edge]
            if shortfall > 1:
                # Small steps, since slowing one edge also shortens its neighbours' corners.
                spans[edge] *= max(shortfall**0.15, 1.002)
                fits = False
    times, knots = np.empty(4 * points), np.zeros((3, 4 * points, joints))
    middle = 0.5 * corners[0]
    for point in range(points):
        half, ramp = 0.5 * corners[point], _RAMP * corners[point]
        for knot, offset in enumerate((-half, ramp - half, half - ramp, half)):
            row, holding = 4 * point + knot, knot in (1, 2)
            times[row] = middle + offset
            for joint in range(joints):
                before, after = velocities[point, joint], velocities[point + 1, joint]
                acceleration = (after - before) / (2 * half - ramp) if holding else 0.0
                cruise, side = (before, 1.0) if knot < 2 else (after, -1.0)
                knots[0, row, joint] = path[point, joint] + cruise * offset + 0.15 * acceleration * ramp * ramp
                knots[1, row, joint] = cruise + side * 0.5 * acceleration * ramp
                knots[2, row, joint] = acceleration
        middle += spans[min(point, points - 2)]
    return times, hermite(times, knots[0], knots[1], knots[2])
