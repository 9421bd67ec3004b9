"""What is drawn over the site for both eyes: the hands' rays, and labels that face the head."""

import math
from collections.abc import Sequence

from game.arrays import Floats
from game.headset.plate import PIXEL
from game.modelling.materials import Material, rgb
from game.modelling.shapes import shape_surface
from game.scenario.shapes import Capsule, capsule
from game.view import theme
from game.view.convert import Node, matrix, rgba, triangles
from game.view.labels import HEIGHT, INDENT, LEADER, MOST, Label, Pins, pinned_tag


class Ray:
    def __init__(self, parent: Node) -> None:
        self._root = parent.attach_new_node("ray")
        self._beam, self._spot = _solid(capsule((0, 0, 0), (0, 1, 0), 0.0012)), _solid(capsule((0, 0, 0), (0, 0, 0), 1))
        self._beam.reparent_to(self._root)
        self._spot.reparent_to(self._root)
        self._look: object = None

    def draw(self, parent_T_hand: Floats | None, length: float, colour: str, spot: float) -> None:
        """`spot` is the radius of the ball at its end."""
        if parent_T_hand is None:
            self._root.hide()
            return
        self._root.show()
        self._root.set_mat(matrix(parent_T_hand))
        if self._look != (length, colour, spot):
            self._look = length, colour, spot
            self._root.set_color(rgba(rgb(colour)), 1)
            self._beam.set_sy(length)
            self._spot.set_pos_hpr_scale(0, length, 0, 0, 0, 0, spot, spot, spot)


class Tags:
    """Each is at its point's own distance, so that the eyes need not choose between the two."""

    def __init__(self, parent: Node) -> None:
        self._pins = Pins(parent, face_the_camera=True)

    def draw(self, labels: Sequence[Label], eye: Floats) -> None:
        head, tags, places = eye.tolist(), [], list[list[float]]()
        for label in labels[:MOST]:
            if (distance := math.dist(at := label.point.tolist(), head)) > 0.15:
                neighbours = sum(math.dist(other, at) < 0.12 * distance for other in places)
                raised = LEADER + HEIGHT + neighbours * (HEIGHT + 3)
                tags.append(pinned_tag(label.text, label.colour, label.loud, -INDENT, -raised))
                places.append(at)
        for tag, (x, y, z) in zip(self._pins.show(tags), places, strict=True):
            size = PIXEL * math.dist((x, y, z), head)
            tag.set_pos_hpr_scale(x, y, z, 0, 0, 0, size, size, size)


def _solid(shape: Capsule) -> Node:
    surface = shape_surface(shape, Material("ray", theme.WHITE))
    return triangles(surface.triangles, surface.points, color=(1, 1, 1, 1))
