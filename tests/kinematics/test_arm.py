import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

import game
from game.errors import UnreachableError
from game.kinematics.frames import inverted, pose, rotation_matrix, rotation_vector
from game.ur.calibration import origins_from_file
from tests import poses


@pytest.fixture(params=["ur5", "ur5e"])
def model(request):
    return game.arm_model(request.param)


def random_joints(count, seed=0):
    return np.random.default_rng(seed).uniform(-np.pi, np.pi, (count, 6))


def turns_apart(one, other):
    return np.abs((one - other + np.pi) % (2 * np.pi) - np.pi).max(axis=-1)


def test_forward_agrees_with_ur_analytic_ik_which_has_its_own_table(model, oracle):
    theirs, q = getattr(oracle("ur_analytic_ik"), model.name), 2 * random_joints(300)
    expected = np.array([theirs.forward_kinematics(*row) for row in q])
    assert model.forward(q) == pytest.approx(expected, abs=1e-12)
    assert model.forward(q[7].tolist()) == pytest.approx(expected[7], abs=1e-12)


def test_inverse_finds_just_the_solutions_of_ur_analytic_ik(model, oracle):
    for flange in model.forward(random_joints(200)):
        theirs = np.reshape(getattr(oracle("ur_analytic_ik"), model.name).inverse_kinematics(flange), (-1, 1, 6))
        ours = model.inverse(flange)
        assert len(ours) == len(theirs)
        assert turns_apart(theirs, ours).min(axis=1).max() < 1e-6


def test_a_batch_keeps_eight_rows_and_holds_the_joints_it_came_from(model):
    q = random_joints(1001)
    solutions = model.inverse(model.forward(q))
    assert solutions.shape == (1001, 8, 6)
    assert np.nanmin(turns_apart(solutions, q[:, None]), axis=1).max() < 1e-6
    found = ~np.isnan(solutions[..., 0])
    assert 0 < (~found).sum() < found.sum()
    assert model.forward(solutions[found]) == pytest.approx(model.forward(q).repeat(found.sum(axis=1), 0), abs=1e-9)


def test_every_singular_pose_is_solved_exactly(model):
    for flange in model.forward(poses.singular_joints(model, np.random.default_rng(1), 400)):
        solutions = model.inverse(flange)
        assert len(solutions)
        assert np.abs(model.forward(solutions) - flange).max() < 1e-9


def test_the_singular_poses_of_these_tests_are_singular(model):
    q = poses.singular_joints(model, np.random.default_rng(1), 20)[:60]
    assert max(np.linalg.svd(model.jacobian(row))[1][-1] for row in q) < 2e-6


def test_a_pose_just_out_of_reach_has_no_solution(model):
    stretched = model.forward([0, 0, 0, -np.pi / 2, 1, 0])
    assert len(model.inverse(stretched))
    stretched[0, 3] -= 0.2
    assert model.inverse(stretched).shape == (0, 6)
    assert np.isnan(model.inverse(stretched[None])).all()
    with pytest.raises(UnreachableError, match="cannot reach that pose"):
        model.best_solution(stretched, np.zeros(6))


@pytest.mark.parametrize("angle", [5.4, -5.6, 3.2, 6.2])
def test_the_best_solution_never_wraps_a_joint(model, angle):
    q = np.array([angle, -1.2, 1.0, -angle, 0.7, angle])
    assert model.best_solution(model.forward(q), q + 0.02) == pytest.approx(q)


def test_the_best_solution_keeps_within_the_limits(model):
    near = np.array([6.25, -1.2, 1.0, 0.3, 0.7, 0.0])
    solutions = model.solutions_near(model.forward(near + np.array([0.2, 0, 0, 0, 0, 0])), near)
    assert len(solutions) == 8
    assert (np.abs(solutions) <= model.joint_limits[:, 1]).all()


def test_at_the_wrist_singularity_the_last_joint_stays_where_it_is(model):
    q = np.array([0.3, -1.2, 1.0, 0.3, 0.0, 2.5])
    assert model.best_solution(model.forward(q), q) == pytest.approx(q)


def test_the_jacobian_agrees_with_pinocchio(model, oracle):
    pin = oracle("pinocchio")
    from benchmarks.oracle import add_arm

    robot = pin.Model()
    joint, place = add_arm(robot, model.dh)[6]
    flange = robot.addFrame(pin.Frame("flange", joint, 0, place, pin.FrameType.OP_FRAME))
    for q in random_joints(20):
        theirs = pin.computeFrameJacobian(robot, robot.createData(), q, flange, pin.LOCAL_WORLD_ALIGNED)
        assert model.jacobian(q) == pytest.approx(theirs, abs=1e-12)


def test_a_factory_calibration_moves_the_flange_and_is_inverted_exactly(shared_data):
    nominal = game.arm_model("ur5")
    calibrated, q = nominal.calibrated(origins_from_file(shared_data / "ur5_cb3_calibration.yaml")), random_joints(2000)
    flanges = calibrated.forward(q)
    assert 0.006 < np.linalg.norm((flanges - nominal.forward(q))[:, :3, 3], axis=1).max() < 0.009
    for row, flange in zip(q[:40], flanges, strict=False):
        assert np.abs(calibrated.forward(calibrated.best_solution(flange, row)) - flange).max() < 1e-9


@pytest.mark.parametrize(
    ("call", "value", "complaint"),
    [
        ("forward", [0] * 5, "6 joints"),
        ("forward", 1.0, "6 joints"),
        ("forward", [0, 0, np.nan, 0, 0, 0], "finite"),
        ("forward", [[0] * 6, [np.inf] * 6], "finite"),
        ("forward", "home", "numbers"),
        ("inverse", np.eye(3), "4 x 4"),
        ("inverse", np.diag([2.0, 1, 1, 1]), "rigid"),
        ("frames", np.zeros(5), "6 joints"),
        ("jacobian", np.zeros((2, 6)), "6 joints"),
        ("inverse", np.diag([-1.0, 1, 1, 1]), "rigid"),
        ("inverse", pose((np.nan, 0, 0)), "finite"),
        ("inverse", pose((0.3, 0, 0)).T, "last row"),
    ],
)
def test_bad_input_is_named(call, value, complaint):
    with pytest.raises(game.InputError, match=complaint):
        getattr(game.arm_model("ur5"), call)(value)


def test_empty_batches_give_empty_answers(model):
    assert model.forward(np.empty((0, 6))).shape == (0, 4, 4)
    assert model.inverse(np.empty((0, 4, 4))).shape == (0, 8, 6)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.tuples(*[st.sampled_from([0, np.pi, -np.pi, np.pi / 2]) | st.floats(-4, 4)] * 3))
def test_rotations_agree_with_scipy(angles):
    theirs, ours = Rotation.from_euler("xyz", angles), pose((1, 2, 3), angles)
    assert ours[:3, :3] == pytest.approx(theirs.as_matrix(), abs=1e-12)
    assert rotation_matrix(theirs.as_rotvec()) == pytest.approx(theirs.as_matrix(), abs=1e-12)
    assert Rotation.from_rotvec(rotation_vector(ours)).approx_equal(theirs, atol=1e-9)
    assert inverted(ours) @ ours == pytest.approx(np.eye(4), abs=1e-12)
