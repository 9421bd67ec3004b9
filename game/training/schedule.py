"""The instructor's schedule: which disturbance comes when, and for how long."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.control.commands import Command, Misalign, SeizeBolt, SetLink, SetWind
from game.errors import unknown_name
from game.scenario.files import Document, Schema, locate
from game.scenario.geometry_schema import NUMERIC, Distance, Name, Positive
from game.scenario.scenario import Scenario

Shift = Annotated[float, Field(ge=-0.1, le=0.1), NUMERIC]


class Trouble(StrEnum):
    """Each is a key of a disturbance."""

    WIND = "wind_m_s"
    DELAY = "delay_s"
    DROPOUT = "dropout"
    SEIZED = "seized_tries"
    MISALIGNED = "misaligned"
    LIGHT = "light"
    EMERGENCY = "emergency"


TITLES = {
    Trouble.WIND: "Wind",
    Trouble.DELAY: "Link delay",
    Trouble.DROPOUT: "Link dropout",
    Trouble.SEIZED: "Seized bolt",
    Trouble.MISALIGNED: "Misaligned model",
    Trouble.LIGHT: "Poor light",
    Trouble.EMERGENCY: "Emergency call",
}


class Disturbance(Schema):
    wind_m_s: Annotated[float, Field(gt=0, le=15), NUMERIC] | None = None
    delay_s: Annotated[float, Field(gt=0, le=2), NUMERIC] | None = None
    dropout: Literal[True] | None = None
    seized_tries: Annotated[int, Field(ge=1, le=9), NUMERIC] | None = None
    misaligned: tuple[Shift, Shift, Shift] | None = None
    light: Annotated[float, Field(ge=0.05, le=1), NUMERIC] | None = None
    emergency: Literal[True] | None = None
    at_step: Name | None = None
    at_s: Distance = 0
    """From the start of the attempt or, with `at_step`, from when that step comes up."""
    within_s: Distance = 0
    """Up to this much later still, by chance."""
    for_s: Positive | None = None

    @property
    def trouble(self) -> Trouble:
        return next(trouble for trouble in Trouble if getattr(self, trouble) is not None)

    @model_validator(mode="after")
    def _is_one(self) -> Self:
        if sum(getattr(self, trouble) is not None for trouble in Trouble) != 1:
            raise ValueError(f"a disturbance has exactly one of: {', '.join(Trouble)}")
        if self.dropout and self.for_s is None:
            raise ValueError("a dropout needs 'for_s', or the link would never come back")
        return self


class Schedule(Schema):
    format: Literal[1] = 1
    disturbances: Annotated[tuple[Disturbance, ...], Field(max_length=1000)] = ()


def load_schedule(name: str | Path, scenario: Scenario) -> Schedule:
    """Load a shipped schedule by name, or a file."""
    document = Document(locate("schedule", "training/schedules", name))
    schedule, steps = document.read(Schedule), [step.name for step in scenario.spec.job]
    for index, each in enumerate(schedule.disturbances):
        if each.at_step and each.at_step not in steps:
            raise document.complaint(("disturbances", index, "at_step"), unknown_name("step", each.at_step, steps))
    return schedule


def command_for(trouble: Trouble, acting: dict[Trouble, Disturbance]) -> Command | None:
    """Return what tells the core of a trouble that has begun or ended. Light and calls are not the core's."""
    now, delay = acting.get(trouble, _CALM), acting.get(Trouble.DELAY, _CALM)
    match trouble:
        case Trouble.WIND:
            return SetWind(now.wind_m_s or 0.0)
        case Trouble.DELAY | Trouble.DROPOUT:
            return SetLink(delay.delay_s or 0.0, down=Trouble.DROPOUT in acting)
        case Trouble.SEIZED:
            return SeizeBolt(tries=now.seized_tries or 0)
        case Trouble.MISALIGNED:
            return Misalign(now.misaligned or (0.0, 0.0, 0.0))
    return None


_CALM = Disturbance.model_construct()
