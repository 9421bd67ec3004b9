"""The moments of a history that are worth a look, as a list and as marks on the timeline."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from game.language.phrases import language
from game.recording.history import History
from game.recording.overview import MarkKind
from game.safety.events import Event, Kind
from game.view import theme
from game.view.panels import Entry, Listing, Mark
from game.view.replay.requests import Seek, Topic
from game.view.theme import Tone
from game.view.wording import say, sentence, spoken, translated

_SLOTS = 500
"""Marks of one colour that lie within one of this many slots of the timeline are drawn as one."""
_STEP_COLOURS = ("#55708c", "#8ba6c1")


@dataclass(frozen=True)
class _Moment:
    start: float
    end: float
    topic: Topic
    sign: str
    text: str
    tone: Tone
    colour: str


class Moments:
    def __init__(self, history: History) -> None:
        self.gaps, self.language = history.gaps, language()
        moments = sorted(_moments(history), key=lambda moment: moment.start)
        entries = [
            (each, Entry(each.sign, each.text, each.tone, Seek(each.start), clock(each.start, 1))) for each in moments
        ]
        chosen = {topic: [pair for pair in entries if topic in (Topic.ALL, pair[0].topic)] for topic in Topic}
        self._times = {topic: [moment.start for moment, _ in pairs] for topic, pairs in chosen.items()}
        self._entries = {topic: tuple(entry for _, entry in pairs) for topic, pairs in chosen.items()}
        self.marks = _marks(moments, (history.end - history.start) / _SLOTS)

    def listing(self, topic: Topic, time: float) -> Listing:
        passed = bisect_right(self._times[topic], time)
        return Listing(self._entries[topic], passed - 1 if passed else None)

    def after(self, topic: Topic, time: float) -> float | None:
        times = self._times[topic]
        return times[index] if (index := bisect_right(times, time)) < len(times) else None

    def before(self, topic: Topic, time: float) -> float | None:
        times = self._times[topic]
        return times[index - 1] if (index := bisect_left(times, time)) else None


def clock(seconds: float, decimals: int = 2) -> str:
    minutes, rest = divmod(round(abs(seconds), decimals), 60)
    hours = f"{minutes // 60:.0f}:{minutes % 60:02.0f}" if minutes >= 60 else f"{minutes:.0f}"
    return "−" * (seconds < 0) + f"{hours}:{rest:0{3 + decimals}.{decimals}f}"


def _moments(history: History) -> Iterator[_Moment]:
    job = history.scenario.spec.job
    for step in history.overview.steps(history.end):
        name, colour = job[step.index].name if step.index < len(job) else "", _STEP_COLOURS[step.index % 2]
        yield _Moment(step.start, step.end, Topic.STEPS, str(step.index + 1), translated(name), Tone.PLAIN, colour)
    for event in history.events:
        if not event.hazard.permitted:
            yield _hazard(event)
    for start, end in history.gaps:
        yield _Moment(start, end, Topic.NOTES, "?", say("Damaged, and lost"), Tone.CAUTION, theme.WHITE)
    for mark in history.overview.marks:
        sign, text, tone = "•", translated(str(mark.data.get("text", ""))), Tone.DIM
        if mark.kind == MarkKind.BOOKMARK:
            sign, text, tone = "★", text or say("Bookmark"), Tone.ACCENT
        elif mark.kind == MarkKind.JUMP:
            text = say("Back to the start")
        elif mark.kind == MarkKind.LINK and any(arm["stale"] for arm in mark.data["arms"]):
            text, tone = say("Stale data"), Tone.CAUTION
        if text:
            yield _Moment(mark.time, mark.time, Topic.NOTES, sign, text, tone, tone.value)


def _hazard(event: Event) -> _Moment:
    hazard, start = event.hazard, event.time or 0.0
    mild = hazard.kind in (Kind.LIMIT, Kind.BREACH)
    text = sentence(say("{kind}, {part}", kind=spoken(hazard.kind), part=hazard.part or hazard.link))
    tone, colour = (Tone.CAUTION, Tone.CAUTION.value) if mild else (Tone.DANGER, theme.ALARM)
    return _Moment(start, event.until or start, Topic.HAZARDS, "▲", text, tone, colour)


def _marks(moments: list[_Moment], slot: float) -> tuple[Mark, ...]:
    """Steps lie below the track. Above it, the worse is drawn over the milder."""
    drawn: dict[str, list[Mark]] = {}
    for moment in moments:
        own = drawn.setdefault(moment.colour, [])
        start, end = moment.start, moment.end
        if own and start <= own[-1].end + slot and moment.topic is not Topic.STEPS:
            last = own.pop()
            start, end = last.start, max(last.end, end)
        own.append(Mark(start, end, moment.colour, int(moment.topic is Topic.STEPS)))
    on_top = [Tone.CAUTION.value, theme.ALARM, Tone.ACCENT.value, theme.WHITE]
    return tuple(
        mark for colour in sorted(drawn, key=lambda c: on_top.index(c) if c in on_top else -1) for mark in drawn[colour]
    )
