"""A motion that has happened, in blocks that are read only when they are needed."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from game.arrays import Floats
from game.control.commands import Command
from game.recording.blocks import Block
from game.recording.judging import ROWS_AT_ONCE, Span, Stretch
from game.recording.overview import MarkKind, Overview
from game.recording.progress import Progress, quietly
from game.recording.topics import RowLayout
from game.safety.events import Event
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Ticks(Stretch):
    """Consecutive ticks on one site, with six columns for each arm, or for `age` one."""

    qd: Floats
    setpoint: Floats
    force: Floats
    age: Floats

    @property
    def newtons(self) -> Floats:
        """The size of the force at each arm's tool."""
        return np.asarray(np.linalg.norm(self.force.reshape(len(self.times), -1, 6)[..., :3], axis=2))


class History(ABC):
    """A recording, or a table that is played like one."""

    path: Path
    layout: RowLayout
    overview: Overview
    starts: Floats
    ends: Floats
    """The first and last time of each block."""
    real_speeds: bool
    """The times are exact enough to judge speeds from."""
    about: Mapping[str, Any]
    started_ns: int | None = None
    finished = True
    """False for a recording that was not closed."""
    notes: tuple[str, ...] = ()

    @abstractmethod
    def block(self, index: int) -> Block | None:
        """Return None for one that is damaged."""

    @abstractmethod
    def site(self, text: bytes) -> Worksite: ...

    @property
    def start(self) -> float:
        return float(self.starts[0])

    @property
    def end(self) -> float:
        return float(self.ends[-1])

    @property
    def gaps(self) -> list[Span]:
        """The times that are known to be lost. Damage is found only by reading the block that it is in."""
        return []

    def look_for_damage(self, seconds: float) -> None:  # noqa: B027
        """Go on checking blocks that have not been read yet, for about this long."""

    @cached_property
    def events(self) -> list[Event]:
        """As they were reported at the time."""
        return self.overview.events()

    @cached_property
    def jumps(self) -> set[float]:
        """The times after which the arms were put somewhere else, without moving there."""
        return {round(mark.time, 9) for mark in self.overview.of_kind(MarkKind.JUMP)}

    @cached_property
    def scenario(self) -> Scenario:
        return self.site_at(self.start).scenario

    def site_at(self, time: float) -> Worksite:
        return self.site(self.block_at(time).site_at(time))

    def block_at(self, time: float) -> Block:
        """In a gap, return the last sound block before it or, failing that, the first one after."""
        index = max(int(self.starts.searchsorted(time, "right")) - 1, 0)
        nearest = (self.block(each) for side in (range(index, -1, -1), range(index, len(self.starts))) for each in side)
        return next(block for block in nearest if block)

    def blocks(self, start: float = -math.inf, end: float = math.inf, progress: Progress = quietly) -> Iterator[Block]:
        first, beyond = int(self.ends.searchsorted(start)), int(self.starts.searchsorted(end, "right"))
        for index in range(first, beyond):
            progress((index - first) / (beyond - first))
            if block := self.block(index):
                yield block
        progress(1.0)

    def commands(self, start: float = -math.inf, end: float = math.inf) -> Iterator[tuple[float, Command]]:
        return iter(())

    def ticks(self, start: float = -math.inf, end: float = math.inf, progress: Progress = quietly) -> Iterator[Ticks]:
        """Yield the ticks of every block that reaches into these times, a few thousand at once."""
        held: list[tuple[Floats, Floats]] = []
        site, continues, count, last = b"", False, 0, math.nan
        for text, times, rows in self._pieces(self.blocks(start, end, progress)):
            joins = bool(times[0] == last)
            if held and joins and text == site and count < ROWS_AT_ONCE:
                held.append((times[1:], rows[1:]))
                count += len(times)
            else:
                if held:
                    yield self._gathered(site, held, continues)
                held, site, continues, count = [(times, rows)], text, joins, len(times)
            last = times[-1]
        if held:
            yield self._gathered(site, held, continues)

    def _pieces(self, blocks: Iterator[Block]) -> Iterator[tuple[bytes, Floats, Floats]]:
        """Cut blocks where the site changes. The row at a change belongs to both sides, unless it is a jump."""
        for block in blocks:
            cuts = [bisect_right(block.times, since) - 1 for since, _ in block.sites[1:]]
            for (_, text), first, last in zip(block.sites, [0, *cuts], [*cuts, len(block.times) - 1], strict=True):
                first += block.times[first] in self.jumps
                if first <= last:
                    yield text, block.times[first : last + 1], block.rows[first : last + 1]

    def _gathered(self, site: bytes, held: list[tuple[Floats, Floats]], continues: bool) -> Ticks:
        times, rows = (np.concatenate(parts) for parts in zip(*held, strict=True))
        at = self.layout
        q = np.ascontiguousarray(rows[:, at.q])
        return Ticks(
            self.site(site), times, q, continues, *(rows[:, k] for k in (at.qd, at.setpoint, at.force, at.age))
        )
