"""What an arm carries: the coupler, the gripper and the insulating rods."""

import numpy as np

from game.modelling import materials as m
from game.modelling.mesh import Mesh, X, Y, Z
from game.scenario.dimensions import Coupler, Gripper, HookRod, Rod, Stripper

HEAD_FROM = Rod.FERRULE_LENGTH + Rod.INSULATION
HEAD_TO = HEAD_FROM + Rod.HEAD_LENGTH


def coupler(mesh: Mesh) -> None:
    mesh.disc(m.DARK_STEEL, Coupler.RADIUS, 0, 0.6 * Coupler.LENGTH, 0.002)
    mesh.disc(m.ALUMINIUM, Coupler.RADIUS - 0.002, 0.6 * Coupler.LENGTH, Coupler.LENGTH, 0.002)


def gripper(mesh: Mesh) -> None:
    radius, length = Gripper.BODY_RADIUS, Gripper.BODY_LENGTH
    mesh.turn(
        m.RUBBER,
        [
            (radius - 0.008, 0),
            (radius - 0.001, 0.012),
            (radius - 0.001, length - 0.03),
            (radius - 0.005, length - 0.014),
        ],
    )
    mesh.disc(m.UR_BLUE, radius, 0.02, 0.026)
    mesh.block(m.ALUMINIUM, (-0.02, -0.036, length - 0.02), (0.02, 0.036, length), 0.003)


def gripper_finger(mesh: Mesh) -> None:
    """The +Y finger in the gripper's frame, closed: its pad lies at y = 0."""
    root, tip, thick = Gripper.BODY_LENGTH, Gripper.LENGTH, Gripper.FINGER_RADIUS
    with mesh.at(x_hint=Y):
        mesh.slab(
            m.ALUMINIUM,
            [(0.004, root), (thick + 0.002, root), (thick, root + 0.035), (0.01, tip), (0.004, tip)],
            -0.011,
            0.011,
        )
    mesh.block(m.RUBBER, (-0.011, 0, 2 * Gripper.TIP_AT - tip), (0.011, 0.004, tip))
    mesh.block(m.DARK_STEEL, (0.001, -0.034, root), (0.01, 0.006, root + 0.008))


def _shaft(mesh: Mesh, head_from: float = HEAD_FROM) -> None:
    ferrule, length = Rod.FERRULE_RADIUS, Rod.FERRULE_LENGTH
    mesh.turn(
        m.ALUMINIUM,
        [(ferrule, 0), (ferrule, 0.3 * length), (Rod.RADIUS + 0.005, 0.65 * length), (Rod.RADIUS + 0.005, length)],
    )
    mesh.disc(m.ORANGE_PLASTIC, Rod.RADIUS - 0.0005, length, head_from)
    for z in (length + 0.03, head_from - 0.05):
        mesh.disc(m.WHITE_PAINT, Rod.RADIUS, z, z + 0.02)
    mesh.disc(m.ALUMINIUM, Rod.HEAD_RADIUS - 0.004, head_from, head_from + 0.04, 0.003)


def clamp_rod(mesh: Mesh) -> None:
    _shaft(mesh)
    root, wide = HEAD_FROM + 0.035, Rod.HEAD_RADIUS - 0.002
    for side in (Y, -Y):
        with mesh.at(x_hint=side):
            mesh.slab(
                m.DARK_STEEL,
                [(0.003, root), (0.016, root), (wide, HEAD_TO - 0.012), (0.013, HEAD_TO - 0.012)],
                -0.007,
                0.007,
            )
            mesh.slab(
                m.DARK_STEEL,
                [(0.013, HEAD_TO - 0.012), (wide, HEAD_TO - 0.012), (0.016, HEAD_TO + 0.012), (0.008, HEAD_TO + 0.014)],
                -0.007,
                0.007,
            )
    mesh.rod(m.BRASS, (-0.021, 0, root - 0.008), (0.021, 0, root - 0.008), 0.005)


def hook_rod(mesh: Mesh) -> None:
    head_from = Rod.FERRULE_LENGTH + HookRod.INSULATION
    end, finger = head_from + Rod.HEAD_LENGTH, HookRod.FINGER_RADIUS
    _shaft(mesh, head_from)
    mesh.turn(m.BRASS, [(0.014, head_from + 0.04), (0.011, end), (0.008, end + 0.012), (0.003, end + 0.02)])
    with mesh.at((0, 0, end), -X):
        stem, knob = 0.7 * finger, HookRod.FINGER_LENGTH + 0.012
        mesh.turn(m.BRASS, [(0.011, 0), (stem, 0.02), (stem, knob - 0.004), (finger, knob), (finger, knob + 0.008)])


def stripper_rod(mesh: Mesh) -> None:
    _shaft(mesh)
    radius, half = Stripper.RADIUS, Stripper.WIDTH / 2
    mesh.block(m.BLUE_PAINT, (-0.015, -0.016, HEAD_FROM + 0.035), (0.015, 0.016, HEAD_TO + 0.012), 0.003)
    with mesh.at((0, 0, HEAD_TO + radius), Y, -Z):
        # The drum is a C, open to the front, so that it slips over the conductor.
        around = np.radians(np.linspace(-145, 145, 17 if mesh.fine else 7))
        for material, outer, low, high in (
            (m.BLUE_PAINT, radius - 0.003, -half, -0.4 * half),
            (m.DARK_STEEL, radius, -0.4 * half, 0.1 * half),
            (m.ALUMINIUM, radius - 0.01, 0.1 * half, half),
        ):
            section = [(0.016, low), (outer, low), (outer, high), (0.016, high)]
            outlines = [[(r * np.cos(angle), r * np.sin(angle), z) for r, z in section] for angle in around]
            mesh.skin(material, outlines, rounded=False)
        mesh.block(m.BRASS, (-0.006, 0.008, half), (0.006, 0.032, half + 0.014), 0.001)


def socket_rod(mesh: Mesh) -> None:
    _shaft(mesh)
    mesh.block(m.DARK_STEEL, (-0.012, -0.015, HEAD_FROM + 0.035), (0.012, 0.015, HEAD_TO), 0.003)
    with mesh.at((0, 0, HEAD_TO), -X):
        mesh.disc(m.DARK_STEEL, Rod.HEAD_RADIUS - 0.004, -0.013, 0.013, 0.003)
        mesh.turn(m.ALUMINIUM, [(0.011, 0.013), (0.011, 0.02), (0.017, 0.026), (0.017, Rod.SOCKET_LENGTH)])
        mesh.turn(m.RUBBER, [(0.014, Rod.SOCKET_LENGTH - 0.01), (0.014, Rod.SOCKET_LENGTH + 0.0005)], flats=6)
