"""Every error that Liveline raises on purpose. Its message is meant for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class LivelineError(Exception):
    """The root of Liveline's errors."""

    exit_status = 1


class InputError(LivelineError, ValueError):
    """A file, argument or address cannot be used. The message names the file, the place and the cause."""

    exit_status = 2


class PlanningError(LivelineError):
    """No motion that is proved clear was found. The message says what is in the way."""


class UnreachableError(PlanningError):
    """A tool pose or path is outside what the arm can reach."""


class PlanningInputError(PlanningError, InputError):
    """The start or goal of a plan is not a joint position or a pose at all."""

    exit_status = 2


def unknown_name(kind: str, name: str, known: Iterable[str]) -> str:
    """Word the complaint about a name, with the likely one or else the valid ones."""
    choices = sorted(known)
    if likely := get_close_matches(name, choices, n=1):
        return f"unknown {kind} '{name}'; did you mean '{likely[0]}'?"
    listed = ", ".join(choices[:12]) + (", ..." if len(choices) > 12 else "")
    return f"unknown {kind} '{name}'; " + (f"choose from {listed}" if choices else "there are none")
