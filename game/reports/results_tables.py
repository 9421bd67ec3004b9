"""Trainees' results as tables: for the terminal, the page and a spreadsheet."""

import csv
from dataclasses import dataclass
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from game.recording.tables import as_text
from game.storage import replacing
from game.training.marking import Criterion
from game.training.modes import Mode
from game.training.results import Attempt, Results
from game.view.training import words
from game.view.wording import say


@dataclass(frozen=True)
class Column:
    title: str
    is_number: bool = False


Rows = tuple[list[Column], list[list[str]]]


def attempt_rows(results: Results) -> Rows:
    columns = [Column(title) for title in (say("Started"), say("Trainee"), say("Job"), say("Mode"))]
    columns += [Column(title, True) for title in (say("Steps"), say("Time"), say("Score"))] + [Column(say("Result"))]
    rows = [
        [
            f"{each.started:%Y-%m-%d %H:%M}",
            each.trainee,
            each.job,
            words.mode_name(each.mode),
            f"{each.steps_done}/{each.steps}",
            words.minutes(each.seconds),
            f"{each.score:.1f}",
            words.outcome(each),
        ]
        for each in (attempt.assessment for attempt in results.attempts)
    ]
    return columns, rows


def progress_rows(results: Results) -> Rows:
    columns = [Column(say("Trainee")), Column(say("Job"))]
    columns += [Column(title, True) for title in (say("Attempts"), say("First"), say("Latest"), say("Best"))]
    return [*columns, Column(say("Exam")), Column(say("To practise"))], list(map(_progress, results.progress()))


def _progress(attempts: list[Attempt]) -> list[str]:
    marks = [attempt.assessment for attempt in attempts]
    latest, exams = marks[-1], [each for each in marks if each.mode is Mode.EXAM]
    scores = (f"{score:.1f}" for score in (marks[0].score, latest.score, max(each.score for each in marks)))
    passes = say("{passed} of {count} passed", passed=sum(each.passed for each in exams), count=len(exams))
    weakest = "".join(words.criterion_name(lost.criterion) for lost in latest.to_practise(1))
    return [latest.trainee, latest.job, str(len(marks)), *scores, passes if exams else "–", weakest or "–"]


def print_results(results: Results) -> None:
    """One attempt alone is given in full."""
    console = Console()
    if not console.is_terminal:
        console.width = 400  # A file or a pipe gets each row on one line.
    if len(results.attempts) == 1:
        print(*words.debriefing(results.attempts[0]), sep="\n")
        return
    for columns, rows in (attempt_rows(results), progress_rows(results)):
        table = Table(box=box.SIMPLE_HEAD, padding=(0, 1, 0, 0), show_edge=False)
        for column in columns:
            table.add_column(Text(column.title), justify="right" if column.is_number else "left", overflow="fold")
        for row in rows:
            table.add_row(*map(Text, row))
        console.print(table, "")


def write_csv(results: Results, path: Path) -> None:
    """With a byte-order mark, without which Excel garbles Chinese names."""
    rows = [
        {
            "started": each.started.isoformat(timespec="seconds"),
            "trainee": as_text(each.trainee),
            "job": as_text(each.job),
            "mode": each.mode,
            "seed": each.seed,
            "ending": each.ending,
            "steps_done": each.steps_done,
            "steps": each.steps,
            "time_s": round(each.seconds, 1),
            "hints": each.hints,
            "retries": each.retries,
            "score": each.score,
            "pass_mark": each.pass_mark,
            "passed": ("yes" if each.passed else "no") if each.mode is Mode.EXAM else "",
            "barred_by": each.bar or "",
            **{f"lost_{criterion}": each.lost(criterion) for criterion in Criterion},
            "recording": as_text(str(attempt.recording)),
        }
        for attempt, each in ((attempt, attempt.assessment) for attempt in results.attempts)
    ]
    with replacing(path) as draft, draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
