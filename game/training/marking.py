"""The marking scheme: weights, allowances and the pass mark."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from game.safety.events import Kind
from game.scenario.files import Document, Schema, shipped
from game.scenario.geometry_schema import NUMERIC, Distance

FULL_MARKS = 100.0
Points = Annotated[float, Field(ge=0, le=FULL_MARKS), NUMERIC]


class Criterion(StrEnum):
    STEPS = "steps"
    ORDER = "order"
    HAZARDS = "hazards"
    DROPS = "drops"
    GAP = "gap"
    FORCE = "force"
    STOP = "stop"
    TIME = "time"
    PATH = "path"
    SMOOTHNESS = "smoothness"


class Weighted(Schema):
    weight: Points


class Counted(Weighted):
    each: Points


class Ramp(Weighted):
    free: Distance
    worst: Distance

    def points(self, measured: float) -> float:
        return self.weight * min(max((measured - self.free) / (self.worst - self.free), 0.0), 1.0)

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.worst <= self.free:
            raise ValueError("'worst' must be more than 'free'")
        return self


class GapRamp(Ramp):
    room: Distance


class HazardCost(Schema):
    each: Points
    per_second: Points
    free_s: Distance = 0
    """One that is over sooner costs nothing."""


class HazardCosts(Weighted):
    kinds: dict[Kind, HazardCost]

    @model_validator(mode="after")
    def _covers_all(self) -> Self:
        if absent := [kind for kind in Kind if kind not in self.kinds]:
            raise ValueError(f"'kinds' lacks '{absent[0]}'")
        return self


class ExamTime(Schema):
    seconds: Distance
    demonstrations: Distance


class Marking(Schema):
    format: Literal[1]
    pass_mark: Points
    steps: Weighted
    order: Counted
    drops: Counted
    hazards: HazardCosts
    gap: GapRamp
    force: Ramp
    stop: Ramp
    time: Ramp
    path: Ramp
    smoothness: Ramp
    exam_time: ExamTime

    def weight(self, criterion: Criterion) -> float:
        return float(getattr(self, criterion).weight)


def load_marking(path: Path | None = None) -> Marking:
    return Document(path or shipped("training")["marking"]).read(Marking)
