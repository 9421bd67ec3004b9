"""The results folder. Each attempt has a folder of its own in it, so that trainees never write to the same file."""

import json
import math
import re
import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from game.errors import InputError
from game.recording.plain import as_json, rebuilt
from game.recording.progress import Progress, quietly
from game.recording.recorder import FILE_NAME
from game.storage import replacing
from game.training.assessment import Assessment, assess_file

RESULTS = Path("results")
KEPT_NAME = "assessment.json"


@dataclass(frozen=True)
class Attempt:
    recording: Path
    assessment: Assessment

    def replay_command(self, time: float) -> str:
        """The time is rounded up, so that a hazard has begun. A recording ends on a whole millisecond."""
        path = self.recording.as_posix()
        quoted = path if re.fullmatch(r"[\w./:-]+", path) else f'"{path}"'
        return f"liveline replay {quoted} --at {math.ceil(round(1000 * time, 6)) / 1000}"


@dataclass(frozen=True)
class Results:
    attempts: tuple[Attempt, ...]
    """Oldest first."""
    unreadable: tuple[str, ...]
    """What is wrong with each recording that could not be marked."""

    def progress(self) -> Iterator[list[Attempt]]:
        """Yield the attempts of each trainee at each job."""
        groups: dict[tuple[str, str], list[Attempt]] = {}
        for attempt in self.attempts:
            groups.setdefault((attempt.assessment.trainee.casefold(), attempt.assessment.job), []).append(attempt)
        return (groups[key] for key in sorted(groups))


def new_recording(folder: Path, trainee: str) -> Path:
    """The name in the path only helps the eye. The one that counts is inside the recording."""
    letters = re.sub(r"\W+", "-", trainee)[:24].strip("-")
    return (
        folder
        / "-".join(filter(None, [f"{datetime.now():%Y-%m-%d-%H%M%S}", letters, secrets.token_hex(4)]))
        / FILE_NAME
    )


def marked(recording: Path, again: bool = False) -> Attempt:
    """Mark a recording, or take the marks that were kept beside it while it is unchanged."""
    kept, status = recording.with_name(KEPT_NAME), recording.stat()
    stamp = [recording.name, status.st_size, status.st_mtime_ns]
    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(kept.read_bytes())
        if not again and stored["of"] == stamp:
            return Attempt(recording, rebuilt(Assessment, stored["assessment"]))
    assessment = assess_file(recording)
    with suppress(InputError), replacing(kept) as draft:  # A folder that is read-only can still be listed.
        draft.write_text(as_json({"of": stamp, "assessment": assessment}), encoding="utf-8")
    return Attempt(recording, assessment)


def read_results(place: Path, again: bool = False, progress: Progress = quietly) -> Results:
    """Read a results folder, one attempt's folder, or one recording."""
    if not place.exists():
        raise InputError(f"{place}: does not exist; `liveline train` writes attempts to a results folder")
    if place.is_file():
        return Results((marked(place, again),), ())
    recordings, attempts, unreadable = sorted(place.rglob("*.mcap")), [], []
    for number, recording in enumerate(recordings):
        progress(number / len(recordings))
        try:
            attempts.append(marked(recording, again))
        except (InputError, OSError) as error:
            unreadable.append(str(error))
    progress(1.0)
    return Results(tuple(sorted(attempts, key=lambda attempt: attempt.assessment.started_ns)), tuple(unreadable))
