"""Going back and forth between a replay and trying a moment of it again with simulated arms."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from direct.showbase.ShowBase import ShowBase

from game.control.commands import Command
from game.control.snapshot import Snapshot
from game.control.warm_up import warm_up
from game.recording.player import Player
from game.recording.recorder import Recorder, recording
from game.safety.events import Hazard
from game.view.actions import Action, View
from game.view.graphics import Graphics
from game.view.panels import Button, Dashboard, Notice
from game.view.replay.moments import clock
from game.view.replay.requests import Transport
from game.view.replay.screen import ReplayScreen
from game.view.screen import Screen
from game.view.theme import Tone
from game.view.window import Extra, operate
from game.view.wording import say


class TrialScreen(Screen):
    """The screen for live work, with a way back to the replay."""

    def __init__(self, snapshot: Snapshot, recorder: Recorder, taken_over_at: float) -> None:
        super().__init__(snapshot, recorder=recorder)
        self.going_back = False
        self._taken_over_at = taken_over_at

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        if action is Transport.BACK_TO_REPLAY:
            self.going_back = self.closed = True
        return super().act(action, snapshot)

    def dashboard(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> Dashboard:
        board = super().dashboard(snapshot, hazards)
        text = say("Simulated arms, from {time} of the replay", time=clock(self._taken_over_at))
        notice = Notice(text, Tone.ACCENT, buttons=(Button(say("Back to the replay"), Transport.BACK_TO_REPLAY),))
        return replace(board, notices=(*board.notices, notice))


def replay(
    base: ShowBase,
    player: Player,
    view: View = View.ORBIT,
    graphics: Graphics = Graphics.AUTO,
    extras: Sequence[Extra] = (),
    seconds: float | None = None,
) -> list[Path]:
    """Run until the window is closed. Returns the recordings of what was tried."""
    trials: list[Path] = []
    while True:
        screen = ReplayScreen(player)
        screen.console.view = view
        operate(base, player, screen, seconds=seconds, graphics=graphics, extras=extras)
        if not screen.taking_over:
            return trials
        site, origin = player.snapshot.site, f"{player.playback.history.path.name} at {player.time:.3f} s"
        warm_up(site)
        with recording(site, about={"taken over from": origin}) as recorder:
            trials.append(recorder.path)
            core = player.playback.taken_over(player.time, time.monotonic(), recorder)
            trial = TrialScreen(core.snapshot, recorder, player.time)
            view = screen.console.view
            trial.console.view = View.ORBIT if view is View.HEAD else view
            try:
                operate(base, core, trial, seconds=seconds, graphics=graphics, extras=extras)
            finally:
                core.close()
        if not trial.going_back:
            return trials
