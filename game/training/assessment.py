"""Marking an attempt. Nothing but its recording goes in, so it can be done again at any time."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from game.recording.reading import Recording, open_recording
from game.training.deductions import Deduction, deductions
from game.training.evidence import Evidence
from game.training.exercise import Exercise
from game.training.marking import FULL_MARKS, Criterion
from game.training.modes import Ending, Mode, Note


class Bar(StrEnum):
    """What keeps an attempt from the standard, the gravest first."""

    FAULT = "fault"
    DAMAGED = "damaged"
    INCOMPLETE = "incomplete"
    SCORE = "score"


@dataclass(frozen=True)
class Assessment:
    trainee: str
    job: str
    title: str
    mode: Mode
    seed: int
    started_ns: int
    seconds: float
    ending: Ending
    steps_done: int
    steps: int
    hints: int
    retries: int
    score: float
    pass_mark: float
    bar: Bar | None
    deductions: tuple[Deduction, ...]
    """In order of time."""

    @property
    def started(self) -> datetime:
        return datetime.fromtimestamp(self.started_ns / 1e9).astimezone()

    @property
    def passed(self) -> bool:
        return self.mode is Mode.EXAM and self.bar is None

    def lost(self, criterion: Criterion) -> float:
        return round(sum((each.points for each in self.deductions if each.criterion is criterion), 0.0), 1)

    def to_practise(self, most: int = 3) -> list[Deduction]:
        """Return the dearest deduction of each criterion that cost most. Undone steps are mostly a consequence."""
        dearest = {each.criterion: each for each in sorted(self.deductions, key=lambda each: each.points)}
        ranked = sorted(dearest, key=lambda criterion: (criterion is Criterion.STEPS, -self.lost(criterion)))
        return [dearest[criterion] for criterion in ranked[:most]]


def assess(recorded: Recording) -> Assessment:
    exercise, evidence = Exercise.of(recorded), Evidence(recorded)
    lost, spent = [], Counter[Criterion]()
    for each in sorted(deductions(exercise, evidence), key=lambda each: each.time):
        # Tenths of a point are counted as whole numbers, so that the sums are exact.
        tenths = min(
            round(10 * each.points), round(10 * exercise.marking.weight(each.criterion)) - spent[each.criterion]
        )
        spent[each.criterion] += tenths
        if round(10 * each.points):
            lost.append(replace(each, points=tenths / 10))
    score = max(10 * FULL_MARKS - spent.total(), 0) / 10
    bars = {
        Bar.FAULT: any(event.hazard.kind.is_fault for event in evidence.hazards),
        Bar.DAMAGED: bool(recorded.gaps),
        Bar.INCOMPLETE: len(evidence.done) < len(evidence.names),
        Bar.SCORE: score < exercise.marking.pass_mark,
    }
    marks = recorded.overview.of_kind
    return Assessment(
        trainee=exercise.trainee,
        job=recorded.scenario.name,
        title=recorded.scenario.title,
        mode=exercise.mode,
        seed=exercise.seed,
        started_ns=recorded.started_ns or 0,
        seconds=evidence.end - recorded.start,
        ending=next((Ending(mark.data["how"]) for mark in marks(Note.END)), Ending.CUT_OFF),
        steps_done=len(evidence.done),
        steps=len(evidence.names),
        hints=len(marks(Note.HINT)),
        retries=len(marks(Note.RETRY)),
        score=score,
        pass_mark=exercise.marking.pass_mark,
        bar=next((bar for bar, holds in bars.items() if holds), None),
        deductions=tuple(lost),
    )


def assess_file(path: Path) -> Assessment:
    with open_recording(path) as recorded:
        return assess(recorded)
