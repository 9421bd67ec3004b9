"""The table in config/controllers.yaml."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Literal

from game.headset.runtime import SIDES
from game.scenario.files import Document, Schema

Control = Literal["clutch", "force", "trigger", "stick", "thumb", "stop", "pad"]
LEVERS, BUTTONS = ("clutch", "force", "trigger"), ("thumb", "stop", "pad")


class Layout(Schema):
    profile: str
    inputs: dict[Control, str | tuple[str, str]]

    def places(self) -> Iterator[tuple[Control, str, str]]:
        """Yield each control, with a side and where it is on that side."""
        for control, place in self.inputs.items():
            for index, side in enumerate(SIDES):
                yield control, side, place if isinstance(place, str) else place[index]


class Make(Schema):
    name: str
    openxr: Layout
    openvr: Layout


class _Table(Schema):
    controllers: tuple[Make, ...]


def load_makes() -> tuple[Make, ...]:
    return Document(Path(str(files("game.config") / "controllers.yaml"))).read(_Table).controllers
