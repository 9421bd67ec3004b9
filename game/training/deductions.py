"""The points that an attempt loses, criterion by criterion, each at its moment."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import groupby
from operator import sub

from game.safety.events import Event, Kind
from game.training.effort import Effort
from game.training.evidence import Evidence
from game.training.exercise import Exercise
from game.training.marking import Criterion, Ramp

SAME_EPISODE = 0.5
"""Seconds between two hazards within which they are one mistake."""
_LEAST = Effort(seconds=3.0, path=0.1, roughness=0.3, spare=0.0)
"""What a demonstration counts as at least, since nobody is held to a multiple of nothing."""


@dataclass(frozen=True)
class Deduction:
    criterion: Criterion
    points: float
    time: float
    """Its moment in the recording."""
    step: str
    """The step at fault, or else the one that was under way."""
    subject: str = ""
    """The part, the thing that was dropped, the step that should have come first, or the last of several left out."""
    kind: str = ""
    """A hazard's; or `skipped` or `not reached`."""
    measured: float = 0.0
    expected: float = 0.0
    other: str = ""
    """What came too close to the subject: a limb, or the part at a fault's other end."""
    arm: str | None = None
    cause: str = ""
    """Which limit it was."""


def deductions(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    """Yield them all, before any weight limits them."""
    for find in (_steps, _order, _hazards, _drops, _gap, _force, _stop, _economy):
        yield from find(exercise, evidence)


def _steps(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    names, done = evidence.names, {span.index for span in evidence.done}
    for is_done, indices in groupby(range(len(names)), done.__contains__):
        if not is_done:
            run = list(indices)
            passed = next((span.end for span in evidence.done if span.index > run[-1]), None)
            time, kind = (evidence.end, "not reached") if passed is None else (passed, "skipped")
            points = exercise.marking.steps.weight * len(run) / len(names)
            yield Deduction(Criterion.STEPS, points, time, names[run[0]], names[run[-1]], kind, len(run))


def _order(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    """A step that is passed over costs once, however many others go ahead without it."""
    names, charged = evidence.names, set[int]()
    for span in evidence.completions:
        if fresh := sorted(span.ahead_of - charged):
            charged |= span.ahead_of
            yield Deduction(Criterion.ORDER, exercise.marking.order.each, span.end, names[span.index], names[fresh[-1]])


def _hazards(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    """One mistake costs once, by its worst kind. Each of its seconds costs by the worst kind in that second."""
    costs = exercise.marking.hazards.kinds
    for episode in _joined(evidence.hazards, SAME_EPISODE):
        worst = max(episode, key=lambda event: event.hazard.rank)
        hazard, time, cost = worst.hazard, worst.time or 0.0, costs[worst.hazard.kind]
        at_least = [_seconds([each for each in episode if each.hazard.kind.severity >= kind.severity]) for kind in Kind]
        if at_least[0] < cost.free_s:
            continue
        lasted = dict(zip(Kind, map(sub, at_least, [*at_least[1:], 0.0]), strict=True))
        points = cost.each + sum(costs[kind].per_second * seconds for kind, seconds in lasted.items())
        is_path = len(hazard.path) > 1
        yield Deduction(
            Criterion.HAZARDS,
            points,
            time,
            evidence.step_at(time),
            subject=(hazard.path[-1].part if is_path else hazard.part) or "",
            kind=hazard.kind.value,
            measured=lasted[hazard.kind],
            other=(hazard.path[0].part if is_path else hazard.link) or "",
            arm=hazard.arm,
            cause=hazard.cause if hazard.kind is Kind.LIMIT else "",
        )


def _joined(events: Sequence[Event], within: float) -> list[list[Event]]:
    """Group events, which are in order of time, with those that they overlap or nearly do."""
    groups: list[list[Event]] = []
    until = -math.inf
    for event in events:
        if (event.time or 0.0) > until + within:
            groups.append([])
        groups[-1].append(event)
        until = max(until, event.until or 0.0)
    return groups


def _seconds(events: Sequence[Event]) -> float:
    """Return for how long at least one of them held."""
    return sum(max(each.until or 0.0 for each in group) - (group[0].time or 0.0) for group in _joined(events, 0.0))


def _drops(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    for time, thing in evidence.drops:
        yield Deduction(Criterion.DROPS, exercise.marking.drops.each, time, evidence.step_due(time), thing)


def _gap(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    """A step begins where the one before left the tool, so what that one needed is allowed too."""
    ramp, found = exercise.marking.gap, []
    for span in evidence.spans:
        time, spare = evidence.course.closest(span.start, span.end)
        shown = exercise.demonstrated[max(span.index - 1, 0) : span.index + 1]
        expected = min(ramp.room, *(effort.spare for effort in shown))
        found.append((spare - expected, time, spare, expected, evidence.names[span.index]))
    short, time, spare, expected, step = min(found)
    if points := ramp.points(-short):
        yield Deduction(Criterion.GAP, points, time, step, evidence.tightest_part(time), "", spare, expected)


def _force(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    ramp, (time, newtons) = exercise.marking.force, evidence.peak_force
    if points := ramp.points(newtons):
        yield Deduction(Criterion.FORCE, points, time, evidence.step_at(time), measured=newtons, expected=ramp.free)


def _stop(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    ramp = exercise.marking.stop
    for called, stopped in evidence.emergencies:
        seconds, kind = (evidence.end - called, "never") if stopped is None else (stopped - called, "")
        if points := ramp.points(seconds):
            yield Deduction(Criterion.STOP, points, called, evidence.step_at(called), "", kind, seconds, ramp.free)


def _economy(exercise: Exercise, evidence: Evidence) -> Iterator[Deduction]:
    """Compare the steps that were done with their demonstration, and point at the one that wasted most."""
    marking, spans = exercise.marking, evidence.done
    taken = [astuple(evidence.course.effort(span.start, span.end)) for span in spans]
    shown = [astuple(exercise.demonstrated[span.index]) for span in spans]
    ramps: dict[Criterion, Ramp] = {
        Criterion.TIME: marking.time,
        Criterion.PATH: marking.path,
        Criterion.SMOOTHNESS: marking.smoothness,
    }
    for field, (criterion, ramp) in enumerate(ramps.items()):
        measured = sum(each[field] for each in taken)
        expected = max(sum(each[field] for each in shown), astuple(_LEAST)[field])
        if points := ramp.points(measured / expected):
            worst = spans[max(range(len(spans)), key=lambda k: taken[k][field] - ramp.free * shown[k][field])]
            yield Deduction(criterion, points, worst.start, evidence.names[worst.index], "", "", measured, expected)
