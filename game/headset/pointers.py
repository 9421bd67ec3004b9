"""What is drawn over the site for both eyes: the hands' rays, and labels that face the head."""

import math
from collections.abc import Sequence

from game.arrays import Floats
from game.headset.cockpit import PIXEL
from game.modelling.materials import Material, rgb
from game.modelling.shapes import shape_surface
from game.scenario.shapes import Capsule, capsule
from game.view import theme
from game.view.convert import Node, matrix, point, rgba, triangles
from game.view.labels import HEIGHT, LEADER, MOST, Label, pinned_tag


class Ray:
    def __init__(self, parent: Node) -> None:
        self._root = parent.attach_new_node("ray")
        self._beam, self._spot = _solid(capsule((0, 0, 0), (0, 1, 0), 0.0012)), _solid(capsule((0, 0, 0), (0, 0, 0), 1))
        self._beam.reparent_to(self._root)
        self._spot.reparent_to(self._root)

    def draw(self, parent_T_hand: Floats | None, length: float, colour: str, spot: float) -> None:
        """`spot` is the radius of the ball at its end."""
        if parent_T_hand is None:
            self._root.hide()
            return
        self._root.show()
        self._root.set_mat(matrix(parent_T_hand))
        self._root.set_color(rgba(rgb(colour)), 1)
        self._beam.set_sy(length)
        self._spot.set_y(length)
        self._spot.set_scale(spot)


class Tags:
    """Each is at its point's own distance, so that the eyes need not choose between the two."""

    def __init__(self, parent: Node) -> None:
        self._root = parent.attach_new_node("labels")

    def draw(self, labels: Sequence[Label], eye: Floats) -> None:
        self._root.get_children().detach()
        for place, label in enumerate(labels[:MOST]):
            if (distance := math.dist(label.point, eye)) < 0.15:
                continue
            neighbours = sum(math.dist(label.point, other.point) < 0.12 * distance for other in labels[:place])
            tag = self._root.attach_new_node("label")
            tag.set_pos(point(label.point))
            tag.look_at(point(2 * label.point - eye))
            tag.set_scale(distance * PIXEL)
            raised = LEADER + HEIGHT + neighbours * (HEIGHT + 3)
            pinned_tag(label.text, label.colour, label.loud, -12, -raised).instance_to(tag)


def _solid(shape: Capsule) -> Node:
    surface = shape_surface(shape, Material("ray", theme.WHITE))
    return triangles(surface.triangles, surface.points, color=(1, 1, 1, 1))
