import random

import numpy as np
import pytest

from game.ur.emulator.controller import HOME
from game.ur.limits import Limits
from tests.ur.faults import assert_safe_stop, braking_delay, directions, run_fault
from tests.ur.rig import Rig, distance_to_path, swing

START = np.tile(HOME, 2)


@pytest.mark.parametrize("seed", range(200))
def test_a_fault_during_motion_stops_both_arms_for_good(seed):
    outcome = run_fault(seed, swing(START))
    assert braking_delay(outcome, outcome.arm) is not None
    assert_safe_stop(outcome)


def test_the_harness_notices_an_arm_that_brakes_late():
    def late_stop(rig, arm, rng):
        rig.run(0.12)
        rig.controllers[arm].safety_stop()

    with pytest.raises(AssertionError, match="began to brake after"):
        assert_safe_stop(run_fault(1, swing(START), fault=late_stop))


@pytest.mark.parametrize("seed", range(24))
def test_split_frames_and_short_delays_cause_no_stop_and_no_racing(seed):
    rng = random.Random(seed)
    rig = Rig([rng.choice(["ur5", "ur5e"])] * 2)
    for cable in rig.cables:
        cable.to_arm.split = cable.from_arm.split = lambda length: rng.randint(0, length)
    trajectory = swing(START)
    rig.engaged().link.follow(trajectory)
    # The wait counts from the last packet that got through, which is up to two cycles and a split before the delay.
    longest = Limits().watchdog_wait - 2 * rig.link.period - 0.004
    for _ in range(4):
        rig.run(rng.uniform(0.15, 0.3))
        until = rig.now + rng.choice([longest, rng.uniform(0.02, longest)])
        for direction in directions(rng.choice(rig.cables), rng):
            direction.stalled_until = until
    reading = rig.until_at_rest()
    assert reading.arrived and reading.in_control, reading.stop_reason
    _, q, qd = rig.trace()
    assert np.abs(qd).max() < 1.1 * trajectory.peak(1).max()
    assert distance_to_path(trajectory.of_arm(0), q[::8, :6])[0].max() < 0.004


@pytest.mark.parametrize("model", ["ur5", "ur5e"])
def test_setpoints_that_keep_coming_but_late_are_not_replayed(model):
    rig = Rig([model]).engaged()
    rig.link.follow(swing(rig.start))
    rig.run(0.3)
    for _ in range(40):  # Never a gap that the watchdog would notice by itself.
        rig.cables[0].to_arm.delay += 0.004
        rig.run(0.008)
    assert "setpoints stopped arriving" in rig.read().stop_reason


def test_a_steady_delay_that_begins_and_ends_does_not_jerk_the_arm():
    rig = Rig(["ur5e"]).engaged()
    trajectory = swing(rig.start)
    rig.link.follow(trajectory)
    for delay in (0.04, 0.0):
        rig.run(0.4)
        rig.cables[0].to_arm.delay = delay
    assert rig.until_at_rest().arrived
    # The tangent leaves the curve a little, and the way back adds to the plan's acceleration, but less than a stop.
    jerkiest = np.abs(np.diff(rig.trace()[2], axis=0)).max() / 0.002
    assert jerkiest < trajectory.peak(2).max() + Limits().stop_deceleration
