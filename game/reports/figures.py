"""Figures as self-contained images."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from warnings import catch_warnings, filterwarnings

import matplotlib
from matplotlib.figure import Figure

INK, DIM, RULE = "#1c242d", "#5d6b7a", "#dde2e8"
BLUE, RED, AMBER = "#2f74b5", "#c9231a", "#b97800"
JOINTS = ("#2f74b5", "#e07b20", "#2a9d6f", "#cc4f8a", "#7a5cc7", "#8c8418")
WIDTH = 9.0

_STYLE: Any = {
    "font.size": 9,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": DIM,
    "axes.labelcolor": DIM,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # Or every tick is laid out once more, to see whether the title must make way.
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.formatter.useoffset": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "xtick.color": DIM,
    "ytick.color": DIM,
    "lines.linewidth": 1.2,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "liveline",
}


@contextmanager
def styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), catch_warnings():
        filterwarnings("ignore", "Glyph .* missing")  # Text stays text, and the browser has the font.
        yield


def new_figure(height: float) -> Figure:
    return Figure((WIDTH, height))


def data_address(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def embedded(figure: Figure) -> str:
    image = BytesIO()
    figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return data_address(image.getvalue(), "svg+xml")


def printable(text: str) -> str:
    """An SVG file cannot hold control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
