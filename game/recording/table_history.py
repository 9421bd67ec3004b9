"""A UR log or a joint table, played like a recording."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np

from game.errors import InputError
from game.recording.blocks import Block
from game.recording.history import History
from game.recording.judging import Verdict, judge
from game.recording.overview import Overview
from game.recording.progress import Progress, quietly
from game.recording.reading import open_recording
from game.recording.tables import JointTable, read_table
from game.recording.topics import RowLayout
from game.safety.events import Event
from game.safety.worksite import Worksite
from game.scenario.loading import DEFAULT_SCENARIO
from game.storage import is_recording

_ROWS = 1000


class TableHistory(History):
    def __init__(self, path: Path, table: JointTable, site: Worksite) -> None:
        self.path, self._table, self._site = path, table, site
        self.layout, self.overview = RowLayout([arm.name for arm in site.arms]), Overview()
        self.real_speeds, self.about, self.notes = table.timed, {}, table.notes
        firsts = np.arange(0, max(len(table.times) - 1, 1), _ROWS)
        self.starts, self.ends = table.times[firsts], table.times[np.minimum(firsts + _ROWS, len(table.times) - 1)]
        self._qd = np.gradient(table.q, table.times, axis=0) if len(table.q) > 1 else np.zeros_like(table.q)

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self._table.stretches(self._site), self._table.timed)

    @cached_property
    def events(self) -> list[Event]:
        return list(self.verdict.events)

    def block(self, index: int) -> Block:
        own, at = slice(index * _ROWS, (index + 1) * _ROWS + 1), self.layout
        times = self._table.times[own]
        rows = np.zeros((len(times), at.width))
        rows[:, at.q] = rows[:, at.setpoint] = self._table.q[own]
        rows[:, at.qd] = self._qd[own]
        return Block(times, rows, [(times[0], b"")])

    def site(self, text: bytes) -> Worksite:
        return self._site


@contextmanager
def open_history(
    path: Path, scenario: str | None = None, arm: str | None = None, progress: Progress = quietly
) -> Iterator[History]:
    """Open a recording, or else a UR log or a joint table in a scenario: by default, the default one."""
    if not is_recording(path):
        site = Worksite.load(scenario or DEFAULT_SCENARIO)
        yield TableHistory(path, read_table(path, site.scenario, arm), site)
    elif scenario or arm:
        raise InputError(f"{path}: is a recording, which holds its own scenario; leave out --scenario and --arm")
    else:
        with open_recording(path, progress) as recording:
            yield recording
