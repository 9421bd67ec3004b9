"""Finding the chunks and attachments of an MCAP file, whether it is whole, cut off or damaged."""

import struct
import zlib
from array import array
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import zstandard
from mcap.opcode import Opcode

from game.errors import InputError
from game.recording.progress import Progress
from game.recording.topics import FORMAT, LIBRARY
from game.storage import MCAP_MAGIC

LARGEST_RECORD = 1 << 29

_RECORD = struct.Struct("<BQ")
_CHUNK = struct.Struct("<BQqqQI8sQ")
_CHUNK_INDEX = struct.Struct("<qqq")
_FOOTER = struct.Struct("<BQQQI8s")
_ZSTD = b"\4\0\0\0zstd"
_ZSTD_AT = 37
_WINDOW = 1 << 22


class Container:
    def __init__(self, path: Path, file: BinaryIO) -> None:
        self.path, self._file = path, file
        self.size = file.seek(0, 2)
        self.offsets, self.starts, self.ends = array("q"), array("q"), array("q")
        """Of each chunk: where it is, and its first and last log time."""
        self.attachments: dict[str, int] = {}
        self._decompressor = zstandard.ZstdDecompressor()
        self._first_record = self._read_header()

    def read_index(self) -> bool:
        """Take the chunks and attachments from the summary. False if there is no sound one."""
        footer_at = self.size - _FOOTER.size
        if footer_at < self._first_record:
            return False
        opcode, _, start, _, crc, magic = _FOOTER.unpack(self._read(footer_at, _FOOTER.size))
        if (opcode, magic) != (Opcode.FOOTER, MCAP_MAGIC) or not 0 < footer_at - start < LARGEST_RECORD:
            return False
        summary, at = self._read(start, footer_at + 25 - start), 0
        if zlib.crc32(summary) != crc:
            return False
        while at < footer_at - start:
            opcode, length = _RECORD.unpack_from(summary, at)
            if opcode == Opcode.CHUNK_INDEX:
                first, last, offset = _CHUNK_INDEX.unpack_from(summary, at + 9)
                self.add_chunk(offset, first, last)
            elif opcode == Opcode.ATTACHMENT_INDEX:
                self.attachments[_string(summary, at + 49)] = struct.unpack_from("<Q", summary, at + 9)[0]
            at += 9 + length
        return True

    def add_chunk(self, offset: int, first: int, last: int) -> None:
        self.offsets.append(offset)
        self.starts.append(first)
        self.ends.append(last)

    def scan(self, progress: Progress) -> Iterator[tuple[int, bytes]]:
        """Yield the place and the records of each sound chunk, and note the attachments."""
        at = sound_until = self._first_record
        while at + _RECORD.size <= self.size:
            opcode, length = _RECORD.unpack(self._read(at, _RECORD.size))
            following = at + _RECORD.size + length
            if opcode == Opcode.CHUNK and (records := self.chunk_at(at)) is not None:
                progress(at / self.size)
                yield at, records
                at = sound_until = following
            elif opcode == Opcode.ATTACHMENT and (found := self._attachment_at(at)):
                self.attachments[found[0]] = at
                at = sound_until = following
            elif opcode == Opcode.MESSAGE_INDEX and length == 6 + int.from_bytes(self._read(at + 11, 4), "little"):
                at = following
            else:
                # A length is trusted only if something else bears it out.
                at = sound_until = self._next_chunk(sound_until + 1)

    def chunk_at(self, offset: int) -> bytes | None:
        """Return a chunk's records, or None if it is damaged or cut off."""
        if len(head := self._read(offset, _CHUNK.size)) < _CHUNK.size:
            return None
        _, length, _, _, _, crc, _, packed_size = _CHUNK.unpack(head)
        if _RECORD.size + length != _CHUNK.size + packed_size:
            return None
        try:
            packed = self._read(offset + _CHUNK.size, min(packed_size, LARGEST_RECORD))
            if zstandard.frame_content_size(packed) > LARGEST_RECORD:
                return None
            records = self._decompressor.decompress(packed)
        except zstandard.ZstdError:
            return None
        return records if zlib.crc32(records) == crc else None

    def attachment(self, name: str) -> bytes | None:
        found = self._attachment_at(self.attachments[name]) if name in self.attachments else None
        return found[1] if found else None

    def _attachment_at(self, offset: int) -> tuple[str, bytes] | None:
        _, length = _RECORD.unpack(self._read(offset, _RECORD.size))
        body = self._read(offset + _RECORD.size, min(length, LARGEST_RECORD))
        if len(body) < 36 or zlib.crc32(body[:-4]) != int.from_bytes(body[-4:], "little"):
            return None
        name = _string(body, 16)
        kind = _string(body, 20 + len(name.encode()))
        return name, body[32 + len(name.encode()) + len(kind) : -4]

    def _next_chunk(self, after: int) -> int:
        for start in range(after + _ZSTD_AT, self.size, _WINDOW):
            if (found := self._read(start, _WINDOW + len(_ZSTD)).find(_ZSTD)) >= 0:
                return start + found - _ZSTD_AT
        return self.size

    def _read_header(self) -> int:
        head = self._read(0, 1024)
        if not head or not MCAP_MAGIC.startswith(head[:8]):
            raise InputError(
                f"{self.path}: is not a recording: " + ("it is not an MCAP file" if head else "it is empty")
            )
        end = 17 + int.from_bytes(head[9:17], "little")
        if self.size < end < 1024:
            raise self.cut_too_early()
        library = _string(head, 21 + len(_string(head, 17)))
        number = library.removeprefix(LIBRARY)
        if not library.startswith(LIBRARY) or not number.isdecimal():
            raise InputError(f"{self.path}: is not a recording: it is an MCAP file that another program wrote")
        if int(number) > FORMAT:
            raise InputError(
                f"{self.path}: is in format {number}, from a later Liveline; this one reads format {FORMAT}"
            )
        return end

    def cut_too_early(self) -> InputError:
        return InputError(f"{self.path}: is cut off or damaged before its first moment, so there is nothing to read")

    def _read(self, offset: int, size: int) -> bytes:
        try:
            self._file.seek(offset)
            return self._file.read(max(min(size, self.size - offset), 0))
        except OSError as error:
            raise InputError(f"{self.path}: cannot be read: {error.strerror}") from None


def _string(data: bytes, at: int) -> str:
    return data[at + 4 : at + 4 + int.from_bytes(data[at : at + 4], "little")].decode(errors="replace")
