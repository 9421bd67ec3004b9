"""Judging a motion that has happened, or is happening: every hazard, with when it began and ended."""

from dataclasses import replace

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory
from game.safety.events import Event, Hazard, Kind
from game.safety.gap_kernel import FAR
from game.safety.geometry import IGNORED
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.limits import limit_events
from game.safety.sweep_kernel import CLEAR, TOLERANCE, Checks, Survey, walk
from game.safety.worksite import Worksite

_HYSTERESIS = 0.001
"""A hazard ends this far beyond where it began, so that sensor noise does not chop it up."""
_SERIES_STEP = 0.002
_SLIGHTLY_MORE = 1.01 * TOLERANCE

Key = tuple[object, ...]


class Monitor:
    """Is given one stretch of motion after another, and looks closely only where a gap crosses a threshold."""

    def __init__(self, site: Worksite) -> None:
        self.events: list[Event] = []
        self._least_gap = np.inf
        self._open: dict[Key, int] = {}
        self._limits: dict[Key, int] = {}
        self._banded: list[list[int]] = []
        """The pairs that have a ceiling."""
        self._enter(site)

    def _enter(self, site: Worksite) -> None:
        self.site, self._floors = site, site.requirements.watched.copy()
        self._checks: Checks | None = None
        self._survey = Survey(np.full(self._floors.shape, FAR), np.full(self._floors.shape, np.inf))
        self._gap_pairs = np.flatnonzero(site.gap_floors > IGNORED)
        self._watching: dict[int, Hazard] = {}

    def change_site(self, site: Worksite) -> None:
        """Go on with the site in a new state. Hazards that carry over stay one event."""
        self._least_gap = self.least_gap
        self._enter(site)

    @property
    def least_gap(self) -> float:
        """The least `Worksite.gap` so far."""
        return float(self._survey.least.ravel()[self._gap_pairs].min(initial=self._least_gap))

    @property
    def present(self) -> list[Hazard]:
        """The hazards that have not ended."""
        return [self.events[index].hazard for index in (*self._open.values(), *self._limits.values())]

    def follow(self, motion: Trajectory, start_time: float = 0.0, timed: bool = True) -> list[Event]:
        """Judge the next stretch, which begins at `start_time`, and return the events that begin in it."""
        known = len(self.events)
        if self._checks is None:
            self._look(motion.start, start_time)
            self._checks = self._checks_that_matter()
        t = 0.0
        while True:
            t = walk(self.site.geometry.scene, self._checks, self._survey, motion.times, motion.coefficients, t, 0.0)
            self._note_least_gaps()
            if t == CLEAR:
                break
            self._look(motion.position(t), start_time + t)
        self._add_limits(limit_events(self.site, motion, timed), start_time, motion.duration)
        for index in self._open.values():
            self.events[index] = replace(self.events[index], until=start_time + motion.duration)
        return self.events[known:]

    def _checks_that_matter(self) -> Checks:
        """After a first look, leave out the gaps that never change, and those too wide for an arc or a new least."""
        rules = self.site.scenario.rules
        widest = max(rules.flashover_to_earth, rules.flashover_to_phase, min(self.least_gap, 3 * FAR))
        targets, levers, _ = self.site.geometry.checks(self.site.requirements.watched, watch_within=widest)
        can_change = levers.any(axis=0)
        return Checks(targets[can_change], np.ascontiguousarray(levers[:, can_change]), self._floors)

    def _look(self, q: Floats, time: float) -> None:
        """Classify one instant, and set the bands within which nothing about it changes."""
        instant = Instant(self.site, q)
        hazards = hazards_at(instant, _SLIGHTLY_MORE)
        lingering = {hazard.key for hazard in hazards_at(instant, _HYSTERESIS)} if self._has_ended(hazards) else None
        for key in [key for key in self._open if lingering is not None and key not in lingering]:
            index = self._open.pop(key)
            self.events[index] = replace(self.events[index], until=time)
        self._watching = {}
        for hazard in hazards:
            if hazard.key not in self._open:
                self._open[hazard.key] = len(self.events)
                self.events.append(Event(time, hazard, time))
            self._watching[self._open[hazard.key]] = hazard
            self._lower(self._open[hazard.key], hazard.gap)
        self._set_bands(instant, hazards)

    def _has_ended(self, hazards: list[Hazard]) -> bool:
        return bool(self._open.keys() - {hazard.key for hazard in hazards})

    def _set_bands(self, instant: Instant, hazards: list[Hazard]) -> None:
        needs, gaps = self.site.requirements, instant.gaps
        floors, ceilings, least = self._floors, self._survey.ceilings, self._survey.least
        self._least_gap = gaps.ravel()[self._gap_pairs].min(initial=self.least_gap)
        floors[:], ceilings[:], least[:] = needs.watched, FAR, IGNORED
        least.ravel()[self._gap_pairs] = self._least_gap
        close = np.nonzero(gaps < needs.watched + _HYSTERESIS)
        levels, at = np.array([needs.touch[close], needs.flashover[close], needs.approach[close]]), gaps[close]
        floors[close] = np.where(at < levels + _SLIGHTLY_MORE, IGNORED, levels).max(axis=0)
        ceilings[close] = np.where(at < levels + _HYSTERESIS, levels + 1.01 * _HYSTERESIS, FAR).min(axis=0)
        least[close] = at
        if any(hazard.kind is Kind.FLASHOVER_RISK for hazard in hazards):
            # A sum of gaps has no threshold of its own, so look again whenever one of them changes a little.
            reach = needs.arc_range
            open_air = (gaps < reach + _HYSTERESIS) & (gaps > needs.margins + _SLIGHTLY_MORE)
            np.maximum(
                floors,
                np.where(open_air, gaps - _SERIES_STEP, np.where(gaps >= reach + _HYSTERESIS, reach, IGNORED)),
                out=floors,
            )
            np.minimum(ceilings, np.where(open_air, gaps + _SERIES_STEP, FAR), out=ceilings)
        self._banded = np.argwhere(ceilings < FAR).tolist()

    def _note_least_gaps(self) -> None:
        least, solids = self._survey.least, self.site.solids
        if not self._watching:
            return
        by_parts: dict[tuple[str, str], float] = {}
        for limb, target in self._banded:
            parts = solids[limb].part, solids[target].part
            by_parts[parts] = min(by_parts.get(parts, FAR), float(least[limb, target]))
        for index, hazard in self._watching.items():
            if not hazard.cause or hazard.kind.is_fault:
                self._lower(index, by_parts.get((solids[hazard.path[0].limb].part, hazard.path[0].part)))

    def _lower(self, index: int, gap: float | None) -> None:
        event = self.events[index]
        if gap is not None and event.hazard.gap is not None and gap < event.hazard.gap:
            self.events[index] = replace(event, hazard=replace(event.hazard, gap=gap))

    def _add_limits(self, events: list[Event], start_time: float, duration: float) -> None:
        carried, self._limits = self._limits, {}
        for event in events:
            key, until = event.hazard.key, start_time + (event.until or 0.0)
            index = carried.pop(key, None) if not event.time else None
            if index is None:
                index = len(self.events)
                self.events.append(Event(start_time + (event.time or 0.0), event.hazard))
            self.events[index] = replace(self.events[index], until=until)
            if event.until == duration:
                self._limits[key] = index
