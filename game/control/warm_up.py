"""Compiling, or loading, every kernel before the arms depend on it."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from game.compiled import is_cached
from game.kinematics.trajectory import standing
from game.planning.aim_kernel import moved_by, nearest_pose, pose_error
from game.planning.search import paths
from game.planning.search_kernel import find_path
from game.planning.steering import Aim, JointAim, Steering, Timing, ToolAim
from game.planning.timing import JointLimits, flowing_through
from game.safety.instant import Instant
from game.safety.limits import point_speeds
from game.safety.monitor import Monitor
from game.safety.stopping import Stopping, unsafe_stop
from game.safety.worksite import Worksite
from game.scenario.loading import DEFAULT_SCENARIO


def warm_up(site: Worksite, progress: Callable[[str], None] = lambda _: None, real_arms: bool = False) -> None:
    """The first start compiles for a while, and tells `progress` what it is at. Later ones only load."""
    q, model = site.start, site.arms[0].model
    with _planner_compiling_elsewhere():
        progress("kinematics")
        model.inverse(model.forward(q[:6]))
        flowing_through(np.array([q, q + 0.1]), JointLimits.of(site)).peak(1)
        progress("distances")
        site.gap(q)
        Instant(site, q).nearest(), Instant(site, q).gap(0, 0, 0.0)
        progress("the proof")
        Monitor(site).follow(standing(q))
        point_speeds(site, standing(q, 1.0), site.arm_limbs)
        if real_arms:
            unsafe_stop(site, standing(q), Stopping(0.0, 1.0, 0.0))
        progress("the guard")
        _warm_guard(site)
        progress("the planner")
    _warm_planner(site)


def _warm_guard(site: Worksite) -> None:
    steering = Steering(site, JointLimits.of(site), 1.0, 0.0)
    steering.stand_at(site.start)
    pose_error(np.eye(4), moved_by(np.eye(4), np.zeros(6)), np.empty(6))
    nearest_pose(np.eye(4)[None], np.eye(4), 1.0)
    aims: list[Aim] = [ToolAim(None, np.zeros(6), np.eye(6)), JointAim(site.start[:6], np.zeros(6))]
    for aim in aims:
        steering.velocity([aim] * len(site.arms), Timing(1.0, 0.0, 0.0), keep_gaps=True)


def _warm_planner(site: Worksite) -> None:
    next(paths(site, site.start, site.start[None] + 1e-6, 0, patient=False), None)


@contextmanager
def _planner_compiling_elsewhere() -> Iterator[None]:
    """The planner takes nearly as long to compile as all the rest, so another process fills its cache meanwhile."""
    if is_cached(find_path):
        yield
    else:
        with subprocess.Popen([sys.executable, "-P", "-m", __name__], stdin=subprocess.DEVNULL):
            yield


if __name__ == "__main__":
    _warm_planner(Worksite.load(DEFAULT_SCENARIO))
