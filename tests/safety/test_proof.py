"""The proof, the monitor and the proof of stops, against dense sampling."""

import numpy as np
import pytest

import game
from game.kinematics.frames import shifted, transformed
from game.kinematics.trajectory import linear
from game.planning.direct import straight_to
from game.safety.monitor import Monitor
from game.safety.proof import first_hazard
from game.safety.stopping import Stopping, unsafe_stop
from tests.sites import REACHING, arm, ball, bar, beside, from_tip, make_site

BARE = {"rules": "contact-only", "margin": {"tracking": 0, "calibration": 0}}
BASE = np.eye(6)[0]


@pytest.fixture
def benchmark(oracle):
    oracle("pinocchio")
    from benchmarks import proof

    return proof


def test_no_random_motion_that_is_called_clear_shows_a_hazard_to_coal(benchmark):
    verdicts = benchmark.random_motions(seed=1, count=160)
    assert set(verdicts) <= {("clear", "clear"), ("hazard", "hazard"), ("hazard", "clear")}
    assert verdicts["hazard", "hazard"] >= 40
    assert verdicts["clear", "clear"] >= 40
    assert verdicts["hazard", "clear"] <= 3


@pytest.mark.parametrize("seed", range(6))
def test_a_graze_is_found_where_joints_work_against_each_other(seed):
    """The tool keeps its orientation along a line, so its true speed is far below the sum over the joints."""
    rng, arms = np.random.default_rng(seed), [arm(tool="clamp-rod")]
    free = make_site(arms=arms, **BARE)
    motion = straight_to(free, REACHING, 0, shifted(free.tip_pose(0, REACHING), [0, *rng.uniform(0.05, 0.2, 2)]))
    passing = free.tip_pose(0, motion.position(rng.uniform(0.3, 0.7) * motion.duration))

    def site(gap):
        return make_site([ball("pin", "A", transformed(passing, (0, 0, 0.022 + gap)), 0.001)], arms=arms, **BARE)

    times = np.linspace(0, motion.duration, 5000)
    least = site(0.01).gap(motion.position(times)).min()
    assert first_hazard(site(0.01 - least - 0.0002), motion).hazard.part == "pin"
    assert first_hazard(site(0.01 - least + 0.0005), motion) is None


def test_near_misses_are_not_refused(benchmark):
    assert benchmark.refused_near_misses(seed=1, count=15) == 0


def wire_in_the_rods_way(**rules):
    arms = [arm(tool="clamp-rod")]
    through = from_tip(make_site(arms=arms), (0, 0, -0.3))
    return make_site(
        [bar("wire", "A", through - (0, 0, 1), through + np.array([0, 0, 1]), 0.004)], arms=arms, **rules
    ), through


@pytest.mark.parametrize("seconds", [0.008, 2.0])
def test_a_wire_crossed_between_two_rows_is_found_with_its_time(seconds):
    site, _ = wire_in_the_rods_way(**BARE)
    motion = linear([REACHING - 0.3 * BASE, REACHING + 0.7 * BASE], [0, seconds])
    times = np.linspace(0, seconds, 20_001)
    touching = times[site.gap(motion.position(times)) < 0]
    assert min(site.gap(motion.start), site.gap(motion.end)) > 0.2
    monitor = Monitor(site)
    (event,) = monitor.follow(motion, timed=False)
    assert (event.hazard.kind.value, event.hazard.link, event.hazard.part) == ("contact", "left-clamp-rod", "wire")
    assert event.time == pytest.approx(touching[0], abs=3e-4 * seconds)
    assert event.until == pytest.approx(touching[-1], abs=2e-3 * seconds)
    assert monitor.least_gap == pytest.approx(site.gap(REACHING), abs=5e-4)
    assert event.hazard.gap == pytest.approx(site.gap(REACHING), abs=5e-4)


def test_the_curve_is_judged_and_not_the_line_between_its_waypoints():
    site, _ = wire_in_the_rods_way(**BARE)
    ends = [REACHING - 0.3 * BASE, REACHING - 0.2 * BASE]
    assert first_hazard(site, game.quintic(ends, [0, 4])) is None
    assert first_hazard(site, game.quintic(ends, [0, 4], [0.5 * BASE, 0 * BASE])).hazard.part == "wire"


def test_frames_of_any_length_give_the_same_events():
    site = make_site([ball("line", "A", beside(make_site(), "left.wrist_3", -0.01, (-1, 0, 0)))])
    motion = linear([REACHING - 2 * BASE, REACHING + 2 * BASE], [0, 4])
    whole, by_frames = Monitor(site), Monitor(site)
    whole.follow(motion)
    for start in np.arange(0, 4, 0.1):
        by_frames.follow(linear(motion.position([start, start + 0.1]), [0, 0.1]), start)
    assert {event.hazard.kind.value for event in whole.events} == {"breach", "flashover_risk", "contact"}
    first, second = (
        {event.hazard.key: (event.time, event.until, event.hazard.gap) for event in monitor.events}
        for monitor in (whole, by_frames)
    )
    assert first.keys() == second.keys()
    for key, values in first.items():
        assert second[key] == pytest.approx(values, abs=0.005)


def test_noise_on_a_threshold_is_one_event():
    site = make_site([ball("line", "A", beside(make_site(), "left.wrist_3", 0.42, (-1, 0, 0)))])
    rows = REACHING + np.random.default_rng(0).normal(0, 2e-4, (200, 6))
    assert len(Monitor(site).follow(linear(rows, np.arange(200) * 0.008))) == 1


def sampled_stops(motion, stopping, rng, count=20_000):
    """Places that one arm can come to: on along the tangent while it waits, and then while it brakes."""
    times = rng.uniform(0, motion.duration, count)
    speeds = motion.velocity(times)
    reach = stopping.wait + np.abs(speeds).max(axis=1) / (2 * stopping.deceleration)
    return motion.position(times) + speeds * (reach * np.minimum(rng.uniform(0, 2, count), 1))[:, None]


def test_the_proof_of_stops_agrees_with_sampled_stops():
    rng, stopping, verdicts = np.random.default_rng(0), Stopping(0.1, 0.5, 0.1), []
    while len(verdicts) < 24:
        motion = game.quintic(
            REACHING + rng.normal(0, 0.3, (3, 6)), [0, 1.5, 3], [0 * BASE, rng.normal(0, 0.4, 6), 0 * BASE]
        )
        stops = sampled_stops(motion, stopping, rng)
        flange = game.arm_model("ur5").forward(stops[rng.integers(len(stops))])[:3, 3]
        site = make_site([ball("line", "A", flange + rng.normal(0, 0.15, 3))], "contact-only")
        if first_hazard(site, motion) is None and (spare := site.clearance(stops).min()) < 0.06:
            refusal = unsafe_stop(site, motion, stopping)
            assert (
                refusal is not None
                if spare < 0
                else (refusal is None or spare < 0.002 or refusal.hazard.part != "line")
            )
            verdicts.append(refusal is None)
    assert 4 <= sum(verdicts) <= 20


def test_the_other_arm_may_stop_later():
    """Two arms that follow each other closely are clear in step, and not if the leader stops first."""
    site = make_site(arms=[arm(tool="clamp-rod"), arm("right", (0, -0.45, 0), tool="clamp-rod")], rules="contact-only")
    start = np.r_[REACHING, REACHING]
    motion = game.quintic([start, start + 0.55 * np.r_[BASE, BASE]], [0, 2])
    assert unsafe_stop(site, motion, Stopping(0.0, 100.0, 0.0)) is None
    assert unsafe_stop(site, motion, Stopping(0.0, 100.0, 1.0)).hazard.kind.value == "collision"
