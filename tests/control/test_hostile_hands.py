"""A part of the hostile hand motions. `python -m benchmarks.guard attack` runs all 10,000."""

import pytest

from tests.control.hostile import attack


@pytest.mark.parametrize("seed", range(4))
def test_hostile_hands_cause_no_hazard_pass_no_limit_and_can_back_out(seed):
    outcomes = attack(seed)
    assert sum(any("must keep" in text for text in outcome.held_back) for outcome in outcomes) > 8
    for outcome in outcomes:
        assert not outcome.hazards and outcome.backed_out, outcome
        assert max(outcome.speed, outcome.acceleration) < 1 + 1e-9, outcome


@pytest.mark.parametrize("seed", range(2))
def test_nor_do_they_on_emulated_controllers(seed):
    outcomes = attack(seed, 5, real=True)
    assert any(outcome.held_back for outcome in outcomes)
    for outcome in outcomes:
        assert not outcome.hazards and outcome.backed_out and not outcome.lost_control, outcome
