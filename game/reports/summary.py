"""A verdict in a few lines of plain text."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from game.recording.judging import Verdict
from game.safety.events import Event

MOST_LISTED = 10


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def headline(verdict: Verdict) -> str:
    if hazards := verdict.hazards:
        kinds = Counter(event.hazard.kind for event in hazards)
        worst_first = sorted(kinds, key=lambda kind: kind.severity, reverse=True)
        return "HAZARD: " + ", ".join(f"{kinds[kind]:,} x {kind.replace('_', ' ')}" for kind in worst_first)
    return "CLEAR: no hazard" if verdict.clear else "NOT PROVED CLEAR: part of the recording is missing"


def worst_of(events: Sequence[Event], count: int) -> list[Event]:
    """Return the first event and the worst others, in order of time."""
    chosen = {*events[:1], *sorted(events[1:], key=lambda event: event.hazard.rank, reverse=True)[: count - 1]}
    return [event for event in events if event in chosen]


def summary(verdict: Verdict) -> Iterator[str]:
    hazards = verdict.hazards
    yield headline(verdict)
    yield from (f"  {event}" for event in worst_of(hazards, MOST_LISTED))
    if len(hazards) > MOST_LISTED:
        yield f"  and {len(hazards) - MOST_LISTED:,} milder ones; --json lists them all"
    for start, end in verdict.unjudged[:MOST_LISTED]:
        yield f"  from {start:.3f} to {end:.3f} s the arms' positions are missing, and were not judged"
    if permitted := len(verdict.events) - len(hazards):
        yield f"Permitted contacts: {permitted:,}"
    if math.isfinite(verdict.least_gap):
        permitted_only = verdict.least_gap <= 0 and permitted and not hazards
        yield f"Least gap: {verdict.least_gap * 1000:z.1f} mm" + ", in a permitted contact" * bool(permitted_only)
