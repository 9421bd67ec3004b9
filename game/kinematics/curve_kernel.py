"""Piecewise quintics. Coefficients are shaped (piece, power, joint), in seconds since the piece began."""

import numpy as np

from game.arrays import Floats
from game.compiled import compiled, inlined


@compiled
def hermite(times: Floats, q: Floats, qd: Floats, qdd: Floats) -> Floats:
    """Return the quintics that meet a position, speed and acceleration at each time."""
    coefficients = np.empty((len(times) - 1, 6, q.shape[1]))
    for piece in range(len(times) - 1):
        span = times[piece + 1] - times[piece]
        rate = 1 / span
        c = coefficients[piece]
        for j in range(q.shape[1]):
            c[0, j], c[1, j], c[2, j] = q[piece, j], qd[piece, j], 0.5 * qdd[piece, j]
            # What a parabola through the start would miss at the end, as accelerations.
            place = ((q[piece + 1, j] - q[piece, j]) * rate - qd[piece, j]) * rate - c[2, j]
            speed = (qd[piece + 1, j] - qd[piece, j]) * rate - qdd[piece, j]
            bend = 0.5 * qdd[piece + 1, j] - c[2, j]
            c[3, j] = (10 * place - 4 * speed + bend) * rate
            c[4, j] = (-15 * place + 7 * speed - 2 * bend) * rate * rate
            c[5, j] = (6 * place - 3 * speed + bend) * rate * rate * rate
    return coefficients


@inlined
def derivative(coefficients: Floats, piece: int, joint: int, order: int, t: float) -> float:
    """Return one joint's position (order 0), speed, acceleration or jerk (order 3)."""
    c3, c4, c5 = coefficients[piece, 3, joint], coefficients[piece, 4, joint], coefficients[piece, 5, joint]
    if order == 3:
        return float(6 * c3 + t * (24 * c4 + t * 60 * c5))
    c2 = coefficients[piece, 2, joint]
    if order == 2:
        return float(2 * c2 + t * (6 * c3 + t * (12 * c4 + t * 20 * c5)))
    c1 = coefficients[piece, 1, joint]
    if order == 1:
        return float(c1 + t * (2 * c2 + t * (3 * c3 + t * (4 * c4 + t * 5 * c5))))
    return float(coefficients[piece, 0, joint] + t * (c1 + t * (c2 + t * (c3 + t * (c4 + t * c5)))))


@inlined
def bounds(coefficients: Floats, piece: int, joint: int, order: int, start: float, end: float) -> tuple[float, float]:
    """Bound a joint's position, speed or acceleration over a stretch of one piece, from below and above.

    The bound is that of the cubic which matches value and slope at both ends (its Bezier points), widened by the
    most that a quintic can differ from that cubic.
    """
    span = end - start
    first, last = (
        derivative(coefficients, piece, joint, order, start),
        derivative(coefficients, piece, joint, order, end),
    )
    second = first + derivative(coefficients, piece, joint, order + 1, start) * span * (1 / 3)
    third = last - derivative(coefficients, piece, joint, order + 1, end) * span * (1 / 3)
    c4, c5 = 24 * coefficients[piece, 4, joint], 120 * coefficients[piece, 5, joint]
    fourth = max(abs(c4 + c5 * start), abs(c4 + c5 * end)) if order == 0 else abs(c5) if order == 1 else 0.0
    rest = fourth * span * span * span * span * (1 / 384)
    return min(min(first, last), min(second, third)) - rest, max(max(first, last), max(second, third)) + rest


@inlined
def is_straight(coefficients: Floats, piece: int) -> bool:
    bend = 0.0
    for power in range(2, 6):
        for joint in range(coefficients.shape[2]):
            bend += abs(coefficients[piece, power, joint])
    return bend == 0.0


@compiled
def ranges(times: Floats, coefficients: Floats, order: int) -> Floats:
    """Return `bounds` over each whole piece, shaped (2, piece, joint). Cutting it up makes them tight."""
    result = np.empty((2, len(coefficients), coefficients.shape[2]))
    for piece in range(len(coefficients)):
        cuts = 1 if is_straight(coefficients, piece) else 16
        step = (times[piece + 1] - times[piece]) / cuts
        for joint in range(coefficients.shape[2]):
            least, most = 1e300, -1e300
            for cut in range(cuts):
                low, high = bounds(coefficients, piece, joint, order, cut * step, (cut + 1) * step)
                least, most = min(least, low), max(most, high)
            result[0, piece, joint], result[1, piece, joint] = least, most
    return result


@inlined
def piece_at(times: Floats, t: float) -> int:
    piece, beyond = 0, len(times) - 1
    while beyond - piece > 1:
        middle = (piece + beyond) // 2
        piece, beyond = (middle, beyond) if times[middle] <= t else (piece, middle)
    return piece


@compiled
def sample(times: Floats, coefficients: Floats, order: int, at: Floats, values: Floats) -> bool:
    """Write a row of `values` for each time. Outside its span a curve stands still. False if a time is NaN."""
    piece = 0
    for row in range(len(at)):
        if np.isnan(at[row]):
            return False
        t = min(max(at[row], times[0]), times[-1])
        if not times[piece] <= t < times[piece + 1]:
            piece = piece_at(times, t)
        moving = order == 0 or t == at[row]
        for joint in range(values.shape[1]):
            values[row, joint] = derivative(coefficients, piece, joint, order, t - times[piece]) if moving else 0.0
    return True
