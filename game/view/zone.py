"""The zone that the arms must keep clear of, around each part that asks for more than not being touched."""

import math

from panda3d.core import ColorWriteAttrib, DepthTestAttrib, RenderAttrib, TransparencyAttrib

from game.modelling.materials import Material
from game.modelling.shapes import shape_surface
from game.safety.worksite import Worksite
from game.view import theme
from game.view.convert import Node
from game.view.library import Library
from game.view.shading import CASTS_SHADOW

RANGE = 4.5
"""From the robot, in metres."""


class Zone:
    def __init__(self, world: Node, library: Library) -> None:
        self._root, self._library = world.attach_new_node("zone"), library
        self._root.hide(CASTS_SHADOW)
        self._site: Worksite | None = None

    def draw(self, site: Worksite | None) -> None:
        if site is self._site:
            return
        self._site = site
        self._root.get_children().detach()
        if site is None or not (distances := zone_distances(site)):
            return
        paints = {potential: Material("zone", theme.colour_of(potential)) for potential in site.circuit.potentials}
        shell = self._library.node(
            [
                shape_surface(site.solids[k].shape, paints[site.circuit.potentials[k]], far)
                for k, far in distances.items()
            ]
        )
        # The depth goes first, so that only the outermost of the overlapping shells is seen.
        depth = shell.copy_to(self._root)
        depth.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        depth.set_bin("fixed", 0)
        shell.reparent_to(self._root)
        shell.set_attrib(DepthTestAttrib.make(RenderAttrib.M_less_equal))
        shell.set_bin("fixed", 1)
        shell.set_transparency(TransparencyAttrib.M_alpha)
        shell.set_alpha_scale(0.3)


def zone_distances(site: Worksite) -> dict[int, float]:
    """Return, by solid, the distance that the arms must keep from it."""
    floors, base = site.requirements.floors[site.arm_limbs].max(axis=0), site.arms[0].world_T_base[:3, 3]
    distances = {}
    for index in range(len(site.geometry.limbs), len(site.solids)):
        start, end, _ = site.solids[index].shape.axis()
        matters = floors[index] > site.scenario.margin or (site.circuit.potentials[index].is_live and floors[index] > 0)
        if matters and math.dist(base, (start + end) / 2) < RANGE + math.dist(start, end) / 2:
            distances[index] = float(floors[index])
    return distances
