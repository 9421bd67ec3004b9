"""Placing the robot's capsules, which are called limbs here, and measuring from them."""

from typing import NamedTuple

import numpy as np

from game.arrays import Floats, Ints
from game.compiled import any_int, compiled, inlined, keep_apart, vectorised
from game.kinematics.forward_kernel import place_frames
from game.safety.gap_kernel import FAR, box_gaps, capsule_gaps, column


class Scene(NamedTuple):
    """A target's index counts through the limbs, then `capsules`, then `boxes`."""

    chains: Floats
    """Each arm's chain, starting in the world."""
    limb_frames: Ints
    """(limb, 2): the frame of each end. The one after all the arms' frames is the world."""
    limb_shapes: Floats
    """(limb, 7): start and end, each in its frame, and radius."""
    arm_limbs: Ints
    """Arm `a` moves the limbs from `arm_limbs[a]` up to `arm_limbs[a + 1]`. Those before the first stand still."""
    capsules: Floats
    boxes: Floats


class Posed(NamedTuple):
    """A scene at one set of joint angles. It is working space, so threads never share one."""

    q: Floats
    frames: Floats
    limbs: Floats
    gaps: Floats


@inlined
def _place_limbs(scene: Scene, posed: Posed, first: int, beyond: int) -> None:
    frames, shapes, limbs = posed.frames, scene.limb_shapes, posed.limbs
    for limb in range(first, beyond):
        a, b, squared = np.uint64(scene.limb_frames[limb, 0]), np.uint64(scene.limb_frames[limb, 1]), 0.0
        k = np.uint64(limb)
        for row in range(3):
            start, end = frames[a, row, 3], frames[b, row, 3]
            for axis in range(3):
                start += frames[a, row, axis] * shapes[k, axis]
                end += frames[b, row, axis] * shapes[k, 3 + axis]
            limbs[row, k], limbs[3 + row, k] = start, end - start
            squared += (end - start) * (end - start)
        limbs[6, k], limbs[7, k] = 1 / squared if squared > 1e-24 else 0.0, shapes[k, 6]


@vectorised
def pose_at(scene: Scene, posed: Posed, q: Floats) -> None:
    """Move to `q`. An arm that has not moved is left as it is."""
    keep_apart()
    for arm in range(len(scene.arm_limbs) - 1):
        moved = False
        for joint in range(6 * arm, 6 * arm + 6):
            moved |= posed.q[joint] != q[joint]
            posed.q[joint] = q[joint]
        if moved:
            place_frames(scene.chains, arm, q, posed.frames)
            _place_limbs(scene, posed, scene.arm_limbs[arm], scene.arm_limbs[arm + 1])


@compiled
def new_posed(scene: Scene, q: Floats) -> Posed:
    limbs = len(scene.limb_shapes)
    frames = np.empty((len(scene.chains) + 1, 4, 4))
    for frame in range(len(frames)):
        for entry in range(16):
            frames[frame, entry // 4, entry % 4] = entry % 5 == 0
    gaps = np.empty(limbs + scene.capsules.shape[1] + scene.boxes.shape[1])
    posed = Posed(np.empty(len(q)), frames, np.empty((8, limbs)), gaps)
    posed.q[:] = np.inf
    pose_at(scene, posed, q)
    _place_limbs(scene, posed, 0, scene.arm_limbs[0])
    return posed


@inlined
def measure(scene: Scene, posed: Posed, limb: int, first: int, beyond: int, capsules: int, boxes: int) -> None:
    """Write into `posed.gaps` one limb's gaps to a range of limbs, and to the first few capsules and boxes."""
    one, limbs = column(posed.limbs, limb), len(scene.limb_shapes)
    capsule_gaps(one, posed.limbs, first, beyond, posed.gaps)
    if capsules:
        capsule_gaps(one, scene.capsules, any_int(0), capsules, posed.gaps[limbs:])
    if boxes:
        box_gaps(one, scene.boxes, boxes, posed.gaps[limbs + scene.capsules.shape[1] :])


@inlined
def squared_shift(limbs: Floats, before: Floats, limb: int) -> float:
    """Return the square of how far a limb's axis has moved, at whichever end has moved more."""
    of_start, of_end = 0.0, 0.0
    for axis in range(3):
        moved = limbs[axis, limb] - before[axis, limb]
        of_start += moved * moved
        of_end += (moved + limbs[3 + axis, limb] - before[3 + axis, limb]) ** 2
    return max(of_start, of_end)


@vectorised
def least_excess(gaps: Floats, floors: Floats, first: int, beyond: int) -> float:
    least = FAR
    for k in range(np.uint64(first), np.uint64(beyond)):
        least = min(least, gaps[k] - floors[k])
    return least


@compiled
def write_gaps(scene: Scene, q: Floats, first: int, gaps: Floats) -> None:
    """Write the gap to each target from each limb, from `first` on. Of two limbs only the later is measured from."""
    posed = new_posed(scene, q)
    posed.gaps[:] = FAR
    for limb in range(first, len(gaps)):
        measure(scene, posed, limb, any_int(0), limb, scene.capsules.shape[1], scene.boxes.shape[1])
        row = gaps[limb]
        for target in range(len(row)):
            row[target] = posed.gaps[target]


@compiled
def all_gaps(scene: Scene, q: Floats) -> Floats:
    gaps = np.empty((len(scene.limb_shapes), len(scene.limb_shapes) + scene.capsules.shape[1] + scene.boxes.shape[1]))
    write_gaps(scene, q, any_int(0), gaps)
    return gaps


@compiled
def least_gaps(scene: Scene, limbs: Ints, floors: Floats, q: Floats) -> Floats:
    """For each row of `q`, return the least of gap less floor, from the given limbs to the capsules and boxes.

    A limb is measured again only once it has moved far enough to be the tightest.
    """
    least, tightest = np.empty(len(q)), any_int(0)
    posed = new_posed(scene, q[0])
    known = np.empty((7, len(scene.limb_shapes)))  # Where each limb was last measured, and what it had to spare.
    for row in range(len(q)):
        pose_at(scene, posed, q[row])
        least[row] = FAR
        first = tightest
        for turn in range(len(limbs)):
            index = (first + turn) % len(limbs)
            limb = limbs[index]
            room = known[6, limb] - least[row] if row else 0.0
            if room > 0 and squared_shift(posed.limbs, known, limb) < room * room:
                continue
            measure(scene, posed, limb, any_int(0), any_int(0), scene.capsules.shape[1], scene.boxes.shape[1])
            known[6, limb] = least_excess(posed.gaps, floors[limb], len(floors), len(posed.gaps))
            for entry in range(6):
                known[entry, limb] = posed.limbs[entry, limb]
            if known[6, limb] < least[row]:
                least[row], tightest = known[6, limb], index
        if least[row] > FAR / 2:
            least[row] = np.inf
    return least


@compiled
def least_gap(
    chains: Floats,
    limb_frames: Ints,
    limb_shapes: Floats,
    arm_limbs: Ints,
    capsules: Floats,
    boxes: Floats,
    limbs: Ints,
    floors: Floats,
    q: Floats,
) -> float:
    """`least_gaps` for one row, or NaN if that is not finite. Plain arrays pass from Python faster than a `Scene`."""
    for angle in q:
        if not np.isfinite(angle):
            return np.nan
    scene = Scene(chains, limb_frames, limb_shapes, arm_limbs, capsules, boxes)
    return float(least_gaps(scene, limbs, floors, q.reshape((1, len(q))))[0])


@compiled
def frames_and_limbs(scene: Scene, q: Floats) -> tuple[Floats, Floats]:
    """For each row of `q`, return every frame, and both ends of every limb."""
    posed = new_posed(scene, q[0])
    frames = np.empty((len(q), posed.frames.size))
    ends = np.empty((len(q), len(scene.limb_shapes), 2, 3))
    for row in range(len(q)):
        pose_at(scene, posed, q[row])
        for entry, value in enumerate(posed.frames.flat):
            frames[row, entry] = value
        for limb in range(ends.shape[1]):
            for axis in range(3):
                ends[row, limb, 0, axis] = posed.limbs[axis, limb]
                ends[row, limb, 1, axis] = posed.limbs[axis, limb] + posed.limbs[3 + axis, limb]
    return frames, ends
