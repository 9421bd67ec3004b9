"""The pole and its steelwork."""

import numpy as np

from game.modelling import materials as m
from game.modelling.mesh import Mesh, X, Y
from game.scenario.dimensions import Conductor, Crossarm, Outrigger, Pole, Stirrup, TopBracket


def pole(mesh: Mesh) -> None:
    top = Pole.radius(Pole.HEIGHT)
    mesh.turn(m.CONCRETE, [(Pole.radius(0), 0), (top, Pole.HEIGHT - 0.01), (top - 0.01, Pole.HEIGHT)])
    bands = [(0.4 + 0.2 * band, 0.2, m.RUBBER if band % 2 else m.YELLOW_PAINT) for band in range(7)]
    for low, height, paint in [*bands, (2.6, 0.3, m.WHITE_PAINT), (2.9, 0.06, m.RED_PAINT)]:
        mesh.turn(paint, [(Pole.radius(z) + 0.003, z) for z in (low, low + height)])


def crossarm(mesh: Mesh) -> None:
    end, half, web = Crossarm.LENGTH / 2, Crossarm.FLANGE / 2, Crossarm.THICKNESS
    mesh.block(m.GALVANISED, (-end, -half, half - web), (end, half, half))
    mesh.block(m.GALVANISED, (-end, half - web, -half), (end, half, half - web))
    mesh.block(m.DARK_STEEL, (-0.06, half, -0.025), (0.06, half + 0.025, 0.025))
    bend = Crossarm.STRAP_RADIUS - 0.018
    angles = np.linspace(0, np.pi, 17 if mesh.fine else 7)
    around = [(bend * np.cos(angle), Crossarm.STANDOFF + bend * np.sin(angle), 0) for angle in angles]
    mesh.wire(m.DARK_STEEL, [(bend, 0, 0), *around, (-bend, 0, 0)], 0.008)
    for x in (-bend, bend):
        mesh.rod(m.GALVANISED, (x, half - web - 0.013, 0), (x, half - web, 0), 0.015, flats=6)
    for x in (-0.93 * end, -0.6 * end, 0.6 * end, 0.93 * end):
        mesh.rod(m.DARK_STEEL, (x, -0.004, half - web - 0.014), (x, -0.004, half - web), 0.014, flats=6)


def top_bracket(mesh: Mesh) -> None:
    radius, height = TopBracket.RADIUS, TopBracket.HEIGHT
    sleeve = radius - 0.009
    shoulder = [(sleeve, -TopBracket.DEPTH), (sleeve, 0.004), (0.04, 0.022), (0.036, height - 0.012)]
    mesh.turn(m.GALVANISED, [*shoulder, (0.058, height - 0.012), (0.058, height)])
    for z in (-TopBracket.DEPTH + 0.02, -0.06):
        mesh.disc(m.DARK_STEEL, sleeve + 0.003, z, z + 0.03)
        for side in (X, -X, Y, -Y):
            with mesh.at((0, 0, z + 0.015), side):
                mesh.turn(m.GALVANISED, [(0.01, sleeve), (0.01, radius - 0.001)], flats=6)
    for side in (X, -X, Y, -Y):
        with mesh.at(x_hint=side):
            mesh.slab(
                m.GALVANISED,
                [(0.03, 0.004), (0.092, 0.004), (0.05, height - 0.012), (0.03, height - 0.012)],
                -0.003,
                0.003,
            )


def outrigger(mesh: Mesh) -> None:
    half, depth, web = Outrigger.WIDTH / 2, Outrigger.HEIGHT, 0.005
    mesh.block(m.GALVANISED, (-half, -Outrigger.LENGTH, -web), (half, 0, 0))
    for side in (-1, 1):
        mesh.block(m.GALVANISED, (side * half, -Outrigger.LENGTH, -depth), (side * (half - web), 0, -web))
    with mesh.at((0, -Outrigger.ARRESTER_AT, -depth)):
        mesh.block(m.GALVANISED, (-half + web, -0.03, 0), (half - web, 0.03, web))
        mesh.disc(m.DARK_STEEL, 0.005, -Outrigger.NUT_DROP, depth - web)
        mesh.disc(m.GALVANISED, 0.009, -Outrigger.NUT_DROP / 2, 0)
        nut = Outrigger.NUT_RADIUS
        mesh.turn(m.BRASS, [(nut, -0.8 * Outrigger.NUT_DROP), (nut, -Outrigger.NUT_DROP / 2)], flats=6)


def stirrup(mesh: Mesh) -> None:
    half, drop, bend = Stirrup.WIDTH / 2, Stirrup.DROP, 0.015
    corner = [(half - bend + bend * np.cos(a), -drop + bend - bend * np.sin(a)) for a in np.linspace(0, np.pi / 2, 4)]
    side = [(half, 0), (half, -drop + 1.2 * bend), *corner]
    mesh.wire(m.COPPER, [(0, y, z) for y, z in side] + [(0, -y, z) for y, z in reversed(side)], 0.005)
    for y in (-half, half):
        mesh.rod(m.ALUMINIUM, (0, y - 0.008, 0), (0, y + 0.008, 0), Stirrup.RADIUS)
        mesh.block(m.ALUMINIUM, (-0.008, y - 0.008, -0.04), (0.008, y + 0.008, -Conductor.RADIUS), 0.002)
