"""Replacing the trajectory under way, as the guard does with every frame."""

import numpy as np
import pytest

from game.planning.splicing import onward, spliced
from game.ur.protocol import RefusedError
from tests.ur.rig import SERIES, assert_on_path, assert_stays, under_way

ASIDE = np.resize([0.1, -0.1, 0.1, 0, 0.2, 0], 12)


def veering(trajectory, at, nudge=0.0):
    return onward(trajectory.position(at) + nudge, trajectory.velocity(at), ASIDE, 0.4, 0.2, 1.5)


@SERIES
def test_the_arms_go_over_to_the_new_trajectory_without_a_jolt(models):
    rig, first = under_way(models)
    since, at = rig.now, rig.read().progress + 0.03
    second = veering(first, at)
    assert rig.link.splice(at, second)
    reading = rig.until_at_rest()
    assert reading.arrived and reading.in_control
    assert rig.q == pytest.approx(second.end, abs=1e-5)
    assert_on_path(rig, spliced(first, at, second, 0.0), 1e-3)
    times, _, qd = (rows[::8] for rows in rig.trace(since))
    assert np.abs(np.diff(qd, axis=0) / np.diff(times)[:, None]).max() < 1.1 * second.peak(2).max()


def test_one_that_comes_too_late_changes_nothing():
    rig, first = under_way()
    at = rig.read().progress + 0.02
    rig.run(0.04)
    assert not rig.link.splice(at, veering(first, at))
    rig.until_at_rest()
    assert rig.q == pytest.approx(first.end, abs=1e-5)
    assert not rig.link.splice(first.duration, veering(first, first.duration))
    assert_stays(rig)


def test_one_cannot_undo_a_stop():
    rig, first = under_way()
    at = rig.read().progress + 0.02
    rig.link.stop()
    assert not rig.link.splice(at, veering(first, at))
    assert not rig.until_at_rest().arrived


def test_one_that_jumps_in_position_or_speed_is_refused():
    rig, first = under_way()
    at = rig.read().progress + 0.02
    for jumping in (veering(first, at, 1e-4), onward(first.position(at), ASIDE, ASIDE, 0.1, 0.1, 1.5)):
        with pytest.raises(RefusedError, match="smoothly"):
            rig.link.splice(at, jumping)
    assert rig.until_at_rest().arrived
    assert_on_path(rig, first)
