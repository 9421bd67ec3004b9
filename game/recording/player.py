"""Playing a history on a clock. It holds no arm, and drops every command."""

from collections.abc import Iterable

from game.control.commands import Command
from game.control.core import STEP
from game.control.snapshot import Snapshot
from game.recording.judging import Span
from game.recording.playback import Playback

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
LONGEST_FRAME = 0.25
"""A window that has stalled goes on from where it was."""
NEW_FOR = 0.05
"""An event stays new this long, so that the briefest one shows when the cursor is put on it."""


class Player:
    def __init__(self, playback: Playback, time: float | None = None) -> None:
        self.playback, self._history = playback, playback.history
        self.playing, self.backwards, self.looping = False, False, False
        self.speed = 1.0
        self.loop: Span = self._history.start, self._history.end
        self._now: float | None = None
        self.seek(self._history.start if time is None else time)

    @property
    def time(self) -> float:
        return self.snapshot.time

    def seek(self, time: float, passed: float = 0.0) -> None:
        """`passed` is how much was played to get here. What began in that time is still new."""
        within = float(min(max(time, self._history.start), self._history.end))
        self.snapshot: Snapshot = self.playback.snapshot(within, max(passed, NEW_FOR))

    def step(self, count: int) -> None:
        self.playing = False
        self.seek(round((round(self.time / STEP) + count) * STEP, 9))

    def play(self, backwards: bool = False) -> None:
        """From the far end, start again."""
        start, end = self._range
        self.playing, self.backwards = True, backwards
        if self.time <= start if backwards else self.time >= end:
            self.seek(end if backwards else start)

    def change_speed(self, up: bool) -> None:
        faster, slower = (each for each in SPEEDS if each > self.speed), (each for each in SPEEDS if each < self.speed)
        self.speed = min(faster, default=SPEEDS[-1]) if up else max(slower, default=SPEEDS[0])

    def loop_from_here(self) -> None:
        self.looping, self.loop = True, (self.time, self.loop[1] if self.loop[1] > self.time else self._history.end)

    def loop_to_here(self) -> None:
        self.looping, self.loop = True, (self.loop[0] if self.loop[0] < self.time else self._history.start, self.time)

    def advance(self, now: float, commands: Iterable[Command] = ()) -> Snapshot:
        elapsed, self._now = 0.0 if self._now is None else min(now - self._now, LONGEST_FRAME), now
        if self.playing and elapsed:
            start, end = self._range
            passed = elapsed * self.speed * (-1 if self.backwards else 1)
            if start <= self.time + passed <= end:
                self.seek(self.time + passed, passed)
            elif self.looping:
                self.seek(end if self.backwards else start)
            else:
                self.playing = False
                self.seek(self.time + passed, passed)
        return self.snapshot

    @property
    def _range(self) -> Span:
        return self.loop if self.looping else (self._history.start, self._history.end)
