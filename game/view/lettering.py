"""Measuring lines of text, cutting and breaking them to fit, and finding where each letter's picture goes."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from panda3d.core import LVecBase4f, TextNode, Texture, TextureAttrib

from game.view.fonts import WIDE, Font, runs

_OPENING, _CLOSING = "(“《「\uff08", "),.:;!?%°”…、。》」\uff09\uff0c\uff1a\uff1b\uff01\uff1f"
_AT_A_SPACE = "(?= )(?<![0-9])|(?= (?!(mm|m|s|ms|N|kg)(?![A-Za-z])))"
"""A number keeps its unit."""
_IN_CHINESE = f"(?<![{_OPENING}])(?:(?<=[{WIDE}])|(?=[{WIDE}{_OPENING[1:]}]))(?![{_CLOSING}])"
"""Between any two letters, but no mark is left dangling."""
_BREAK = re.compile(f"{_AT_A_SPACE}|{_IN_CHINESE}")
_MISSING = "□"


class Glyph(NamedTuple):
    """In pixels from where the letter begins on the baseline, with Y up."""

    advance: float
    page: Texture | None = None
    """None for a space."""
    edges: tuple[float, ...] = ()
    """Left, bottom, right and top, and then the same on the page."""
    source: object = None
    """Panda3D frees a glyph's place on its page once nothing holds it."""


class _Glyphs(dict[str, Glyph]):
    """A font's glyphs by letter, each rendered when it is first needed."""

    def __init__(self, font: Font) -> None:
        self._font = font

    def __missing__(self, letter: str) -> Glyph:
        ((shown, typesetter, size),) = runs(letter, self._font)
        self[letter] = _glyph(shown, typesetter, size)
        return self[letter]


_glyphs_of = cache(_Glyphs)


def _glyph(letter: str, typesetter: TextNode, size: int) -> Glyph:
    shown = letter if letter == " " or typesetter.has_character(letter) else _MISSING  # type: ignore[arg-type]
    source, advance = typesetter.get_font().get_glyph(ord(shown)), typesetter.calc_width(shown) * size
    edges, on_page = LVecBase4f(), LVecBase4f()
    if not source.get_quad(edges, on_page):
        return Glyph(advance)
    page = source.get_state().get_attrib(TextureAttrib)
    assert isinstance(page, TextureAttrib)
    return Glyph(advance, page.get_texture(), (*(edges * size), *on_page), source)


def glyphs(text: str, font: Font) -> Iterator[Glyph]:
    return map(_glyphs_of(font).__getitem__, text)


@lru_cache(maxsize=4096)
def width_of(text: str, font: Font = Font.BODY) -> float:
    return sum([glyph.advance for glyph in glyphs(text, font)])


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
    for count, glyph in enumerate(glyphs(text, font)):
        width -= glyph.advance
        if width < -0.5:
            return count
    return len(text)
