"""The mcap library's writer, set up for a recording."""

from collections.abc import Iterator
from io import BufferedWriter

from mcap.data_stream import RecordBuilder
from mcap.records import ChunkIndex
from mcap.writer import Writer

from game.recording.container import LARGEST_RECORD
from game.recording.ros import definition
from game.recording.topics import FORMAT, LIBRARY, RowLayout


class _PackedIndex:
    """Stands in for the writer's list of chunks, whose objects would grow by 20 MB an hour."""

    def __init__(self) -> None:
        self._records = bytearray()

    def append(self, index: ChunkIndex) -> None:
        builder = RecordBuilder()
        index.write(builder)
        self._records += builder.end()

    def __iter__(self) -> Iterator["_PackedIndex"]:
        yield self

    def write(self, builder: RecordBuilder) -> None:
        builder.write(bytes(self._records))


def start_writing(file: BufferedWriter, rows: RowLayout) -> Writer:
    """A chunk ends only when the writer is flushed."""
    writer = Writer(file, chunk_size=LARGEST_RECORD)
    vars(writer)["_Writer__chunk_indices"] = _PackedIndex()
    writer.start("ros2", f"{LIBRARY}{FORMAT}")
    schemas = {
        kind: writer.register_schema(kind.replace("/", "/msg/"), "ros2msg", definition(kind))
        for kind in dict.fromkeys(kind for _, kind in rows.topics())
    }
    for topic, kind in rows.topics():
        writer.register_channel(topic, "cdr", schemas[kind])
    return writer


def attach(writer: Writer, stamp: int, name: str, content: bytes) -> None:
    kind = "application/json" if name.endswith(".json") else "application/octet-stream"
    writer.add_attachment(stamp, stamp, name, kind, content)
