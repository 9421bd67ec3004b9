"""The shipped job, step by step, against what a crew would insist on."""

import numpy as np
import pytest

import game
from game.planning.steps import plan_job
from game.safety.solids import Role
from game.scenario.movables import Seated


@pytest.fixture(scope="module")
def site():
    return game.Worksite.load("arrester")


@pytest.fixture(scope="module")
def stages(site):
    return [stage for step in plan_job(site, site.start, seed=2) for stage in step]


def test_it_ends_with_the_new_unit_bolted_on_and_all_else_as_it_was(site, stages):
    state, changed = stages[-1].site.state, {"arrester-a": Seated("old-stand"), "new-arrester": Seated("mount-a")}
    assert state.places == {**site.state.places, **changed}
    assert not state.unbolted
    assert not stages[-1].site.permits


def test_each_motion_starts_where_the_last_ended_and_ends_at_rest(site, stages):
    q = site.start
    for stage in stages:
        assert stage.trajectory.start == pytest.approx(q, abs=1e-6)
        assert np.abs(stage.trajectory.velocity([0, stage.trajectory.duration])).max() < 1e-6
        q = stage.trajectory.end


def test_arms_and_grippers_stay_400_mm_from_all_that_is_bare_and_live(site, stages):
    assert site.scenario.rules.name == "cn-10kv"
    least = np.inf
    for stage in stages:
        solids, potentials = stage.site.solids, stage.site.circuit.potentials
        bodies = [k for k, solid in enumerate(solids) if solid.role is Role.BODY]
        live = [k for k, solid in enumerate(solids) if potentials[k].is_live and not solid.covered]
        assert not set(bodies) & set(live)
        for q in stage.trajectory.position(stage.trajectory.close_times(0.03)):
            least = min(least, stage.site.geometry.gaps(q)[np.ix_(bodies, live)].min())
    assert 0.42 <= least < 0.5
