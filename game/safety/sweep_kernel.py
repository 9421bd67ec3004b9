"""Walking along a motion so that no gap can pass its floor unseen.

A point at most `lever` from a joint's axis moves no faster than the sum of lever times joint speed. So a gap that
exceeds its floor by `budget` needs no second look until the robot could have travelled that far. Each check keeps
its own budget, and only those that run low are measured again. Where joints work against each other that sum is far
too large, so over short stretches the limbs' own displacement bounds their speed.
"""

import math
from typing import NamedTuple

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import compiled, inlined, keep_apart, unsigned, vectorised
from game.kinematics.curve_kernel import bounds, derivative, is_straight, piece_at
from game.safety.gap_kernel import FAR
from game.safety.scene_kernel import Posed, Scene, least_excess, measure, new_posed, pose_at, squared_shift

TOLERANCE = 1e-4
"""A gap this close to its floor, in metres, counts as having reached it. That keeps the walk finite."""
RESOLUTION = 5e-4
"""How far above the true least gap a survey's may be."""
CLEAR = -1.0
_CUT_ANGLE = 0.03
_ROUNDING = 1e-12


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
    bends: Floats
    refill_below: Floats
    before: Floats
    speeds: Floats


@compiled
def _new_walker(scene: Scene, checks: Checks, q: Floats) -> Walker:
    by_check, by_limb = np.zeros((4, len(checks.targets))), np.empty((7, len(scene.limb_shapes)))
    posed = new_posed(scene, q)
    return Walker(posed, q.copy(), by_check[0], by_check[1], by_check[2], by_check[3], by_limb[:6], by_limb[6])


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
def _refill(scene: Scene, checks: Checks, survey: Survey, walker: Walker, spare: float) -> bool:
    """Measure the checks that run low at `walker.q`. False if a gap is within `spare` of its floor."""
    keep_apart()
    pose_at(scene, walker.posed, walker.q)
    clear = True
    for check in range(len(walker.budgets)):
        if walker.budgets[check] <= walker.refill_below[check]:
            budget = excess_of(scene, checks, walker.posed, check) - spare
            clear &= budget >= TOLERANCE
            if len(survey.least):
                budget = min(budget, _surveyed(scene, checks, survey, walker.posed.gaps, check))
                clear &= budget >= 0
            elif not clear:
                return False
            walker.budgets[check], walker.refill_below[check] = budget, 0.25 * budget
    return clear


@inlined
def _place(walker: Walker, coefficients: Floats, piece: int, t: float) -> None:
    for joint in range(len(walker.q)):
        walker.q[joint] = derivative(coefficients, piece, joint, 0, t)


@vectorised
def _rates_by_levers(
    levers: Floats, walker: Walker, coefficients: Floats, piece: int, start: float, end: float
) -> None:
    """Bound how fast each check's gaps can change, and how fast that speed can."""
    rates, bends, earlier = walker.rates, walker.bends, 0.0
    for check in range(len(rates)):
        rates[check], bends[check] = 1e-200, 0.0
    for joint in range(len(walker.q)):
        low, high = bounds(coefficients, piece, joint, 1, start, end)
        speed, earlier = max(-low, high), earlier if joint % 6 else 0.0
        if speed > 0:
            # A point's second derivative by two joints is at most its lever about the later one.
            low, high = bounds(coefficients, piece, joint, 2, start, end)
            bend, earlier = max(-low, high) + speed * (speed + 2 * earlier), earlier + speed
            for check in range(len(rates)):
                rates[check] += speed * levers[joint, check]
                bends[check] += bend * levers[joint, check]


@vectorised
def _tighten(
    scene: Scene, targets: Ints, walker: Walker, coefficients: Floats, piece: int, start: float, end: float
) -> None:
    """Lower the rates to the limbs' mean speeds over a short stretch, plus what a speed can differ from that."""
    limbs, before, speeds, firsts = walker.posed.limbs, walker.before, walker.speeds, scene.arm_limbs
    for t in (start, end):
        for row in range(6):
            for limb in range(limbs.shape[1]):
                before[row, limb] = limbs[row, limb]
        _place(walker, coefficients, piece, t)
        pose_at(scene, walker.posed, walker.q)
    for limb in range(limbs.shape[1]):
        speeds[limb] = (math.sqrt(squared_shift(limbs, before, limb)) + _ROUNDING) / (end - start)
    arm = 0
    for check in range(len(targets)):
        limb, others = targets[check, 0], 0.0
        while limb >= firsts[arm + 1]:
            arm += 1
        # Within one arm the levers leave out the joints that move both limbs, and so do not bound the bend.
        if targets[check, 1] < firsts[arm]:
            for other in range(unsigned(max(targets[check, 1], firsts[0])), unsigned(targets[check, 2])):
                others = max(others, speeds[other])
            tight = speeds[limb] + others + 0.5 * walker.bends[check] * (end - start)
            walker.rates[check] = min(walker.rates[check], tight)


@vectorised
def _spend(walker: Walker, most: float) -> float:
    """Go on for `most` seconds, or until a budget is used up. Returns for how long."""
    budgets, rates, step = walker.budgets, walker.rates, most
    for check in range(len(rates)):
        step = min(step, budgets[check] / rates[check])
    for check in range(len(rates)):
        budgets[check] -= step * rates[check]
    return step


@inlined
def _lasts(walker: Walker, seconds: float) -> bool:
    shortest = FAR
    for check in range(len(walker.rates)):
        shortest = min(shortest, walker.budgets[check] - seconds * walker.rates[check])
    return shortest >= 0


@inlined
def _cuts(coefficients: Floats, piece: int, start: float, end: float) -> int:
    fastest = 0.0
    for joint in range(coefficients.shape[2]):
        low, high = bounds(coefficients, piece, joint, 1, start, end)
        fastest = max(fastest, max(-low, high))
    return int(min(fastest * (end - start) / _CUT_ANGLE, 1e4)) + (1 if is_straight(coefficients, piece) else 3)


@compiled
def walk(
    scene: Scene, checks: Checks, survey: Survey, times: Floats, coefficients: Floats, start: float, spare: float
) -> float:
    """Return the first time from `start` on at which a gap reaches its floor plus `spare`, or else CLEAR.

    A survey also stops where a gap passes its ceiling.
    """
    first = piece_at(times, start)
    walker = _new_walker(scene, checks, coefficients[first, 0])
    _place(walker, coefficients, first, start - times[first])
    if not _refill(scene, checks, survey, walker, spare):
        return start
    for piece in range(first, len(coefficients)):
        begin, span = max(start - times[piece], 0.0), times[piece + 1] - times[piece]
        _rates_by_levers(checks.levers, walker, coefficients, piece, begin, span)
        cuts = 1 if _lasts(walker, span - begin) else _cuts(coefficients, piece, begin, span)
        for cut in range(cuts):
            t, end = begin + (span - begin) * cut / cuts, begin + (span - begin) * (cut + 1) / cuts
            if cuts > 1:
                _rates_by_levers(checks.levers, walker, coefficients, piece, t, end)
            if end > t and (cuts > 1 or not _lasts(walker, (end - t) / 2)):
                _tighten(scene, checks.targets, walker, coefficients, piece, t, end)
            while True:
                step = _spend(walker, end - t)
                if step >= end - t:
                    break
                t += step
                _place(walker, coefficients, piece, t)
                if not _refill(scene, checks, survey, walker, spare):
                    return float(times[piece] + t)
    _place(walker, coefficients, len(coefficients) - 1, times[-1] - times[-2])
    walker.refill_below[:] = RESOLUTION
    return CLEAR if _refill(scene, checks, survey, walker, spare) else float(times[-1])
