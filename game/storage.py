"""Reading a user's file up to a limit, and writing one so that a failure leaves no half and costs no recording."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from game.errors import InputError

MCAP_MAGIC = b"\x89MCAP0\r\n"


@contextmanager
def reading(path: Path, most_bytes: int) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            if path.stat().st_size > most_bytes:
                raise _too_large(path, most_bytes)
            yield file
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from None


def read_bytes(path: Path, most_bytes: int) -> bytes:
    with reading(path, most_bytes) as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:  # A pipe or a device has no size to go by.
        raise _too_large(path, most_bytes)
    return content


def occurrences(file: BinaryIO, wanted: bytes) -> int:
    """Count without parsing, which takes a hundredth of the time. One that straddles two reads is missed."""
    count = sum(chunk.count(wanted) for chunk in iter(lambda: file.read(1 << 20), b""))
    file.seek(0)
    return count


def is_recording(path: Path) -> bool:
    """Tell whether a file is meant as a recording, and not as a table."""
    return path.suffix.lower() == ".mcap" or _is_mcap(path)


def refuse_overwriting(path: Path, source: Path | None = None) -> None:
    if source and path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path}: is the file that is being read, and is never overwritten; choose another name")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: cannot be written: it is not a file")
    if _is_mcap(path):
        raise InputError(f"{path}: is a recording, and is never overwritten; choose another name")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft, which takes the place of `path` once it is complete. Windows needs it closed by then."""
    refuse_overwriting(path)
    draft = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def _is_mcap(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(MCAP_MAGIC)) == MCAP_MAGIC
    except OSError:
        return False


def _too_large(path: Path, most_bytes: int) -> InputError:
    limit = f"{most_bytes // 10**9} GB" if most_bytes >= 10**9 else f"{most_bytes // 10**6} MB"
    return InputError(f"{path}: is larger than the limit of {limit}")
