"""Colours, and the names by which a panel asks for them."""

from enum import Enum

from game.scenario.parts import Potential

BAR = "#141a21"
SURFACE = "#1c242d"
RAISED = "#2c3743"
HOVERED = "#3b4958"
RULE = "#35414e"
FAINT = "#5d6b7a"
INK = "#11161b"
WHITE = "#ffffff"
ALARM = "#d7261e"
CHOSEN = "#2f74b5"
LEADING = "#1e7f4f"
GHOST = "#6fd3ff"
STALE = "#8a8f96"
PEN = "#e0218a"
JOINTS = ("#6fb7f2", "#f2a65a", "#74d3ae", "#e98bb3", "#b9a3f0", "#e3dc7a")


class Tone(Enum):
    PLAIN = "#e6ebf0"
    DIM = "#9ba9b8"
    ACCENT = "#7cc0f5"
    GOOD = "#6fd69a"
    CAUTION = "#ffbf47"
    DANGER = "#ff7a70"


_PHASES = {"A": "#ffd60a", "B": "#1fd655", "C": "#ff3226"}
_OTHERS = {Potential.EARTH: "#59a8ff", Potential.LIVE: "#ff8a1f"}


def colour_of(potential: Potential) -> str:
    """A is yellow, B green and C red, as on a Chinese line. An unknown phase is orange, earth blue, the rest violet."""
    return _PHASES.get(potential.removesuffix("2")) or _OTHERS.get(potential, "#cf8bff")
