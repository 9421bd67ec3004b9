"""What a recording holds, and where. docs/recordings.md describes it for other readers."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from typing import Any

from game.recording import ros

FORMAT = 1
LIBRARY = "liveline format "
"""An MCAP header names the library that wrote it. The format's number follows."""
HEADING, OVERVIEW = "heading.json", "overview.json"

_JOINTS = ("shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3")


@dataclass(frozen=True)
class Heading:
    started_ns: int
    """Since 1970, at time 0 of the recording."""
    arms: tuple[str, ...]
    about: Mapping[str, Any] = field(default_factory=dict)
    """Whatever the program that recorded wants to keep, as plain data."""


class Channel(IntEnum):
    """The numbers are fixed, so that every chunk can be read without any other. The series follow these."""

    KEYFRAME = 1
    SITE = auto()
    STATE = auto()
    COMMANDS = auto()
    EVENTS = auto()
    MARKS = auto()
    HEAD = auto()
    LEFT = auto()
    RIGHT = auto()


TRACKED = {"head": Channel.HEAD, "left": Channel.LEFT, "right": Channel.RIGHT}
POSE = ros.pose("world")


@dataclass(frozen=True)
class Series:
    """One message for each tick, which holds some columns of its row."""

    topic: str
    layout: ros.Layout
    columns: slice
    optional: bool = False
    """Left out of a chunk in which it is all zeros."""


class RowLayout:
    """A tick as one row of numbers."""

    def __init__(self, arms: Sequence[str]) -> None:
        joints = 6 * len(arms)
        self.q, self.qd, self.setpoint, self.force = (slice(k * joints, (k + 1) * joints) for k in range(4))
        self.width = 4 * joints + len(arms)
        self.age = slice(4 * joints, self.width)
        prefixes = [name if re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", name) else f"arm_{k}" for k, name in enumerate(arms)]
        names = [f"{prefix}_{joint}_joint" for prefix in prefixes for joint in _JOINTS]
        forces = [
            Series(f"/{prefix}/wrench", ros.wrench(f"{prefix}_base"), slice(first, first + 6), True)
            for prefix, first in zip(prefixes, range(3 * joints, 4 * joints, 6), strict=True)
        ]
        series = [
            Series("/joint_states", ros.joint_state(names, True), slice(0, 2 * joints)),
            Series("/joint_setpoints", ros.joint_state(names, False), self.setpoint),
            *forces,
            Series("/liveline/data_age", ros.array(len(arms)), self.age, True),
        ]
        self.series = dict(enumerate(series, start=len(Channel) + 1))

    def topics(self) -> list[tuple[str, str]]:
        """Return each channel's topic and kind of message, in the order of their numbers."""
        texts = [(f"/liveline/{channel.name.lower()}", ros.TEXT) for channel in Channel if channel < Channel.HEAD]
        poses = [(f"/operator/{name}", POSE.kind) for name in TRACKED]
        return [*texts, *poses, *((series.topic, series.layout.kind) for series in self.series.values())]
