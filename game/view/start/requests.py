"""What the start screen's buttons ask for, what has been chosen on it, and the uses that it leads to."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from game.training.modes import Mode
from game.training.results import Attempt
from game.view.actions import Request


class Tab(Enum):
    OPERATE = auto()
    TRAIN = auto()
    REPLAY = auto()
    RESULTS = auto()


@dataclass
class Choices:
    """They last while the program runs, apart from `commanding`."""

    scenario: Path
    headset: bool = False
    tab: Tab = Tab.OPERATE
    real: bool = False
    commanding: bool = False
    hosts: dict[str, str] = field(default_factory=dict)
    mode: Mode = Mode.LEARN
    trainee: str = ""
    instructor: bool = False
    run: int = 0
    attempt: int = 0


@dataclass(frozen=True)
class Choose(Request):
    """Set one of the `Choices`."""

    name: str
    value: object


@dataclass(frozen=True)
class Focus(Request):
    """Type an arm's address or, with no arm, the trainee's name."""

    arm: str | None = None


@dataclass(frozen=True)
class Simulate(Request):
    scenario: Path


@dataclass(frozen=True)
class Connect(Request):
    scenario: Path
    hosts: tuple[tuple[str, str], ...]
    commanding: bool


@dataclass(frozen=True)
class Train(Request):
    scenario: Path
    mode: Mode
    trainee: str
    instructor: bool


@dataclass(frozen=True)
class Replay(Request):
    recording: Path


@dataclass(frozen=True)
class Report(Request):
    recording: Path


@dataclass(frozen=True)
class Debrief(Request):
    attempt: Attempt


@dataclass(frozen=True)
class ResultsPage(Request):
    pass


@dataclass(frozen=True)
class Wear(Request):
    headset: bool


@dataclass(frozen=True)
class Quit(Request):
    pass


Use = Simulate | Connect | Train | Replay | Report | Debrief | ResultsPage | Wear | Quit
