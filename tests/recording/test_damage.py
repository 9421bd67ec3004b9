"""Killed programs, full disks, and files that are cut off or damaged."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader

from game.errors import InputError
from game.recording.playback import Playback
from game.recording.reading import open_recording
from tests.recording.runs import liveline

posix = pytest.mark.skipif(sys.platform == "win32", reason="it forks, and limits a file's size")


def victims(*arguments):
    command = [sys.executable, "-m", "tests.recording.victims", *map(str, arguments)]
    return json.loads(subprocess.run(command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, check=True).stdout)


def chunks_of(path):
    """Where each chunk lies and which times it holds, by the mcap package's account."""
    with path.open("rb") as file:
        chunks = make_reader(file).get_summary().chunk_indexes
    first = chunks[0].message_start_time
    return [
        (
            c.chunk_start_offset,
            c.chunk_start_offset + c.chunk_length,
            *((t - first) / 1e9 for t in (c.message_start_time, c.message_end_time)),
        )
        for c in chunks
    ]


def rows_of(recorded):
    return {
        round(time, 6): tuple(q)
        for ticks in recorded.ticks()
        for time, q in zip(ticks.times.tolist(), ticks.q, strict=True)
    }


@posix
@pytest.mark.xdist_group("real_time")
def test_fifty_kills_each_lose_less_than_half_a_second(tmp_path):
    for number, reached in enumerate(victims("kill", tmp_path, 50)):
        with open_recording(tmp_path / f"{number}.mcap") as recorded:
            assert (recorded.finished, recorded.gaps) == (False, [])
            assert reached - recorded.end < 0.5
            assert list(rows_of(recorded)) == pytest.approx(np.arange(round(recorded.end / 0.008) + 1) * 0.008)


@posix
def test_a_full_disk_gives_an_alarm_and_leaves_what_was_written(tmp_path):
    assert "Recording has stopped" in victims("fill", tmp_path, 30_000)
    assert (tmp_path / "full.mcap").stat().st_size == 30_000
    with open_recording(tmp_path / "full.mcap") as recorded:
        assert recorded.end > 0.2
        assert Playback(recorded).snapshot(recorded.end).q[0] > 0


def test_a_file_cut_anywhere_opens_with_every_whole_chunk(incident, tmp_path):
    whole, chunks, path = incident.path.read_bytes(), chunks_of(incident.path), tmp_path / "cut.mcap"
    truth = {round(tick.time, 6): tuple(tick.reading.q) for tick in incident.ticks}
    edges = [1, 8, 20, chunks[0][1] - 1, chunks[0][1], chunks[3][0] + 5, len(whole) - 1]
    for length in [*edges, *np.random.default_rng(0).integers(1, len(whole), 200)]:
        path.write_bytes(whole[:length])
        kept = max((last for _, end, _, last in chunks if end <= length), default=None)
        if kept is None:
            with pytest.raises(InputError, match="cut off"), open_recording(path):
                pass
            continue
        with open_recording(path) as recorded:
            assert rows_of(recorded) == {time: q for time, q in truth.items() if time <= kept}
            assert len(recorded.events) == sum(event.time <= kept for event in incident.core.events)


@pytest.mark.parametrize("indexed", [True, False])
def test_a_changed_byte_costs_at_most_its_chunk_and_never_gives_a_wrong_row(incident, tmp_path, indexed):
    chunks, path = chunks_of(incident.path), tmp_path / "hurt.mcap"
    whole = incident.path.read_bytes()[: None if indexed else chunks[-1][1]]
    truth = {round(tick.time, 6): tuple(tick.reading.q) for tick in incident.ticks}
    heads = [*range(chunks[5][0], chunks[5][0] + 55, 2), *range(chunks[5][1], chunks[5][1] + 9)]
    for place in [*heads, *np.random.default_rng(1).integers(chunks[0][0], len(whole), 60)]:
        hurt = bytearray(whole)
        hurt[place] ^= 0x5A
        path.write_bytes(hurt)
        first, last = next(((first, last) for start, end, first, last in chunks if start <= place < end), (-1, -1))
        with open_recording(path) as recorded:
            rows = rows_of(recorded)
            assert rows.items() <= truth.items()
            lost = truth.keys() - rows.keys()
            assert all(first <= time <= last for time in lost)
            assert all(
                any(start <= time <= end for start, end in recorded.gaps) or time > recorded.end for time in lost
            )


def test_a_gap_is_shown_is_not_clear_and_survives_a_copy(incident, tmp_path, oracle):
    chunks, hurt = chunks_of(incident.path), bytearray(incident.path.read_bytes())
    start, end, first, last = chunks[2]
    hurt[start:end] = bytes(end - start)
    (path := tmp_path / "hurt.mcap").write_bytes(hurt[: chunks[4][1] + 30])
    copy = tmp_path / "copy.mcap"
    assert liveline("export", path, "--out", copy).status == 0
    for each in (path, copy):
        result = liveline("check", each, "--json")
        assert (result.status, result.json["events"], result.json["unjudged_s"]) == (1, [], [[first, last]])
        with open_recording(each) as recorded:
            stale = [Playback(recorded).snapshot(time).arms[0].stale for time in (first, (first + last) / 2, last)]
        assert stale == [False, True, False]
    with oracle("rosbags.highlevel").AnyReader([copy]) as reader:
        assert reader.topics["/joint_states"].msgcount == round((chunks[4][3] - (last - first)) / 0.008) + 1
    assert "NOT PROVED CLEAR" in liveline("report", path).out


def test_damage_is_found_while_nothing_asks_for_that_moment(incident, tmp_path):
    start, _, first, last = chunks_of(incident.path)[9]
    hurt = bytearray(incident.path.read_bytes())
    hurt[start + 200] ^= 1
    (path := tmp_path / "hurt.mcap").write_bytes(hurt)
    with open_recording(path) as recorded:
        recorded.look_for_damage(60)
        assert recorded.gaps == [(first, last)]
