"""The arms' capsules against points on the makers' own meshes."""

import numpy as np
import pytest
from scipy.spatial import KDTree

from game.kinematics.frames import transformed
from game.scenario.arms import arm_type
from tests.sites import REACHING


def depth_outside(points, capsules):
    def outside(shape):
        axis = shape.end - shape.start
        along = np.clip((points - shape.start) @ axis / max(axis @ axis, 1e-18), 0, 1)
        return np.linalg.norm(points - shape.start - along[:, None] * axis, axis=1) - shape.radius

    return np.min([outside(shape) for shape in capsules], axis=0)


def skin(shape, rng, count=3000):
    """Random points on a capsule's surface, half of them on its caps."""
    axis, ways = shape.end - shape.start, rng.normal(size=(count, 3))
    along = np.where(np.arange(count) % 2, rng.random(count), ways @ axis > 0)
    ways[1::2] -= np.outer(ways[1::2] @ axis, axis) / (axis @ axis)
    return shape.start + along[:, None] * axis + shape.radius * ways / np.linalg.norm(ways, axis=1, keepdims=True)


@pytest.fixture(params=["ur5", "ur5e"])
def arm_and_surface(request, shared_data):
    rows = np.loadtxt(shared_data / f"{request.param}_surface.csv", delimiter=",", skiprows=1)
    return arm_type(request.param), [rows[rows[:, 0] == frame, 1:] for frame in range(7)]


def test_each_link_lies_inside_a_few_capsules_of_its_own(arm_and_surface):
    arm, surface = arm_and_surface
    for capsules, points in zip(arm.capsules, surface, strict=True):
        assert len(capsules) <= 4
        assert depth_outside(points, capsules).max() <= 0


def test_the_outer_surface_is_within_45_mm_of_the_real_one(arm_and_surface):
    (arm, surface), rng = arm_and_surface, np.random.default_rng(0)
    for q in [REACHING, np.zeros(6), *rng.uniform(-2.6, 2.6, (12, 6))]:
        frames = arm.model.frames(q)
        capsules = [shape.moved(frame) for frame, link in zip(frames, arm.capsules, strict=True) for shape in link]
        points = np.vstack([skin(shape, rng) for shape in capsules])
        outer = points[depth_outside(points, capsules) > -1e-9]
        real = KDTree(np.vstack([transformed(frame, link) for frame, link in zip(frames, surface, strict=True)]))
        assert real.query(outer)[0].max() <= 0.045
