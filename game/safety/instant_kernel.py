"""Picking out pairs from an instant's gaps, and finding where they lie."""

import math

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import allocation_free, any_int, compiled
from game.safety.gap_kernel import FAR, box_gap, capsule_gap, column
from game.safety.scene_kernel import Scene, least_excess, new_posed


@allocation_free
def tightest_pair(gaps: Floats, floors: Floats, limbs: Ints) -> tuple[int, int]:
    """Return the one of these limbs, and the target, whose gap exceeds its floor least."""
    tightest, least = 0, 3 * FAR
    for limb in limbs:
        excess = least_excess(gaps[limb], floors[limb], any_int(0), gaps.shape[1])
        if excess < least:
            tightest, least = limb, excess
    for target in range(gaps.shape[1]):
        if gaps[tightest, target] - floors[tightest, target] == least:
            return tightest, target
    return tightest, 0


@compiled
def pairs_below(gaps: Floats, floors: Floats, tolerance: float) -> Ints:
    """Return each limb and target whose gap exceeds its floor by less than `tolerance`."""
    pairs, count = np.empty((gaps.size, 2), np.int64), 0
    for limb in range(len(gaps)):
        if least_excess(gaps[limb], floors[limb], any_int(0), gaps.shape[1]) < tolerance:
            for target in range(gaps.shape[1]):
                if gaps[limb, target] - floors[limb, target] < tolerance:
                    pairs[count, 0], pairs[count, 1] = limb, target
                    count += 1
    return pairs[:count]


@compiled
def limb_table(scene: Scene, q: Floats) -> Floats:
    return new_posed(scene, q).limbs


@compiled
def nearest_points(capsules: Floats, source: int, shapes: Floats, target: int) -> Floats:
    """Return the point on each surface that is nearest to the other. Shapes that overlap share one point.

    `shapes` is a table of capsules or of boxes.
    """
    one, points, is_box = column(capsules, source), np.empty((2, 3)), len(shapes) > len(capsules)
    gap, (x, y, z), fraction = box_gap(one, shapes, target) if is_box else capsule_gap(one, column(shapes, target))
    apart = max(math.sqrt(x * x + y * y + z * z), 1e-12)
    for axis in range(3):
        away = x if axis == 0 else y if axis == 1 else z
        if is_box:
            away = shapes[3 + axis, target] * x + shapes[6 + axis, target] * y + shapes[9 + axis, target] * z
        on_axis = capsules[axis, source] + fraction * capsules[3 + axis, source]
        points[0, axis] = on_axis - away / apart * (one[7] + min(gap, 0.0))
        points[1, axis] = on_axis - away / apart * (one[7] + gap)
    return points
