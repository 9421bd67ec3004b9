"""Moving along a trajectory at a changing rate, so that slowing down never leaves the proved path."""

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory
from game.planning.splicing import spliced

BRAKING = 4.0
"""What a change of rate may add to the leading joint's acceleration, in rad/s^2."""
QUICKEST_RAMP = 0.05
"""Seconds from full rate to rest, however slowly the joints turn."""
PAST = 0.3
"""Seconds of a spliced trajectory's past that are kept: servos trail, and one arm can stop before the other."""


class Pace:
    """A place on a trajectory, and the rate at which the trajectory's time passes."""

    def __init__(self, trajectory: Trajectory, rate: float = 1.0) -> None:
        self.trajectory = trajectory
        self.progress = 0.0
        self.rate = rate

    def advance(self, seconds: float, wanted_rate: float = 1.0) -> None:
        """Move on by one short step, while the rate ramps towards `wanted_rate`, between 0 and 1."""
        before = self.rate
        if wanted_rate != before:
            leading_speed = float(np.abs(self.trajectory.velocity(self.progress)).max())
            change = seconds / max(leading_speed / BRAKING, QUICKEST_RAMP)
            self.rate = min(max(wanted_rate, before - change), before + change)
        self.progress = min(self.progress + seconds * (before + self.rate) / 2, self.trajectory.duration)

    def splice(self, at: float, onward: Trajectory) -> bool:
        """Replace what follows the time `at`, unless that has passed."""
        if in_time := self.progress <= at:
            self.trajectory = spliced(self.trajectory, at, onward, self.progress - PAST)
        return in_time

    @property
    def arrived(self) -> bool:
        return self.progress >= self.trajectory.duration

    @property
    def position(self) -> Floats:
        return self.trajectory.position(self.progress)

    @property
    def velocity(self) -> Floats:
        return self.trajectory.velocity(self.progress) * self.rate
