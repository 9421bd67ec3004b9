"""The debrief: the attempt's own replay, beside its marks. Choosing a lost point goes to its moment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from game.control.commands import Command
from game.control.snapshot import Snapshot
from game.recording.player import Player
from game.safety.events import Hazard
from game.training.assessment import Assessment
from game.training.modes import Mode
from game.view import theme
from game.view.actions import Action
from game.view.panels import (
    Button,
    Dashboard,
    Entry,
    Heading,
    Listing,
    Mark,
    Panel,
    Row,
    Text,
    Timeline,
    Value,
    buttons,
)
from game.view.replay.requests import Transport
from game.view.replay.screen import ReplayScreen
from game.view.theme import Tone
from game.view.training import words
from game.view.training.requests import GoOn, Look, Tab
from game.view.wording import say

BEFORE, AFTER = 4.0, 2.0
"""Seconds around a lost point that are played, over and over."""


class DebriefScreen(ReplayScreen):
    def __init__(self, player: Player, result: Assessment, may_go_on: bool = True) -> None:
        super().__init__(player)
        self.result, self.tab = result, Tab.POINTS
        self.next_mode: Mode | None = None
        self._may_go_on = may_go_on
        self.chosen: int | None = None
        if worst := result.to_practise(1):
            self._look(result.deductions.index(worst[0]))

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        match action:
            case Tab():
                self.tab = action
            case Look(index, in_motion):
                self._look(index, in_motion)
            case GoOn(mode):
                self.next_mode, self.closed = mode, True
            case Transport.PREVIOUS_EVENT | Transport.NEXT_EVENT if (
                self.chosen is not None and self.tab is not Tab.EVENTS
            ):
                self._look((self.chosen + (1 if action is Transport.NEXT_EVENT else -1)) % len(self.result.deductions))
            case Transport.TAKE_OVER:
                self.remark(say("To try it again, start another attempt"))
            case _:
                return super().act(action, snapshot)
        return []

    def dashboard(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> Dashboard:
        replay = super().dashboard(snapshot, hazards)
        kept = (button for button in replay.bar.buttons if button.action is not Transport.TAKE_OVER)
        bar = replace(
            replay.bar, states=(Text(say("DEBRIEF"), Tone.ACCENT),), buttons=(*kept, Button(say("Close"), GoOn(None)))
        )
        names = {Tab.POINTS: say("Points lost"), Tab.ADVICE: say("To practise"), Tab.EVENTS: say("Events")}
        tabs = buttons(*(Button(name, tab, tab is self.tab) for tab, name in names.items()))
        rows = (
            replay.page.rows if self.tab is Tab.EVENTS else self._points() if self.tab is Tab.POINTS else self._advice()
        )
        assert replay.strip is not None
        return replace(
            replay,
            bar=bar,
            clearance=Panel(tuple(self._verdict())),
            page=Panel((tabs, *rows, *self._next())),
            notices=tuple(self._remarks),
            strip=Panel(tuple(map(self._marked, replay.strip.rows))),
        )

    def _look(self, index: int, in_motion: bool = False) -> None:
        player, time = self.player, self.result.deductions[index].time
        self.chosen, player.playing, player.looping, player.backwards = index, in_motion, in_motion, False
        player.loop = max(time - BEFORE, self._recorded.start), min(time + AFTER, self._recorded.end)
        player.seek(player.loop[0] if in_motion else time)

    def _verdict(self) -> Iterator[Row]:
        result = self.result
        tone = Tone.GOOD if result.bar is None else Tone.DANGER if result.mode is Mode.EXAM else Tone.CAUTION
        yield Heading(words.mode_name(result.mode))
        yield Value(say("Result"), words.outcome(result), tone, large=True)
        yield Value(say("Score"), f"{result.score:g} / 100", large=True)
        yield Value(say("Trainee"), result.trainee)
        yield Value(say("Time"), words.minutes(result.seconds))
        yield Text(words.grounds(result))

    def _points(self) -> Iterator[Row]:
        entries = [
            Entry(
                "▲",
                f"{words.minutes(lost.time)}  {words.heading(lost)}",
                Tone.CAUTION,
                Look(index),
                words.points_lost(lost),
            )
            for index, lost in enumerate(self.result.deductions)
        ]
        yield Listing(tuple(entries) or (Entry("✓", say("No points were lost."), Tone.GOOD),), self.chosen)
        if self.chosen is not None:
            yield Text(words.reason(self.result.deductions[self.chosen]), Tone.PLAIN)
            yield buttons(Button(say("Watch it happen"), Look(self.chosen, in_motion=True), self.player.looping))

    def _advice(self) -> Iterator[Row]:
        for lost in self.result.to_practise():
            yield Heading(words.criterion_name(lost.criterion))
            yield Text(words.advice(lost), Tone.PLAIN)
        if not self.result.deductions:
            yield Text(words.next_stage(self.result.mode), Tone.PLAIN)

    def _next(self) -> Iterator[Row]:
        if self._may_go_on:
            yield Heading(say("Another attempt"))
            yield buttons(*(Button(words.mode_name(mode), GoOn(mode)) for mode in Mode))

    def _marked(self, row: Row) -> Row:
        if not isinstance(row, Timeline):
            return row
        return replace(
            row, marks=(*row.marks, *(Mark(each.time, each.time, theme.PEN) for each in self.result.deductions))
        )
