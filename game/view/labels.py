"""Words pinned to points of the site, so that colour is never the only signal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from game.arrays import Floats
from game.view import theme
from game.view.cameras import CameraRig
from game.view.canvas import Canvas, Font, Rect, width_of
from game.view.convert import Node

HEIGHT = 22
LEADER = 44
MOST = 12


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    point: Floats
    colour: str
    loud: bool = False
    """Dark on its colour, and not in its colour on dark."""


class Labels:
    def __init__(self, parent: Node) -> None:
        self._root = parent.attach_new_node("labels")
        self._drawn: object = None

    def draw(self, labels: Sequence[Label], rig: CameraRig, area: Rect) -> None:
        placed: list[tuple[str, str, bool, Rect, float, float]] = []
        for label in labels[:MOST]:
            if (pixel := rig.pixel_of(label.point)) is None:
                continue
            x, y, width = round(pixel[0]), round(pixel[1]), min(width_of(label.text, Font.STRONG) + 16, 360)
            tag = Rect(min(max(x - 12, area.x), area.right - width), max(y - LEADER - HEIGHT, area.y), width, HEIGHT)
            while any(_overlap(tag, other[3]) for other in placed):
                tag = replace(tag, y=tag.y - HEIGHT - 3)
            placed.append((label.text, label.colour, label.loud, tag, x, y))
        if placed == self._drawn:
            return
        self._drawn, canvas = placed, Canvas()
        for _, colour, _, tag, left, foot in placed:
            canvas.box(Rect(left, tag.bottom, 1, foot - tag.bottom), colour)
        for text, colour, loud, tag, _, _ in placed:
            canvas.box(tag, colour if loud else theme.BAR, 4)
            canvas.text(text, tag.inset(8, 0), theme.INK if loud else colour, Font.STRONG)
        self._root.get_children().detach()
        canvas.node().reparent_to(self._root)


def _overlap(a: Rect, b: Rect) -> bool:
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom
