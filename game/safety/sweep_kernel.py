"""Walking along a motion so that no gap can pass its floor unseen.

A point at most `lever` from a joint's axis moves no faster than the sum of lever times joint speed. So a gap that
exceeds its floor by `budget` needs no second look until the robot could have travelled that far. Each check keeps
its own budget, and only those that run low are measured again.
"""

from typing import NamedTuple

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import compiled, inlined, vectorised
from game.kinematics.curve_kernel import bounds, derivative, is_straight, piece_at
from game.safety.gap_kernel import FAR
from game.safety.scene_kernel import Posed, Scene, least_excess, measure, new_posed, pose_at

TOLERANCE = 1e-4
"""A gap this close to its floor, in metres, counts as having reached it. That keeps the walk finite."""
RESOLUTION = 5e-4
"""How far above the true least gap a survey's may be."""
CLEAR = -1.0
_CUTS = 4


class Checks(NamedTuple):
    """Each check is one limb against targets whose speed relative to it has one bound."""

    targets: Ints
    """(check, 5): the limb, a range of limbs, and how many of the capsules and of the boxes."""
    levers: Floats
    """(joint, check), in metres."""
    floors: Floats
    """(limb, target): the gap that each pair must keep."""


class Survey(NamedTuple):
    """What a walk watches besides floors. Both are shaped like `floors`, or empty for a plain proof."""

    ceilings: Floats
    least: Floats
    """Lowered to each smaller gap that is seen."""


class Walker(NamedTuple):
    posed: Posed
    q: Floats
    budgets: Floats
    rates: Floats
    refill_below: Floats


@compiled
def new_walker(scene: Scene, checks: Checks, q: Floats) -> Walker:
    count = len(checks.targets)
    return Walker(new_posed(scene, q), q.copy(), np.zeros(count), np.zeros(count), np.zeros(count))


@inlined
def _target_ranges(scene: Scene, checks: Checks, check: int) -> tuple[tuple[int, int], ...]:
    capsules = len(scene.limb_shapes)
    boxes = capsules + scene.capsules.shape[1]
    targets = checks.targets[check]
    return (targets[1], targets[2]), (capsules, capsules + targets[3]), (boxes, boxes + targets[4])


@vectorised
def excess_of(scene: Scene, checks: Checks, posed: Posed, check: int) -> float:
    """Measure one check, and return by how much its tightest gap exceeds its floor."""
    targets = checks.targets[check]
    measure(scene, posed, targets[0], targets[1], targets[2], targets[3], targets[4])
    excess = FAR
    for first, beyond in _target_ranges(scene, checks, check):
        if beyond > first:
            excess = min(excess, least_excess(posed.gaps, checks.floors[targets[0]], first, beyond))
    return excess


@vectorised
def _surveyed(scene: Scene, checks: Checks, survey: Survey, gaps: Floats, check: int) -> float:
    """Return how far the robot may travel before a ceiling or a new least gap; less than 0 past a ceiling."""
    limb = checks.targets[check, 0]
    ceilings, least = survey.ceilings[limb], survey.least[limb]
    room, unseen = FAR, FAR
    for first, beyond in _target_ranges(scene, checks, check):
        for k in range(np.uint64(first), np.uint64(beyond)):
            least[k] = min(least[k], gaps[k])
            room, unseen = min(room, ceilings[k] - gaps[k]), min(unseen, gaps[k] - least[k])
    return min(room, unseen) + RESOLUTION if room >= 0 else room


@vectorised
def refill(scene: Scene, checks: Checks, survey: Survey, walker: Walker, spare: float, pad: float) -> bool:
    """Measure the checks that run low at `walker.q`. False if a gap is within `spare + pad` of its floor."""
    pose_at(scene, walker.posed, walker.q)
    clear = True
    for check in range(len(walker.budgets)):
        if walker.budgets[check] <= walker.refill_below[check]:
            budget = excess_of(scene, checks, walker.posed, check) - spare
            clear &= budget >= pad
            if len(survey.least):
                budget = min(budget, _surveyed(scene, checks, survey, walker.posed.gaps, check))
                clear &= budget >= 0
            elif not clear:
                return False
            walker.budgets[check], walker.refill_below[check] = budget, 0.25 * budget
    return clear


@vectorised
def walk_piece(
    scene: Scene,
    checks: Checks,
    survey: Survey,
    walker: Walker,
    coefficients: Floats,
    piece: int,
    start: float,
    end: float,
    spare: float,
    pad: float,
) -> float:
    """Walk a stretch of one piece. Returns CLEAR, or the time within the piece at which `refill` failed."""
    budgets, rates = walker.budgets, walker.rates
    rates[:] = 1e-200
    for joint in range(len(walker.q)):
        low, high = bounds(coefficients, piece, joint, 1, start, end)
        speed = max(-low, high)
        if speed > 0:
            for check in range(len(rates)):
                rates[check] += speed * checks.levers[joint, check]
    t = start
    while True:
        step = FAR
        for check in range(len(rates)):
            step = min(step, budgets[check] / rates[check])
        done = step >= end - t
        step = end - t if done else step
        for check in range(len(rates)):
            budgets[check] -= step * rates[check]
        if done:
            return CLEAR
        t += step
        for joint in range(len(walker.q)):
            walker.q[joint] = derivative(coefficients, piece, joint, 0, t)
        if not refill(scene, checks, survey, walker, spare, pad):
            return t


@compiled
def walk(
    scene: Scene, checks: Checks, survey: Survey, times: Floats, coefficients: Floats, start: float, spare: float
) -> float:
    """Return the first time from `start` on at which a gap reaches its floor plus `spare`, or else CLEAR.

    A survey also stops where a gap passes its ceiling.
    """
    first = piece_at(times, start)
    q = np.empty(coefficients.shape[2])
    for joint in range(len(q)):
        q[joint] = derivative(coefficients, first, joint, 0, start - times[first])
    walker = new_walker(scene, checks, q)
    if not refill(scene, checks, survey, walker, spare, TOLERANCE):
        return start
    for piece in range(first, len(coefficients)):
        begin, span = max(start - times[piece], 0.0), times[piece + 1] - times[piece]
        cuts = 1 if is_straight(coefficients, piece) else _CUTS
        step = (span - begin) / cuts
        for cut in range(cuts):
            low = begin + cut * step
            found = walk_piece(scene, checks, survey, walker, coefficients, piece, low, low + step, spare, TOLERANCE)
            if found != CLEAR:
                return float(times[piece] + found)
    for joint in range(len(q)):
        walker.q[joint] = derivative(coefficients, len(coefficients) - 1, joint, 0, times[-1] - times[-2])
    walker.budgets[:] = 0.0
    return CLEAR if refill(scene, checks, survey, walker, spare, TOLERANCE) else float(times[-1])
