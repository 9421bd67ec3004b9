"""Distances from capsules to capsules and to boxes.

Shapes lie in tables with one column each, so that a loop over them vectorises. A capsule's rows are its start (3),
its start-to-end vector (3), one over that vector's squared length (0 for a ball) and its radius. A box's rows are
its centre (3), its three axes (9) and its half sizes (3).
"""

import math

import numpy as np

from game.arrays import Floats
from game.compiled import any_int, compiled, inlined, keep_apart, vectorised
from game.safety.lanes_kernel import if_negative

FAR = 1e9

Vector = tuple[float, float, float]
Column = tuple[float, float, float, float, float, float, float, float]


@inlined
def column(table: Floats, k: int) -> Column:
    return table[0, k], table[1, k], table[2, k], table[3, k], table[4, k], table[5, k], table[6, k], table[7, k]


@inlined
def _clamped(fraction: float) -> float:
    return min(max(fraction, 0.0), 1.0)


@inlined
def capsule_gap(one: Column, other: Column) -> tuple[float, Vector, float]:
    """Return the gap, the vector between the axes' nearest points, and how far along `one` its point lies."""
    x, y, z = one[0] - other[0], one[1] - other[1], one[2] - other[2]
    ux, uy, uz, vx, vy, vz = one[3], one[4], one[5], other[3], other[4], other[5]
    uu, uv, vv = ux * ux + uy * uy + uz * uz, ux * vx + uy * vy + uz * vz, vx * vx + vy * vy + vz * vz
    ur, vr = ux * x + uy * y + uz * z, vx * x + vy * y + vz * z
    s = _clamped((uv * vr - ur * vv) / max(uu * vv - uv * uv, 1e-30))
    t = _clamped((uv * s + vr) * other[6])
    s = _clamped((uv * t - ur) * one[6])
    x, y, z = x + s * ux - t * vx, y + s * uy - t * vy, z + s * uz - t * vz
    return math.sqrt(x * x + y * y + z * z) - one[7] - other[7], (x, y, z), s


@inlined
def _outside(start: Vector, along: Vector, half: Vector, s: float) -> Vector:
    x, y, z = start[0] + s * along[0], start[1] + s * along[1], start[2] + s * along[2]
    return x - min(max(x, -half[0]), half[0]), y - min(max(y, -half[1]), half[1]), z - min(max(z, -half[2]), half[2])


@inlined
def _slope(start: Vector, along: Vector, half: Vector, s: float) -> float:
    x, y, z = _outside(start, along, half, s)
    return x * along[0] + y * along[1] + z * along[2]


Bracket = tuple[float, float, float, float]


@inlined
def _narrowed(bracket: Bracket, start: Vector, along: Vector, half: Vector, kink: float) -> Bracket:
    low, low_slope, high, high_slope = bracket
    s = min(max(kink, low), high)
    slope = _slope(start, along, half, s)
    return (
        if_negative(slope, s, low),
        if_negative(slope, slope, low_slope),
        if_negative(slope, high, s),
        if_negative(slope, high_slope, slope),
    )


@inlined
def _past_faces(
    bracket: Bracket, start: Vector, along: Vector, half: Vector, at: float, rate: float, face: float
) -> Bracket:
    scale = 1 / (rate + math.copysign(1e-30, rate))
    bracket = _narrowed(bracket, start, along, half, (face - at) * scale)
    return _narrowed(bracket, start, along, half, (-face - at) * scale)


@inlined
def _in_box_axes(b: Floats, k: int, x: float, y: float, z: float) -> Vector:
    return (
        b[3, k] * x + b[4, k] * y + b[5, k] * z,
        b[6, k] * x + b[7, k] * y + b[8, k] * z,
        b[9, k] * x + b[10, k] * y + b[11, k] * z,
    )


@inlined
def box_gap(one: Column, boxes: Floats, k: int) -> tuple[float, Vector, float]:
    """Like `capsule_gap`, with the vector along the box's own axes.

    Along the capsule's axis the squared distance is convex, and its slope is linear between the six places where
    the axis crosses the plane of a face. So bracket the slope's zero between those, and interpolate.
    """
    start = _in_box_axes(boxes, k, one[0] - boxes[0, k], one[1] - boxes[1, k], one[2] - boxes[2, k])
    along = _in_box_axes(boxes, k, one[3], one[4], one[5])
    half = boxes[12, k], boxes[13, k], boxes[14, k]
    bracket = 0.0, _slope(start, along, half, 0.0), 1.0, _slope(start, along, half, 1.0)
    bracket = _past_faces(bracket, start, along, half, start[0], along[0], half[0])
    bracket = _past_faces(bracket, start, along, half, start[1], along[1], half[1])
    low, low_slope, high, high_slope = _past_faces(bracket, start, along, half, start[2], along[2], half[2])
    s = low + (high - low) * _clamped(-low_slope / max(high_slope - low_slope, 1e-30))
    x, y, z = _outside(start, along, half, s)
    return math.sqrt(x * x + y * y + z * z) - one[7], (x, y, z), s


@inlined
def box_gap_at_least(one: Column, boxes: Floats, k: int) -> float:
    """Bound `box_gap` from below, by the gap to a box around the capsule's axis. For a ball it is exact."""
    half = 0.5 * one[3], 0.5 * one[4], 0.5 * one[5]
    x, y, z = one[0] + half[0] - boxes[0, k], one[1] + half[1] - boxes[1, k], one[2] + half[2] - boxes[2, k]
    middle, along = _in_box_axes(boxes, k, x, y, z), _in_box_axes(boxes, k, half[0], half[1], half[2])
    x = max(abs(middle[0]) - abs(along[0]) - boxes[12, k], 0.0)
    y = max(abs(middle[1]) - abs(along[1]) - boxes[13, k], 0.0)
    z = max(abs(middle[2]) - abs(along[2]) - boxes[14, k], 0.0)
    return math.sqrt(x * x + y * y + z * z) - one[7]


@vectorised
def capsule_gaps(one: Column, capsules: Floats, first: int, beyond: int, gaps: Floats) -> None:
    """Write `gaps[k]` for the columns from `first` up to `beyond`."""
    keep_apart()
    for k in range(np.uint64(first), np.uint64(beyond)):
        gaps[k] = capsule_gap(one, column(capsules, k))[0]


@vectorised
def box_gaps(one: Column, boxes: Floats, beyond: int, gaps: Floats) -> None:
    keep_apart()
    for k in range(np.uint64(beyond)):
        gaps[k] = box_gap(one, boxes, k)[0]


@compiled
def gap_matrix(sources: Floats, capsules: Floats, boxes: Floats) -> Floats:
    """Return the gap from each capsule of `sources` to each capsule, and then to each box."""
    count = capsules.shape[1]
    gaps = np.empty((sources.shape[1], count + boxes.shape[1]))
    for row in range(len(gaps)):
        capsule_gaps(column(sources, row), capsules, any_int(0), count, gaps[row])
        box_gaps(column(sources, row), boxes, boxes.shape[1], gaps[row, count:])
    return gaps
