"""Any moment of a history as a snapshot. It depends on the time alone, so seeking and playing agree."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from game.arrays import Floats
from game.control.arms import ArmState
from game.control.core import Core
from game.control.pictures import opening_shown
from game.control.simulated import SimulatedArms
from game.control.snapshot import Control, Feedback, JobProgress, Observer, Snapshot
from game.recording.blocks import Block
from game.recording.history import History
from game.recording.plain import arguments, hints_of, rebuilt
from game.safety.events import Event, Kind
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.worksite import Worksite

PEN_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Stroke:
    """What an arm's tip drew, in the world."""

    arm: int
    times: Floats
    points: Floats


class Playback:
    def __init__(self, history: History) -> None:
        self.history = history
        self._begins = np.array([event.time for event in history.events], dtype=float)
        self._ends = np.array([event.until for event in history.events], dtype=float)
        self._fields: dict[str, tuple[Any, Any]] = {}

    def snapshot(self, time: float, new_for: float = 0.0) -> Snapshot:
        """Events count as new for `new_for` seconds. In a gap, the arms are stale where they were last seen."""
        history, at = self.history, self.history.layout
        block = history.block_at(time)
        site, state, row = history.site(block.site_at(time)), block.state_at(time), self._row(block, time)
        unseen = max(time - block.times[-1], block.times[0] - time, 0.0)
        q, qd, force = (row[columns].reshape(-1, 6) for columns in (at.q, at.qd, at.force))
        modes = state.pop("arms", [{}] * len(q))
        arms = tuple(
            ArmState(q[k], qd[k], force[k], age=float(age + unseen), **modes[k] | ({"stale": True} if unseen else {}))
            for k, age in enumerate(row[at.age])
        )
        instant = Instant(site, row[at.q])
        limits = [event.hazard for event in self.events_at(time) if event.hazard.kind is Kind.LIMIT]
        measured: dict[str, Any] = {
            "time": time,
            "site": site,
            "q": row[at.q],
            "arms": arms,
            "hazards": tuple(sorted([*hazards_at(instant), *limits], key=lambda hazard: hazard.rank, reverse=True)),
            "new_events": tuple(history.events[slice(*self._begins.searchsorted([time - new_for, time], "right"))]),
            "nearest": instant.nearest(),
            "tightest": instant.tightest(),
        }
        stored = {name: self._field(name, data) for name, data in state.items() if name in hints_of(Snapshot)}
        return Snapshot(**arguments(Snapshot, {}) | (stored or _unrecorded(site)) | measured)

    def events_at(self, time: float) -> list[Event]:
        return [self.history.events[index] for index in np.flatnonzero((self._begins <= time) & (time <= self._ends))]

    def operator(self, time: float) -> dict[str, Floats]:
        """Return the poses in the world of `head`, `left` and `right`, as far as they were recorded."""
        return self.history.block_at(time).poses_at(time)

    def joints_between(self, start: float, end: float, most: int = 400) -> tuple[Floats, Floats, Floats]:
        """Return times, angles and speeds for a plot."""
        blocks, at = list(self.history.blocks(start, end)), self.history.layout
        if not blocks:
            return np.empty(0), np.empty((0, at.q.stop)), np.empty((0, at.q.stop))
        known = np.concatenate([block.times for block in blocks])
        rows = np.concatenate([block.rows[:, : at.qd.stop] for block in blocks])
        times = np.linspace(max(start, known[0]), min(end, known[-1]), most)
        values = np.column_stack([np.interp(times, known, column) for column in rows.T])
        return times, values[:, at.q], values[:, at.qd]

    @cached_property
    def strokes(self) -> list[Stroke]:
        strokes = []
        for arm, (start, end) in self.history.overview.drawing(self.history.end):
            pieces = [
                (ticks.times[inside], ticks.site.tip_pose(arm, ticks.q[inside])[:, :3, 3])
                for ticks in self.history.ticks(start, end)
                if (inside := (start <= ticks.times) & (ticks.times <= end)).any()
            ]
            if pieces:
                times, points = (np.concatenate(parts) for parts in zip(*pieces, strict=True))
                kept = np.unique(np.linspace(0, len(times) - 1, PEN_POINTS).astype(int))
                strokes.append(Stroke(arm, times[kept], points[kept]))
        return strokes

    def taken_over(self, time: float, now: float, observer: Observer | None = None) -> Core:
        """Return a core that goes on from this moment. Its arms are simulated, whatever the recorded ones were."""
        moment = self.snapshot(time)
        return Core(moment.site, SimulatedArms(moment.q.copy()), now, observer=observer, steps_done=moment.job.done)

    def _row(self, block: Block, time: float) -> Floats:
        time = min(max(time, block.times[0]), block.times[-1])
        before = int(block.times.searchsorted(time, "right")) - 1
        after, since = min(before + 1, len(block.times) - 1), block.times[before]
        share = 1.0 if since in self.history.jumps or after == before else (time - since) / (block.times[after] - since)
        row: Floats = block.rows[before] + share * (block.rows[after] - block.rows[before])
        return row

    def _field(self, name: str, data: Any) -> Any:
        """What has not changed stays the same object, as it does in live work."""
        if name not in self._fields or self._fields[name][0] != data:
            self._fields[name] = data, rebuilt(hints_of(Snapshot)[name], data)
        return self._fields[name][1]


def _unrecorded(site: Worksite) -> dict[str, Any]:
    """The state around a motion that came as a table."""
    arms = range(len(site.arms))
    return {
        "control": Control.SIMULATED,
        "guard": True,
        "job": JobProgress((), 0, False),
        "openings": tuple(opening_shown(site, arm, 1.0) for arm in arms),
        "feedback": tuple(Feedback() for _ in arms),
    }
