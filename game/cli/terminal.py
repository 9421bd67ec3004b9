"""Operating real arms with no window: states and hazards are printed, and questions are asked on standard input."""

import gc
import math
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

import numpy as np

from game.cli.work import Work
from game.control.commands import Cancel, Command, Confirm, Stop
from game.control.snapshot import Control, Snapshot
from game.language.phrases import say, translated

_FRAME, _STATUS_EVERY = 0.02, 1.0
_TYPED_AHEAD = 0.25
"""Seconds in which the terminal has handed over all that was typed before we began to read."""


def operate_in_terminal(work: Work, cycle: Callable[[], None], seconds: float | None, until_job_ends: bool) -> None:
    """Run until `seconds` have passed, the job has ended, or Ctrl+C; then order a stop."""
    end = math.inf if seconds is None else time.monotonic() + seconds
    printer, questions = _Printer(), Questions()
    gc.freeze()  # A full collection would hold the interpreter for longer than the arms' watchdog waits.
    with turning(cycle) as is_turning, suppress(KeyboardInterrupt):
        try:
            while is_turning():
                answers = questions.answers(work.snapshot)
                snapshot = work.advance(time.monotonic(), answers)
                printer.show(snapshot, work.alarm)
                ended = snapshot.job.done == len(snapshot.job.steps) or work.core.job_failure or Cancel() in answers
                if time.monotonic() >= end or (until_job_ends and ended):
                    break
                time.sleep(_FRAME)
        finally:
            work.advance(time.monotonic(), [Stop()])


@contextmanager
def turning(cycle: Callable[[], None]) -> Iterator[Callable[[], bool]]:
    """Turn the link's loop on a thread of its own. An error there is raised here."""
    leaving = threading.Event()

    def turn() -> None:
        while not leaving.is_set():
            cycle()

    with ThreadPoolExecutor(1, "network") as pool:
        loop = pool.submit(turn)
        try:
            yield lambda: not loop.done()
        finally:
            leaving.set()
    loop.result()


class Questions:
    """Each question takes one line. Anything but yes, and the end of input, is no.

    At a keyboard, a line that was typed before a question was asked does not answer it.
    """

    def __init__(self) -> None:
        self._asked: str | None = None
        self._lines: SimpleQueue[str] = SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)

    def answers(self, snapshot: Snapshot) -> list[Command]:
        if snapshot.question != self._asked:
            self._asked = snapshot.question
            if self._asked:
                self._listen_afresh()
                print(f"{translated(self._asked)} [yes/no]", flush=True)
        if not self._asked or (self._reader.is_alive() and self._lines.empty()):
            return []
        self._asked, line = None, "" if self._lines.empty() else self._lines.get()
        return [Confirm() if line.strip().lower() in ("y", "yes") else Cancel()]

    def _listen_afresh(self) -> None:
        # Reading begins only with the first question: a program in the background is stopped if it reads a terminal.
        if is_first := self._reader.ident is None:
            self._reader.start()
        with suppress(Empty):
            while sys.stdin.isatty():
                self._lines.get(timeout=_TYPED_AHEAD * is_first)

    def _read(self) -> None:
        # Unbuffered, since a thread that waits inside sys.stdin holds a lock that Python needs in order to exit.
        with suppress(OSError), open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as typed:
            for line in typed:
                self._lines.put(line.decode("utf-8-sig", errors="replace"))


class _Printer:
    def __init__(self) -> None:
        self._said_until = self._status_at = -math.inf
        self._alarm: str | None = None
        self._step: int | None = None
        self._states: list[object] = []

    def show(self, snapshot: Snapshot, alarm: str | None) -> None:
        if alarm and alarm != self._alarm:
            print(f"liveline: {translated(alarm)}", file=sys.stderr)
        self._alarm = alarm
        for event in snapshot.new_events:
            print(translated(str(event)), flush=True)
        for message in snapshot.messages:
            if message.time > self._said_until:
                print(translated(message.text), flush=True)
        self._said_until = max((message.time for message in snapshot.messages), default=self._said_until)
        job = snapshot.job
        if job.running and job.done != self._step:
            self._step = job.done
            names = {"number": job.done + 1, "count": len(job.steps), "step": job.steps[job.done]}
            print(say("Step {number} of {count}: {step}", **names), flush=True)
        states: list[object] = [(arm.stale, arm.robot_mode, arm.safety_mode) for arm in snapshot.arms]
        is_due = (
            snapshot.control is not Control.IN_CONTROL and not snapshot.question and snapshot.time >= self._status_at
        )
        if is_due or (states != self._states and not snapshot.question):
            self._status_at, self._states = snapshot.time + _STATUS_EVERY, states
            for mount, arm in zip(snapshot.site.arms, snapshot.arms, strict=True):
                angles = " ".join(f"{angle:7.1f}°" for angle in np.degrees(arm.q))
                state = f"STALE for {arm.age:.1f} s" if arm.stale else f"{arm.robot_mode} {arm.safety_mode}"
                print(
                    f"{snapshot.time:7.1f} s  {mount.name}: {angles}  {np.linalg.norm(arm.force[:3]):4.0f} N  {state}",
                    flush=True,
                )
