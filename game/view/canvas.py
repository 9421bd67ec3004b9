"""Flat drawing in pixels, with Y down. A finished canvas takes one draw call for its shapes and one for each font.

Each box and each line of text becomes packed vertices. Those are remembered, so drawing again costs only what is new.
"""

import math
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from panda3d.core import Texture

from game.view.convert import FLAT_VERTEX, Node, flat_triangles
from game.view.fonts import Font
from game.view.lettering import glyphs, shortened, width_of

_ROUNDED = [
    (side_x, side_y, math.cos(angle), math.sin(angle))
    for quarter, (side_x, side_y) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    for angle in (quarter * math.pi / 2 + step * math.pi / 6 for step in range(4))
]
_SQUARE = _ROUNDED[::4]


class Rect(NamedTuple):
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
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def overlaps(self, other: "Rect") -> bool:
        return self.x < other.right and other.x < self.right and self.y < other.bottom and other.y < self.bottom


class _Line(NamedTuple):
    text: str
    vertices: dict[Texture, bytes]
    """By the font's page."""


class Canvas:
    """Words lie over all boxes."""

    def __init__(self) -> None:
        self._boxes: list[bytes] = []
        self._texts: list[_Line] = []

    def box(self, rect: Rect, colour: str, radius: float = 0) -> None:
        self._boxes.append(_box(rect, colour, radius))

    def text(self, text: str, within: Rect, colour: str, font: Font = Font.BODY, align: float = 0) -> None:
        """Write one line, cut to fit, halfway down a rectangle. `align` runs from 0, left, to 1, right."""
        self._texts.append(_line(text, within, colour, font, align))

    def add(self, other: "Canvas") -> None:
        self._boxes += other._boxes
        self._texts += other._texts

    def node(self) -> Node:
        by_page: dict[Texture | None, list[bytes]] = defaultdict(list, {None: self._boxes})
        for line in self._texts:
            for page, vertices in line.vertices.items():
                by_page[page].append(vertices)
        return flat_triangles({page: b"".join(pieces) for page, pieces in by_page.items() if pieces})


@lru_cache(maxsize=1024)
def _box(rect: Rect, colour: str, radius: float) -> bytes:
    (x, y), across, down = rect.centre, rect.width / 2 - radius, rect.height / 2 - radius
    paint = _opaque(colour)
    first, *others = [
        FLAT_VERTEX.pack(x + side_x * across + cosine * radius, 0, -y - side_y * down - sine * radius, paint, 0, 0)
        for side_x, side_y, cosine, sine in (_ROUNDED if radius else _SQUARE)
    ]
    return b"".join([first + second + third for second, third in pairwise(others)])


@lru_cache(maxsize=1024)
def _line(text: str, within: Rect, colour: str, font: Font, align: float) -> _Line:
    line, paint, pack = shortened(text, within.width, font), _opaque(colour), FLAT_VERTEX.pack
    x: float = round(within.x + align * (within.width - width_of(line, font)))
    y, vertices = -round(within.centre[1] + 0.33 * font.size), defaultdict[Texture, bytes](bytes)
    for advance, page, edges, _ in glyphs(line, font):
        if page is not None:
            left, low, right, high, u_left, v_low, u_right, v_high = edges
            one = pack(x + left, 0, y + low, paint, u_left, v_low)
            two = pack(x + right, 0, y + low, paint, u_right, v_low)
            three = pack(x + right, 0, y + high, paint, u_right, v_high)
            four = pack(x + left, 0, y + high, paint, u_left, v_high)
            vertices[page] += b"".join((one, two, three, one, three, four))
        x += advance
    return _Line(line, vertices)


def _opaque(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#") + "ff")
