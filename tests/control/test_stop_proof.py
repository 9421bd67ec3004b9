"""The proof of every stop, against stops that are sampled one by one."""

import numpy as np
import pytest

from game.kinematics.trajectory import Trajectory, quintic
from game.planning.splicing import onward, spliced
from game.safety.proof import SPARE
from game.safety.stopping import Stopping, stops_are_plainly_clear, unsafe_stop
from tests.control.hostile import site_for

STOPPING = Stopping(0.08, 4.0, 0.15)


def swerving(rng, q):
    """Either a curve, or short pieces whose acceleration jumps, as the guard's do."""
    v = rng.normal(0, 0.12, 12)
    if rng.random() < 0.5:
        return quintic([q, q + 0.4 * v + rng.normal(0, 0.02, 12)], [0, 0.5], [v, 0 * v])
    motion = Trajectory(np.zeros(1), np.zeros((0, 6, 12)))
    for k in range(6):
        piece = onward(q, v, v + rng.uniform(-0.04, 0.04, 12), 0.03, 0.03, 1.5)
        motion = spliced(motion, 0.03 * k, piece, 0.0) if k else piece
        q, v = piece.position(0.03), piece.velocity(0.03)
    return motion


def sampled_stops(rng, motion, count=500):
    first = rng.uniform(-0.05, motion.duration, count)
    times = np.clip([first, first + STOPPING.skew * rng.choice([-1, -0.5, 0, 0.5, 1], count)], 0, motion.duration)
    stops = []
    for arm in (0, 1):
        q, v = motion.of_arm(arm).position(times[arm]), motion.of_arm(arm).velocity(times[arm])
        reach = STOPPING.wait + np.abs(v).max(axis=1) / (2 * STOPPING.deceleration)
        stops.append(q + v * (reach * np.clip(rng.uniform(-0.3, 1.6, count), 0, 1))[:, None])
    return np.hstack(stops)


@pytest.mark.parametrize("seed", range(16))
def test_a_floor_that_any_sampled_stop_reaches_is_refused_and_one_6_mm_lower_is_not(seed):
    rng, site = np.random.default_rng(seed), site_for(seed % 4)
    motion = swerving(rng, site.start + rng.normal(0, 0.2, 12))
    gaps = np.array([site.geometry.gaps(q) for q in sampled_stops(rng, motion)])
    least, floors = gaps.min(axis=0), site.requirements.floors
    owners = np.array([-1 if solid.arm is None else solid.arm for solid in site.solids])
    mine, theirs = owners[: len(floors), None], owners[None]
    kinds = [theirs == -1, theirs == mine, (theirs != mine) & (theirs >= 0)]
    for kind in kinds:
        changing = kind & (mine >= 0) & (floors > -1) & (np.ptp(gaps, axis=0) > 0.002) & (least < 1.2)
        pair = np.unravel_index(rng.choice(np.flatnonzero(changing)), floors.shape)
        for below, refused in ((0.0, True), (0.006, False)):
            only = np.full(floors.shape, floors.min())
            only[pair] = least[pair] - SPARE - below
            assert (unsafe_stop(site, motion, STOPPING, site.geometry.checks(only)) is not None) == refused


def test_the_hurried_proof_passes_nothing_that_the_patient_one_refuses():
    rng, site, verdicts = np.random.default_rng(0), site_for(1), []
    for _ in range(60):
        motion = swerving(rng, site.start + rng.normal(0, 0.2, 12))
        verdicts.append((stops_are_plainly_clear(site, motion, STOPPING), unsafe_stop(site, motion, STOPPING) is None))
    assert {(True, True), (False, False)} <= set(verdicts) and (True, False) not in verdicts
