"""The links of the UR5 and the UR5e, each in its standard DH frame."""

import math
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.modelling import materials as m
from game.modelling.mesh import Mesh, Profile, X, Y, Z
from game.scenario.arms import arm_model

LARGE, SMALL = 0.058, 0.0375
"""The radii of the two sizes of joint."""
SEAM = 0.003


@dataclass(frozen=True)
class Joint:
    """A joint's housing, measured from where its axis meets that of its side branch."""

    radius: float
    foot: float
    top: float
    branch: float


@dataclass(frozen=True)
class Build:
    """What differs between the models, as measured on their surfaces."""

    base: Profile
    shoulder: Joint
    upper_arm_ends: tuple[Joint, Joint]  # at the elbow, then at the shoulder
    upper_arm_height: float
    upper_arm_radius: float
    forearm_height: float
    elbow_collar: tuple[float, float]  # its radius, and how far it reaches from the elbow's axis
    wrists: tuple[Joint, Joint, Joint]
    flange_length: float


BUILDS = {
    "ur5": Build(
        base=[(0.0735, 0), (0.0735, 0.015), (0.0715, 0.017), (LARGE, 0.017), (LARGE, 0.024)],
        shoulder=Joint(LARGE, 0.0652, 0.062, 0.0705),
        upper_arm_ends=(Joint(LARGE, 0.0652, 0.062, 0.071), Joint(LARGE, 0.0652, 0.062, 0.071)),
        upper_arm_height=0.1358,
        upper_arm_radius=0.05,
        forearm_height=0.0162,
        elbow_collar=(0.0395, 0.074),
        wrists=(
            Joint(SMALL, 0.0473, 0.0573, 0.046),
            Joint(SMALL, 0.0473, 0.0573, 0.046),
            Joint(SMALL, 0.0478, 0.0573, 0.0474),
        ),
        flange_length=0.0345,
    ),
    "ur5e": Build(
        base=[(0.0755, 0), (0.0755, 0.02), (LARGE, 0.075), (LARGE, 0.099)],
        shoulder=Joint(LARGE, 0.0635, 0.065, 0.074),
        upper_arm_ends=(Joint(LARGE, 0.078, 0.064, 0.074), Joint(LARGE, 0.064, 0.064, 0.074)),
        upper_arm_height=0.138,
        upper_arm_radius=0.043,
        forearm_height=0.007,
        elbow_collar=(0.048, 0.08),
        wrists=(
            Joint(SMALL, 0.053, 0.0565, 0.046),
            Joint(SMALL, 0.0535, 0.0565, 0.0735),
            Joint(SMALL, 0.0536, 0.0565, 0.0463),
        ),
        flange_length=0.046,
    ),
}


def link(mesh: Mesh, model: str, number: int) -> None:
    build = BUILDS[model]
    upper_arm, forearm = -arm_model(model).dh[1:3, 1]
    match number:
        case 0:
            mesh.turn(m.ALUMINIUM, build.base)
            mesh.rod(m.RUBBER, (0, LARGE, 0.009), (0, 0.072 if model == "ur5e" else 0.108, 0.009), 0.006)
        case 1:
            with mesh.at(z_axis=Y, x_hint=Z):
                _housing(mesh, build.shoulder)
        case 2:
            _upper_arm(mesh, build, upper_arm)
        case 3:
            _forearm(mesh, build, forearm)
        case 4 | 5:
            with mesh.at(z_axis=-Z, x_hint=-Y if number == 4 else Y):
                _housing(mesh, build.wrists[number - 3])
        case _:
            _flange(mesh, build.flange_length)


def _housing(mesh: Mesh, joint: Joint) -> None:
    """A grey housing along Z with its branch along X, under a blue cap whose rim slopes."""
    radius, section = joint.radius, mesh.circle(joint.radius)
    large = radius == LARGE
    rim, lid_slope = (0.03, 0.14) if large else (0.023, 0.0)

    def outline(inset: float, height: float, slope: float = 0.0) -> Floats:
        points = section * (radius - inset)
        return np.asarray(points + Z * (height + slope * points[:, :1]))

    mesh.skin(m.UR_GREY, [outline(0, 0.013 - joint.foot), outline(0, rim, 0.42)])
    rounding = mesh.arc(0.007, 0, 90, joint.top - 0.007)
    lid = [outline(0.007 - out, height, lid_slope) for out, height in rounding]
    mesh.skin(m.UR_BLUE, [outline(0, rim, 0.42), *lid, outline(0.01, joint.top, lid_slope)])
    mesh.disc(m.ALUMINIUM, radius, SEAM - joint.foot, 0.013 - joint.foot)
    mesh.disc(m.RUBBER, radius - 0.0006, -joint.foot, SEAM - joint.foot)
    with mesh.at(z_axis=X):
        mesh.disc(m.UR_GREY, radius - 0.0003, 0, joint.branch - SEAM)
        mesh.disc(m.RUBBER, radius - 0.0006, joint.branch - SEAM, joint.branch)


def _upper_arm(mesh: Mesh, build: Build, length: float) -> None:
    for joint, x, inward in zip(build.upper_arm_ends, (0, length), (X, -X), strict=True):
        with mesh.at((x, 0, build.upper_arm_height), Z, inward):
            _housing(mesh, joint)
            with mesh.at(z_axis=X):
                taper = joint.branch + 0.006 + LARGE - build.upper_arm_radius
                mesh.turn(
                    m.ALUMINIUM, [(LARGE, joint.branch), (LARGE, joint.branch + 0.006), (build.upper_arm_radius, taper)]
                )
    with mesh.at((0, 0, build.upper_arm_height), X):
        mesh.disc(m.ALUMINIUM, build.upper_arm_radius, LARGE, length - LARGE)


def _forearm(mesh: Mesh, build: Build, length: float) -> None:
    height, wrist, (collar, reach) = build.forearm_height, build.wrists[0], build.elbow_collar
    with mesh.at((0, 0, height), -Z):
        _housing(mesh, wrist)
    with mesh.at((0, 0, height), X):
        mesh.disc(m.ALUMINIUM, SMALL, wrist.branch, length - reach)
        mesh.turn(
            m.RUBBER,
            [
                (SMALL, length - reach - (collar - SMALL) - SEAM),
                (collar, length - reach - SEAM),
                (collar, length - reach),
            ],
        )
        mesh.disc(m.UR_GREY, collar, length - reach, length - LARGE)
    with mesh.at((length, 0, height)):
        _bend(mesh, collar)
        mesh.disc(m.ALUMINIUM, LARGE, collar, build.upper_arm_height - build.upper_arm_ends[0].foot - height)


def _bend(mesh: Mesh, collar: float) -> None:
    """The elbow's casting, which narrows as it turns from the joint's axis, Z, to the tube along -X."""
    section, inner = mesh.circle(LARGE), np.array([-LARGE, 0, collar])
    curve = np.array([(LARGE, 0, collar), (0.75 * LARGE, 0, -collar), (-LARGE, 0, -collar)])
    outlines = []
    for t in np.linspace(0, 1, 11 if mesh.fine else 5):
        outer = np.array([(1 - t) ** 2, 2 * t * (1 - t), t**2]) @ curve
        width = collar + (LARGE - collar) * math.cos(t * math.pi / 2)
        outlines.append((inner + outer) / 2 + section[:, :1] * (outer - inner) / 2 + section[:, 1:2] * Y * width)
    mesh.skin(m.UR_GREY, outlines)


def _flange(mesh: Mesh, length: float) -> None:
    mesh.disc(m.ALUMINIUM, SMALL, -length, -0.007, 0.001)
    mesh.turn(m.ALUMINIUM, [(0.0315, -0.007), (0.0315, 0), (0.01575, 0), (0.01575, -0.006)])
    mesh.rod(m.RUBBER, (0, -0.03, 0.015 - length), (0, -0.043, 0.015 - length), 0.0045)
