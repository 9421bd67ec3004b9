"""The replay's screen, for the desktop and the headset. Nothing on it yields a command."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np

from game.control.commands import Command
from game.control.snapshot import Control, Snapshot
from game.language.phrases import language
from game.recording.player import SPEEDS, Player
from game.safety.events import Hazard
from game.view import theme
from game.view.actions import Action, Do, View
from game.view.avatar import Operator
from game.view.bindings import load_bindings
from game.view.panels import Button, Dashboard, Heading, Mark, Notice, Panel, Row, Text, Timeline, Value, buttons
from game.view.plots import PERIOD, SPAN
from game.view.replay.moments import Moments, clock
from game.view.replay.requests import Seek, Topic, Transport
from game.view.scene import Scene
from game.view.screen import Screen
from game.view.theme import Tone
from game.view.wording import say, sentence, spoken, translated

SKIP = 5.0
CHECKING = 0.001
"""Seconds of each frame spent looking for damage, until the whole file has been checked."""


class ReplayScreen(Screen):
    steers = False

    def __init__(self, player: Player) -> None:
        super().__init__(
            player.snapshot, load_bindings(Path(str(files("game.config") / "replay-bindings.yaml")), Transport)
        )
        self.player, self._playback = player, player.playback
        self.taking_over = False
        self._recorded = self._playback.history
        self._moments, self._topic = Moments(self._recorded), Topic.ALL
        self._muted = False
        self._plotted_at = math.nan
        if not self._recorded.finished:
            self.remark(say("This recording was not closed. It is shown as far as it was written."))

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        match action:
            case Transport():
                self._transport(action)
            case Topic():
                self._topic = action
            case Seek(time):
                self.player.seek(time)
            case Do.STOP:
                self.player.playing = self.console.shows_help = False
            case Do.MUTE:
                self._muted = not self._muted
            case Do.MENU:
                super().act(action, snapshot)
            case _:
                self.console.act(action, snapshot)
        return []

    def update(self, scene: Scene) -> None:
        time = self.player.time
        self.console.muted = self._muted or not self.player.playing
        self._recorded.look_for_damage(CHECKING)
        if (self._recorded.gaps, language()) != (self._moments.gaps, self._moments.language):
            self._moments = Moments(self._recorded)
        poses = self._playback.operator(time)
        self.operator = Operator(poses["head"], (poses.get("left"), poses.get("right"))) if "head" in poses else None
        drawn = [stroke.points[: stroke.times.searchsorted(time, "right")] for stroke in self._playback.strokes]
        segments = [np.stack([points[:-1], points[1:]], axis=1) for points in drawn]
        scene.markers.trace = np.concatenate([np.empty((0, 2, 3)), *segments])
        is_due = not abs(time - self._plotted_at) < PERIOD or (not self.player.playing and time != self._plotted_at)
        if self.console.shows_plots and is_due:
            self._plotted_at = time
            self.history.show(*self._playback.joints_between(time - SPAN, time, round(SPAN / PERIOD)))

    def dashboard(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> Dashboard:
        live = super().dashboard(snapshot, hazards)
        states = [Text(say("REPLAY"), Tone.ACCENT), *[Text(say("GUARD OFF"), Tone.DANGER)] * (not snapshot.guard)]
        states += [Text(say("MUTED"), Tone.DIM)] * self._muted
        take_over = self._button(say("Take over"), Transport.TAKE_OVER, with_key=True)
        controls = (*(button for button in live.bar.buttons if button.action is not Do.STOP), take_over)
        # A question was the operator's to answer, and is only shown.
        notices = (
            replace(each, title=say("The operator was asked"), buttons=()) if each.buttons else each
            for each in live.notices
        )
        return replace(
            live,
            bar=replace(live.bar, states=tuple(states), buttons=controls),
            page=Panel(tuple(self._page(snapshot))),
            alarms=self._damage() or live.alarms,
            notices=tuple(notices),
            strip=Panel(tuple(self._strip())),
        )

    def _transport(self, request: Transport) -> None:
        player, time = self.player, self.player.time
        match request:
            case Transport.PLAY_OR_PAUSE if player.playing:
                player.playing = False
            case Transport.REVERSE if player.playing and player.backwards:
                player.playing = False
            case Transport.PLAY_OR_PAUSE | Transport.REVERSE:
                player.play(backwards=request is Transport.REVERSE)
            case Transport.SLOWER | Transport.FASTER:
                player.change_speed(up=request is Transport.FASTER)
            case Transport.LOOP:
                player.looping, player.loop = not player.looping, (self._recorded.start, self._recorded.end)
            case Transport.LOOP_FROM:
                player.loop_from_here()
            case Transport.LOOP_TO:
                player.loop_to_here()
            case Transport.STEP_BACK | Transport.STEP_ON:
                player.step(1 if request is Transport.STEP_ON else -1)
            case Transport.SKIP_BACK | Transport.SKIP_ON:
                player.seek(time + (SKIP if request is Transport.SKIP_ON else -SKIP))
            case Transport.TO_START | Transport.TO_END:
                player.seek(math.inf if request is Transport.TO_END else -math.inf)
            case Transport.PREVIOUS_EVENT | Transport.NEXT_EVENT:
                find = self._moments.after if request is Transport.NEXT_EVENT else self._moments.before
                if (found := find(self._topic, time)) is not None:
                    player.playing = False
                    player.seek(found)
            case Transport.HEAD_VIEW if self.operator:
                self.console.view = View.HEAD
            case Transport.HEAD_VIEW:
                self.remark(say("The operator's view was not recorded here"))
            case Transport.TAKE_OVER if self._damage():
                self.remark(say("Nobody knows where the arms were at this moment"))
            case Transport.TAKE_OVER:
                player.playing, self.taking_over, self.closed = False, True, True

    def _damage(self) -> tuple[Notice, ...]:
        return tuple(
            Notice(
                say(
                    "From {start} to {end} the recording is damaged, and the arms are grey.",
                    start=clock(start),
                    end=clock(end),
                ),
                Tone.CAUTION,
                say("Lost"),
            )
            for start, end in self._recorded.gaps
            if start < self.player.time < end
        )

    def _page(self, snapshot: Snapshot) -> Iterator[Row]:
        yield buttons(*(Button(sentence(spoken(topic)), topic, topic is self._topic) for topic in Topic))
        yield self._moments.listing(self._topic, snapshot.time)
        if snapshot.control is not Control.SIMULATED:
            yield Heading(say("Force, and age of the data"))
            for arm, state in zip(snapshot.site.arms, snapshot.arms, strict=True):
                text = say("{force:.0f} N, {age:.0f} ms", force=math.hypot(*state.force[:3]), age=state.age * 1000)
                yield Value(translated(arm.name), text, Tone.CAUTION if state.stale else Tone.PLAIN)

    def _strip(self) -> Iterator[Row]:
        player, start, end = self.player, self._recorded.start, self._recorded.end
        ends = (Mark(at, at, Tone.GOOD.value, lane) for at in player.loop if player.looping for lane in (0, 1))
        marks = (*self._moments.marks, *ends)
        yield Timeline(
            clock(player.time), clock(end), player.time, start, end, Seek(0.0), theme.CHOSEN, True, "time", marks
        )
        yield buttons(
            self._button(say("◀ Event"), Transport.PREVIOUS_EVENT),
            self._button(say("◀ Tick"), Transport.STEP_BACK),
            self._button(say("Reverse"), Transport.REVERSE, player.playing and player.backwards),
            self._button(say("Pause") if player.playing else say("Play"), Transport.PLAY_OR_PAUSE, True),
            self._button(say("Tick ▶"), Transport.STEP_ON),
            self._button(say("Event ▶"), Transport.NEXT_EVENT),
            Button("−", Transport.SLOWER, enabled=player.speed > SPEEDS[0]),
            Button(f"{player.speed:g}×", Transport.FASTER, player.speed != 1),
            Button("+", Transport.FASTER, enabled=player.speed < SPEEDS[-1]),
            self._button(say("Loop"), Transport.LOOP, player.looping),
            self._button(say("From here"), Transport.LOOP_FROM),
            self._button(say("To here"), Transport.LOOP_TO),
        )

    def _button(self, label: str, request: Transport, chosen: bool = False, with_key: bool = False) -> Button:
        return Button(label, request, chosen, key=self.bindings.key_for(request) * with_key)
