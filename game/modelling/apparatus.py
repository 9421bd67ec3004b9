"""Insulators, arresters, switches and the other apparatus on a pole."""

import numpy as np

from game.modelling import materials as m
from game.modelling.mesh import Mesh, X, Y, Z
from game.scenario.dimensions import (
    Arrester,
    Conductor,
    Disconnector,
    Insulator,
    Lead,
    LineCover,
    Standoff,
    Stripper,
    TapClamp,
    Termination,
)


def insulator(mesh: Mesh) -> None:
    foot, seat = Insulator.FOOT_HEIGHT, Insulator.HEIGHT - Conductor.RADIUS
    mesh.disc(m.GALVANISED, Insulator.FOOT_RADIUS, 0, foot, 0.004)
    neck = seat - 0.045
    mesh.sheds(m.BROWN_PORCELAIN, 0.034, [Insulator.SHED_RADIUS] * Insulator.SHEDS, foot, neck)
    head = [(0.034, neck), (0.027, neck + 0.012), (0.029, neck + 0.022), (0.039, seat - 0.014), (0.036, seat - 0.004)]
    mesh.turn(m.BROWN_PORCELAIN, [*head, (0.026, seat)])
    if mesh.fine:
        with mesh.at((0, 0, neck + 0.014)):
            mesh.ring(m.ALUMINIUM, 0.032, 0.003)
        with mesh.at((0, 0, Insulator.HEIGHT), Y):  # the tie wire
            mesh.disc(m.GALVANISED, Conductor.RADIUS + 0.003, -0.04, 0.04)


def arrester(mesh: Mesh) -> None:
    cap, radius, height = Arrester.CAP_HEIGHT, Arrester.CAP_RADIUS, Arrester.HEIGHT
    mesh.sheds(m.RED_SILICONE, radius - 0.002, [Arrester.SHED_RADIUS] * Arrester.SHEDS, cap, height - cap)
    mesh.disc(m.ALUMINIUM, radius, 0, cap, 0.003)
    mesh.disc(m.ALUMINIUM, radius, height - cap, height - 0.6 * cap, 0.003)
    mesh.turn(m.BRASS, [(0.011, height - 0.6 * cap), (0.011, height - 0.35 * cap)], flats=6)
    mesh.disc(m.GALVANISED, 0.005, height - 0.6 * cap, height)
    lug = 0.8 * Arrester.LUG_RADIUS
    mesh.block(m.COPPER, (0, -lug, cap / 2 - 0.002), (Arrester.LUG_LENGTH, lug, cap / 2 + 0.002))
    with mesh.at((Arrester.LUG_LENGTH - 0.01, 0, cap / 2)):
        mesh.turn(m.BRASS, [(0.006, -0.007), (0.006, 0.007)], flats=6)


def standoff(mesh: Mesh) -> None:
    radius, height = Standoff.RADIUS, Standoff.HEIGHT
    mesh.sheds(m.WHITE_PORCELAIN, 0.6 * radius, [radius] * 4, 0.012, height - 0.025)
    mesh.disc(m.GALVANISED, 0.9 * radius, 0, 0.012, 0.002)
    mesh.disc(m.BRASS, 0.005, height - 0.025, height)


def disconnector(mesh: Mesh) -> None:
    d, web = Disconnector, 0.006
    half, top = d.BASE_WIDTH / 2, d.BASE_HEIGHT + d.POST_HEIGHT
    mesh.block(m.GALVANISED, (-half, 0, d.BASE_HEIGHT - web), (half, d.BASE_LENGTH, d.BASE_HEIGHT))
    for side in (-1, 1):
        mesh.block(m.GALVANISED, (side * half, 0, 0), (side * (half - web), d.BASE_LENGTH, d.BASE_HEIGHT - web))
    for y, outward in ((d.JAW_AT, -1), (d.HINGE_AT, 1)):
        with mesh.at((0, y, 0)):
            mesh.disc(m.DARK_STEEL, half - 0.002, d.BASE_HEIGHT, d.BASE_HEIGHT + 0.022, 0.003)
            mesh.sheds(m.WHITE_PORCELAIN, 0.03, [d.POST_RADIUS] * 5, d.BASE_HEIGHT + 0.022, top - 0.012)
            mesh.disc(m.DARK_STEEL, 0.032, top - 0.012, top + 0.012, 0.003)
            mesh.block(m.COPPER, (-0.005, -0.02, top), (0.005, 0.02, d.BLADE_AT + 0.018), 0.002)
            pad = d.BLADE_AT - 0.03
            mesh.block(m.COPPER, (-0.016, 0, pad - 0.006), (0.016, outward * 0.04, pad))
            mesh.rod(m.BRASS, (0, outward * 0.03, pad), (0, outward * 0.03, pad + 0.009), 0.008, flats=6)
    catch = [(0.004, 0.018), (0.02, 0.018), (0.032, 0.036), (0.012, 0.03)]
    with mesh.at((0, d.JAW_AT, d.BLADE_AT), Z, Y):
        mesh.slab(m.GALVANISED, catch, -0.004, 0.004)


def disconnector_blade(mesh: Mesh) -> None:
    d = Disconnector
    tip, half = d.HINGE_AT - d.JAW_AT, 0.75 * d.BLADE_RADIUS
    for side in (-1, 1):
        outline = [(-half, -0.006), (0, -0.016), (half, -0.006), (half, tip), (half / 2, tip + 0.012), (-half, tip)]
        mesh.slab(m.COPPER, outline, side * 0.006, side * 0.011)
    for z in (0, 0.14, d.RING_AT, tip - 0.03):
        mesh.rod(m.GALVANISED, (0, -0.018, z), (0, 0.018, z), 0.008, flats=6)
    latch = [(0.008, d.RING_AT - 0.012), (-0.022, d.RING_AT - 0.012), (-0.021, tip - 0.012), (-0.008, tip - 0.028)]
    mesh.slab(m.DARK_STEEL, latch, -0.004, 0.004)
    with mesh.at((-d.RING_RISE, 0, d.RING_AT), Y):
        mesh.ring(m.GALVANISED, d.RING_RADIUS, 0.006)


def termination(mesh: Mesh) -> None:
    length, shed = Termination.LENGTH, Termination.SHED_RADIUS
    mesh.turn(m.RUBBER, [(0.016, 0), (0.023, 0.02), (0.023, 0.2 * length)])
    mesh.disc(m.COPPER, 0.025, 0.035, 0.05)
    mesh.sheds(m.GREY_SILICONE, 0.019, [shed] * 6, 0.2 * length, 0.76 * length)
    mesh.turn(m.GREY_SILICONE, [(0.019, 0.76 * length), (0.018, 0.82 * length), (0.012, 0.87 * length)])
    mesh.disc(m.COPPER, 0.01, 0.87 * length, 0.93 * length)
    mesh.block(m.COPPER, (-0.012, -0.003, 0.92 * length), (0.012, 0.003, length), 0.001)


def lead_clamp(mesh: Mesh) -> None:
    radius, length = Lead.CLAMP_RADIUS, Lead.CLAMP_LENGTH
    side = 0.68 * radius
    mesh.block(m.BRASS, (-side, -side, -0.045), (side, side, -0.008), 0.002)
    mesh.block(m.BRASS, (-side, -0.008, -0.01), (-0.005, 0.008, 0.007))
    mesh.block(m.BRASS, (-side, -0.008, 0.005), (0.007, 0.008, 0.01))
    mesh.disc(m.GALVANISED, 0.0045, 1.8 * radius - length, -0.045)
    with mesh.at((0, 0, radius - length), Y):
        mesh.ring(m.GALVANISED, radius, 0.004)


def tap_clamp(mesh: Mesh) -> None:
    half, low, side = TapClamp.HALF_LENGTH, -TapClamp.DROP, 0.68 * TapClamp.RADIUS
    mesh.block(m.ALUMINIUM, (0.004, -side, low), (side, side, side), 0.002)
    mesh.block(m.ALUMINIUM, (-side, -side, 0.005), (side, side, side), 0.002)
    mesh.block(m.ALUMINIUM, (-side, -side, -0.03), (side, side, -0.006), 0.002)
    mesh.rod(m.GALVANISED, (-0.004, 0, low), (-0.004, 0, -0.03), 0.005)
    mesh.block(m.ALUMINIUM, (-side, -half, low - side), (side, half, low + side), 0.003)
    mesh.rod(m.COPPER, (-0.008, half, low), (side, half, low), 0.013)
    mesh.rod(m.BRASS, (0, -half, low), (0, -half, low - 0.014), 0.011, flats=6)


def bared_conductor(mesh: Mesh) -> None:
    """It is drawn over a sheathed conductor along Y, so it is a little thicker than that."""
    half, strands = Stripper.BARED_LENGTH / 2, 9
    with mesh.at(z_axis=Y):
        mesh.disc(m.ALUMINIUM, Conductor.RADIUS + 0.0008, -half, half)
        along = np.linspace(-half, half, 9)
        for strand in range(strands * mesh.fine):
            turn = 2 * np.pi * strand / strands + 18 * along
            path = np.column_stack([Conductor.RADIUS * np.cos(turn), Conductor.RADIUS * np.sin(turn), along])
            mesh.wire(m.ALUMINIUM, path, 0.0022)


def line_cover(mesh: Mesh) -> None:
    half, radius, handle = LineCover.LENGTH / 2, LineCover.RADIUS, LineCover.HANDLE_LENGTH
    with mesh.at(z_axis=Y):
        mesh.disc(m.ORANGE_PLASTIC, radius - 0.005, -half + 0.001, half - 0.001)
        for z in np.linspace(-half + 0.02, half - 0.02, 7):
            mesh.disc(m.ORANGE_PLASTIC, radius, z - 0.02, z + 0.02, 0.003)
        mesh.disc(m.RUBBER, radius / 2, -half - 0.0005, half + 0.0005)
    with mesh.at(z_axis=X):
        mesh.disc(m.FIBREGLASS, 0.7 * LineCover.HANDLE_RADIUS, radius / 2, handle)
        mesh.disc(m.RUBBER, LineCover.HANDLE_RADIUS, radius / 2, radius + 0.03, 0.002)
    mesh.ball(m.ORANGE_PLASTIC, X * handle, LineCover.HANDLE_RADIUS)
