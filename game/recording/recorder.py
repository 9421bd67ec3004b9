"""Recording a run. The control loop only appends to a queue; a thread of the recorder's own does the rest."""

import json
import math
import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from io import BufferedWriter
from itertools import count
from pathlib import Path
from typing import Any

from game.arrays import Floats
from game.control.snapshot import Exchange, Tick
from game.errors import InputError
from game.recording.overview import MarkKind
from game.recording.plain import as_json
from game.recording.topics import Heading
from game.recording.writing import Scribe
from game.safety.events import Event
from game.safety.worksite import Worksite

FILE_NAME = "run.mcap"
RUNS = Path("runs")
FLUSH_PERIOD = 0.2
WAKE_PERIOD = 0.02
"""Little work at a time keeps the interpreter free for the control loop."""
STALLED_AFTER = 2.0
MOST_WAITING = 500_000
_EVENT_SETTLES = 1.0


class Recorder:
    """A core's observer."""

    def __init__(self, path: Path, file: BufferedWriter, heading: Heading) -> None:
        self.path, self._file = path, file
        self._scribe = Scribe(file, heading)
        self._waiting: deque[tuple[Callable[..., None], tuple[Any, ...]]] = deque()
        self._open_events: dict[int, Event] = {}
        self._events_seen = 0
        self._failure: str | None = None
        self._worked_at = time.monotonic()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def __call__(self, seen: Tick | Exchange) -> None:
        if isinstance(seen, Tick):
            self._later(self._scribe.tick, seen)
        else:
            self._later(self._scribe.exchange, seen)
            self._note_events(seen)

    def poses(self, head: Floats | None = None, left: Floats | None = None, right: Floats | None = None) -> None:
        """Record the operator's head and hands in the world. None is one that is not tracked."""
        poses = {"head": head, "left": left, "right": right}
        kept = {
            name: None if at is None or not math.isfinite(sum(at.ravel().tolist())) else at.copy()
            for name, at in poses.items()
        }
        self._later(self._scribe.poses, kept)

    def bookmark(self, text: str = "") -> None:
        self.mark(MarkKind.BOOKMARK, {"text": text})

    def mark(self, kind: str, data: Mapping[str, object]) -> None:
        """Keep plain data under a kind of the caller's own. A `text` in it shows on the replay's timeline."""
        # What cannot be stored fails here, and does not end the recording.
        self._later(self._scribe.mark, kind, json.loads(as_json(data)))

    def flush(self) -> None:
        """Have what came so far written without waiting for the next turn. This does not wait either."""
        self._later(self._scribe.flush)

    @property
    def alarm(self) -> str | None:
        if self._failure:
            return f"Recording has stopped: {self._failure}. What was written to {self.path} can still be replayed."
        if self._thread.is_alive() and time.monotonic() - self._worked_at > STALLED_AFTER:
            return f"Recording is falling behind: the disk that holds {self.path} does not respond."
        return None

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _later(self, write: Callable[..., None], *arguments: object) -> None:
        if len(self._waiting) > MOST_WAITING:
            self._failure = self._failure or "the disk is too slow"
        if not self._failure:
            self._waiting.append((write, arguments))

    def _note_events(self, exchange: Exchange) -> None:
        events, known = exchange.events, self._open_events
        watched = (*known, *range(self._events_seen, len(events)))
        self._events_seen = len(events)
        if changed := {index: events[index] for index in watched if events[index] is not known.get(index)}:
            self._later(self._scribe.events, changed)
        since = exchange.snapshot.time - _EVENT_SETTLES
        self._open_events = {index: events[index] for index in watched if (events[index].until or 0.0) >= since}

    def _work(self) -> None:
        try:
            due = 0.0
            while not self._closing.wait(WAKE_PERIOD):
                self._drain()
                if self._worked_at >= due:
                    due = self._worked_at + FLUSH_PERIOD
                    self._scribe.flush()
            self._drain()
            self._scribe.finish()
            self._file.flush()
            os.fsync(self._file.fileno())
        except OSError as error:
            self._failure = (error.strerror or str(error)).lower()
        except Exception as error:
            self._failure = f"{type(error).__name__}: {error}"
        finally:
            self._waiting.clear()
            with suppress(OSError):
                self._file.close()

    def _drain(self) -> None:
        self._worked_at = time.monotonic()
        for _ in range(len(self._waiting)):
            write, arguments = self._waiting.popleft()
            write(*arguments)
            self._worked_at = time.monotonic()


@contextmanager
def recording(
    site: Worksite, path: Path | None = None, about: Mapping[str, object] | None = None
) -> Iterator[Recorder]:
    """Record to a file that does not exist yet: by default, in a new dated folder. `about` is kept with it."""
    try:
        path = path or _new_folder(site.scenario.name) / FILE_NAME
        if not path.parent.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        file = path.open("xb")
    except FileExistsError as error:
        raise InputError(f"{error.filename}: already exists, and is never overwritten; choose another name") from None
    except OSError as error:
        raise InputError(f"{path or RUNS}: cannot be written: {error.strerror}") from None
    recorder = Recorder(path, file, Heading(time.time_ns(), tuple(arm.name for arm in site.arms), about or {}))
    try:
        yield recorder
    finally:
        recorder.close()


def _new_folder(name: str) -> Path:
    RUNS.mkdir(exist_ok=True)
    stem = f"{datetime.now():%Y-%m-%d-%H%M%S}-{name}"
    for number in count(1):
        folder = RUNS / (stem if number == 1 else f"{stem}-{number}")
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder
