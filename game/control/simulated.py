"""Arms that do exactly what they are told."""

import numpy as np

from game.arrays import Floats
from game.control.arms import ArmState, Reading
from game.control.pace import Pace
from game.kinematics.trajectory import Trajectory


class SimulatedArms:
    simulated = True

    def __init__(self, q: Floats) -> None:
        self._pace: Pace | None = None
        self._stopping = False
        self._now: float | None = None
        self._reading = _at_rest(q, arrived=False)

    def read(self, now: float) -> Reading:
        elapsed, self._now = 0.0 if self._now is None else now - self._now, now
        if pace := self._pace:
            pace.advance(elapsed, 0.0 if self._stopping else 1.0)
            if pace.arrived or not pace.rate:
                self._pace, self._reading = None, _at_rest(pace.position, pace.arrived)
            else:
                self._reading = Reading(_states(pace.position, pace.velocity), True, pace.progress)
        return self._reading

    def follow(self, trajectory: Trajectory) -> None:
        self._pace, self._stopping = Pace(trajectory), False

    def splice(self, at: float, onward: Trajectory) -> bool:
        return self._pace is not None and not self._stopping and self._pace.splice(at, onward)

    def stop(self) -> None:
        self._stopping = True


def _states(q: Floats, qd: Floats) -> tuple[ArmState, ...]:
    return tuple(ArmState(q[first : first + 6], qd[first : first + 6]) for first in range(0, len(q), 6))


def _at_rest(q: Floats, arrived: bool) -> Reading:
    return Reading(_states(q, np.zeros(len(q))), True, None, arrived)
