"""What a motion took: time, path, changes of speed, and how close it came. Trainee and demonstration share this."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from game.recording.judging import Stretch
from game.recording.plain import as_json
from game.safety.worksite import Worksite

TICKS_APART = 4
PERIOD = 0.1
"""Speeds are taken over this many seconds, so that a frame rate does not count as roughness."""
PLENTY = 10.0
"""Metres to spare where there is no part to keep clear of."""


@dataclass(frozen=True)
class Effort:
    seconds: float
    path: float
    """Metres, of all tools' tips together."""
    roughness: float
    """The sum of every change in the tips' velocities, in m/s."""
    spare: float
    """The least by which a gap exceeded what is required, in metres."""


class Course:
    """The way that the tips went. A change of tool, or a jump back, adds nothing to it."""

    def __init__(self, stretches: Iterable[Stretch]) -> None:
        times, moves, spares = [], [], []
        left: Worksite | None = None
        for stretch in stretches:
            site, count = stretch.site, len(stretch.times)
            left = left if left and _is_drawn_back_from(left, site) else site
            kept = np.unique([*range(0, count, TICKS_APART), count - 1])
            q = stretch.q[kept]
            tips = np.hstack([site.tip_pose(arm, q)[:, :3, 3] for arm in range(len(site.arms))])
            times.append(stretch.times[kept])
            moves.append(np.diff(tips, axis=0, prepend=tips[:1]))
            # A permit ends with next to nothing to spare, so the work that was just left does not count as close.
            spare = site.clearance(q) if left is site else np.maximum(site.clearance(q), left.clearance(q))
            spares.append(np.minimum(spare, PLENTY))
        self._times, self._spare = np.concatenate(times), np.concatenate(spares)
        self._travel = np.cumsum(np.concatenate(moves), axis=0)

    def effort(self, start: float, end: float) -> Effort:
        moments = np.arange(start, end + 1.5 * PERIOD, PERIOD).clip(max=end)
        places = np.column_stack([np.interp(moments, self._times, column) for column in self._travel.T])
        moves = np.diff(places, axis=0).reshape(len(moments) - 1, -1, 3)
        roughness = np.linalg.norm(np.diff(moves, axis=0), axis=2).sum() / PERIOD
        path = np.linalg.norm(moves, axis=2).sum()
        return Effort(end - start, float(path), float(roughness), self.closest(start, end)[1])

    def closest(self, start: float, end: float) -> tuple[float, float]:
        """Return the time with the least to spare, and how much that was."""
        first = min(int(self._times.searchsorted(start)), len(self._times) - 1)
        beyond = max(int(self._times.searchsorted(end, "right")), first + 1)
        at = first + int(self._spare[first:beyond].argmin())
        return float(self._times[at]), float(self._spare[at])


def _is_drawn_back_from(before: Worksite, site: Worksite) -> bool:
    return set(site.permits) < set(before.permits) and as_json(site.state) == as_json(before.state)
