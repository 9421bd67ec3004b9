"""Live work with simulated arms, and the start screen beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from game.control.commands import Command, Stop
from game.control.snapshot import Snapshot
from game.language.choice import Language
from game.language.phrases import language
from game.safety.events import Hazard
from game.view.actions import Action, Do, View
from game.view.panels import Button, Buttons, Dashboard, Heading, Listing, Panel, Row, buttons
from game.view.scene import Scene
from game.view.screen import Recorder, Screen
from game.view.start.folder import Folder
from game.view.start.pages import PAGES, tabs
from game.view.start.requests import Choices, Choose, Focus, Quit, Simulate, Tab, Use, Wear
from game.view.wording import say

LONGEST_TYPED = 80


class StartScreen(Screen):
    """It closes with `use` set, if one is chosen. Any key that operates the arms puts the start screen away."""

    def __init__(self, snapshot: Snapshot, recorder: Recorder, recording: Path, choices: Choices, shown: bool) -> None:
        super().__init__(snapshot, recorder=recorder)
        self.has_menu, self.shown, self.has_operated = True, shown, not shown
        self.use: Use | None = None
        self._choices = choices
        self._focus: Focus | None = None
        self._loaded = snapshot.site.scenario.path.resolve()
        self._folder = Folder(self._loaded, recording)
        self._was_moving = self._was_drawn = False

    def act(self, action: Action, snapshot: Snapshot) -> list[Command]:
        if self.shown and action is Do.CONFIRM:
            rows = (row for row in self._page() if isinstance(row, Buttons))
            leading = (button.action for row in rows for button in row.buttons if button.leads and button.enabled)
            return [command for use in leading for command in self.act(use, snapshot)]
        was_typing = self.typing
        self._focus_on(action if isinstance(action, Focus) else None)
        match action:
            case Do.MENU if not self.shown:
                self.shown, self._folder, self._choices.run = True, Folder(self._loaded), 0
                return [Stop()]
            case Do.MENU | Simulate(self._loaded):
                self._put_away()
            case Choose(name, value):
                setattr(self._choices, name, value)
            case Do.PREVIOUS_WAYPOINT | Do.NEXT_WAYPOINT if self.shown:
                return self._step(1 if action is Do.NEXT_WAYPOINT else -1, snapshot)
            case Do.NEXT_ARM if self.shown:
                self._choices.tab = list(Tab)[self._choices.tab.value % len(Tab)]
            case Focus():
                pass
            case _ if isinstance(action, Use):
                self.use, self.closed = action, True
            case _:
                if not (was_typing or action in (Do.LANGUAGE, Do.FINE, Do.MUTE, *View)):
                    self._put_away()
                return super().act(action, snapshot)
        return []

    def write(self, letter: str) -> None:
        assert self._focus is not None
        choices, arm = self._choices, self._focus.arm
        text = choices.trainee if arm is None else choices.hosts.get(arm, "")
        text = text[:-1] if letter == "\b" else (text + letter * letter.isprintable())[:LONGEST_TYPED]
        if arm is None:
            choices.trainee = text
        else:
            choices.hosts[arm] = text

    def update(self, scene: Scene) -> None:
        super().update(scene)
        if self.shown and scene.snapshot.moving and not self._was_moving:
            self._put_away()
        self._was_moving, self._was_drawn = scene.snapshot.moving, self._board is not None or self._was_drawn

    def dashboard(self, snapshot: Snapshot, hazards: Sequence[Hazard]) -> Dashboard:
        board = super().dashboard(snapshot, hazards)
        if not self.shown:
            return board
        return replace(board, start=Panel((tabs(self._choices), *self._page(), *self._settings())), help=())

    def _page(self) -> Iterator[Row]:
        return PAGES[self._choices.tab](self._choices, self._folder, self._focus)

    def _settings(self) -> Iterator[Row]:
        worn = self._choices.headset
        yield Heading(say("Language and display"))
        yield buttons(
            *(self._language(each) for each in Language),
            Button(say("Desktop"), Wear(False) if worn else Choose("headset", False), not worn),
            Button(say("Headset"), Wear(True), worn),
            Button(say("Quit"), Quit()),
        )

    def _language(self, offered: Language) -> Button:
        """The first frame does not wait for the font of a language that is not in use."""
        in_use = offered is language()
        label = offered.own_name if in_use or self._was_drawn else offered.upper()
        return Button(label, Choose("tab", self._choices.tab) if in_use else Do.LANGUAGE, in_use)

    def _step(self, by: int, snapshot: Snapshot) -> list[Command]:
        listing = next(row for row in self._page() if isinstance(row, Listing))
        if listing.chosen is None or not 0 <= listing.chosen + by < len(listing.entries):
            return []
        action = listing.entries[listing.chosen + by].action
        return self.act(action, snapshot) if action else []

    def _focus_on(self, focus: Focus | None) -> None:
        self._focus, self.typing = focus, focus is not None

    def _put_away(self) -> None:
        self.shown, self.has_operated = False, True
        self._focus_on(None)
