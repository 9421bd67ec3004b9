import numpy as np
import pytest
from scipy.interpolate import BPoly

import game
from game.errors import UnreachableError
from game.kinematics.cartesian import circle, follow, line
from game.kinematics.frames import pose, shifted
from game.kinematics.trajectory import joined, linear

UR5 = game.arm_model("ur5")
BENT = np.array([0.3, -1.4, 1.7, -1.9, -1.5, 0.2])
TOOL = pose((0, 0, 0.2))


def random_quintic(seed):
    rng = np.random.default_rng(seed)
    times, knots = np.r_[0, rng.uniform(0.2, 2, 4).cumsum()], rng.normal(size=(3, 5, 6))
    return game.quintic(knots[0], times, *knots[1:]), BPoly.from_derivatives(times, knots.swapaxes(0, 1))


@pytest.mark.parametrize("seed", range(5))
def test_general_end_conditions_agree_with_scipy(seed):
    ours, theirs = random_quintic(seed)
    t = np.linspace(0, ours.duration, 200)
    for order, sampled in enumerate((ours.position, ours.velocity, ours.acceleration)):
        assert sampled(t) == pytest.approx(theirs(t, order), abs=1e-8)
        assert sampled(t[17]) == pytest.approx(theirs(t[17], order), abs=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_peaks_bound_the_curve_tightly(seed):
    ours, theirs = random_quintic(seed)
    for order in (1, 2):
        sampled = np.abs(theirs(np.linspace(0, ours.duration, 20_000), order)).max(axis=0)
        assert (sampled <= ours.peak(order) + 1e-9).all()
        assert (ours.peak(order) < 1.03 * sampled).all()


def test_all_joints_arrive_together_and_at_rest():
    waypoints, times = np.random.default_rng(0).normal(size=(4, 6)), [0, 1, 3, 3.5]
    path = game.quintic(waypoints, times)
    assert path.duration == 3.5
    assert path.position(times) == pytest.approx(waypoints)
    assert np.abs([path.velocity(times), path.acceleration(times)]).max() < 1e-10
    assert path.position(2) == pytest.approx(waypoints[1:3].mean(axis=0))
    assert path.velocity(2) == pytest.approx(1.875 * (waypoints[2] - waypoints[1]) / 2)


def test_it_stands_still_outside_its_times_and_waits_for_a_late_start():
    path = game.quintic([[1.0], [2.0]], [2, 3], velocities=1.0)
    assert path.position([-5, 1, 9]).ravel() == pytest.approx([1, 1, 2])
    assert not path.velocity([-5, 1, 9]).any()


def test_joined_and_stretched_keep_the_path():
    there_and_back = joined([linear([[0.0], [2.0]], [0, 1]), linear([[2.0], [0.0]], [5, 7])]).stretched(2)
    assert there_and_back.position([1, 2, 4, 6]).ravel() == pytest.approx([1, 2, 1, 0])


@pytest.mark.parametrize(
    ("waypoints", "times", "complaint"),
    [
        ([[0.0]], [0], "two or more rows"),
        ([[0], [1]], [0, 1, 2], "2 waypoints need 2 times"),
        ([[0], [1]], [1, 1], "increase"),
        ([[0], [1]], [-1, 1], "start at 0"),
        ([[0], [np.nan]], [0, 1], "finite"),
        ([[0, 1], [1]], [0, 1], "array of numbers"),
    ],
)
def test_bad_waypoints_are_named(waypoints, times, complaint):
    with pytest.raises(game.InputError, match=complaint):
        game.quintic(waypoints, times)


def tips_along(trajectory):
    return UR5.forward(trajectory.position(np.linspace(0, trajectory.duration, 3001))) @ TOOL


@pytest.mark.parametrize("seed", range(6))
def test_a_line_is_straight_within_a_tenth_of_a_millimetre(seed):
    rng, start = np.random.default_rng(seed), UR5.forward(BENT) @ TOOL
    end = shifted(start @ pose(rpy=rng.uniform(-0.4, 0.4, 3)), step := rng.uniform(-0.15, 0.15, 3))
    tips = tips_along(follow(UR5, TOOL, BENT, line(start, end)))
    off_line = np.cross(tips[:, :3, 3] - start[:3, 3], step / np.linalg.norm(step))
    assert np.linalg.norm(off_line, axis=1).max() < 1e-4
    assert tips[-1] == pytest.approx(end, abs=1e-9)


def test_a_circle_is_round_and_smooth_and_ends_on_its_own_branch():
    start = UR5.forward(BENT) @ TOOL
    centre = start[:3, 3] + (0, 0, 0.12)
    path = follow(UR5, TOOL, BENT, circle(start, centre, np.array([1.0, 0, 0])))
    offsets = tips_along(path)[:, :3, 3] - centre
    assert np.abs(np.hypot(offsets[:, 1], offsets[:, 2]) - 0.12).max() < 1e-4
    assert np.abs(offsets[:, 0]).max() < 1e-4
    assert np.ptp(offsets[:, 1]) == pytest.approx(0.24, abs=1e-4)
    assert path.end == pytest.approx(BENT)
    knots = path.times[1:-1]
    assert path.acceleration(knots - 1e-9) == pytest.approx(path.acceleration(knots + 1e-9), abs=1e-3)


def test_a_line_crosses_pi_without_wrapping():
    q = np.r_[3.0, BENT[1:]]
    start, end = UR5.forward([q, np.r_[3.4, BENT[1:]]]) @ TOOL
    assert follow(UR5, TOOL, q, line(start, end)).end[0] == pytest.approx(3.4)


@pytest.mark.parametrize(
    ("q", "goal", "complaint"),
    [
        (BENT, None, "out of reach after"),
        ([0.3, -1.4, 1.7, -1.9, 0.02, 0.2], [0.3, -1.4, 1.7, -1.9, -0.02, 0.2], "singularity"),
        ([6.1, *BENT[1:]], [6.5, *BENT[1:]], "base joint reaches its limit"),
    ],
)
def test_a_line_that_would_need_a_jump_is_refused(q, goal, complaint):
    start = UR5.forward(q) @ TOOL
    end = shifted(start, (-1, 0, 0)) if goal is None else UR5.forward(goal) @ TOOL
    with pytest.raises(UnreachableError, match=complaint):
        follow(UR5, TOOL, np.array(q), line(start, end))
