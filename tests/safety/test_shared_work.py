"""What a site measures only once, or takes over from another, is what it would find afresh."""

from itertools import pairwise

import numpy as np
import pytest

from game.errors import InputError
from game.kinematics.trajectory import linear, standing
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.monitor import Monitor
from game.safety.potentials import Permit
from game.safety.proof import SPARE, first_approach
from game.safety.scene_kernel import all_gaps
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario, with_platform_at


def test_a_platform_or_boom_that_stands_too_near_is_refused_and_reported():
    scenario, rng, only_still = load_scenario("arrester"), np.random.default_rng(0), 0
    for _ in range(60):
        try:
            site = Worksite(
                with_platform_at(scenario, tuple(rng.uniform((-2, -2, 8), (2, 2, 12))), rng.uniform(0, 360))
            )
        except InputError:
            continue
        assert (site.geometry.gaps(site.start) == all_gaps(site.geometry.scene, site.start)).all()
        hazards = hazards_at(Instant(site, site.start), SPARE)
        assert (first_approach(site, standing(site.start)) is not None) == bool(hazards)
        assert bool(Monitor(site).follow(standing(site.start))) == bool(hazards)
        only_still += bool(hazards) and all(hazard.arm is None for hazard in hazards)
    assert only_still >= 2


@pytest.mark.parametrize("part", ["lead-a", "earth-lead-a"])
def test_a_permit_that_comes_and_goes_leaves_nothing_behind(part):
    free = Worksite.load("arrester")
    permit = Permit(0, "clamp-rod", part)
    permitted = free.changed(permits=[permit])
    assert (permitted.requirements.floors != free.requirements.floors).any()
    for site in (permitted, permitted.changed()):
        afresh = Worksite(free.scenario, free.state, site.permits)
        assert site.requirements.assumed == afresh.requirements.assumed
        assert (site.requirements.floors == afresh.requirements.floors).all()
        assert (site.checks.targets == afresh.checks.targets).all()


@pytest.mark.parametrize("seed", range(4))
def test_the_monitor_misses_no_hazard_and_no_least_gap_in_wild_motions(seed):
    site, rng = Worksite.load("arrester"), np.random.default_rng(seed)
    monitor, sampled, least = Monitor(site), set(), np.inf
    for start, end in pairwise(site.start + np.cumsum([np.zeros(12), *rng.normal(0, 0.5, (4, 12))], axis=0)):
        motion = linear([start, end], [0, 10])
        monitor.follow(motion)
        rows = motion.position(np.linspace(0, 10, 1500))
        least = min(least, site.gap(rows).min())
        assert monitor.least_gap == pytest.approx(least, abs=2e-3)
        sampled |= {hazard.key[:4] for q in rows[::30] for hazard in hazards_at(Instant(site, q)) if not hazard.cause}
    assert sampled and sampled <= {event.hazard.key[:4] for event in monitor.events}
