import numpy as np
import pytest

import game
from game.modelling.catalogue import built
from game.scenario.arms import arm_type
from game.survey.surface import near_any
from tests.sites import hazards, make_site

ARMS = ["ur3", "ur5", "ur10", "ur3e", "ur5e", "ur10e"]


@pytest.mark.parametrize("name", ARMS)
def test_kinematics_agree_with_ur_analytic_ik(name, oracle):
    theirs, ours = getattr(oracle("ur_analytic_ik"), name), game.arm_model(name)
    for q in np.random.default_rng(0).uniform(-3, 3, (50, 6)):
        flange = theirs.forward_kinematics(*q)
        assert ours.forward(q) == pytest.approx(flange, abs=1e-9)
        solutions = ours.inverse(flange)
        for solution in [q, *theirs.inverse_kinematics(flange)]:
            assert np.abs(np.sin((solutions - np.ravel(solution)) / 2)).max(axis=1).min() < 1e-5


@pytest.mark.parametrize("name", ARMS)
def test_the_drawn_links_lie_in_their_capsules(name):
    """The capsules were fitted to the maker's meshes, from which ours differ by a few millimetres."""
    for link, capsules in enumerate(arm_type(name).capsules):
        points = np.vstack([surface.points for surface in built(f"{name}-{link}").surfaces()])
        assert near_any(points, capsules, 0.006).all()


@pytest.mark.parametrize("name", ARMS)
def test_a_pair_stands_clear_on_the_platform_and_can_move(name):
    arms = [{"name": side, "model": name, "tool": "gripper"} for side in ("left", "right")]
    site = make_site(arms=arms, platform={"xyz": [0, 0, 5]})
    assert hazards(site) == []
    goal = site.start + np.radians([30, 10, 40, 10, 10, 10] + [0] * 6)
    assert game.plan(site, site.start, goal).end == pytest.approx(goal)
