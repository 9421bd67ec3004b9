"""What a trajectory has to be like before any arm is sent along it, whether or not it is clear of the site."""

from collections.abc import Sequence

import numpy as np

from game.kinematics.trajectory import Trajectory
from game.ur.endpoint import Endpoint
from game.ur.limits import Limits
from game.ur.protocol import RefusedError

_SMOOTH = 1e-6


def check_starts_at_rest(trajectory: Trajectory) -> None:
    if not np.abs(trajectory.velocity(0.0)).max() <= _SMOOTH:
        raise RefusedError("the trajectory does not start at rest")


def check_join(running: Trajectory, at: float, onward: Trajectory) -> None:
    """Refuse a trajectory that does not take over the position and the speed which another has at the time `at`."""
    misses = np.abs(onward.coefficients[0, :2] - (running.position(at), running.velocity(at)))
    if not (at <= running.duration and misses.max() <= _SMOOTH):
        raise RefusedError("the trajectory does not go on smoothly from the one under way")


def check_motion(trajectory: Trajectory, limits: Limits) -> None:
    """Refuse a trajectory that jumps, is too fast, or does not end at rest."""
    if not np.abs(trajectory.velocity(trajectory.duration)).max() <= _SMOOTH:
        raise RefusedError("the trajectory does not end at rest")
    if not (speed := trajectory.peak(1).max()) <= limits.joint_speed:
        raise RefusedError(f"a joint would turn at {speed:.2f} rad/s, and the limit is {limits.joint_speed:g} rad/s")
    knots = trajectory.times
    if (
        not (jump := np.abs(trajectory.position(knots) - trajectory.position(knots - 1e-9)).max())
        <= limits.start_tolerance
    ):
        raise RefusedError(f"the trajectory jumps by {jump:.4f} rad between two of its pieces")


def check_arms(trajectory: Trajectory, endpoints: Sequence[Endpoint], limits: Limits) -> None:
    """Refuse a trajectory that these arms cannot follow."""
    if trajectory.joints != 6 * len(endpoints):
        raise RefusedError(f"the trajectory has {trajectory.joints} joints, and the arms have {6 * len(endpoints)}")
    positions = trajectory.bounds(0).reshape(-1, trajectory.joints)
    for endpoint, q in zip(endpoints, np.hsplit(positions, len(endpoints)), strict=True):
        lowest, highest = endpoint.model.joint_limits.T
        if not ((lowest <= q) & (q <= highest)).all():
            raise RefusedError(f"the trajectory takes {endpoint} beyond a joint limit")
        if not endpoint.host and np.abs(q - np.asarray(endpoint.standing)).max() > limits.start_tolerance:
            raise RefusedError(f"the trajectory moves {endpoint}, which is not connected")
