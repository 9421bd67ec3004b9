import numpy as np
import pytest
import trimesh

from game.modelling.materials import ALUMINIUM, RUBBER
from game.modelling.mesh import Mesh, X


def solid(build):
    mesh = Mesh()
    build(mesh)
    (surface,) = mesh.surfaces()
    return surface


@pytest.mark.parametrize(
    ("build", "volume"),
    [
        (lambda mesh: mesh.block(RUBBER, (1, 2, 3), (0, 0, 0)), 6),
        (lambda mesh: mesh.rod(RUBBER, (1, 1, 1), (1, -1, 1), 0.5), np.pi / 2),
        (lambda mesh: mesh.turn(RUBBER, [(0, 3), (1, 0)]), np.pi),
        (lambda mesh: mesh.slab(RUBBER, [(0, 0), (0, 1), (1, 0)], 2, 0), 1),
        (lambda mesh: mesh.ball(RUBBER, (5, 0, 0), 1), 4 * np.pi / 3),
        (lambda mesh: mesh.ring(RUBBER, 1.1, 0.1), 2 * np.pi**2 * 0.01),
        (lambda mesh: mesh.wire(RUBBER, [(0, 0, 0), (1, 0, 0), (2, 0, 0)], 0.1), 0.02 * np.pi),
    ],
)
def test_a_solid_is_closed_and_faces_outwards(build, volume):
    surface = solid(build)
    theirs = trimesh.Trimesh(surface.points, surface.triangles)
    assert theirs.is_watertight
    assert theirs.volume == pytest.approx(volume, rel=0.08)
    assert (np.einsum("fcx,fx->fc", surface.normals[surface.triangles], theirs.face_normals) > 0.8).all()


def test_a_cylinder_is_smooth_around_and_crisp_at_its_ends():
    surface = solid(lambda mesh: mesh.disc(RUBBER, 1, 0, 1))
    on_side = np.abs(surface.normals[:, 2]) < 0.5
    assert np.allclose(surface.normals[on_side, :2], surface.points[on_side, :2], atol=1e-4)
    assert np.allclose(np.abs(surface.normals[~on_side]), (0, 0, 1))


def test_frames_nest_and_are_left_again():
    mesh = Mesh()
    with mesh.at((1, 0, 0), X), mesh.at((0, 0, 2)):
        mesh.ball(RUBBER, (0, 0, 0), 0.1)
    mesh.ball(ALUMINIUM, (0, 0, 0), 0.1)
    centres = [(surface.points.min(axis=0) + surface.points.max(axis=0)) / 2 for surface in mesh.surfaces()]
    assert np.allclose(centres, [(3, 0, 0), (0, 0, 0)])
