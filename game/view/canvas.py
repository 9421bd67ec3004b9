"""Flat drawing in pixels, with Y down. A finished canvas takes one draw call for its shapes and two for each font."""

import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from panda3d.core import NodePath, TransparencyAttrib

from game.modelling.materials import rgb
from game.view.convert import Node, rgba, triangles
from game.view.fonts import WIDE, Font, runs

__all__ = ["Canvas", "Font", "Rect", "shortened", "width_of", "wrapped"]

_CORNER_ANGLES = [quarter * math.pi / 2 + step * math.pi / 6 for quarter in range(4) for step in range(4)]
_CORNER_ARCS = np.column_stack([np.cos(_CORNER_ANGLES), np.sin(_CORNER_ANGLES)])
_CORNER_SIDES = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 4, axis=0)
_FAN = np.array([(0, corner, corner + 1) for corner in range(1, 15)])
_OPENING, _CLOSING = "(“《「\uff08", "),.:;!?%°”…、。》」\uff09\uff0c\uff1a\uff1b\uff01\uff1f"
_AT_A_SPACE = "(?= )(?<![0-9])|(?= (?!(mm|m|s|ms|N|kg)(?![A-Za-z])))"
"""A number keeps its unit."""
_IN_CHINESE = f"(?<![{_OPENING}])(?:(?<=[{WIDE}])|(?=[{WIDE}{_OPENING[1:]}]))(?![{_CLOSING}])"
"""Between any two letters, but no mark is left dangling."""
_BREAK = re.compile(f"{_AT_A_SPACE}|{_IN_CHINESE}")
_DIGIT = re.compile("[0-9]")
_Text = tuple[str, Font, str, int, int]


@dataclass(frozen=True)
class Rect:
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, x: float, y: float) -> "Rect":
        return Rect(self.x + x, self.y + y, self.width - 2 * x, self.height - 2 * y)

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom


class Canvas:
    def __init__(self) -> None:
        self._boxes: list[tuple[float, ...]] = []
        self._texts: list[_Text] = []

    def box(self, rect: Rect, colour: str, radius: float = 0, opacity: float = 1) -> None:
        self._boxes.append((*rect.centre, rect.width / 2, rect.height / 2, radius, *_colour(colour), opacity))

    def text(self, text: str, within: Rect, colour: str, font: Font = Font.BODY, align: float = 0) -> None:
        """Write one line, cut to fit, halfway down a rectangle. `align` runs from 0, left, to 1, right."""
        line = shortened(text, within.width, font)
        x = within.x + align * (within.width - width_of(line, font))
        self._texts.append((line, font, colour, round(x), round(within.centre[1] + 0.33 * font.size)))

    def node(self) -> Node:
        """Mostly only the numbers have changed, so the shapes and the other words are kept from the last time."""
        root: Node = NodePath("canvas")
        if self._boxes:
            _shapes(tuple(self._boxes)).copy_to(root)
        for are_numbers in (False, True):
            if texts := tuple(text for text in self._texts if _has_digit(text[0]) is are_numbers):
                _words(texts).copy_to(root)
        return root


@lru_cache(maxsize=64)
def _shapes(listed: tuple[tuple[float, ...], ...]) -> Node:
    boxes = np.array(listed)[:, None]
    radii = boxes[..., 4:5]
    x, y = (boxes[..., :2] + _CORNER_SIDES * (boxes[..., 2:4] - radii) + _CORNER_ARCS * radii).reshape(-1, 2).T
    fans = _FAN + 16 * np.arange(len(boxes))[:, None, None]
    shapes = triangles(fans, np.column_stack([x, 0 * x, -y]), color=np.repeat(boxes[:, 0, 5:], 16, axis=0))
    if boxes[..., -1].min() < 1:
        shapes.set_transparency(TransparencyAttrib.M_alpha)
    return shapes


@lru_cache(maxsize=64)
def _words(texts: tuple[_Text, ...]) -> Node:
    words: Node = NodePath("words")
    for line, font, colour, left, baseline in texts:
        _lettering(line, font, colour).copy_to(words).set_pos(left, 0, -baseline)
    words.flatten_strong()
    return words


def _has_digit(text: str) -> bool:
    return _DIGIT.search(text) is not None


@lru_cache(maxsize=4096)
def width_of(text: str, font: Font = Font.BODY) -> float:
    return sum(typesetter.calc_width(run) * size for run, typesetter, size in runs(text, font))


def shortened(text: str, width: float, font: Font) -> str:
    if width_of(text, font) <= width + 0.5:
        return text
    return text[: _fitting(text, width - width_of("…", font), font)].rstrip() + "…"


@lru_cache(maxsize=256)
def wrapped(text: str, width: float, most_lines: int = 8) -> tuple[str, ...]:
    """Break text between words, or inside a word that is too long. Whatever is left over ends the last line."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while len(lines) < most_lines - 1 and (fits := max(1, _fitting(rest, width, Font.BODY))) < len(rest):
        end = next((at for at in range(fits, 0, -1) if _BREAK.match(rest, at)), fits)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    return (*lines, rest)


def _fitting(text: str, width: float, font: Font) -> int:
    for count, letter in enumerate(text):
        width -= width_of(letter, font)
        if width < -0.5:
            return count
    return len(text)


@cache
def _colour(colour: str) -> tuple[float, ...]:
    return tuple(rgb(colour).tolist())


@lru_cache(maxsize=1024)
def _lettering(text: str, font: Font, colour: str) -> Node:
    lettering: Node = NodePath("line")
    x = 0.0
    for run, typesetter, size in runs(text, font):
        typesetter.set_text(run)
        typesetter.set_text_color(rgba(rgb(colour)))
        lettering.attach_new_node(typesetter.generate()).set_pos_hpr_scale(x, 0, 0, 0, 0, 0, size, size, size)
        x += typesetter.calc_width(run) * size
    lettering.flatten_strong()
    return lettering
