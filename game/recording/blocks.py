"""A stretch of a recording, with all that is needed to show or judge any moment in it."""

import json
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from mcap.opcode import Opcode

from game.arrays import Floats
from game.recording.ros import NANOSECONDS, RECORD_HEAD, pose_matrix, unpacked_text
from game.recording.topics import POSE, TRACKED, Channel, RowLayout

_RECORD = struct.Struct("<BQH")
_LOG_TIME = struct.Struct("<q")


@dataclass(frozen=True, eq=False)
class Block:
    """Its first row repeats the last one of the block before, unless that one is missing."""

    times: Floats
    rows: Floats
    """Laid out by `RowLayout`."""
    sites: Sequence[tuple[float, bytes]]
    """Each site as text, from the row at which it begins."""
    records: bytes = b""
    rest_at: int = 0
    started_ns: int = 0

    @classmethod
    def parse(cls, records: bytes, layout: RowLayout, started_ns: int) -> "Block":
        at, sites = 0, []
        while at < len(records):
            opcode, length, channel = _RECORD.unpack_from(records, at)
            following = at + 9 + length
            if opcode != Opcode.MESSAGE:
                pass
            elif channel == Channel.KEYFRAME:
                keyframe = json.loads(unpacked_text(records[at + RECORD_HEAD : following]))
                count = keyframe["ticks"]
                stamps, rows = np.empty(count + 1, np.int64), np.zeros((count + 1, layout.width))
                stamps[0], rows[0] = log_time(records, at), keyframe["row"]
            elif channel == Channel.SITE:
                sites.append((_time_at(records, at, started_ns), unpacked_text(records[at + RECORD_HEAD : following])))
            elif series := layout.series.get(channel):
                stamps[1:], runs = series.layout.read(records, at, count)
                first = series.columns.start
                for run in runs:
                    rows[1:, first : (first := first + run.shape[1])] = run
                following = at + (9 + length) * count
            else:
                break
            at = following
        kept = slice(int(count and stamps[0] == stamps[1]), None)
        return cls((stamps[kept] - started_ns) / NANOSECONDS, rows[kept], sites, records, at, started_ns)

    def site_at(self, time: float) -> bytes:
        return next((text for since, text in reversed(self.sites) if since <= time), self.sites[0][1])

    def texts(self, channel: Channel) -> list[tuple[float, bytes]]:
        return [(time, unpacked_text(self.records[at + RECORD_HEAD : end])) for time, at, end in self._rest[channel]]

    def state_at(self, time: float) -> dict[str, Any]:
        """Return the snapshot's stored fields as plain data."""
        state: dict[str, Any] = {}
        for since, change in self._changes:
            if since <= time:
                state |= change
        return state

    def poses_at(self, time: float) -> dict[str, Floats]:
        """Return the operator's head and hands in the world, as far as they were tracked."""
        places = {name: [at for since, at, _ in self._rest[each] if since <= time] for name, each in TRACKED.items()}
        return {name: pose_matrix(POSE.read(self.records, at[-1], 1)[1][0][0]) for name, at in places.items() if at}

    @cached_property
    def _changes(self) -> list[tuple[float, dict[str, Any]]]:
        return [(time, json.loads(text)) for time, text in self.texts(Channel.STATE)]

    @cached_property
    def _rest(self) -> dict[int, list[tuple[float, int, int]]]:
        found: dict[int, list[tuple[float, int, int]]] = {channel: [] for channel in Channel}
        for channel, at, end in messages_in(self.records, self.rest_at):
            found.setdefault(channel, []).append((_time_at(self.records, at, self.started_ns), at, end))
        return found


def messages_in(records: bytes, at: int = 0) -> Iterator[tuple[int, int, int]]:
    """Yield the channel of each message, and where its record starts and ends."""
    while at < len(records):
        opcode, length, channel = _RECORD.unpack_from(records, at)
        if opcode == Opcode.MESSAGE:
            yield channel, at, at + 9 + length
        at += 9 + length


def log_time(records: bytes, at: int) -> int:
    return int(_LOG_TIME.unpack_from(records, at + 15)[0])


def _time_at(records: bytes, at: int, started_ns: int) -> float:
    return (log_time(records, at) - started_ns) / NANOSECONDS
