"""The search's single-precision judge, against the proof."""

import numpy as np
import pytest

import game
from game.kinematics.trajectory import linear, standing
from game.planning.groups import by_limbs, groups_of
from game.planning.search import paths
from game.planning.search_kernel import find_path
from game.safety.proof import first_approach
from tests.sites import REACHING, arm, bar, make_site


def clutter(rng):
    """Thin wires and plates, which a sample would easily step over, around two arms with tools."""
    places = rng.uniform(0.45, 1.3, (8, 3)) * rng.choice([-1, 1], (8, 3))
    parts = [
        bar(f"{k}", "A", at - half, at + half, 0.001)
        for k, (at, half) in enumerate(zip(places, rng.normal(0, 0.3, (5, 3)), strict=False))
    ]
    for at in places[5:]:
        plate = {"centre": at.tolist(), "size": [0.4, 0.3, 0.002], "rpy_deg": rng.uniform(-90, 90, 3).tolist()}
        parts.append({"name": f"{len(parts)}", "potential": "earth", "box": plate})
    arms = [arm(tool="clamp-rod"), arm("right", (0, -0.8, 0), "ur5e", tool="gripper")]
    return make_site(parts, "contact-only", arms, margin={"tracking": 0, "calibration": 0})


def clear_edges(rng, site, count):
    """Between clear poses, with one arm moving or both."""
    while count:
        start = rng.uniform(-3, 3, len(site.start))
        moves = np.repeat([[1, 0], [0, 1], [1, 1]][count % 3], 6)
        goal = np.clip(start + moves * rng.normal(0, rng.choice([0.3, 1.5]), len(start)), *site.joint_limits.T)
        if all(first_approach(site, standing(q), 0.002) is None for q in (start, goal)):
            count -= 1
            yield start, goal


def assert_direct_edges_agree(rng, site, count):
    groups, verdicts = tuple(groups_of(site)), []
    for start, goal in clear_edges(rng, site, count):
        edge = linear([start, goal], [0, 1])
        verdicts.append(len(find_path(groups, site.joint_limits, start, goal[None], 0.0005, 0.0, 0.0, 0, 0)[0]) == 2)
        if verdicts[-1]:
            assert first_approach(site, edge, 0.0003) is None
        else:
            assert first_approach(site, edge, 0.0007) is not None
    assert 0.1 < np.mean(verdicts) < 0.95


@pytest.mark.parametrize("seed", range(4))
def test_an_edge_among_thin_parts_is_judged_as_the_proof_judges_it(seed):
    rng = np.random.default_rng(seed)
    assert_direct_edges_agree(rng, clutter(rng), 400)


def test_an_edge_at_the_pole_top_is_judged_as_the_proof_judges_it():
    assert_direct_edges_agree(np.random.default_rng(0), game.Worksite.load("arrester"), 150)


def test_paths_of_an_arm_of_balls_keep_the_room_that_they_claim(shared_data, oracle):
    oracle("pinocchio")
    from benchmarks.motion_bench import problems

    corners, rooms = [], []
    for problem in problems(every=20):
        site = problem.site
        path, room = next(paths(site, problem.start, problem.goal[None], seed=0))
        checks = site.checks._replace(floors=site.checks.floors + by_limbs(groups_of(site), room))
        assert first_approach(site, linear(path, np.arange(len(path))), 0.00015, checks) is None
        assert np.array_equal(path[[0, -1]], [problem.start, problem.goal])
        corners.append(len(path))
        rooms.append(room.max())
    assert len(corners) >= 30
    assert np.median(corners) > 2
    assert np.median(rooms) == pytest.approx(0.008)


def test_paths_of_two_arms_keep_the_room_that_they_claim_and_leave_a_still_arm_still():
    rng = np.random.default_rng(0)
    site, solved = clutter(rng), 0
    for start, goal in clear_edges(rng, site, 60):
        for path, room in list(paths(site, start, goal[None], seed=0, patient=False))[:1]:
            checks = site.checks._replace(floors=site.checks.floors + by_limbs(groups_of(site), room))
            assert first_approach(site, linear(path, np.arange(len(path))), 0.00015, checks) is None
            assert (path[:, start == goal] == start[start == goal]).all()
            assert (np.clip(path, *site.joint_limits.T) == path).all()
            solved += 1
    assert solved >= 55


@pytest.mark.parametrize("seed", range(5))
def test_a_plan_keeps_more_than_it_must_from_what_is_live(seed):
    site, turn = make_site([bar("post", "A", (-0.85, 0, -1), (-0.85, 0, 2))]), 1.5 * np.eye(6)[0]
    plan = game.plan(site, REACHING + turn, REACHING - turn, seed)
    assert 0.025 < site.clearance(plan.position(np.linspace(0, plan.duration, 2000))).min() < 0.3
