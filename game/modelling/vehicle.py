"""The aerial work truck, its boom and the robot's platform."""

import numpy as np

from game.modelling import materials as m
from game.modelling.mesh import Mesh, X, Y, rectangle
from game.scenario.dimensions import Boom, Platform, Truck

BODY_HALF_WIDTH = Truck.WIDTH / 2 - 0.14
CAB_BACK = Truck.FRONT - 1.75
CAB_FRONT = Truck.FRONT - 0.1
BED = 1.15
WHEEL_RADIUS = 0.43
AXLES = (0.35, Truck.FRONT - 1.05)


def platform(mesh: Mesh) -> None:
    p = Platform
    half, top, bottom = p.DECK_WIDTH / 2, p.DECK_TOP, p.DECK_TOP - p.DECK_THICKNESS
    mesh.block(
        m.WHITE_PAINT,
        (p.DECK_BACK + 0.002, 0.002 - half, bottom),
        (p.DECK_FRONT - 0.002, half - 0.002, top - 0.003),
        0.012,
    )
    for low, high in ((p.DECK_BACK + 0.04, p.DECK_BACK + 0.48), (p.DECK_BACK + 0.5, p.DECK_FRONT - 0.04)):
        mesh.block(m.SLATE_PAINT, (low, 0.04 - half, top - 0.01), (high, half - 0.04, top))
    middle, reach = (p.DECK_BACK + p.DECK_FRONT) / 2, (p.DECK_FRONT - p.DECK_BACK) / 2
    for along, out, length in ((X, half, reach), (-X, half, reach), (Y, reach, half), (-Y, reach, half)):
        with mesh.at((middle, 0, 0), x_hint=along):
            _warning_stripes(mesh, 0.03 - length, length - 0.03, out, bottom + 0.025, top - 0.028)
    with mesh.at(p.BOOM_AT):
        radius, rise = p.BOOM_MOUNT_RADIUS, bottom - p.BOOM_AT[2]
        mesh.disc(m.DARK_STEEL, 0.82 * radius, rise - 0.02, rise, 0.005)
        mesh.disc(m.WHITE_PAINT, 0.72 * radius, 0, rise)
        mesh.ball(m.WHITE_PAINT, (0, 0, 0), radius - 0.004)


def _warning_stripes(mesh: Mesh, x_from: float, x_to: float, y: float, low: float, high: float) -> None:
    mesh.block(m.YELLOW_PAINT, (x_from, y - 0.004, low), (x_to, y - 0.001, high))
    width = high - low
    for x in np.arange(x_from, x_to - 2 * width, 2 * width):
        mesh.face(m.RUBBER, [(x + width, y, high), (x + 2 * width, y, high), (x + width, y, low), (x, y, low)])


def pedestal(mesh: Mesh) -> None:
    radius, foot = Platform.PEDESTAL_RADIUS, Platform.DECK_TOP
    mesh.disc(m.WHITE_PAINT, radius - 0.016, foot, -0.01)
    mesh.disc(m.DARK_STEEL, radius - 0.01, -0.008, 0, 0.002)
    mesh.disc(m.DARK_STEEL, radius, foot, foot + 0.018, 0.002)
    for side in (X, -X, Y, -Y):
        with mesh.at(x_hint=side):
            mesh.slab(
                m.WHITE_PAINT,
                [(0, foot), (radius - 0.002, foot), (radius - 0.002, foot + 0.03), (radius - 0.018, foot + 0.12)],
                -0.004,
                0.004,
            )


def boom_steel(mesh: Mesh) -> None:
    for low, high, share in ((0, 0.55, 0.94), (0.55, 1, 0.82)):
        radius = Boom.STEEL_RADIUS * share
        mesh.turn(m.WHITE_PAINT, [(radius, low), (radius, high)], flats=8)
        mesh.turn(m.BLUE_PAINT, [(radius * 1.06, high - 0.04), (radius * 1.06, high + 0.0005)], flats=8)


def boom_insulated(mesh: Mesh) -> None:
    mesh.disc(m.FIBREGLASS, Boom.INSULATED_RADIUS - 0.008, 0, 1)
    for low in (0.06, 0.86):
        mesh.disc(m.RED_PAINT, Boom.INSULATED_RADIUS - 0.004, low, low + 0.025)


def truck(mesh: Mesh) -> None:
    half = BODY_HALF_WIDTH
    mesh.block(m.RUBBER, (Truck.BACK + 0.1, -0.45, 0.5), (CAB_FRONT - 0.1, 0.45, BED - 0.1))
    mesh.block(m.YELLOW_PAINT, (Truck.BACK + 0.02, -half, BED - 0.14), (CAB_BACK - 0.08, half, BED - 0.01), 0.015)
    mesh.block(m.SLATE_PAINT, (Truck.BACK + 0.08, 0.06 - half, BED - 0.05), (CAB_BACK - 0.14, half - 0.06, BED))
    with mesh.at(x_hint=Y):
        _warning_stripes(mesh, -0.8, 0.81, -Truck.BACK, 0.72, 0.92)
    _cab(mesh)
    _turret(mesh)
    for side in (-1, 1):
        _lockers(mesh, side)
        for x in AXLES:
            _wheel(mesh, x, side)
        for x in (Truck.BACK + 0.35, CAB_BACK - 0.35):
            _jack(mesh, x, side)


def _cab(mesh: Mesh) -> None:
    half, back, front, sill, roof = BODY_HALF_WIDTH, CAB_BACK, CAB_FRONT, 1.55, Truck.HEIGHT - 0.16

    def section(z: float, inset: float = 0.0) -> list[list[float]]:
        lean = max(0.0, z - sill)
        low, high = (
            (back + inset, inset - half + 0.08 * lean),
            (front - inset - 0.35 * lean, half - inset - 0.08 * lean),
        )
        return list(rectangle(low, high, z, 0.09).tolist())

    mesh.skin(m.YELLOW_PAINT, [section(0.92), section(sill), section(roof - 0.07), section(roof, 0.09)], rounded=False)
    mesh.skin(m.BLUE_PAINT, [section(1.28, -0.004), section(1.38, -0.004)], rounded=False)
    low, high = sill + 0.05, roof - 0.16
    pane = [
        [
            (front - 0.35 * (z - sill) + x, y * (half - 0.16 - 0.08 * (z - sill)), z)
            for x, y in ((-0.02, -1), (0.006, -1), (0.006, 1), (-0.02, 1))
        ]
        for z in (low, high)
    ]
    mesh.skin(m.GLASS, pane, rounded=False)
    mesh.block(m.GLASS, (back - 0.006, -0.55, low + 0.1), (back + 0.02, 0.55, high))
    mesh.block(m.SLATE_PAINT, (front - 0.42, -half, 0.5), (Truck.FRONT, half, 0.92), 0.04)
    for z in (0.99, 1.08, 1.17):
        mesh.block(m.RUBBER, (front - 0.02, -0.45, z), (front + 0.012, 0.45, z + 0.055))
    for side in (-1, 1):
        for rear, fore, rake in ((back + 0.16, back + 0.55, 0.0), (back + 0.63, front - 0.16, 0.35)):
            corners = [
                [
                    (x, side * (half - 0.08 * (z - sill) + out), z)
                    for x, out in (
                        (rear, -0.02),
                        (rear, 0.006),
                        (fore - rake * (z - sill), 0.006),
                        (fore - rake * (z - sill), -0.02),
                    )
                ]
                for z in (low, high)
            ]
            mesh.skin(m.GLASS, corners, rounded=False)
        mesh.block(m.WHITE_PORCELAIN, (front - 0.02, side * 0.55, 1.02), (front + 0.015, side * 0.84, 1.2), 0.01)
        mesh.block(
            m.RUBBER, (front - 0.24, side * (half + 0.03), 1.65), (front - 0.18, side * Truck.WIDTH / 2, 2.0), 0.015
        )
        mesh.rod(m.RUBBER, (front - 0.21, side * (half - 0.03), 1.6), (front - 0.21, side * (half + 0.08), 1.7), 0.012)
        mesh.block(m.RUBBER, (back + 0.68, side * half, 1.43), (back + 0.86, side * (half + 0.02), 1.47))
        with mesh.at((back + 0.6, side * 0.55, roof)):
            mesh.turn(m.ORANGE_PLASTIC, [(0.085, 0), (0.075, 0.12), (0.04, Truck.HEIGHT - roof)])


def _lockers(mesh: Mesh, side: int) -> None:
    half, back, front = BODY_HALF_WIDTH, 0.85, CAB_BACK - 0.6
    mesh.block(m.YELLOW_PAINT, (back, side * 0.45, BED - 0.02), (front, side * half, BED + 0.62), 0.02)
    edges = np.linspace(back + 0.03, front - 0.03, 4)
    for x in edges[:-1]:
        x_to = x + edges[1] - edges[0]
        mesh.block(
            m.ALUMINIUM, (x + 0.03, side * (half - 0.02), BED + 0.07), (x_to - 0.03, side * (half + 0.008), BED + 0.54)
        )
        mesh.block(m.RUBBER, (x + 0.2, side * half, BED + 0.13), (x_to - 0.2, side * (half + 0.025), BED + 0.16))
    for z in (0.55, 0.78):
        mesh.block(
            m.WHITE_PAINT, (back + 0.15, side * (half - 0.05), z), (front - 0.05, side * (half - 0.02), z + 0.08)
        )
    for x in (back + 0.4, front - 0.3):
        mesh.block(m.RUBBER, (x, side * (half - 0.09), 0.55), (x + 0.05, side * (half - 0.05), BED - 0.1))
    mesh.block(m.RED_PAINT, (Truck.BACK + 0.005, side * 0.6, BED - 0.12), (Truck.BACK + 0.05, side * 0.88, BED - 0.04))


def _wheel(mesh: Mesh, x: float, side: int) -> None:
    r = WHEEL_RADIUS
    with mesh.at((x, side * BODY_HALF_WIDTH, r + 0.02), side * Y):
        mesh.turn(
            m.RUBBER, [(0.85 * r, -0.36), (r, -0.31), (r, -0.07), (0.95 * r, -0.02), (0.8 * r, 0), (0.6 * r, -0.02)]
        )
        mesh.turn(m.WHITE_PAINT, [(0.6 * r, -0.03), (0.58 * r, 0.004), (0.5 * r, -0.012), (0.3 * r, 0.02)])
        mesh.disc(m.DARK_STEEL, 0.17 * r, 0, 0.06, 0.01)
        for angle in np.arange(6) * np.pi / 3:
            with mesh.at((0.11 * np.cos(angle), 0.11 * np.sin(angle), 0)):
                mesh.turn(m.DARK_STEEL, [(0.012, 0.015), (0.012, 0.036)], flats=6)


def _jack(mesh: Mesh, x: float, side: int) -> None:
    """One leg of an A-frame outrigger."""
    edge = Truck.WIDTH / 2
    hip, foot = np.array([x, side * 0.55, BED + 0.3]), np.array([x, side * (edge - 0.15), 0.08])
    with mesh.at(hip, foot - hip):
        length = float(np.linalg.norm(foot - hip))
        mesh.block(m.YELLOW_PAINT, (-0.1, -0.09, 0), (0.1, 0.09, 0.55 * length), 0.012)
        for band in range(5):
            start = (0.55 + 0.09 * band) * length
            mesh.block(
                m.WHITE_PAINT if band % 2 else m.RED_PAINT,
                (-0.075, -0.065, start),
                (0.075, 0.065, start + 0.09 * length),
            )
    mesh.block(m.DARK_STEEL, (x - 0.15, side * (edge - 0.27), 0.05), (x + 0.15, side * (edge - 0.03), 0.11), 0.01)
    mesh.block(m.RUBBER, (x - 0.28, side * (edge - 0.5), 0), (x + 0.28, side * edge, 0.05))


def _turret(mesh: Mesh) -> None:
    mesh.turn(m.YELLOW_PAINT, [(0.55, BED), (0.55, BED + 0.1), (0.42, BED + 0.4)], flats=8)
    mesh.disc(m.DARK_STEEL, 0.46, BED + 0.4, BED + 0.5, 0.015)
    neck = Boom.STEEL_RADIUS
    mesh.turn(
        m.WHITE_PAINT,
        [
            (0.4, BED + 0.5),
            (0.4, BED + 0.62),
            (0.25, Truck.HEIGHT),
            (0.7 * neck, Truck.HEIGHT),
            (0.7 * neck, Truck.BOOM_PIVOT_HEIGHT),
        ],
    )
    mesh.ball(m.BLUE_PAINT, (0, 0, Truck.BOOM_PIVOT_HEIGHT), neck)
