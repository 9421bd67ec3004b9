import numpy as np
import pytest

import game
from game.planning.retreat import SLIP, plan_retreat
from game.safety.limits import point_speeds
from game.safety.proof import hazard_standing_at
from tests.sites import REACHING, arm, ball, beside, kinds, make_site


@pytest.mark.parametrize("seed", range(8))
def test_a_retreat_is_slow_and_shrinks_no_gap_that_is_too_small(seed):
    rng, arms = np.random.default_rng(seed), [arm(tool="gripper")]
    way = np.array([-1, *rng.uniform(-0.5, 0.5, 2)])
    line = ball(
        "line", "A", beside(make_site(arms=arms), "left-gripper", rng.uniform(0.15, 0.4), way / np.linalg.norm(way))
    )
    site = make_site([line, ball("bolt", "earth", beside(make_site(), "left.forearm", 0.03, (0, 0, 1)))], arms=arms)
    assert "breach" in kinds(site)
    retreat = plan_retreat(site, REACHING)
    excess = (
        np.array([site.geometry.gaps(q) for q in retreat.position(retreat.close_times(0.002))])
        - site.requirements.floors
    )
    assert (np.minimum(excess, 0) >= np.minimum(np.maximum.accumulate(excess), 0) - SLIP).all()
    assert point_speeds(site, retreat, site.arm_limbs)[1].max() <= 0.08
    assert hazard_standing_at(site, retreat.end) is None


def test_an_arm_that_is_clear_has_nowhere_to_retreat_from():
    with pytest.raises(game.PlanningError, match="already clear"):
        plan_retreat(make_site([ball("line", "A", (3, 0, 0))]), REACHING)


def test_joints_that_may_not_move_do_not():
    site = make_site([ball("line", "A", beside(make_site(), "left.wrist_3", 0.35, (-1, 0, 0)))])
    retreat = plan_retreat(site, REACHING, movable=np.array([0.0, 1, 1, 0, 0, 0]))
    assert (retreat.peak(1) > 1e-9).tolist() == [False, True, True, False, False, False]
