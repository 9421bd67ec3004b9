import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.kinematics.frames import pose
from game.planning.aim_kernel import moved_by, nearest_pose, pose_error


@pytest.mark.parametrize("size", [0, 1e-9, 1e-3, 1.5])
def test_a_pose_is_moved_as_scipy_turns_it_and_the_step_is_found_again(size):
    rng, found = np.random.default_rng(0), np.empty(6)
    for _ in range(20):
        start, step = pose(*rng.uniform(-3, 3, (2, 3))), size * rng.uniform(-1, 1, 6)
        moved = moved_by(start, step)
        assert moved[:3, :3] == pytest.approx(Rotation.from_rotvec(step[3:]).as_matrix() @ start[:3, :3], abs=1e-12)
        pose_error(start, moved, found)
        assert found == pytest.approx(step, abs=1e-12)


def test_a_mark_that_is_half_a_turn_away_is_not_taken_for_a_near_one():
    marks = np.array([np.diag([-1.0, -1, 1, 1]), pose((0.02, 0, 0), (0.1, 0, 0))])
    assert nearest_pose(marks, np.eye(4), 0.1) == pytest.approx((1, 0.02, 0.1))
    assert nearest_pose(marks[:1], np.eye(4), 0.1) == pytest.approx((0, 0, np.pi))
