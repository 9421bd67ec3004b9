"""Judging a straight edge in joint space for the search, eight samples at a time.

Stretches that the samples leave unsettled are sampled again, more finely. This is single precision, so it only
steers the search: the verdict is always the proof's.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from game.arrays import Bools, Floats, Ints
from game.compiled import compiled, inlined, internal, keep_apart, pasted, unsigned
from game.planning.excess_kernel import excess, wrap_excess
from game.planning.sample_kernel import Groups, Samples, new_samples, place, wrap_of
from game.planning.travel_kernel import bound_rates, chords, closing_rates, own_rates, squared_span, unsettled
from game.safety.gap_kernel import FAR, Column
from game.safety.lanes_kernel import (
    WIDTH,
    Lanes,
    Singles,
    below,
    if_negative,
    in_each_lane,
    lane_numbers,
    least,
    load,
    store,
)

PAD = 5e-5
"""Between two samples an edge may cut this far into a margin. That keeps the sampling finite."""
YIELDING = -1.0
"""In place of `clear_share`'s `enough`: lower the margins until the samples keep them."""
_NOWHERE = 2.0
_KEPT_SHARE = 0.7
_STEPS = WIDTH - 1
_WIDEST_STRETCH = _STEPS // 2
_MOST_STRETCHES = 64
_OPEN_WITHIN = 0.3
"""A group's limbs are measured if its wrap has less excess than this share of a chord."""


class Judge(NamedTuple):
    groups: Groups
    samples: Samples
    margins: Singles
    """(group, target): what is kept beyond the floors."""
    extents: Singles
    """Like the groups' own, and filled in for the groups that stand still."""
    moving_pairs: Ints
    rates: Singles
    doubts: Ints
    doubt_lanes: Singles
    """The groups and targets that their wraps do not settle, each with rows for its excess and squared span."""
    stretches: Floats
    """A stack of what remains to be sampled: the start, the step, and a bit for each group that is in doubt."""


@inlined
def _range(start: Lanes, along: Lanes, radius: Lanes) -> tuple[float, float]:
    return least(start + min(along, 0.0) - radius), -least(-start - max(along, 0.0) - radius)


@inlined
def _extent(one: Column, radius: Lanes) -> tuple[tuple[float, float], ...]:
    return _range(one[0], one[3], radius), _range(one[1], one[4], radius), _range(one[2], one[5], radius)


@compiled
def new_judge(groups: Groups, q: Floats, arm_moves: Bools, margins: Singles) -> Judge:
    samples, extents, count = new_samples(groups, q, arm_moves), groups.extents.copy(), len(groups.frames)
    moving_pairs, listed = np.empty((count * count, 2), np.int64), 0
    for group in range(count):
        wrap = wrap_of(groups, samples, group)
        for axis, (low, high) in enumerate(_extent(wrap, wrap[7] - FAR * samples.moves[group])):
            extents[axis, group], extents[3 + axis, group] = low, high
        for other in range(group if samples.moves[group] else 0):
            moving_pairs[listed, 0], moving_pairs[listed, 1] = group, other
            listed += samples.moves[other] and groups.floors[group, other] > -FAR / 2
    most = max(listed, groups.floors.shape[1])
    return Judge(
        groups,
        samples,
        margins,
        extents,
        moving_pairs[:listed],
        np.zeros((2, len(groups.chains), groups.levers.shape[1]), np.float32),
        np.empty((most, 2), np.int64),
        np.empty((2 * most, WIDTH), np.float32),
        np.empty((_MOST_STRETCHES, 3)),
    )


@inlined
def _doubt(judge: Judge, group: int, target: int, chord: Lanes, bend: float, counted: int, doubts: int) -> int:
    """List a pair unless its wraps settle it, and return how many are listed. With no branch, pairs overlap in time."""
    pair, core = (unsigned(group), unsigned(target)), judge.groups.cores[unsigned(group), unsigned(target)]
    over, span = (
        wrap_excess(judge.groups, judge.samples, group, target) - judge.margins[pair],
        squared_span(chord, bend, core),
    )
    judge.doubts[unsigned(doubts), 0], judge.doubts[unsigned(doubts), 1] = group, target
    store(judge.doubt_lanes, 2 * doubts, over)
    store(judge.doubt_lanes, 2 * doubts + 1, span)
    return doubts + ((unsettled(over + PAD, core, span) & counted >> 1 | below(over, 0.0) & counted) != 0)


@inlined
def _doubts_to_what_is_still(judge: Judge, group: int, step: float, turned: float, past_block: Lanes) -> int:
    """Only targets near the box that the group sweeps are measured."""
    groups, runs, doubts = judge.groups, judge.groups.floors.shape[1] // WIDTH, 0
    wrap, bend = wrap_of(groups, judge.samples, group), own_rates(groups, judge.rates, group)[1] * step * step
    box = _extent(wrap, if_negative(past_block, wrap[7] + bend / 8, -FAR))
    chord = chords(wrap) + groups.spreads[unsigned(group)] * turned * step
    for run in range(runs):
        apart = in_each_lane(-FAR)
        for axis, (low, high) in enumerate(box):
            lows, highs = load(judge.extents, axis * runs + run), load(judge.extents, (3 + axis) * runs + run)
            apart = max(apart, max(lows - high, low - highs))
        near = below(apart - load(groups.floors, group * runs + run), load(judge.margins, group * runs + run))
        while near:
            target, near = run * WIDTH + trailing_zeros(near), near & (near - 1)
            doubts = _doubt(judge, group, target, chord, bend, below(past_block, 0.0), doubts)
    return doubts


@inlined
def _doubts_among_what_moves(judge: Judge, step: float, counted: int) -> int:
    doubts = 0
    for pair in range(len(judge.moving_pairs)):
        group, other = judge.moving_pairs[pair, 0], judge.moving_pairs[pair, 1]
        speed, acceleration = closing_rates(judge.groups, judge.rates, group, other)
        doubts = _doubt(judge, group, other, in_each_lane(speed * step), acceleration * step * step, counted, doubts)
    return doubts


@pasted
def _look_closer(judge: Judge, doubts: int, fractions: Lanes, blocked: float, enough: float) -> tuple[int, float]:
    """Return a bit for each sample that stays unsettled, and where the edge is now known to be blocked."""
    doubtful = 0
    for doubt in range(doubts):
        group, target = judge.doubts[doubt, 0], judge.doubts[doubt, 1]
        over, span = load(judge.doubt_lanes, 2 * doubt), load(judge.doubt_lanes, 2 * doubt + 1)
        pair, ample = (
            (unsigned(group), unsigned(target)),
            if_negative(fractions - blocked, _OPEN_WITHIN * math.sqrt(span), -FAR),
        )
        if below(over, ample):
            margin = judge.margins[pair]
            over = max(over, excess(judge.groups, judge.samples, group, target, ample + margin) - margin)
            if enough == YIELDING:
                judge.margins[pair] += min(least(over), 0.0)
            elif below(over, 0.0) & below(fractions, blocked):
                blocked = least(if_negative(over, fractions, _NOWHERE))
                if blocked < enough:
                    break
        doubtful |= unsettled(over + PAD, judge.groups.cores[pair], span)
    return doubtful, blocked


@inlined
def _push(stretches: Floats, depth: int, start: float, step: float, doubtful: int, doubted: int) -> int:
    """Stack stretches that cover the doubtful steps, with the earliest on top. Returns the new depth."""
    while doubtful:
        last = 63 - leading_zeros(doubtful)
        taken = doubtful & -1 << max(last + 1 - _WIDEST_STRETCH, 0)
        first, row = trailing_zeros(taken), stretches[unsigned(depth)]
        row[0], row[1], row[2] = start + first * step, (last + 1 - first) * step / _STEPS, doubted
        doubtful, depth = doubtful ^ taken, depth + 1
    return depth


@internal
def clear_share(judge: Judge, a: Floats, b: Floats, enough: float) -> float:
    """Return 1 if the edge from `a` to `b` is clear, and else a share of it that is, well short of the block.

    It is 0 if the block comes before the share `enough`, which must be at least a half.
    """
    keep_apart()
    groups, samples, stretches = judge.groups, judge.samples, judge.stretches
    turned, blocked, depth = bound_rates(groups, a, b, judge.rates), _NOWHERE, 1
    stretches[0, 0], stretches[0, 1], stretches[0, 2] = 0.0, 1 / _STEPS, -1
    while depth and stretches[depth - 1, 0] < _KEPT_SHARE * blocked:
        depth -= 1
        start, step, in_doubt = stretches[depth, 0], stretches[depth, 1], int(stretches[depth, 2])
        fractions, doubtful, doubted = start + step * lane_numbers(), 0, 0
        place(groups, samples, a, b, fractions)
        # The tool comes first, since it most often blocks an edge, and -1 stands for the pairs that both move.
        for group in range(len(groups.frames) - 1, -2, -1):
            bit = 1 << (group & 31)
            if not in_doubt & bit or (group >= 0 and not samples.moves[unsigned(group)]):
                continue
            if group >= 0:
                doubts = _doubts_to_what_is_still(judge, group, step, turned, fractions - blocked)
            else:
                doubts = _doubts_among_what_moves(judge, step, below(fractions, blocked))
            own, blocked = _look_closer(judge, doubts, fractions, blocked, enough)
            if blocked < enough:
                return 0.0
            own &= below(fractions, blocked) >> 1
            doubtful, doubted = doubtful | own, doubted | bit * (own != 0)
        if doubtful and (depth + 3 > _MOST_STRETCHES or step < 1e-6):
            return 0.0
        depth = _push(stretches, depth, start, step, doubtful & below(fractions, blocked) >> 1, doubted)
    return min(_KEPT_SHARE * blocked, 1.0)


@pasted
def is_clear(judge: Judge, a: Floats, b: Floats) -> bool:
    return clear_share(judge, a, b, _NOWHERE) == 1.0
