"""What the replay's keys and buttons ask for."""

from dataclasses import dataclass
from enum import StrEnum

from game.view.actions import Request


class Transport(Request, StrEnum):
    """The names in config/replay-bindings.yaml."""

    PLAY_OR_PAUSE = "play-or-pause"
    REVERSE = "reverse"
    SLOWER = "slower"
    FASTER = "faster"
    LOOP = "loop"
    LOOP_FROM = "loop-from"
    LOOP_TO = "loop-to"
    STEP_BACK = "step-back"
    STEP_ON = "step-on"
    SKIP_BACK = "skip-back"
    SKIP_ON = "skip-on"
    PREVIOUS_EVENT = "previous-event"
    NEXT_EVENT = "next-event"
    TO_START = "to-start"
    TO_END = "to-end"
    HEAD_VIEW = "head-view"
    TAKE_OVER = "take-over"
    BACK_TO_REPLAY = "back-to-replay"


class Topic(Request, StrEnum):
    """Which events are listed, and jumped between."""

    ALL = "all"
    HAZARDS = "hazards"
    STEPS = "steps"
    NOTES = "notes"


@dataclass(frozen=True)
class Seek(Request):
    time: float
