"""What a key, a button or a panel can ask for: a command for the core, or a change to what is shown."""

from dataclasses import dataclass
from enum import StrEnum

from game.control.commands import Command, JogFrame, Lock


class Do(StrEnum):
    """The names in config/bindings.yaml."""

    STOP = "stop"
    RETREAT = "retreat"
    GUARD = "guard"
    ZONE = "zone"
    NEXT_ARM = "next-arm"
    JOG_MODE = "jog-mode"
    FINE = "fine"
    ENABLE = "enable"
    TRIGGER = "trigger"
    LOCK = "lock"
    PICK = "pick"
    GHOST = "ghost"
    CONFIRM = "confirm"
    CANCEL = "cancel"
    TEACH = "teach"
    PREVIOUS_WAYPOINT = "previous-waypoint"
    NEXT_WAYPOINT = "next-waypoint"
    DELETE_WAYPOINT = "delete-waypoint"
    PLAY = "play"
    SAVE = "save"
    RUN_JOB = "run-job"
    ORBIT_VIEW = "orbit-view"
    OPERATOR_VIEW = "operator-view"
    TOP_VIEW = "top-view"
    WRIST_VIEW = "wrist-view"
    GROUND_VIEW = "ground-view"
    NEXT_VIEW = "next-view"
    PLOTS = "plots"
    HELP = "help"
    BOOKMARK = "bookmark"
    MUTE = "mute"
    LANGUAGE = "language"
    MENU = "menu"


class View(StrEnum):
    ORBIT = "orbit"
    OPERATOR = "operator"
    TOP = "top"
    WRIST = "wrist"
    GROUND = "ground"
    HEAD = "head"
    """Through the operator's eyes."""


class Page(StrEnum):
    MOVE = "Move"
    WAYPOINTS = "Waypoints"
    JOB = "Job"
    SITE = "Site"
    ARMS = "Arms"


@dataclass(frozen=True)
class ChooseArm:
    index: int


@dataclass(frozen=True)
class ChooseWaypoint:
    index: int


class Request:
    """The base of actions that belong to another screen, or to the headset, and are taken up there."""


Action = Command | Request | Do | View | Page | JogFrame | Lock | ChooseArm | ChooseWaypoint
