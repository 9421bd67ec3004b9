"""The job format: steps that each name an arm and one action."""

from typing import Self

from pydantic import model_validator

from game.scenario.files import Schema
from game.scenario.geometry_schema import Direction, Name, Number, Point, Positive, SixAngles

MOTIONS = ("move", "line", "circle", "stop")
ACTIONS = (*MOTIONS, "hold", "take", "put", "release", "unbolt", "bolt", "change_tool", "open", "close", "strip")


class Target(Schema):
    """Joint angles, or a place for the tool's tip in the world. With no `rpy_deg` the tool keeps its orientation."""

    joints_deg: SixAngles | None = None
    xyz: Point | None = None
    rpy_deg: Point | None = None

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.joints_deg is None) == (self.xyz is None) or (self.joints_deg and self.rpy_deg):
            raise ValueError("give either 'joints_deg', or 'xyz' with an optional 'rpy_deg'")
        return self


class JointTarget(Schema):
    joints_deg: SixAngles


class CircleSpec(Schema):
    centre: Point
    axis: Direction
    angle_deg: Number = 360


class Step(Schema):
    name: Name
    arm: Name
    why: str = ""
    """The reason, for a learner."""
    move: Target | None = None
    line: Target | None = None
    circle: CircleSpec | None = None
    stop: JointTarget | None = None
    """An emergency drill: the arm sets off towards these joints by itself, and has to be stopped."""
    hold: Name | None = None
    take: Name | None = None
    put: Name | None = None
    release: Name | None = None
    unbolt: Name | None = None
    bolt: Name | None = None
    change_tool: Name | None = None
    open: Name | None = None
    close: Name | None = None
    strip: Name | None = None
    seconds: Positive | None = None
    """A `move` with a time is one quintic segment; without, it is planned."""
    permit: Name | None = None
    """A part that the arm's tool, or what it holds, may touch during this motion."""
    pen: bool = False

    @property
    def action(self) -> str:
        return next(action for action in ACTIONS if getattr(self, action) is not None)

    @model_validator(mode="after")
    def _has_one_action(self) -> Self:
        if sum(getattr(self, action) is not None for action in ACTIONS) != 1:
            raise ValueError(f"a step has exactly one of: {', '.join(ACTIONS)}")
        if self.action not in MOTIONS and (self.seconds or self.permit):
            raise ValueError(f"'seconds' and 'permit' go with {', '.join(MOTIONS)}; '{self.action}' sets its own")
        return self
