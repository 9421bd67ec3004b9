"""Words pinned to points of the site, so that colour is never the only signal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

import numpy as np
from panda3d.core import TransparencyAttrib

from game.arrays import Floats
from game.view import theme
from game.view.cameras import CameraRig
from game.view.canvas import Canvas, Rect
from game.view.convert import Node, triangles
from game.view.fonts import Font
from game.view.handle import REACH
from game.view.lettering import width_of

HEIGHT = 22
LEADER = 44
INDENT = 12
MOST = 12


@dataclass(frozen=True, eq=False)
class Label:
    text: str
    point: Floats
    colour: str
    loud: bool = False
    """Dark on its colour, and not in its colour on dark."""


class Pins:
    """Shows nodes that mostly only move from frame to frame, each on a holder that lasts."""

    def __init__(self, parent: Node, face_the_camera: bool = False) -> None:
        self._root, self._face_the_camera = parent.attach_new_node("pins"), face_the_camera
        self._holders: list[Node] = []
        self._shown: list[Node] = []

    def show(self, nodes: list[Node]) -> list[Node]:
        """Return the holder of each, for the caller to place."""
        while len(self._holders) < len(nodes):
            self._holders.append(self._root.attach_new_node("pin"))
            if self._face_the_camera:
                self._holders[-1].set_billboard_point_world()
        for holder, old, new in zip_longest(self._holders, self._shown, nodes):
            if old is not new:
                holder.node().remove_all_children()
                if new is not None:
                    holder.node().add_child(new.node())
        self._shown = nodes
        return self._holders[: len(nodes)]


class Labels:
    def __init__(self, parent: Node) -> None:
        self._rings, self._tags, self._ring = Pins(parent), Pins(parent), _ring()

    def draw(self, labels: Sequence[Label], rig: CameraRig, area: Rect, handles: Iterable[Floats]) -> None:
        """`handles` are the points that the mouse can take. Each gets a ring."""
        _pin(self._rings, [(self._ring, *pixel) for pixel in map(rig.pixel_of, handles) if pixel])
        placed: dict[Rect, tuple[Node, float, float]] = {}
        for label in labels[:MOST]:
            if (pixel := rig.pixel_of(label.point)) is None:
                continue
            x, y, width = round(pixel[0]), round(pixel[1]), tag_width(label.text)
            # It gives way to an edge in steps, since each new place beside its leader is a new node.
            shift = INDENT * min(-(x - INDENT >= area.x), (area.right - width - x) // INDENT)
            tag = Rect(x + shift, max(y - LEADER - HEIGHT, area.y), width, HEIGHT)
            while any(map(tag.overlaps, placed)):
                tag = tag._replace(y=tag.y - HEIGHT - 3)
            placed[tag] = pinned_tag(label.text, label.colour, label.loud, tag.x - x, tag.y - y), x, y
        # The highest comes first, so that no leader crosses a tag.
        _pin(self._tags, [placed[tag] for tag in sorted(placed, key=lambda tag: tag.y)])


def _pin(pins: Pins, placed: list[tuple[Node, float, float]]) -> None:
    for shown, (_, x, y) in zip(pins.show([node for node, _, _ in placed]), placed, strict=True):
        shown.set_pos(x, 0, -y)


def tag_width(text: str) -> float:
    return min(width_of(text, Font.STRONG) + 16, 360)


@lru_cache(maxsize=256)
def pinned_tag(text: str, colour: str, loud: bool, x: float, y: float) -> Node:
    """Return a tag whose corner is at `x` and `y`, with a leader down to the origin."""
    canvas, rect = Canvas(), Rect(x, y, tag_width(text), HEIGHT)
    canvas.box(Rect(0, rect.bottom, 1, -rect.bottom), colour)
    canvas.box(rect, colour if loud else theme.BAR, 4)
    canvas.text(text, rect.inset(8, 0), theme.INK if loud else colour, Font.STRONG)
    return canvas.node()


def _ring() -> Node:
    """White between dark edges, so that it shows on any background."""
    turns, radii = np.meshgrid(np.linspace(0, 2 * np.pi, 25), REACH - np.array([7, 6, 4.5, 3, 2]), indexing="ij")
    points = np.stack([radii * np.cos(turns), 0 * turns, radii * np.sin(turns)], axis=-1).reshape(-1, 3)
    corners = np.arange(len(points)).reshape(turns.shape)[:-1, :-1].reshape(-1, 1, 1) + np.array([(0, 1, 6), (0, 6, 5)])
    profile = [(0, 0, 0, 0), (0, 0, 0, 0.6), (1, 1, 1, 1), (0, 0, 0, 0.6), (0, 0, 0, 0)]
    ring = triangles(corners, points, color=np.tile(profile, (len(turns), 1)))
    ring.set_transparency(TransparencyAttrib.M_alpha)
    return ring
