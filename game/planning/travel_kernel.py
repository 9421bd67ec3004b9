"""Bounding what a group does between two samples of an edge.

A point keeps close to the chord between its samples. If that chord is shorter than the two tangents from its ends to
a ball, it misses the ball. So samples can lie much farther apart than the gap is wide.
"""

import math

from game.arrays import Floats
from game.compiled import inlined, unsigned
from game.planning.sample_kernel import Groups
from game.safety.gap_kernel import Column
from game.safety.lanes_kernel import WIDTH, Lanes, Singles, below, following, in_each_lane, load, store

Rates = tuple[float, float]
"""The most speed and acceleration of any point, with the edge's length as the unit of time."""


@inlined
def bound_rates(groups: Groups, a: Floats, b: Floats, rates: Singles) -> float:
    """Write `rates[0 or 1, frame, group]`, as seen from each frame. Returns how far all the joints turn, in sum."""
    runs, frames, turned = groups.levers.shape[1] // WIDTH, rates.shape[1], 0.0
    for arm in range(len(a) // 6):
        for run in range(runs):
            speed = acceleration = in_each_lane(0.0)
            of_arm = 0.0
            for link in range(5, -1, -1):
                joint, frame = 6 * arm + link, 7 * arm + link
                turn = abs(b[unsigned(joint)] - a[unsigned(joint)])
                own = load(groups.levers, joint * runs + run) * turn
                speed, acceleration, of_arm = speed + own, acceleration + (2 * speed + own) * turn, of_arm + turn
                store(rates, frame * runs + run, speed)
                store(rates, (frames + frame) * runs + run, acceleration)
            turned = max(turned, of_arm)
    return turned


@inlined
def _base(groups: Groups, group: int) -> int:
    return unsigned(groups.frames[unsigned(group), 1]) // unsigned(7) * unsigned(7)


@inlined
def own_rates(groups: Groups, rates: Singles, group: int) -> Rates:
    return rates[0, _base(groups, group), unsigned(group)], rates[1, _base(groups, group), unsigned(group)]


@inlined
def closing_rates(groups: Groups, rates: Singles, later: int, earlier: int) -> Rates:
    """Within one arm, the joints before both groups move them together."""
    one, other = groups.frames[unsigned(later)], groups.frames[unsigned(earlier)]
    if _base(groups, later) == _base(groups, earlier) and one[0] == one[1] and other[0] == other[1]:
        return rates[0, unsigned(other[1]), unsigned(later)], rates[1, unsigned(other[1]), unsigned(later)]
    own, others = own_rates(groups, rates, later), own_rates(groups, rates, earlier)
    return own[0] + others[0], own[1] + others[1]


@inlined
def chords(one: Column) -> Lanes:
    """Return how far a capsule's axis moves from each sample to the next, at whichever end moves more."""
    x, y, z = following(one[0]) - one[0], following(one[1]) - one[1], following(one[2]) - one[2]
    u, v, w = x + following(one[3]) - one[3], y + following(one[4]) - one[4], z + following(one[5]) - one[5]
    return math.sqrt(max(x * x + y * y + z * z, u * u + v * v + w * w))


@inlined
def squared_span(chord: Lanes, bend: float, core: float) -> Lanes:
    """Square a chord, and lengthen it to allow for a point that strays from it by an eighth of `bend`."""
    return chord * chord + bend * (core + bend / 16)


@inlined
def unsettled(excess: Lanes, core: float, span: Lanes) -> int:
    """Return a bit for each sample after which the excess may fall below zero before the next."""
    outside = max(excess, 0.0)
    tangent = math.sqrt(outside * (outside + 2 * core))
    both = tangent + following(tangent)
    return below(both * both, span)
