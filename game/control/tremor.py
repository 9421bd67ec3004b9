"""Taking the tremor out of a tracked hand."""

import math

AT_REST = 1.5
"""The cut-off for a hand that is held still, in Hz. Tremor lies at 8 to 12 Hz."""
PER_SPEED = 35.0
"""Hz that each m/s adds, so that a hand which is really moving is not kept waiting."""
_OF_SPEED = 2.0
_METRES_PER_RADIAN = 0.15


class TremorFilter:
    """A one-euro filter of three lengths and three angles. Six floats are several times quicker than an array."""

    def __init__(self) -> None:
        self._left, self._drift = [0.0] * 6, [0.0] * 6

    def step(self, lead: list[float], seconds: float) -> list[float]:
        """Given how far the hand is ahead of the filtered pose, return how far that pose moves on."""
        share, changes = _share(_OF_SPEED, seconds), zip(self._drift, lead, self._left, strict=True)
        self._drift = drift = [old + share * ((now - left) / seconds - old) for old, now, left in changes]
        speed = math.hypot(*drift[:3]) + _METRES_PER_RADIAN * math.hypot(*drift[3:])
        share = _share(AT_REST + PER_SPEED * speed, seconds)
        self._left = [(1 - share) * each for each in lead]
        return [share * each for each in lead]


def _share(cutoff: float, seconds: float) -> float:
    return 1 - math.exp(-math.tau * cutoff * seconds)
