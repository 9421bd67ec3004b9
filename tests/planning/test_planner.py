import numpy as np
import pytest

import game
from game.kinematics.frames import pose
from game.planning.timing import JointLimits, flowing_through
from game.safety.proof import first_hazard
from tests.sites import REACHING, arm, ball, bar, beside, make_site

BASE = np.eye(6)[0]
LEFT, RIGHT = REACHING + 1.3 * BASE, REACHING - 1.3 * BASE


@pytest.fixture
def benchmark(oracle):
    oracle("pinocchio"), oracle("ompl")
    from benchmarks import planning

    return planning


@pytest.fixture(scope="module")
def post():
    """A live post stands where the arm would swing from LEFT to RIGHT."""
    return make_site([bar("post", "A", (-0.85, 0, -1), (-0.85, 0, 2))])


def test_pole_top_plans_are_clear_by_coal_and_within_limits(benchmark):
    problems, oracles, solved = list(benchmark.pole_top_problems(seed=3, count=10)), {}, 0
    for site, moved, start, goal in problems:
        plan, _ = benchmark.our_plan(site, start, goal, seed=0)
        if plan is None:
            assert benchmark.ompl_path(site, moved, start, goal, seconds=0.5) is None
            continue
        solved += 1
        if site not in oracles:
            near = site.geometry.gaps(site.start) < 3
            oracles[site] = benchmark.Oracle(
                site, np.where(near, site.requirements.floors, site.requirements.floors.min())
            )
        assert oracles[site].first_hazard(plan, step=0.06) is None
        assert np.array([plan.start, plan.end]) == pytest.approx(np.array([start, goal]))
        assert np.abs(plan.velocity([0, plan.duration])).max() < 1e-9
        assert JointLimits.of(site).strain(plan) <= 1.001
        assert plan.of_arm(1 - moved).peak(1).max() < 1e-9
    assert solved >= 6


def test_the_same_seed_gives_the_same_plan(post):
    one, again, other = (game.plan(post, LEFT, RIGHT, seed) for seed in (7, 7, -8))
    assert np.array_equal(one.coefficients, again.coefficients)
    assert not np.array_equal(one.coefficients, other.coefficients)
    assert first_hazard(post, game.quintic([LEFT, RIGHT], [0, 5])).hazard.part == "post"
    assert post.gap(one.position(np.linspace(0, one.duration, 5000))).min() >= 0.42


def test_both_arms_are_planned_at_once_around_each_other():
    site = make_site(arms=[arm(tool="gripper"), arm("right", (-1.05, 0, 0), tool="gripper")], rules="contact-only")
    start, goal = np.r_[LEFT, LEFT - np.pi * BASE], np.r_[RIGHT, RIGHT - np.pi * BASE]
    assert first_hazard(site, game.quintic([start, goal], [0, 9])).hazard.kind.value == "collision"
    plan = game.plan(site, start, goal)
    gaps = [site.geometry.gaps(q) - site.requirements.floors for q in plan.position(plan.close_times(0.005))]
    assert np.min(gaps) > 0
    assert plan.end == pytest.approx(goal)


def test_a_pose_is_reached_by_another_solution_when_the_nearest_is_blocked():
    free = make_site(rules="contact-only")
    site = make_site([ball("bolt", "earth", beside(free, "left.upper_arm", -0.02, (0, 0, 1)))], "contact-only")
    target = free.tip_pose(0, REACHING)
    plan = game.plan_to_pose(site, REACHING + np.array([0, 0.6, 0, 0, 0, 0]), "left", target)
    assert site.tip_pose(0, plan.end) == pytest.approx(target)
    assert np.abs(plan.end - REACHING).max() > 1


def test_a_short_detour_is_preferred_to_a_far_solution_in_plain_sight():
    free = make_site(rules="contact-only")
    site = make_site([ball("bolt", "earth", beside(free, "left.wrist_3", -0.005, (-1, 0, 0)))], "contact-only")
    start, goal = REACHING + 0.4 * BASE, REACHING - 0.4 * BASE
    assert first_hazard(site, game.quintic([start, goal], [0, 5])).hazard.part == "bolt"
    assert game.plan_to_pose(site, start, "left", free.tip_pose(0, goal)).end == pytest.approx(goal)


def test_a_plan_to_where_the_arm_stands_takes_no_time(post):
    assert game.plan(post, LEFT, LEFT).duration == 0


@pytest.mark.parametrize(
    ("start", "goal", "complaint"),
    [
        (
            REACHING,
            LEFT,
            r"start is not clear: breach: left arm's wrist_3 is \d+ mm from post where 420 mm .* mm short",
        ),
        (LEFT, REACHING, "goal is not clear: breach"),
        (LEFT, [np.nan] * 6, "goal must be finite"),
        ([0] * 12, LEFT, "start must hold 6 angles"),
        (LEFT, None, "goal must"),
        (LEFT, LEFT + 2 * np.pi * BASE, "base joint is beyond ±360°"),
    ],
)
def test_a_refusal_names_its_cause(post, start, goal, complaint):
    with pytest.raises(game.PlanningError, match=complaint):
        game.plan(post, start, goal)


@pytest.mark.parametrize(
    ("name", "target", "complaint"),
    [
        ("left", pose((3, 0, 0)), "out of the left arm's reach: its flange would be 3.000 m"),
        ("left", pose((-0.6, 0, 0.4)), "none of the 8 inverse solutions .* from post"),
        ("lefty", np.eye(4), "did you mean 'left'"),
        ("left", np.eye(3), "4 x 4"),
    ],
)
def test_a_refused_pose_names_its_cause(post, name, target, complaint):
    with pytest.raises(game.PlanningError, match=complaint):
        game.plan_to_pose(post, LEFT, name, target)


def test_a_goal_that_cannot_be_got_to_is_refused_with_what_is_in_the_way():
    stops = [ball(name, "earth", (0, y, 0.089)) for name, y in (("stop", -0.2), ("other-stop", 0.2))]
    with pytest.raises(game.PlanningError, match=r"no clear path was found; .* left arm's upper_arm touches stop"):
        game.plan(make_site(stops, "contact-only"), LEFT, RIGHT)


def test_onward_paths_take_well_under_the_time_of_stopping_at_each_waypoint(benchmark):
    assert np.median(list(benchmark.duration_ratios(seed=0, count=60))) <= 0.65


@pytest.mark.parametrize("seed", range(10))
def test_a_timed_path_keeps_its_limits_and_is_smooth(seed):
    rng, limits = np.random.default_rng(seed), JointLimits(1.0, 1.5)
    path = rng.normal(0, rng.choice([1e-3, 0.1, 2], (8, 1)), (8, 12)).cumsum(axis=0)
    timed = flowing_through(path, limits)
    t, knots = np.linspace(0, timed.duration, 20_000), timed.times[1:-1]
    assert np.abs(timed.velocity(t)).max() <= 1 + 1e-9
    assert np.abs(timed.acceleration(t)).max() <= 1.5 + 1e-6
    assert timed.acceleration(knots - 1e-9) == pytest.approx(timed.acceleration(knots + 1e-9), abs=1e-4)
    assert np.array([timed.start, timed.end]) == pytest.approx(path[[0, -1]])
