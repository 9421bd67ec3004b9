"""The binding table in config/bindings.yaml, and the help that is generated from it."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from panda3d.core import ButtonHandle, ButtonRegistry
from pydantic import AfterValidator, Field, model_validator

from game.errors import unknown_name
from game.scenario.files import Document, Schema
from game.view.actions import Action, Do
from game.view.panels import Heading, Panel, Row, Value
from game.view.wording import Verbatim, say

_SPOKEN = {
    "escape": "Esc",
    "space": "Space",
    "arrow_up": "↑",
    "arrow_down": "↓",
    "lshoulder": "LB",
    "rshoulder": "RB",
    "lstick": "left stick in",
    "rstick": "right stick in",
    "arrow_left": "←",
    "arrow_right": "→",
    "left_x": "left stick ↔",
    "left_y": "left stick ↕",
    "right_x": "right stick ↔",
    "right_y": "right stick ↕",
    "dpad_up": "↑",
    "dpad_down": "↓",
    "dpad_left": "←",
    "dpad_right": "→",
}


def _known(name: str) -> str:
    if ButtonRegistry.ptr().find_button(name) == ButtonHandle.none():
        raise ValueError(f"there is no key or button '{name}'")
    return name


ButtonName = Annotated[str, AfterValidator(_known)]


class Binding(Schema):
    do: Any
    """A name in the file, and the action of that name once it is loaded."""
    keys: tuple[ButtonName, ...] = ()
    buttons: tuple[ButtonName, ...] = ()
    help: str


class JogAxis(Schema):
    keys: tuple[ButtonName, ButtonName]
    buttons: tuple[ButtonName, ButtonName] | tuple[()] = ()
    stick: Literal["left_x", "left_y", "right_x", "right_y"] | None = None
    inverted: bool = False
    help: str


class Bindings(Schema):
    groups: dict[str, tuple[Binding, ...]]
    jog: Annotated[tuple[JogAxis, ...], Field(min_length=6, max_length=6)] = ()

    @model_validator(mode="after")
    def _unambiguous(self) -> Self:
        names = [name for row in self.table() for name in (*row.keys, *row.buttons)]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"'{twice[0]}' is bound twice")
        if self.jog and not any(row.do == Do.STOP and row.keys for row in self.rows()):
            raise ValueError("'stop' must have a key")
        return self

    def rows(self) -> list[Binding]:
        return [row for group in self.groups.values() for row in group]

    def table(self) -> list[Binding | JogAxis]:
        return [*self.rows(), *self.jog]

    def by_name(self) -> dict[str, Action]:
        return {name: row.do for row in self.rows() for name in (*row.keys, *row.buttons)}

    def key_for(self, do: Action) -> str:
        return next((spoken(key) for row in self.rows() if row.do is do for key in row.keys), "")

    def help(self) -> tuple[Panel, ...]:
        """Return one panel for each group, then one for jogging and one for the mouse."""
        groups: dict[str, Sequence[Binding | JogAxis]] = {**self.groups, "Jogging": self.jog}
        panels = [Panel((Heading(say(name)), *map(_explained, rows))) for name, rows in groups.items() if rows]
        mouse = [Value(say("Turn, shift or zoom the view"), say("Drag, right drag, wheel"))]
        if self.jog:
            mouse.append(Value(say("Move, turn or push the tool"), say("The same, on its ring")))
        return (*panels, Panel((Heading(say("Mouse")), *mouse)))


def load_bindings(path: Path | None = None, more: Iterable[StrEnum] = ()) -> Bindings:
    """`more` holds a screen's own actions: an enumeration that derives from `Request`."""
    document = Document(path or Path(str(files("game.config") / "bindings.yaml")))
    table, actions = document.read(Bindings), {action.value: action for action in (*Do, *more)}

    def resolved(group: str, index: int, row: Binding) -> Binding:
        if str(row.do) not in actions:
            raise document.complaint(("groups", group, index, "do"), unknown_name("action", str(row.do), actions))
        return row.model_copy(update={"do": actions[row.do]})

    groups = {name: tuple(resolved(name, *each) for each in enumerate(rows)) for name, rows in table.groups.items()}
    return table.model_copy(update={"groups": groups})


def spoken(name: str) -> str:
    """What is printed on a key is the same in any language."""
    return say(_SPOKEN[name]) if name in _SPOKEN else name.removeprefix("face_").replace("_", " ").capitalize()


def _explained(row: Binding | JogAxis) -> Row:
    pad = [*row.buttons, row.stick] if isinstance(row, JogAxis) and row.stick else row.buttons
    keys = " / ".join(map(spoken, row.keys))
    on_pad = say("pad {buttons}", buttons=Verbatim(" / ".join(map(spoken, pad)))) if pad else ""
    return Value(say(row.help), "  ·  ".join(filter(None, [keys, on_pad])))
