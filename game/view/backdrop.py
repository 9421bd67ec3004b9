"""Sky, ground, and the shadows on the ground. Light and haze are painted in, so drawing them costs little."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from panda3d.core import RenderAttrib, StencilAttrib, TransparencyAttrib

from game.arrays import Floats
from game.modelling.lofting import Surface, joined, loft
from game.modelling.materials import GLASS, rgb
from game.modelling.mesh import Z, polygon
from game.safety.worksite import Worksite
from game.scenario.parts import Look
from game.view.convert import Node, triangles
from game.view.library import Library
from game.view.shading import HORIZON, TO_SUN, Shading, sky_colour, switch_lighting_off

VISIBILITY = 520.0
SKY_RADIUS = 1200.0


def add_backdrop(world: Node, library: Library, casters: Sequence[Surface], ground_level: float) -> None:
    backdrop = world.attach_new_node("backdrop")
    switch_lighting_off(backdrop)
    backdrop.set_z(ground_level)
    _ground(library).reparent_to(backdrop)
    _sky(library.shading).reparent_to(backdrop)
    if casters:
        _shadows(joined(casters), ground_level).reparent_to(backdrop)


def ground_level(site: Worksite) -> float:
    """Zero, unless a scenario puts things below it."""
    heights = [end[2] for solid in site.solids if solid.arm is None for end in solid.shape.axis()[:2]]
    lowest = min(*heights, *(arm.world_T_base[2, 3] for arm in site.arms), 0.0)
    return float(lowest) - 0.1 if lowest < -1e-6 else 0.0


def _ground(library: Library) -> Node:
    surfaces = library.surfaces([Look("ground")])
    whole = joined(surfaces)
    paint = np.repeat([rgb(each.material.srgb) for each in surfaces], [len(each.points) for each in surfaces], axis=0)
    light = 0.66 + 0.45 * np.maximum(whole.normals @ TO_SUN, 0)[:, None]
    haze = 1 - np.exp(-np.linalg.norm(whole.points, axis=1, keepdims=True) / VISIBILITY)
    colours = library.shading.unlit(paint * light * (1 - haze) + HORIZON * haze)
    ground = triangles(whole.triangles, whole.points, color=_opaque(colours))
    ground.set_bin("background", 1)
    return ground


def _sky(shading: Shading) -> Node:
    heights = (-0.03, 0.0, 0.03, 0.08, 0.16, 0.3, 0.5, 0.75, 0.95, 1.0)
    outlines = np.array([polygon(16) * np.sqrt(1 - up * up) + Z * up for up in heights])
    dome = loft(GLASS, outlines, rounded=True, capped=False)
    colours = shading.unlit(sky_colour(np.maximum(dome.points[:, 2], 0)))
    sky = triangles(dome.triangles, dome.points * SKY_RADIUS, color=_opaque(colours))
    sky.set_two_sided(True)
    sky.set_bin("background", 2)
    return sky


def _shadows(caster: Surface, ground_level: float) -> Node:
    """Flatten the standing equipment onto the ground, along the sun's rays."""
    points = caster.points - Z * ground_level
    sunlit = caster.triangles[(caster.normals[caster.triangles].sum(axis=1) @ TO_SUN) > -0.5]
    shadows = triangles(sunlit, points - points[:, 2:] * TO_SUN / TO_SUN[2], color=(0, 0, 0.01, 0.25))
    shadows.set_bin("background", 3)
    shadows.set_depth_test(False)
    shadows.set_depth_write(False)
    shadows.set_transparency(TransparencyAttrib.M_alpha)
    shadows.set_attrib(_once_per_pixel())
    return shadows


def _once_per_pixel() -> RenderAttrib:
    """Keep overlapping translucent faces from darkening each other."""
    keep: Final = StencilAttrib.SO_keep
    return StencilAttrib.make(True, StencilAttrib.SCF_not_equal, keep, keep, StencilAttrib.SO_replace, 1, 1, 1)


def _opaque(colours: Floats) -> Floats:
    return np.column_stack([colours, np.ones(len(colours))])
