"""What a panel holds, as data. Nothing here says where or how it is drawn."""

from dataclasses import dataclass

from game.view.actions import Action
from game.view.theme import Tone


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Text:
    text: str
    tone: Tone = Tone.DIM


@dataclass(frozen=True)
class Value:
    label: str
    text: str
    tone: Tone = Tone.PLAIN
    large: bool = False


@dataclass(frozen=True)
class Button:
    label: str
    action: Action
    chosen: bool = False
    enabled: bool = True
    urgent: bool = False
    key: str = ""
    """The key that does the same."""
    leads: bool = False
    """It is what its page is for."""

    @property
    def caption(self) -> str:
        return f"{self.label}  ·  {self.key}" if self.key else self.label


@dataclass(frozen=True)
class Buttons:
    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class Slider:
    """Dragging it sends `action`, a dataclass, with the new value in the field that `varies` names."""

    label: str
    text: str
    value: float
    low: float
    high: float
    action: Action
    colour: str
    enabled: bool = True
    varies: str = "angle"

    @property
    def share(self) -> float:
        return self.share_at(self.value)

    def share_at(self, value: float) -> float:
        return min(max((value - self.low) / ((self.high - self.low) or 1), 0), 1)


@dataclass(frozen=True)
class Mark:
    start: float
    end: float
    colour: str
    lane: int = 0
    """0 lies above the timeline's track, and 1 below."""


@dataclass(frozen=True)
class Timeline(Slider):
    """A slider as wide as its panel, with `label` and `text` at its two ends."""

    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Entry:
    mark: str
    text: str
    tone: Tone = Tone.PLAIN
    action: Action | None = None
    note: str = ""


@dataclass(frozen=True)
class Listing:
    """Takes the room that is left, and scrolls to keep the `chosen` entry in sight."""

    entries: tuple[Entry, ...]
    chosen: int | None = None


@dataclass(frozen=True)
class Field:
    """Text that is typed in, once a press has given it the focus."""

    label: str
    text: str
    action: Action
    focused: bool = False


Row = Heading | Text | Value | Buttons | Slider | Listing | Field


@dataclass(frozen=True)
class Panel:
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Notice:
    """A message over the site."""

    text: str
    tone: Tone = Tone.PLAIN
    title: str = ""
    buttons: tuple[Button, ...] = ()

    @property
    def is_alarm(self) -> bool:
        return self.tone is Tone.DANGER and bool(self.title)


@dataclass(frozen=True)
class StatusBar:
    title: str
    states: tuple[Text, ...]
    buttons: tuple[Button, ...]


@dataclass(frozen=True)
class Dashboard:
    """Everything that the operator reads and presses."""

    bar: StatusBar
    clearance: Panel
    page: Panel
    alarms: tuple[Notice, ...]
    notices: tuple[Notice, ...]
    help: tuple[Panel, ...]
    strip: Panel | None = None
    """Along the bottom."""
    start: Panel | None = None
    """The start screen, in place of the clearance and the page."""

    @property
    def asks(self) -> bool:
        """A notice waits for an answer."""
        return any(notice.buttons for notice in self.notices)


def buttons(*row: Button) -> Buttons:
    return Buttons(row)
