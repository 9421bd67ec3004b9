"""The measured points and the aligned model, together."""

import math

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose
from game.modelling import materials
from game.modelling.lofting import Surface
from game.modelling.shapes import bare_surfaces, shape_surface
from game.safety.worksite import Worksite
from game.scenario.parts import Potential
from game.scenario.shapes import capsule
from game.survey.alignment import Alignment, reach_of, require_platform
from game.survey.surface import SiteSurface, installed_parts, robot_shapes
from game.view import convert, theme
from game.view.actions import Action
from game.view.cameras import Viewpoint
from game.view.convert import Node
from game.view.engine import running_engine
from game.view.inspection import Inspection, Toggle
from game.view.library import Library
from game.view.panels import Button, Heading, Row, Text, Value, buttons
from game.view.shading import switch_lighting_off, tint
from game.view.theme import Tone
from game.view.wording import say

_MOST_DRAWN = 150_000
_FEW = 2000


def review_alignment(alignment: Alignment, q: Floats) -> bool:
    """Return whether the user saves it."""
    site, world_T_platform = Worksite(alignment.scenario), require_platform(alignment.scenario)
    ahead, heading = (world_T_platform @ pose((1.1, 0, 0.6)))[:3, 3], math.atan2(*world_T_platform[1::-1, 0])
    with running_engine() as base:
        inspection = Inspection(base, Viewpoint(ahead, heading - 0.9, -0.25, 6.0), theme.RAISED)
        library = inspection.libraries[0]
        layers = {"model": _model(library, site, q), "points": _points(library, site, alignment)}
        for node in layers.values():
            node.reparent_to(inspection.roots[0])

        def act(action: Action) -> None:
            if isinstance(action, Toggle):
                layers[action.layer].show() if layers[action.layer].is_hidden() else layers[action.layer].hide()

        def rows() -> list[Row]:
            named = (("model", say("Model")), ("points", say("Points")))
            shown = buttons(*(Button(label, Toggle(key), not layers[key].is_hidden()) for key, label in named))
            return [*_findings(alignment), Heading(say("Show")), shown]

        return inspection.run(rows, (alignment.scenario.title,), act)


def _findings(alignment: Alignment) -> list[Row]:
    obstacles = len(alignment.obstacles.shapes)
    return [
        Heading(say("Alignment")),
        Value(say("Added margin"), f"{alignment.margin * 1000:.1f} mm", large=True),
        Value(say("Residual"), f"{alignment.residual * 1000:.1f} mm"),
        Value(say("Uncertainty"), f"{alignment.uncertainty * 1000:.1f} mm"),
        Value(say("From the first guess"), f"{alignment.moved:.2f} m, {math.degrees(alignment.turned):.1f}°"),
        Value(say("Phases within reach"), ", ".join(alignment.fitted) or "-"),
        Value(say("Obstacles, treated as live"), str(obstacles), Tone.DANGER if obstacles else Tone.PLAIN),
        Heading(say("Points")),
        Text(say("On the model, within the margin"), Tone.GOOD),
        Text(say("In an obstacle"), Tone.DANGER),
        Text(say("Strays, the robot, or out of reach"), Tone.DIM),
    ]


def _model(library: Library, site: Worksite, q: Floats) -> Node:
    parts = installed_parts(site)
    unknown = [part for part in parts if part.pieces[0].potential is Potential.LIVE and not part.looks]
    known = [part for part in parts if part not in unknown]
    model = library.node([*library.surfaces([look for part in known for look in part.looks]), *bare_surfaces(known)])
    robot: list[Surface] = [shape_surface(shape, materials.UR_GREY) for shape in robot_shapes(site, q)]
    library.node(robot).reparent_to(model)
    if unknown:
        obstacles = library.node(bare_surfaces(unknown))
        tint(obstacles, library.shading, theme.ALARM, 0.25)
        obstacles.set_depth_write(False)
        obstacles.reparent_to(model)
    return model


def _points(library: Library, site: Worksite, alignment: Alignment) -> Node:
    points, found = (each[:: len(each) // _MOST_DRAWN + 1] for each in (alignment.points, alignment.obstacles.points))
    surface = SiteSurface(site, require_platform(site.scenario)[:3, 3], 2 * reach_of(site))
    explained = np.isfinite(surface.nearest(points, alignment.margin)[0])
    groups = ((points[~explained], theme.FAINT), (points[explained], Tone.GOOD.value), (found, Tone.DANGER.value))
    if len(points) < _FEW:  # Touched points would be lost as dots.
        paints = {colour: materials.Material(colour, colour) for _, colour in groups}
        return library.node(
            [shape_surface(capsule(p, p, 0.025), paints[colour]) for own, colour in groups for p in own]
        )
    colours = np.vstack([np.tile([*materials.rgb(colour), 1], (len(own), 1)) for own, colour in groups])
    dots = convert.points(np.vstack([own for own, _ in groups]), colours)
    dots.set_render_mode_thickness(2)
    dots.set_antialias(0, 1)
    switch_lighting_off(dots)
    return dots
