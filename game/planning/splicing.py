"""Short motions that take over from one under way, and still end at rest."""

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory

_SHORTEST = 1e-3


def eased(present: Floats, wanted: Floats, most: float) -> Floats:
    """Go from one velocity straight towards another, arm by arm, changing no joint's speed by more than `most`."""
    change = (wanted - present).reshape(-1, 6)
    return present + (change * (most / np.maximum(np.abs(change).max(axis=1, keepdims=True), most))).ravel()


def onward(q: Floats, present: Floats, wanted: Floats, ramp: float, cruise: float, deceleration: float) -> Trajectory:
    """Change speed for `ramp` seconds, keep it for `cruise`, and then brake to rest along a line."""
    braking = max(float(np.abs(wanted).max()) / deceleration, _SHORTEST)
    pieces = np.zeros((3, 6, len(q)))
    ramped = q + (present + wanted) * (ramp / 2)
    pieces[0, :3] = q, present, (wanted - present) / (2 * ramp)
    pieces[1, :2] = ramped, wanted
    pieces[2, :3] = ramped + wanted * cruise, wanted, wanted / (-2 * braking)
    return Trajectory(np.array([0.0, ramp, ramp + cruise, ramp + cruise + braking]), pieces)


def spliced(old: Trajectory, keep_from: float, at: float, new: Trajectory) -> tuple[Trajectory, float]:
    """Return the pieces of `old` from `keep_from` up to `at` followed by `new`, and the old time that is now 0."""
    if keep_from >= at:
        return new, at
    first = max(int(old.times.searchsorted(keep_from, "right")) - 1, 0)
    beyond = int(old.times.searchsorted(at))
    times = np.concatenate([old.times[first:beyond], new.times + at])
    return Trajectory(times - times[0], np.concatenate([old.coefficients[first:beyond], new.coefficients])), times[0]
