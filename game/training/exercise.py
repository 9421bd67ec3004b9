"""What an attempt is: who does which job in which mode. Its recording keeps all that marking it needs."""

import json
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from getpass import getuser
from typing import Any

from game.errors import InputError
from game.recording.history import History
from game.recording.plain import as_json, rebuilt
from game.training.effort import Effort
from game.training.marking import Marking
from game.training.modes import Mode

LONGEST_NAME = 100


@dataclass(frozen=True)
class Exercise:
    trainee: str
    mode: Mode
    seed: int
    marking: Marking
    demonstrated: tuple[Effort, ...]
    """For each step. Kept, so that a later planner does not change an old score."""

    @property
    def time_limit(self) -> float | None:
        allowed, shown = self.marking.exam_time, sum(effort.seconds for effort in self.demonstrated)
        return allowed.seconds + allowed.demonstrations * shown if self.mode is Mode.EXAM else None

    def about(self) -> Mapping[str, Any]:
        return {"trainee": self.trainee, "mode": self.mode.value, "exercise": json.loads(as_json(self))}

    @classmethod
    def of(cls, history: History) -> "Exercise":
        if "exercise" not in history.about:
            raise InputError(f"{history.path}: is not a training attempt; `liveline train` makes those")
        exercise: Exercise = rebuilt(cls, history.about["exercise"])
        return exercise


def account_name() -> str:
    try:
        return getuser()
    except (OSError, KeyError, ImportError):  # An account need not have a name, and each system says so differently.
        return ""


def trainee_name(typed: str) -> str:
    """Return a name as it is kept: on one line, with single spaces and composed letters."""
    letters = (" " if unicodedata.category(each) in ("Cc", "Cs") else each for each in typed)
    name = unicodedata.normalize("NFC", " ".join("".join(letters).split()))
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"a trainee's name must have from 1 to {LONGEST_NAME} characters, not {len(name)}")
    return name
