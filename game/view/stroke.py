"""Lines in the site."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import NodePath, RenderModeAttrib

from game.arrays import Floats
from game.modelling.materials import rgb
from game.view import theme
from game.view.convert import Node, move_vertices, polylines, rgba
from game.view.shading import Shading, switch_lighting_off

_EDGE = 2.5


class Stroke:
    """Line segments. On top of the site they have a dark edge, so that they show on any background."""

    def __init__(self, parent: Node, shading: Shading, width: float, on_top: bool = True) -> None:
        root, self._shading = parent.attach_new_node("stroke"), shading
        switch_lighting_off(root)
        self._holder: Node = NodePath("lines")
        if on_top:
            root.set_bin("unsorted", 0)
            root.set_depth_test(False)
            root.set_depth_write(False)
            self._add_pass(root, width + _EDGE).set_color(rgba(shading.unlit(rgb(theme.INK))), 1)
        self._add_pass(root, width)
        self._places = b""
        self._look: object = None

    def draw(self, segments: Sequence[Floats] | Floats, colours: list[str]) -> None:
        """Take segments shaped (n, 2, 3), and one colour or one for each."""
        if not len(segments):
            self.clear()
            return
        lines = np.asarray(segments).reshape(-1, 2, 3)
        places, look = lines.tobytes(), (len(lines), colours)
        if look != self._look:
            self.clear()
            paint = np.array([[rgb(colour)] for colour in colours])
            opaque = np.concatenate([self._shading.unlit(paint), np.ones((len(paint), 1, 1))], -1)
            self._lines = polylines(lines, opaque)
            self._lines.reparent_to(self._holder)
        elif places != self._places:
            move_vertices(self._lines, lines)
        self._places, self._look = places, look

    def clear(self) -> None:
        if self._places:
            self._holder.node().remove_all_children()
            self._places, self._look = b"", None

    def _add_pass(self, root: Node, width: float) -> Node:
        drawn = root.attach_new_node("pass")
        drawn.set_render_mode(RenderModeAttrib.M_unchanged, width)
        self._holder.instance_to(drawn)
        return drawn
