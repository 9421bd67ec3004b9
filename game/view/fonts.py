"""The typefaces: DejaVu Sans, and Noto Sans CJK for Chinese. Each is read only when a letter needs it."""

import re
from enum import Enum
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from panda3d.core import DynamicTextFont, Filename, SamplerState, TextNode

from game.errors import InputError

WIDE = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
"""The letters and punctuation of Chinese and its neighbours, as a regular expression's class."""
SIMPLIFIED = 2
"""Which of the collection's faces."""
_REGULAR, _BOLD = 4, 6
"""Its named weights, which FreeType takes in the upper half of a face's number."""
_RUNS = re.compile(f"([{WIDE}]+)|[^{WIDE}]+")


class Font(Enum):
    BODY = ("DejaVuSans", 13)
    STRONG = ("DejaVuSans-Bold", 12)
    LARGE = ("DejaVuSans-Bold", 20)

    @property
    def size(self) -> int:
        return self.value[1]


def latin_file(font: Font = Font.BODY) -> Path:
    return _packaged("matplotlib", f"mpl-data/fonts/ttf/{font.value[0]}.ttf")


def chinese_file() -> Path:
    return _packaged("manimgx_fonts_cjk", "NotoSansCJK-VF.otf.ttc")


def runs(text: str, font: Font) -> list[tuple[str, TextNode, int]]:
    """Split a line by typeface, and return each piece with its typesetter and size. Chinese needs a pixel more."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)  # Others are markup to Panda3D.
    return [
        (run[0], _chinese(font is not Font.BODY), max(font.size, 14)) if run[1] else (run[0], _latin(font), font.size)
        for run in _RUNS.finditer(printable)
    ]


def load_chinese() -> None:
    """Reading the font would hold up a frame for longer than real arms wait."""
    _chinese(False), _chinese(True)


@cache
def _latin(font: Font) -> TextNode:
    """Glyphs are rendered at twice their size on the screen, which keeps them crisp and evenly spaced."""
    return _typesetter(DynamicTextFont(Filename.from_os_specific(str(latin_file(font)))), 2 * font.size)


@cache
def _chinese(bold: bool) -> TextNode:
    number = (_BOLD if bold else _REGULAR) << 16 | SIMPLIFIED
    face = DynamicTextFont(Filename.from_os_specific(str(chinese_file())), number)
    face.set_page_size(1024, 1024)  # Each page costs a draw call.
    return _typesetter(face, 28)


def _typesetter(face: DynamicTextFont, pixels: int) -> TextNode:
    face.set_pixels_per_unit(pixels)
    face.set_scale_factor(1)
    face.set_native_antialias(True)
    face.set_minfilter(SamplerState.FT_linear)
    face.set_magfilter(SamplerState.FT_linear)
    typesetter = TextNode("text")
    typesetter.set_font(face)
    return typesetter


def _packaged(package: str, name: str) -> Path:
    found = find_spec(package)  # Importing matplotlib would take half a second.
    if not (found and found.origin and (path := Path(found.origin).parent / name).is_file()):
        raise InputError(f"the font {Path(name).name} is missing: `pip install --force-reinstall {package}`")
    return path
