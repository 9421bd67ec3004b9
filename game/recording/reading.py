"""Opening a recording. A file that is cut off or damaged is ordinary input."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from time import monotonic

import numpy as np

from game.control.commands import Command
from game.control.snapshot import Control
from game.errors import InputError
from game.recording.blocks import Block, log_time, messages_in
from game.recording.bundle import scenario_from, site_from
from game.recording.container import Container
from game.recording.history import History
from game.recording.judging import Span
from game.recording.mcap_writer import attach, start_writing
from game.recording.overview import Overview
from game.recording.plain import rebuilt
from game.recording.progress import Progress, quietly
from game.recording.ros import NANOSECONDS, RECORD_HEAD
from game.recording.topics import HEADING, OVERVIEW, Channel, Heading, RowLayout
from game.safety.worksite import Worksite
from game.storage import replacing

KEPT_BLOCKS = 80
"""Enough for the seconds that the plots show."""
UNFINISHED = "The recording was not closed: its program was ended, the disk was full, or the file is cut off."
STALE = "For {seconds:.2f} s an arm sent no fresh data. What it did meanwhile is not known."


class Recording(History):
    def __init__(self, container: Container, progress: Progress) -> None:
        self.path, self._container = container.path, container
        self._damaged: set[int] = set()
        self._gaps: list[Span] | None = None
        self._block = lru_cache(KEPT_BLOCKS)(self._read_block)
        self._scenario = lru_cache(4)(partial(scenario_from, attachment=self._attachment))
        self._site = lru_cache(6)(partial(site_from, scenario_named=self._scenario))
        stored = container.attachment(OVERVIEW) if container.read_index() else None
        self.overview = Overview(stored)
        if stored:
            self._read_heading()
        else:
            self._scan(progress)
        self._unchecked = iter(range(len(container.offsets) if stored else 0))
        self.finished = OVERVIEW in container.attachments
        self.notes = () if self.finished else (UNFINISHED,)
        if not any(map(self.block, range(len(container.offsets)))):
            raise container.cut_too_early()
        self.starts, self.ends = (
            (np.array(stamps) - self._started) / NANOSECONDS for stamps in (container.starts, container.ends)
        )
        if stale := sum(end - start for start, end in self.overview.stale(self.end)):
            self.notes += (STALE.format(seconds=stale),)
        first = self.block_at(self.start)
        self.real_speeds = first.state_at(math.inf).get("control", Control.SIMULATED.name) == Control.SIMULATED.name

    def block(self, index: int) -> Block | None:
        return self._block(index)

    def site(self, text: bytes) -> Worksite:
        try:
            return self._site(text)
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self.path}: holds a site that this Liveline cannot rebuild: {error}") from None

    @property
    def gaps(self) -> list[Span]:
        if self._gaps is None:
            sound = np.delete(np.arange(len(self.starts)), list(self._damaged))
            since, until = np.append(0.0, self.ends[sound]), np.append(self.starts[sound], self.end)
            self._gaps = [(float(since[index]), float(until[index])) for index in np.flatnonzero(since < until)]
        return self._gaps

    def look_for_damage(self, seconds: float) -> None:
        end = monotonic() + seconds
        while monotonic() < end and (index := next(self._unchecked, None)) is not None:
            self._records(index)

    def commands(self, start: float = -math.inf, end: float = math.inf) -> Iterator[tuple[float, Command]]:
        for block in self.blocks(start, end):
            for time, text in block.texts(Channel.COMMANDS):
                if start <= time <= end:
                    yield from ((time, each) for data in json.loads(text) if (each := rebuilt(Command, data)))

    def save_copy(self, path: Path, progress: Progress = quietly) -> None:
        """Write all that is sound as a closed and indexed file, which any MCAP reader opens."""
        with replacing(path) as draft, draft.open("wb") as file:
            writer = start_writing(file, self.layout)
            for name in self._container.attachments:
                if name != OVERVIEW and (content := self._container.attachment(name)):
                    attach(writer, self._started, name, content)
            for block in self.blocks(progress=progress):
                for channel, at, end in messages_in(block.records):
                    stamp = log_time(block.records, at)
                    writer.add_message(channel, stamp, block.records[at + RECORD_HEAD : end], stamp)
                writer.flush()  # type: ignore[no-untyped-call]
            attach(writer, self._started, OVERVIEW, self.overview.stored())
            writer.finish()  # type: ignore[no-untyped-call]

    def _read_heading(self) -> None:
        heading: Heading = rebuilt(Heading, json.loads(self._attachment(HEADING)))
        self._started = self.started_ns = heading.started_ns
        self.layout, self.about = RowLayout(heading.arms), heading.about

    def _scan(self, progress: Progress) -> None:
        container = self._container
        del container.offsets[:], container.starts[:], container.ends[:]
        for offset, records in container.scan(progress):
            if not container.offsets:
                self._read_heading()
            block = Block.parse(records, self.layout, self._started)
            container.add_chunk(offset, *(self._started + round(block.times[end] * NANOSECONDS) for end in (0, -1)))
            for _, text in block.texts(Channel.EVENTS):
                self.overview.add_event(text)
            for _, text in block.texts(Channel.MARKS):
                self.overview.add_mark(text)
        progress(1.0)

    def _read_block(self, index: int) -> Block | None:
        records = self._records(index)
        return None if records is None else Block.parse(records, self.layout, self._started)

    def _records(self, index: int) -> bytes | None:
        records = self._container.chunk_at(self._container.offsets[index])
        if records is None:
            self._damaged.add(index)
            self._gaps = None
        return records

    def _attachment(self, name: str) -> bytes:
        content = self._container.attachment(name)
        if content is None:
            raise InputError(f"{self.path}: is damaged where it describes the site ({name}), and cannot be replayed")
        return content


@contextmanager
def open_recording(path: Path, progress: Progress = quietly) -> Iterator[Recording]:
    """A file with no index is read through once, which `progress` follows."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    with file:
        yield Recording(Container(path, file), progress)
