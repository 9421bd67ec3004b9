"""Measuring from a group to a target at eight samples. A pair's excess is its gap less its floor."""

from game.compiled import inlined, unsigned
from game.planning.sample_kernel import Groups, Samples, ball_of, capsule_of, limbs_of, wrap_of
from game.safety.gap_kernel import FAR, Column, box_gap, box_gap_at_least, capsule_gap, column
from game.safety.lanes_kernel import Lanes, below, in_each_lane


@inlined
def wrap_excess(groups: Groups, samples: Samples, group: int, target: int) -> Lanes:
    """Bound `excess` from below, quickly."""
    wrap, installed = wrap_of(groups, samples, group), target - len(groups.frames)
    if installed < 0:
        gap = capsule_gap(wrap, wrap_of(groups, samples, target))[0]
    elif installed < groups.capsules.shape[1]:
        gap = capsule_gap(wrap, column(groups.capsules, unsigned(installed)))[0]
    else:
        gap = box_gap_at_least(wrap, groups.boxes, unsigned(installed - groups.capsules.shape[1]))
    floor: float = groups.floors[unsigned(group), unsigned(target)]
    return gap - floor


@inlined
def _from_capsule(groups: Groups, samples: Samples, group: int, other: Column, solid: int) -> Lanes:
    first, beyond = limbs_of(groups, samples, group)
    floors, result = groups.limb_floors[unsigned(solid)], in_each_lane(FAR)
    if groups.only_balls[unsigned(group)]:
        for limb in range(first, beyond):
            result = min(result, capsule_gap(ball_of(samples, limb), other)[0] - floors[unsigned(limb)])
    else:
        for limb in range(first, beyond):
            result = min(result, capsule_gap(capsule_of(samples, limb), other)[0] - floors[unsigned(limb)])
    return result


@inlined
def _from_box(groups: Groups, samples: Samples, group: int, box: int, solid: int, enough: Lanes) -> Lanes:
    first, beyond = limbs_of(groups, samples, group)
    floors, result = groups.limb_floors[unsigned(solid)], in_each_lane(FAR)
    if groups.only_balls[unsigned(group)]:
        for limb in range(first, beyond):
            result = min(result, box_gap_at_least(ball_of(samples, limb), groups.boxes, box) - floors[unsigned(limb)])
    else:
        for limb in range(first, beyond):
            own = box_gap_at_least(capsule_of(samples, limb), groups.boxes, box) - floors[unsigned(limb)]
            if below(own, enough):
                own = box_gap(capsule_of(samples, limb), groups.boxes, box)[0] - floors[unsigned(limb)]
            result = min(result, own)
    return result


@inlined
def _from_group(groups: Groups, samples: Samples, group: int, other: int, enough: Lanes) -> Lanes:
    wrap, result = wrap_of(groups, samples, group), in_each_lane(FAR)
    first, beyond = limbs_of(groups, samples, other)
    for limb in range(first, beyond):
        if groups.only_balls[unsigned(other)]:
            gap = capsule_gap(ball_of(samples, limb), wrap)[0]
        else:
            gap = capsule_gap(capsule_of(samples, limb), wrap)[0]
        own = gap - groups.wrap_floors[unsigned(group), unsigned(limb)]
        if below(own, enough):
            own = _from_capsule(groups, samples, group, capsule_of(samples, limb), limb)
        result = min(result, own)
    return result


@inlined
def excess(groups: Groups, samples: Samples, group: int, target: int, enough: Lanes) -> Lanes:
    """Return the least excess among the members of both, or a lower bound where that is `enough`."""
    installed = target - len(groups.frames)
    solid = groups.limb_floors.shape[1] + installed
    if installed < 0:
        return _from_group(groups, samples, group, target, enough)
    if installed < groups.capsules.shape[1]:
        return _from_capsule(groups, samples, group, column(groups.capsules, unsigned(installed)), solid)
    return _from_box(groups, samples, group, unsigned(installed - groups.capsules.shape[1]), solid, enough)
