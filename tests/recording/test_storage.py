"""What holds for every file that a command reads or writes."""

import shutil
import tracemalloc

import pytest
from mcap.reader import make_reader

from game.errors import InputError
from game.modelling.reading import read_model
from game.recording import columns
from game.recording.mcap_writer import start_writing
from game.recording.topics import Channel, RowLayout
from game.scenario.files import write_yaml
from game.storage import replacing
from game.survey.clouds import read_cloud
from tests.recording.runs import FORMAT_1, liveline


def test_nothing_is_written_over_a_recording(tmp_path):
    path = shutil.copy(FORMAT_1, tmp_path / "run.mcap")
    assert liveline("schema", "--out", path).is_refusal("is a recording")
    with pytest.raises(InputError, match="is a recording"):
        write_yaml(path, {"format": 1})
    assert path.read_bytes() == FORMAT_1.read_bytes()


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "a.csv").write_bytes(b"old")
    with pytest.raises(InputError, match="cannot be written: No space"), replacing(path) as draft:
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize(
    ("name", "content", "length", "limit"),
    [
        ("a.ply", b"ply\r\nformat ascii 1.0\r\nelement vertex 50000001\r\n", None, "50,000,000"),
        ("a.pcd", b"VERSION 0.7\nPOINTS 50000001\n", None, "50,000,000"),
        ("a.stl", bytes(80) + (101).to_bytes(4, "little"), 50 * 101 + 1, "limit of 100 triangles"),
        ("a.obj", b"\nf 1 2 3" * 101, None, "limit of 100 triangles"),
        ("a.xyz", b"x y z\n" + b"no numbers here\n" * 101, None, "limit of 100 rows"),
    ],
)
def test_too_much_is_refused_before_it_is_parsed(tmp_path, monkeypatch, name, content, length, limit):
    """A parser would fail on each of these in another way."""
    monkeypatch.setattr("game.modelling.reading.MOST_TRIANGLES", 100)
    monkeypatch.setattr(columns, "MOST_ROWS", 100)
    (path := tmp_path / name).write_bytes(content.ljust(length or 0, b"\0"))
    with pytest.raises(InputError, match=limit):
        (read_model if path.suffix in (".stl", ".obj") else read_cloud)(path, "m")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r\r\n"])
def test_as_many_rows_as_the_limit_are_read(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(columns, "MOST_ROWS", 100)
    (path := tmp_path / "a.xyz").write_bytes(f"Pole 17{ending}x y z{ending}{f'1 2 3{ending}' * 100}".encode())
    assert len(read_cloud(path)) == 100


def test_the_writer_keeps_its_index_packed_and_whole(tmp_path):
    """That rests on a private name in mcap. Left to itself, it keeps 440 bytes for each of these chunks."""
    chunks, path = 1000, tmp_path / "a.mcap"
    with path.open("wb") as file:
        writer = start_writing(file, RowLayout(["left"]))
        tracemalloc.start()
        for stamp in range(10**18, 10**18 + chunks):
            writer.add_message(Channel.MARKS, stamp, b"", stamp)
            writer.flush()
        kept = tracemalloc.take_snapshot().filter_traces([tracemalloc.Filter(True, "*mcap*")])
        tracemalloc.stop()
        writer.finish()
    assert sum(trace.size for trace in kept.traces) < 150 * chunks
    with path.open("rb") as file:
        indexes = make_reader(file, validate_crcs=True).get_summary().chunk_indexes
    assert [index.message_start_time - 10**18 for index in indexes] == list(range(chunks))
