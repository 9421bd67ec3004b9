"""Taking the tremor out of a tracked hand."""

import math

import numpy as np

from game.arrays import Floats

AT_REST = 1.5
"""The cut-off for a hand that is held still, in Hz. Tremor lies at 8 to 12 Hz."""
PER_SPEED = 35.0
"""Hz that each m/s adds, so that a hand which is really moving is not kept waiting."""
_OF_SPEED = 2.0
_METRES_PER_RADIAN = 0.15


class TremorFilter:
    """A one-euro filter of an offset: three lengths, then a rotation vector."""

    def __init__(self) -> None:
        self.offset, self.rate = np.zeros(6), np.zeros(6)
        self._raw, self._drift = np.zeros(6), np.zeros(6)

    def add(self, offset: Floats, seconds: float) -> None:
        self._drift += _share(_OF_SPEED, seconds) * ((offset - self._raw) / seconds - self._drift)
        drift, self._raw = self._drift.tolist(), offset
        speed = math.hypot(*drift[:3]) + _METRES_PER_RADIAN * math.hypot(*drift[3:])
        step = _share(AT_REST + PER_SPEED * speed, seconds) * (offset - self.offset)
        self.offset, self.rate = self.offset + step, step / seconds

    def turn_back(self, rotation: Floats) -> None:
        """Count the rotation from a new zero, which keeps it small enough to be filtered like a length."""
        self.offset[3:] -= rotation
        self._raw[3:] -= rotation


def _share(cutoff: float, seconds: float) -> float:
    return 1 - math.exp(-math.tau * cutoff * seconds)
