"""A history of any length, reduced to what a plot can show. No peak and no dip is lost."""

import numpy as np

from game.arrays import Floats, Ints
from game.recording.history import History, Ticks
from game.recording.progress import Progress
from game.safety.instant import Instant

BINS = 700
_MOST_EVENTS, _IN_AN_EVENT = 300, 9


class Envelope:
    """The least and the most of some columns in each bin of time."""

    def __init__(self, columns: int) -> None:
        self.low, self.high = np.full((BINS, columns), np.inf), np.full((BINS, columns), -np.inf)

    def add(self, bins: Ints, values: Floats) -> None:
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        own = bins[firsts]
        self.low[own] = np.fmin(self.low[own], np.fmin.reduceat(values, firsts))
        self.high[own] = np.fmax(self.high[own], np.fmax.reduceat(values, firsts))

    def lines(self, edges: Floats) -> tuple[Floats, Floats]:
        """Return times and values that pass through both extremes of each bin, in the order that the trend suggests."""
        filled = np.isfinite(self.low).any(axis=1)
        low, high = self.low[filled], self.high[filled]
        rising = np.gradient(low + high, axis=0) >= 0 if len(low) > 1 else np.True_
        values = np.stack([np.where(rising, low, high), np.where(rising, high, low)], axis=1)
        times = edges[:-1][filled, None] + np.diff(edges)[filled, None] * (0.05, 0.95)
        return times.ravel(), values.reshape(-1, low.shape[1])


class Traces:
    """Is given a history's ticks in order."""

    def __init__(self, history: History) -> None:
        arms = len(history.scenario.arms)
        self.edges = np.linspace(history.start, max(history.end, history.start + 1e-3), BINS + 1)
        self.angle, self.speed, self.acceleration = (Envelope(6 * arms) for _ in range(3))
        self.force, self.age = Envelope(arms), Envelope(arms)
        self.tightest = np.full((BINS, 4), np.inf)
        """For each bin: the least room to spare, and the time, the gap and the required distance at which it was."""
        events = [np.linspace(e.time or 0.0, e.until or 0.0, _IN_AN_EVENT) for e in history.events[:_MOST_EVENTS]]
        self._between_rows = np.unique(np.concatenate([self.edges, *events]))
        """Times at which gaps are measured even where a sparse table has no row."""

    @classmethod
    def of(cls, history: History, progress: Progress) -> "Traces":
        traces = cls(history)
        for ticks in history.ticks(progress=progress):
            traces.add(ticks)
        return traces

    def add(self, ticks: Ticks) -> None:
        self._add_motion(ticks)
        self._add_gaps(ticks, self._between_rows[slice(*self._between_rows.searchsorted(ticks.times[[0, -1]]))])

    @property
    def tightest_time(self) -> float | None:
        spare, time = self.tightest[self.tightest[:, 0].argmin(), :2]
        return float(time) if np.isfinite(spare) else None

    def _bins(self, times: Floats) -> Ints:
        return np.clip(self.edges.searchsorted(times, "right") - 1, 0, BINS - 1)

    def _add_motion(self, ticks: Ticks) -> None:
        bins = self._bins(ticks.times)
        self.angle.add(bins, ticks.q)
        self.speed.add(bins, ticks.qd)
        if len(bins) > 1:
            self.acceleration.add(bins, np.gradient(ticks.qd, ticks.times, axis=0))
        self.force.add(bins, ticks.newtons)
        self.age.add(bins, ticks.age)

    def _add_gaps(self, ticks: Ticks, between: Floats) -> None:
        times = np.union1d(ticks.times, between)
        q = np.column_stack([np.interp(times, ticks.times, joint) for joint in ticks.q.T])
        bins, spare = self._bins(times), ticks.site.clearance(q)
        firsts = np.flatnonzero(np.diff(bins, prepend=-1))
        for row in np.lexsort((spare, bins))[firsts]:
            if spare[row] < self.tightest[bins[row], 0] and (gap := Instant(ticks.site, q[row]).tightest()):
                self.tightest[bins[row]] = spare[row], times[row], gap.metres, gap.required
