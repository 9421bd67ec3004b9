"""The three modes, and the ways in which an attempt ends."""

from enum import StrEnum


class Mode(StrEnum):
    LEARN = "learn"
    PRACTISE = "practise"
    EXAM = "exam"


class Ending(StrEnum):
    DONE = "done"
    HANDED_IN = "handed in"
    FAULT = "fault"
    TIME_UP = "time up"
    QUIT = "quit"
    CUT_OFF = "cut off"
    """The recording stops without saying why: the program was killed, or is still running."""


class Note(StrEnum):
    """The kinds of mark that an attempt leaves in its recording."""

    HINT = "hint"
    RETRY = "retry"
    DISTURBANCE = "disturbance"
    EMERGENCY = "emergency"
    END = "end"
