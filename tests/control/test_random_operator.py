"""Every command, in any order. `random_walk` holds the checks on real arms."""

import pytest

from game.safety.worksite import Worksite
from tests.control.desk import Desk, Operator
from tests.control.random_walk import walk
from tests.control.test_job_by_hand import bench  # noqa: F401


@pytest.mark.parametrize(("name", "seed"), [("arrester", 1), ("drill-stop", 2)])
def test_simulated_arms_take_any_commands_without_a_traceback(name, seed, tmp_path):
    walk(Desk(Worksite.load(name), 0.1, waypoints_file=tmp_path / "waypoints.yaml"), seed, 30)


def test_real_arms_move_only_when_asked_and_keep_clear(bench, tmp_path):  # noqa: F811
    operator = Operator(bench, frame=0.06, waypoints_file=tmp_path / "waypoints.yaml")
    operator.rig.network.observers.clear()
    walk(operator, 4, 40)
    assert operator.core.snapshot.job.done and not operator.unpermitted
