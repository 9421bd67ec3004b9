"""One trajectory on its way to the arms: its setpoints, and the stretch of it on which the arms should be."""

from collections import deque

import numpy as np

from game.arrays import Floats
from game.control.pace import Pace
from game.kinematics.trajectory import Trajectory

BLEND = 0.1
"""Seconds over which the small difference between where the arms rest and the trajectory's start fades."""
SETTLING = 0.15
"""Seconds in which the servos close up to a setpoint that has come to rest."""

_STRETCH = np.linspace(0, 1, 16)


class Motion:
    def __init__(self, trajectory: Trajectory, resting: Floats, speed_fraction: float) -> None:
        self.pace = Pace(trajectory, speed_fraction)
        self.stopping = False
        self.rested = 0.0
        """Seconds for which the setpoint has been at its final rest."""
        self._miss = resting - trajectory.start
        self._blend = min(BLEND, trajectory.duration)
        # The slider slows the servos' time too, so their lag is counted on a clock that it slows.
        self._servo_time = self._moved_at = 0.0
        self._passed = deque([(0.0, 0.0)])

    def advance(self, seconds: float, speed_fraction: float, hesitate: bool) -> None:
        self.pace.advance(seconds, 0.0 if self.stopping or hesitate else speed_fraction)
        if speed_fraction:
            self._servo_time += seconds * speed_fraction
            self._passed.append((self._servo_time, self.pace.progress))
        if self.pace.arrived or (self.stopping and self.pace.rate == 0):
            self.rested += seconds
        else:
            self._moved_at, self.rested = self._servo_time, 0.0

    @property
    def settled(self) -> bool:
        return self._servo_time - self._moved_at >= SETTLING

    def setpoint(self) -> tuple[Floats, Floats]:
        q = self.pace.position
        if self.pace.progress < self._blend:
            q = q + self._miss * (1 - self.pace.progress / self._blend)
        return q, np.zeros_like(q) if self.pace.arrived else self.pace.velocity

    def stretch(self, lag: float, longest_lag: float) -> Floats:
        """Return joint positions along the path, from where the setpoint was `lag` ago to where it is."""
        passed = self._passed
        while len(passed) > 1 and passed[1][0] <= self._servo_time - longest_lag:
            passed.popleft()
        start = next((progress for time, progress in reversed(passed) if time <= self._servo_time - lag), passed[0][1])
        return self.pace.trajectory.position(start + (self.pace.progress - start) * _STRETCH)
