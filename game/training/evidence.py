"""What a recording shows of an attempt. It states facts, and gives no marks."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from game.control.commands import Stop
from game.recording.history import History, Ticks
from game.recording.playback import Playback
from game.recording.topics import Channel
from game.scenario.job import MOTIONS
from game.scenario.movables import SiteState
from game.scenario.progress import dropped
from game.training.effort import Course
from game.training.modes import Note

_IN_ANY_ORDER = (*MOTIONS, "change_tool")
"""Actions that change nothing on the line."""


@dataclass(frozen=True)
class Work:
    """The time from one step's completion to the next one's."""

    index: int
    start: float
    end: float
    ahead_of: frozenset[int] = frozenset()
    """The earlier steps that should have been done by its end, and were not."""


class Evidence:
    def __init__(self, history: History) -> None:
        self._history, self._job = history, history.scenario.spec.job
        self.names = [step.name for step in self._job]
        self.end = min((mark.time for mark in history.overview.of_kind(Note.END)), default=history.end)
        """What comes later, such as the stop that ends an attempt, is not the trainee's doing."""
        self.hazards = [event for event in history.events if not event.hazard.permitted]
        self.drops: list[tuple[float, str]] = []
        self.peak_force = history.start, 0.0
        self.course = Course(self._noting(history.ticks()))
        self.completions: list[Work] = []
        """Also of steps that were taken back, or tried again."""
        self.spans: list[Work] = []
        """With the work on the step that was never finished, so that they cover the whole time."""
        self.done = self._follow_job()
        self.emergencies = [
            (mark.time, self._stop_after(mark.time)) for mark in history.overview.of_kind(Note.EMERGENCY)
        ]

    def step_at(self, time: float) -> str:
        return self.names[next((span for span in self.spans if time <= span.end), self.spans[-1]).index]

    def step_due(self, time: float) -> str:
        """Name the step after the last one that was done, whatever the trainee went on to."""
        last = max((work for work in self.completions if work.end <= time), key=lambda work: work.end, default=None)
        return self.names[min(last.index + 1, len(self.names) - 1) if last else 0]

    def tightest_part(self, time: float) -> str:
        gap = Playback(self._history).snapshot(time).tightest
        return gap.part if gap else ""

    def _noting(self, stretches: Iterator[Ticks]) -> Iterator[Ticks]:
        """Pass the ticks on, and note drops and forces, so that a long recording is read once and never held whole."""
        before: SiteState | None = None
        for ticks in stretches:
            if before and ticks.continues:
                self.drops += [(float(ticks.times[0]), thing) for thing in dropped(before, ticks.site.state)]
            before = ticks.site.state
            newtons = ticks.newtons.max(axis=1)
            if newtons.max() > self.peak_force[1]:
                self.peak_force = float(ticks.times[newtons.argmax()]), float(newtons.max())
            yield ticks

    def _follow_job(self) -> list[Work]:
        standing: dict[int, Work] = {}
        since, upcoming = self._history.start, 0
        for time, job in takewhile(lambda state: state[0] <= self.end, self._job_states()):
            completed = set(job["completed"])
            upcoming = max(completed, default=-1) + 1
            standing = {index: work for index, work in standing.items() if index in completed}
            for index in sorted(completed - standing.keys()):
                standing[index] = Work(index, since, time, self._passed_over(index, completed))
                self.completions.append(standing[index])
                since = time
        self.spans = [*self.completions, Work(min(upcoming, len(self._job) - 1), since, self.end)]
        return list(standing.values())

    def _job_states(self) -> Iterator[tuple[float, dict[str, Any]]]:
        for block in self._history.blocks():
            yield from (
                (time, json.loads(text)["job"]) for time, text in block.texts(Channel.STATE) if b'"job":{' in text
            )

    def _passed_over(self, index: int, completed: set[int]) -> frozenset[int]:
        bound = [each for each in range(index + 1) if self._job[each].action not in _IN_ANY_ORDER]
        return frozenset(bound) - completed if index in bound else frozenset()

    def _stop_after(self, called: float) -> float | None:
        return next(
            (time for time, command in self._history.commands(called, self.end) if isinstance(command, Stop)), None
        )
