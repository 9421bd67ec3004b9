"""The links of the arms, each in its standard DH frame."""

import math

import numpy as np

from game.arrays import Floats
from game.modelling import materials as m
from game.modelling.arm_builds import BUILDS, LARGE, SMALL, Build, Joint
from game.modelling.mesh import Mesh, X, Y, Z
from game.scenario.arms import arm_model

SEAM = 0.003


def link(mesh: Mesh, model: str, number: int) -> None:
    build = BUILDS[model]
    upper_arm, forearm = -arm_model(model).dh[1:3, 1]
    match number:
        case 0:
            mesh.turn(m.ALUMINIUM, build.base)
            mesh.rod(m.RUBBER, (0, build.shoulder.radius, 0.009), (0, build.cable_reach, 0.009), 0.006)
        case 1:
            with mesh.at(z_axis=Y, x_hint=Z):
                _housing(mesh, build.shoulder, large=True)
        case 2:
            _upper_arm(mesh, build, upper_arm)
        case 3:
            _forearm(mesh, build, forearm)
        case 4 | 5:
            with mesh.at(z_axis=-Z, x_hint=-Y if number == 4 else Y):
                _housing(mesh, build.wrists[number - 3])
        case _:
            _flange(mesh, build.flange_length, build.wrists[2].radius)


def _housing(mesh: Mesh, joint: Joint, large: bool = False) -> None:
    """A grey housing along Z with its branch along X, under a blue cap whose rim slopes."""
    radius, section = joint.radius, mesh.circle(joint.radius)
    rim, lid_slope = (0.03 * radius / LARGE, 0.14) if large else (0.023 * min(radius / SMALL, 1), 0.0)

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
            _housing(mesh, joint, large=True)
            with mesh.at(z_axis=X):
                taper = joint.branch + 0.006 + joint.radius - build.upper_arm_radius
                collar = [(joint.radius, joint.branch), (joint.radius, joint.branch + 0.006)]
                mesh.turn(m.ALUMINIUM, [*collar, (build.upper_arm_radius, taper)])
    with mesh.at((0, 0, build.upper_arm_height), X):
        mesh.disc(m.ALUMINIUM, build.upper_arm_radius, build.upper_arm_ends[0].radius, length - build.shoulder.radius)


def _forearm(mesh: Mesh, build: Build, length: float) -> None:
    height, wrist, (collar, reach) = build.forearm_height, build.wrists[0], build.elbow_collar
    tube, elbow = build.forearm_radius, build.upper_arm_ends[0].radius
    with mesh.at((0, 0, height), -Z):
        _housing(mesh, wrist)
    with mesh.at((0, 0, height), X):
        mesh.disc(m.ALUMINIUM, tube, wrist.branch, length - reach)
        mesh.turn(
            m.RUBBER,
            [
                (tube, length - reach - (collar - tube) - SEAM),
                (collar, length - reach - SEAM),
                (collar, length - reach),
            ],
        )
        mesh.disc(m.UR_GREY, collar, length - reach, length - elbow)
    with mesh.at((length, 0, height)):
        _bend(mesh, collar, elbow)
        mesh.disc(m.ALUMINIUM, elbow, collar, build.upper_arm_height - build.upper_arm_ends[0].foot - height)


def _bend(mesh: Mesh, collar: float, elbow: float) -> None:
    """The elbow's casting, which narrows as it turns from the joint's axis, Z, to the tube along -X."""
    section, inner = mesh.circle(elbow), np.array([-elbow, 0, collar])
    curve = np.array([(elbow, 0, collar), (0.75 * elbow, 0, -collar), (-elbow, 0, -collar)])
    outlines = []
    for t in np.linspace(0, 1, 11 if mesh.fine else 5):
        outer = np.array([(1 - t) ** 2, 2 * t * (1 - t), t**2]) @ curve
        width = collar + (elbow - collar) * math.cos(t * math.pi / 2)
        outlines.append((inner + outer) / 2 + section[:, :1] * (outer - inner) / 2 + section[:, 1:2] * Y * width)
    mesh.skin(m.UR_GREY, outlines)


def _flange(mesh: Mesh, length: float, radius: float) -> None:
    mesh.disc(m.ALUMINIUM, radius, -length, -0.007, 0.001)
    mesh.turn(m.ALUMINIUM, [(0.0315, -0.007), (0.0315, 0), (0.01575, 0), (0.01575, -0.006)])
    mesh.rod(m.RUBBER, (0, 0.0075 - radius, 0.015 - length), (0, -0.0055 - radius, 0.015 - length), 0.0045)
