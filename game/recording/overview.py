"""What happened in a recording, without its motion: enough for a timeline."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from game.recording.judging import Span
from game.recording.plain import as_json, rebuilt
from game.safety.events import Event


class MarkKind(StrEnum):
    """The marks that the recorder makes by itself. Any other text names a kind of the caller's own."""

    BOOKMARK = "bookmark"
    JOB = "job"
    JUMP = "jump"
    LINK = "link"
    MESSAGE = "message"
    PEN = "pen"


@dataclass(frozen=True)
class Mark:
    time: float
    kind: str
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class StepSpan:
    index: int
    start: float
    end: float
    finished: bool


class Overview:
    """Keeps what it is given as plain data, which is also how a finished recording stores it."""

    def __init__(self, stored: bytes | None = None) -> None:
        data = json.loads(stored) if stored else {"events": [], "marks": []}
        self._events: dict[int, Any] = {event["index"]: event for event in data["events"]}
        self.marks = [Mark(mark["time"], mark["kind"], mark["data"]) for mark in data["marks"]]

    def add_event(self, text: str | bytes) -> None:
        """An event is stored again for as long as it lasts. The last word counts."""
        event = json.loads(text)
        self._events[event["index"]] = event

    def add_mark(self, text: str | bytes) -> None:
        self.marks.append(rebuilt(Mark, json.loads(text)))

    def stored(self) -> bytes:
        return as_json({"events": list(self._events.values()), "marks": self.marks}).encode()

    def events(self) -> list[Event]:
        return sorted((rebuilt(Event, event["event"]) for event in self._events.values()), key=lambda e: e.time or 0.0)

    def of_kind(self, kind: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind == kind]

    def steps(self, end: float) -> Iterator[StepSpan]:
        """Yield each stretch of work on a step of the job. One that is done by hand starts when the last one ended."""
        done, running, since = None, False, 0.0
        for mark in self.of_kind(MarkKind.JOB):
            finished = done is not None and mark.data["done"] > done
            if done is not None and (finished or running):
                last = mark.data["done"] if finished else done + 1
                for index in range(done, last):
                    yield StepSpan(index, since, mark.time, finished)
                    since = mark.time
            done, running, since = mark.data["done"], mark.data["running"], mark.time
        if done is not None and running:
            yield StepSpan(done, since, end, False)

    def stale(self, end: float) -> list[Span]:
        """Return the times for which an arm sent no fresh data."""
        spans = self._lasting(MarkKind.LINK, end)
        return [(mark.time, until) for mark, until in spans if any(arm["stale"] for arm in mark.data["arms"])]

    def drawing(self, end: float) -> Iterator[tuple[int, Span]]:
        """Yield the arm and the times of each stroke of the pen."""
        for mark, until in self._lasting(MarkKind.PEN, end):
            if mark.data["arm"] is not None:
                yield mark.data["arm"], (mark.time, until)

    def _lasting(self, kind: str, end: float) -> Iterator[tuple[Mark, float]]:
        marks = self.of_kind(kind)
        return zip(marks, [*(mark.time for mark in marks[1:]), end], strict=False)


def event_text(index: int, event: Event) -> str:
    return as_json({"index": index, "text": str(event.hazard), "event": event})
