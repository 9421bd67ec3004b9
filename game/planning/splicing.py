"""Short motions that take over from one under way, and still end at rest."""

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory

_SHORTEST = 1e-3
_ZERO = np.zeros(1)


def eased(present: Floats, wanted: Floats, most: float) -> Floats:
    """Go from one velocity straight towards another, arm by arm, changing no joint's speed by more than `most`."""
    change: Floats = (wanted - present).reshape(-1, 6)
    shares: Floats = most / np.maximum(np.abs(change).max(axis=1, keepdims=True), most)
    return present + (change * shares).ravel()


def onward(q: Floats, present: Floats, wanted: Floats, ramp: float, cruise: float, deceleration: float) -> Trajectory:
    """Change speed for `ramp` seconds, keep it for `cruise`, and then brake to rest along a line."""
    braking = max(float(np.abs(wanted).max()) / deceleration, _SHORTEST)
    pieces = np.zeros((3, 6, len(q)))
    ramped = q + (present + wanted) * (ramp / 2)
    pieces[0, :3] = q, present, (wanted - present) / (2 * ramp)
    pieces[1, :2] = ramped, wanted
    pieces[2, :3] = ramped + wanted * cruise, wanted, wanted / (-2 * braking)
    return Trajectory(np.array([0.0, ramp, ramp + cruise, ramp + cruise + braking]), pieces)


def spliced(old: Trajectory, at: float, new: Trajectory, since: float) -> Trajectory:
    """Follow `old` up to the time `at`, and then `new`.

    Times keep their meaning. Pieces that ended before `since` are forgotten, so that the result stays short.
    """
    beyond = int(old.times.searchsorted(at))
    first = min(max(int(old.times.searchsorted(since, "right")) - 1, 0), beyond)
    times, pieces = [old.times[first:beyond], new.times + at], [old.coefficients[first:beyond], new.coefficients]
    if first:
        forgotten = np.zeros((1, 6, old.joints))
        forgotten[0, 0] = (old.coefficients[first] if first < beyond else new.coefficients[0])[0]
        times, pieces = [_ZERO, *times], [forgotten, *pieces]
    return Trajectory(np.concatenate(times), np.concatenate(pieces))


def from_time(trajectory: Trajectory, since: float) -> Trajectory:
    """Return the pieces that end after `since`, with time counted from the first of them."""
    first = min(max(int(trajectory.times.searchsorted(since, "right")) - 1, 0), len(trajectory.coefficients) - 1)
    return Trajectory(trajectory.times[first:] - trajectory.times[first], trajectory.coefficients[first:])
