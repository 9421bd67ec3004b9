import pytest

pytestmark = pytest.mark.xdist_group("real_time")


def test_another_client_sees_the_planned_circle_on_two_emulators(oracle, tmp_path):
    oracle("rtde_receive")
    from benchmarks.over_tcp import run_job, scenario_for_real_arms

    outcome = run_job(scenario_for_real_arms("circle", tmp_path), tmp_path)
    assert outcome.travel > 0.94  # The circle alone is that long.
    assert outcome.off_plan < 0.001
    assert outcome.unseen < 0.003
