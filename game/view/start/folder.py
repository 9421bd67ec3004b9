"""What there is to choose from: the shipped scenarios, and what lies in the current folder."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from game.errors import InputError
from game.recording.recorder import FILE_NAME, RUNS
from game.scenario.files import Document, shipped
from game.scenario.schema import ScenarioSpec
from game.training.results import RESULTS, Attempt, read_results

LARGEST_LISTED = 1_000_000
"""Bytes. Reading a larger file, only to list it, would hold up the window."""


@dataclass(frozen=True)
class Listed:
    path: Path
    title: str
    summary: str = ""
    arms: tuple[str, ...] = ()
    trainable: bool = False
    drill: bool = False
    own: bool = False


@dataclass(frozen=True)
class Run:
    path: Path
    ended: datetime

    @property
    def name(self) -> str:
        """A dated folder's name ends with the scenario's."""
        if self.path.name != FILE_NAME:
            return self.path.name
        return self.path.parent.name.split("-", 4)[-1]


class Folder:
    """Each list is read when it is first shown."""

    def __init__(self, opened: Path, idle: Path | None = None) -> None:
        """`idle` is a recording under way in which nothing has been done, and which will not be kept."""
        self._opened, self._idle = opened, idle

    @cached_property
    def scenarios(self) -> list[Listed]:
        ours = list(shipped("scenarios").values())
        files = [path for path in sorted(Path().glob("*.y*ml")) if path.is_file()]
        paths = [*ours, *(path for path in files if path.stat().st_size <= LARGEST_LISTED), self._opened]
        found = [each for path in dict.fromkeys(map(Path.resolve, paths)) for each in _listed(path, ours)]
        return sorted(found, key=lambda each: (each.own, not each.trainable, each.drill))

    @cached_property
    def runs(self) -> list[Run]:
        paths = (
            path for path in (*RUNS.glob("*/*.mcap"), *Path().glob("*.mcap")) if path.is_file() and path != self._idle
        )
        found = (Run(path, datetime.fromtimestamp(path.stat().st_mtime)) for path in paths)
        return sorted(found, key=lambda run: run.ended, reverse=True)

    @cached_property
    def attempts(self) -> list[Attempt]:
        return list(read_results(RESULTS).attempts[::-1]) if RESULTS.is_dir() else []


def _listed(path: Path, ours: list[Path]) -> Iterator[Listed]:
    """A scenario with a mistake in it is listed too, so that opening it names the mistake."""
    with suppress(InputError):
        document, own = Document(path), path not in map(Path.resolve, ours)
        try:
            spec = document.read(ScenarioSpec)
        except InputError:
            if isinstance(document.data, dict) and {"arms", "rules"} <= document.data.keys():
                yield Listed(path, path.stem, own=own)
        else:
            trainable = bool(spec.job) and (own or bool(spec.summary)) and not any(step.circle for step in spec.job)
            arms = tuple(arm.name for arm in spec.arms)
            yield Listed(path, spec.title or path.stem, spec.summary, arms, trainable, spec.drill, own)
