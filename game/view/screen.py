"""What the operator is shown, and what each action means. The desktop and the headset present the same screen."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from game.arrays import Floats
from game.control.commands import Command, Stop
from game.control.snapshot import Control, Snapshot
from game.safety.events import Hazard
from game.view.actions import Action, Do, Page, View
from game.view.avatar import Operator
from game.view.bindings import Bindings, load_bindings
from game.view.console import Console
from game.view.dashboard import REFUSAL_SECONDS, dashboard
from game.view.layers import Painter
from game.view.panels import Button, Dashboard, Notice
from game.view.plots import History
from game.view.scene import Scene
from game.view.theme import Tone
from game.view.video import Camera
from game.view.wording import say, sentence

PANEL_PERIOD = 0.1
"""Numbers that change faster than this cannot be read."""


class Recorder(Protocol):
    @property
    def alarm(self) -> str | None: ...
    def poses(self, *, head: Floats | None, left: Floats | None, right: Floats | None) -> None: ...
    def bookmark(self) -> None: ...


class Screen:
    """The screen for live work. Others override `act`, `dashboard` and `update`."""

    steers = True
    """Keys, mouse and hands may move arms."""

    def __init__(self, snapshot: Snapshot, bindings: Bindings | None = None, recorder: Recorder | None = None) -> None:
        self.bindings = bindings or load_bindings()
        self.console = Console(page=Page.MOVE if snapshot.control is Control.SIMULATED else Page.ARMS)
        self.history, self.painter = History(), Painter()
        self.operator: Operator | None = None
        """Whoever wears the headset."""
        self.world_T_camera: Floats | None = None
        """The desktop's."""
        self.camera: Camera | None = None
        """A real one, whose picture is shown beside the twin."""
        self.closed = False
        self.has_menu = False
        """There is a start screen to go back to."""
        self.typing = False
        """Keys write text, and mean nothing else."""
        self._asks_to_leave = False
        self._board: Dashboard | None = None
        self._board_due = 0.0
        self._urgent: object = None
        self._recorder = recorder
        self._remarks: dict[Notice, float] = {}

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        if action is Do.MENU and self.has_menu:
            self._asks_to_leave, self.closed = self.steers, not self.steers
            return [Stop()]
        if self._asks_to_leave and action in (Do.CONFIRM, Do.CANCEL):
            self._asks_to_leave, self.closed = False, action is Do.CONFIRM
            return []
        if action is Do.BOOKMARK and self._recorder:
            self._recorder.bookmark()
            self.remark(say("Bookmarked"), Tone.DIM)
        elif action is Do.BOOKMARK:
            self.remark(say("Nothing is being recorded, so there is nothing to bookmark"))
        return self.console.act(action, snapshot)

    def write(self, letter: str) -> None:
        """Take a letter, or a backspace, while `typing`."""

    def dashboard(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> Dashboard:
        views = [view for view in View if view is not View.HEAD or self.operator or view is self.console.view]
        board = dashboard(snapshot, hazards, self.console, self.bindings, views)
        self._remarks = {notice: end for notice, end in self._remarks.items() if time.monotonic() < end}
        alarm = self._recorder and self._recorder.alarm
        alarms = (Notice(sentence(alarm), Tone.CAUTION, say("Recording")),) if alarm else ()
        return replace(board, alarms=(*board.alarms, *alarms), notices=(*self._remarks, *board.notices))

    def board(self, scene: Scene) -> Dashboard:
        """Return the dashboard, made anew only now and then, or when something cannot wait."""
        snapshot, now = scene.snapshot, time.monotonic()
        states = [(state.stale, state.safety_mode) for state in snapshot.arms]
        urgent = snapshot.question, states
        cannot_wait = bool(snapshot.new_events) or self._urgent != urgent
        if self._board is None or cannot_wait or (now >= self._board_due and not self.painter.waiting):
            self.painter.turn_taken = not (self._board is None or cannot_wait)
            self._board_due, self._urgent = now + PANEL_PERIOD, urgent
            self._board = self._with_menu(self.dashboard(snapshot, scene.hazards))
        return self._board

    def _with_menu(self, board: Dashboard) -> Dashboard:
        if self.has_menu:
            buttons = Button(say("Menu"), Do.MENU, board.start is not None), *board.bar.buttons
            board = replace(board, bar=replace(board.bar, buttons=buttons))
        if self._asks_to_leave:
            text, title = say("This ends the session. Its recording is kept."), say("Leave for the start screen?")
            answers = Button(say("Leave"), Do.CONFIRM, chosen=True), Button(say("Stay"), Do.CANCEL)
            board = replace(board, notices=(*board.notices, Notice(text, Tone.ACCENT, title, answers)))
        return board

    def show_camera(self, camera: Camera) -> None:
        self.camera = camera

    def refresh(self) -> None:
        self._board = None

    def update(self, scene: Scene) -> None:
        """Called in each frame, once the scene is posed."""
        self.history.add(scene.snapshot)
        if self._recorder:
            left, right = self.operator.world_T_hands if self.operator else (None, None)
            head = self.operator.world_T_head if self.operator else self.world_T_camera
            self._recorder.poses(head=head, left=left, right=right)

    def shows_mark(self, snapshot: Snapshot) -> bool:
        """Whether to draw where the job wants the tool: for whoever works by hand, or looks at the job."""
        by_hand = self.operator is not None or any(each.engaged for each in snapshot.feedback)
        return self.steers and not snapshot.job.running and (by_hand or self.console.page is Page.JOB)

    def remark(self, text: str, tone: Tone = Tone.CAUTION) -> None:
        """Show a notice for a while."""
        self._remarks[Notice(sentence(text), tone)] = time.monotonic() + REFUSAL_SECONDS
