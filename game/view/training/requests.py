"""What the training screens' keys and buttons ask for."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import ValidationError

from game.errors import InputError
from game.scenario.files import explained, shipped
from game.training.modes import Mode
from game.training.schedule import Trouble
from game.view.actions import Do, Request
from game.view.bindings import Bindings, load_bindings

NOT_FOR_TRAINEES = frozenset(
    {Do.GUARD, Do.PICK, Do.GHOST, Do.RUN_JOB, Do.PLAY, Do.SAVE}
    | {Do.TEACH, Do.PREVIOUS_WAYPOINT, Do.NEXT_WAYPOINT, Do.DELETE_WAYPOINT}
)


class Ask(Request, StrEnum):
    """With `Cause`, the names in config/training/bindings.yaml."""

    HINT = "hint"
    RETRY = "retry"
    HAND_IN = "hand-in"


class Cause(Request, StrEnum):
    WIND = "wind"
    DELAY = "delay"
    DROPOUT = "dropout"
    SEIZED = "seized"
    MISALIGNED = "misaligned"
    LIGHT = "light"
    EMERGENCY = "emergency"

    @property
    def trouble(self) -> Trouble:
        return Trouble[self.name]


class Tab(Request, StrEnum):
    LESSON = "lesson"
    MOVE = "move"
    INSTRUCTOR = "instructor"
    POINTS = "points"
    ADVICE = "advice"
    EVENTS = "events"


@dataclass(frozen=True)
class Look(Request):
    """Go to the moment of one of the deductions."""

    index: int
    in_motion: bool = False


@dataclass(frozen=True)
class GoOn(Request):
    """Leave the debrief for another attempt or, with no mode, for good."""

    mode: Mode | None


def training_bindings(mode: Mode, with_instructor: bool) -> Bindings:
    """The keys of live work, less those that would do the job for the trainee, and then training's own."""
    path = shipped("training")["bindings"]
    live, own = load_bindings(), load_bindings(path, (*Ask, *Cause))
    left_out = {*NOT_FOR_TRAINEES, *(() if with_instructor else Cause), *((Ask.HINT, Ask.RETRY) * (mode is Mode.EXAM))}
    every = (live.groups | own.groups).items()
    groups = {name: tuple(row for row in rows if row.do not in left_out) for name, rows in every}
    groups["Training"] += groups.pop("Waypoints and job", ())  # Only the bookmark is left of it.
    try:
        return Bindings(groups=groups, jog=live.jog)
    except ValidationError as error:
        raise InputError(f"{path}: with the keys of live work, {explained(error.errors()[0])[1]}") from None
