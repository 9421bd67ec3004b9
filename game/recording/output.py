"""Writing a result so that a failure leaves no half of it, and never costs a recording."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from game.errors import InputError

MCAP_MAGIC = b"\x89MCAP0\r\n"


def is_mcap(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(MCAP_MAGIC)) == MCAP_MAGIC
    except OSError:
        return False


def is_recording(path: Path) -> bool:
    """Tell whether a file is meant as a recording, and not as a table."""
    return path.suffix.lower() == ".mcap" or is_mcap(path)


def refuse_overwriting(path: Path, source: Path | None = None) -> None:
    if source and path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path}: is the file that is being read, and is never overwritten; choose another name")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: cannot be written: it is not a file")
    if is_mcap(path):
        raise InputError(f"{path}: is a recording, and is never overwritten; choose another name")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft, which takes the place of `path` once it is complete."""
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
