"""Joint motion as a function of time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from game.arrays import Floats, as_floats, finite
from game.errors import InputError
from game.kinematics.curve_kernel import hermite, ranges, sample

QUINTIC_PEAK_SPEED = 1.875
QUINTIC_PEAK_ACCELERATION = 10 / 3**0.5


@dataclass(frozen=True, eq=False)
class Trajectory:
    """A piecewise quintic for each joint, from time 0 to `duration`. Before and after, it stands still.

    `position`, `velocity` and `acceleration` take seconds: a number gives (joints,), an array (n, joints).
    """

    times: Floats
    """Where the pieces meet."""
    coefficients: Floats
    """Shaped (piece, power, joint), in seconds since the piece began."""

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @property
    def joints(self) -> int:
        return int(self.coefficients.shape[2])

    @property
    def start(self) -> Floats:
        return self.position(0.0)

    @property
    def end(self) -> Floats:
        return self.position(self.duration)

    def position(self, t: ArrayLike) -> Floats:
        return self._sampled(0, t)

    def velocity(self, t: ArrayLike) -> Floats:
        return self._sampled(1, t)

    def acceleration(self, t: ArrayLike) -> Floats:
        return self._sampled(2, t)

    def bounds(self, order: int) -> Floats:
        """Bound position (order 0), speed or acceleration over each piece; shaped (2, piece, joint), low then high."""
        return ranges(self.times, self.coefficients, order)

    def peak(self, order: int) -> Floats:
        """Return, for each joint, a tight upper bound on its speed (order 1) or acceleration (order 2)."""
        peaks: Floats = np.abs(self.bounds(order)).max(axis=(0, 1))
        return peaks

    def close_times(self, step: float) -> Floats:
        """Return times, the knots among them, between which no joint turns more than `step` radians."""
        spans = np.diff(self.times)
        cuts = np.floor(np.abs(self.bounds(1)).max(axis=(0, 2)) * spans / step).astype(int) + 1
        within_piece = np.arange(cuts.sum()) - np.repeat(cuts.cumsum() - cuts, cuts)
        return np.append(np.repeat(self.times[:-1], cuts) + within_piece * np.repeat(spans / cuts, cuts), self.duration)

    def stretched(self, factor: float) -> "Trajectory":
        """Return the same path, taking `factor` times as long."""
        return Trajectory(self.times * factor, self.coefficients / factor ** np.arange(6.0)[:, None])

    def within(self, q: Floats, arm: int) -> "Trajectory":
        """Make one arm's trajectory a whole site's, whose other arms stand at `q`."""
        coefficients = np.zeros((len(self.coefficients), 6, len(q)))
        coefficients[:, 0] = q
        coefficients[:, :, 6 * arm : 6 * arm + 6] = self.coefficients
        return Trajectory(self.times, coefficients)

    def of_arm(self, arm: int) -> "Trajectory":
        return Trajectory(self.times, np.ascontiguousarray(self.coefficients[:, :, 6 * arm : 6 * arm + 6]))

    def _sampled(self, order: int, t: ArrayLike) -> Floats:
        at = as_floats(t, "a time")
        values = np.empty((at.size, self.coefficients.shape[2]))
        if not sample(self.times, self.coefficients, order, at.ravel(), values):
            raise InputError("a time must be a number, not NaN")
        return values[0] if isinstance(t, float) else values.reshape(*np.shape(t), values.shape[1])


def quintic(
    waypoints: ArrayLike, times: ArrayLike, velocities: ArrayLike = 0.0, accelerations: ArrayLike = 0.0
) -> Trajectory:
    """Join waypoints, shaped (n, joints), by quintics, with all joints arriving together at each of the n `times`.

    The arm is at rest at each waypoint unless `velocities` and `accelerations` say otherwise. If the first time
    is later than 0, it waits at the first waypoint until then.
    """
    q, knots = _checked_rows(waypoints, times)
    qd, qdd = _per_waypoint(velocities, q, "velocities"), _per_waypoint(accelerations, q, "accelerations")
    coefficients = hermite(knots, q, qd, qdd)
    if knots[0] > 0:
        return Trajectory(np.r_[0.0, knots], np.concatenate([standing(q[0]).coefficients, coefficients]))
    return Trajectory(knots, coefficients)


def linear(waypoints: ArrayLike, times: ArrayLike) -> Trajectory:
    """Join waypoints at constant joint speeds, as a joint table is read. Time counts from the first row."""
    q, knots = _checked_rows(waypoints, times)
    coefficients = np.zeros((len(q) - 1, 6, q.shape[1]))
    coefficients[:, 0] = q[:-1]
    coefficients[:, 1] = (q[1:] - q[:-1]) / (knots[1:] - knots[:-1])[:, None]
    return Trajectory(knots - knots[0], coefficients)


def standing(q: Floats, seconds: float = 0.0) -> Trajectory:
    coefficients = np.zeros((1, 6, len(q)))
    coefficients[0, 0] = q
    return Trajectory(np.array([0.0, seconds]), coefficients)


def joined(trajectories: Sequence[Trajectory]) -> Trajectory:
    """Play trajectories one after another; each must start where the last one ends."""
    starts = np.cumsum([0.0, *(trajectory.duration for trajectory in trajectories)])
    times = [trajectory.times[:-1] + start for trajectory, start in zip(trajectories, starts, strict=False)]
    coefficients = [trajectory.coefficients for trajectory in trajectories]
    return Trajectory(np.concatenate([*times, starts[-1:]]), np.concatenate(coefficients))


def _checked_rows(waypoints: ArrayLike, times: ArrayLike) -> tuple[Floats, Floats]:
    q, knots = finite(waypoints, "waypoints"), finite(times, "times").copy()
    if q.ndim != 2 or len(q) < 2 or not q.shape[1]:
        raise InputError(f"waypoints must be two or more rows of joint angles, but have the shape {q.shape}")
    if knots.shape != (len(q),):
        raise InputError(f"{len(q)} waypoints need {len(q)} times, one for each, but there are {knots.size}")
    if knots[0] < 0 or (knots[1:] <= knots[:-1]).any():
        raise InputError("times must start at 0 or later and increase from each waypoint to the next")
    return q, knots


def _per_waypoint(values: ArrayLike, q: Floats, what: str) -> Floats:
    array, result = finite(values, what), np.empty_like(q)
    try:
        result[:] = array
    except ValueError:
        raise InputError(f"{what} must have the waypoints' shape {q.shape}, not {array.shape}") from None
    return result
