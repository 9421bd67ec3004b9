"""The zone that the arms must keep clear of, around each part that asks for more than not being touched."""

import math
from dataclasses import replace

import numpy as np
from panda3d.core import ColorWriteAttrib, DepthTestAttrib, RenderAttrib, TransparencyAttrib

from game.modelling.lofting import Surface
from game.modelling.materials import Material
from game.modelling.shapes import shape_surface
from game.safety.measuring import point_gaps
from game.safety.worksite import Worksite
from game.view import theme
from game.view.convert import Node
from game.view.library import Library
from game.view.shading import CASTS_SHADOW

RANGE = 4.5
"""From the robot, in metres."""
_SAG = 0.04
"""The share of its radius by which a shell's flat faces can lie inside its true surface."""


class Zone:
    def __init__(self, world: Node, library: Library) -> None:
        self._root, self._library = world.attach_new_node("zone"), library
        self._root.hide(CASTS_SHADOW)
        self._site: Worksite | None = None
        self._drawn: object = None

    def draw(self, site: Worksite | None) -> None:
        if site is self._site:
            return
        self._site, distances = site, zone_distances(site) if site else {}
        if self._drawn == (drawn := (site and site.geometry, distances)):
            return
        self._drawn = drawn
        self._root.get_children().detach()
        if site is None or not distances:
            return
        shell = self._library.node(outer_surfaces(site, distances))
        # The depth goes first, so that only the outermost of the overlapping shells is seen.
        depth = shell.copy_to(self._root)
        depth.set_attrib(ColorWriteAttrib.make(ColorWriteAttrib.C_off))
        depth.set_bin("fixed", 0)
        shell.reparent_to(self._root)
        shell.set_attrib(DepthTestAttrib.make(RenderAttrib.M_less_equal))
        shell.set_bin("fixed", 1)
        shell.set_transparency(TransparencyAttrib.M_alpha)
        shell.set_alpha_scale(0.3)


def outer_surfaces(site: Worksite, distances: dict[int, float]) -> list[Surface]:
    """Return a shell around each solid, without the faces that lie inside another: those are most of them."""
    shapes, surfaces = [site.solids[index].shape for index in distances], []
    depths = np.array(
        [far - _SAG * (far + shape.axis()[2]) for shape, far in zip(shapes, distances.values(), strict=True)]
    )
    for shape, (index, far) in zip(shapes, distances.items(), strict=True):
        shell = shape_surface(shape, Material("zone", theme.colour_of(site.circuit.potentials[index])), far)
        inside = point_gaps(shell.points, shapes) < depths
        shown = shell.triangles[~np.any(inside[shell.triangles].all(axis=1), axis=1)]
        used, corners = np.unique(shown, return_inverse=True)
        surfaces.append(
            replace(shell, points=shell.points[used], normals=shell.normals[used], triangles=corners.reshape(-1, 3))
        )
    return surfaces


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
