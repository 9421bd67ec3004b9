"""The headset's own panels: where to stand, how the hands act, and what the controls are."""

from dataclasses import dataclass
from enum import Enum, auto

from game.control.snapshot import Snapshot
from game.headset.stance import Place
from game.language.choice import Language
from game.language.phrases import language
from game.view.actions import Do, Request
from game.view.console import after
from game.view.pages import lock_choice, lock_name
from game.view.panels import Button, Heading, Panel, Row, Value, buttons
from game.view.screen import Screen
from game.view.theme import Tone
from game.view.wording import say


class Choose(Request, Enum):
    RECENTRE = auto()
    FOLLOW = auto()
    """Stand where the recorded operator stood."""
    FINE = auto()
    SWAP = auto()
    MENUS = auto()
    PICTURES = auto()
    HELP = auto()


@dataclass
class Choices:
    place: Place = Place.PLATFORM
    fine: bool = False
    swapped: bool = False
    menus: bool = True
    pictures: bool = True
    help: bool = False

    def arms(self, snapshot: Snapshot) -> list[int | None]:
        """Return the arm that each hand moves, the left hand's first."""
        names = [arm.name for arm in snapshot.site.arms]
        if {"left", "right"} <= set(names):
            arms: list[int | None] = [names.index("left"), names.index("right")]
        else:
            arms = [0, 1] if len(names) > 1 else [None, 0]
        return arms[::-1] if self.swapped else arms


def menu(choices: Choices, screen: Screen) -> Panel:
    console = screen.console
    places = {Place.PLATFORM: say("Platform"), Place.WORK: say("By the work"), Place.GROUND: say("Ground")}
    follow = [Button(say("As the operator"), Choose.FOLLOW)] if screen.operator and not screen.steers else []
    rows: list[Row] = [
        Heading(say("Where to stand")),
        buttons(*(Button(name, place, place is choices.place) for place, name in places.items())),
        buttons(Button(say("Recentre"), Choose.RECENTRE), *follow),
    ]
    if screen.steers:
        rows += [
            Heading(say("Hands")),
            lock_choice(console),
            buttons(
                Button(say("Fine"), Choose.FINE, choices.fine), Button(say("Swap hands"), Choose.SWAP, choices.swapped)
            ),
            buttons(Button(say("Pick a target"), Do.PICK, console.picking), Button(say("Bookmark"), Do.BOOKMARK)),
        ]
    rows += [
        Heading(say("Show and hear")),
        buttons(
            Button(say("Pictures"), Choose.PICTURES, choices.pictures),
            Button(say("Sound"), Do.MUTE, not console.muted),
            Button(say("Help"), Choose.HELP, choices.help),
            Button(after(language(), list(Language)).own_name, Do.LANGUAGE),
        ),
    ]
    return Panel(tuple(rows))


def hands_panel(choices: Choices, screen: Screen, snapshot: Snapshot, tracked: list[bool]) -> Panel:
    rows: list[Row] = [Heading(say("Hands"))]
    for label, arm, seen in zip((say("Left"), say("Right")), choices.arms(snapshot), tracked, strict=True):
        rows.append(Value(label, *_state(snapshot, arm if screen.steers else None, seen)))
    rows.append(Value(say("Motion"), say("fine, a fifth") if choices.fine else say("one to one")))
    rows.append(Value(say("Lock"), lock_name(screen.console.lock)))
    return Panel(tuple(rows))


def help_panel() -> Panel:
    return Panel(
        (
            Heading(say("At any time")),
            Value(say("Stop both arms"), say("B, Y or Menu")),
            Value(say("Move the arm"), say("Hold the grip")),
            Heading(say("With the grip held")),
            Value(say("Grip, or work at the mark"), say("Trigger")),
            Value(say("Fine motion"), say("A, X or the pad's middle")),
            Value(say("Choose a lock"), say("Stick left or right")),
            Heading(say("With the grip open")),
            Value(say("Press what the ray points at"), say("Trigger")),
            Value(say("Show or hide the menus"), say("A, X or the pad's middle")),
            Value(say("Turn"), say("Stick left or right")),
            Value(say("Teleport"), say("Stick forward, then let go")),
            Value(say("Recentre"), say("Stick back")),
            buttons(Button(say("Close"), Choose.HELP)),
        )
    )


def _state(snapshot: Snapshot, arm: int | None, tracked: bool) -> tuple[str, Tone]:
    if not tracked:
        return say("not tracked"), Tone.CAUTION
    if arm is None:
        return say("points only"), Tone.DIM
    name = snapshot.site.arms[arm].name
    if snapshot.feedback[arm].engaged:
        return say("moves the {arm} arm", arm=name), Tone.GOOD
    return say("grip for the {arm} arm", arm=name), Tone.PLAIN
