"""Compiling, or loading, every kernel before the arms depend on it."""

from collections.abc import Callable

import numpy as np

from game.kinematics.trajectory import standing
from game.planning.search import paths
from game.planning.steering import Aim, JointAim, Steering, Timing, ToolAim
from game.planning.timing import JointLimits, flowing_through
from game.safety.instant import Instant
from game.safety.measuring import nearest_points
from game.safety.monitor import Monitor
from game.safety.stopping import Stopping, unsafe_stop
from game.safety.worksite import Worksite


def warm_up(site: Worksite, progress: Callable[[str], None] = lambda _: None, real_arms: bool = False) -> None:
    """The first start compiles for a while, and tells `progress` what it is at. Later ones only load."""
    q, model = site.start, site.arms[0].model
    progress("kinematics")
    model.inverse(model.forward(q[:6]))
    flowing_through(np.array([q, q + 0.1]), JointLimits.of(site)).peak(1)
    progress("distances")
    site.gap(q)
    limb = site.geometry.limb_at(0, Instant(site, q).limb_ends)
    nearest_points(limb, limb)
    progress("the proof")
    Monitor(site).follow(standing(q))
    if real_arms:
        unsafe_stop(site, standing(q), Stopping(0.0, 1.0, 0.0))
    progress("the guard")
    steering = Steering(site, JointLimits.of(site), 1.0, 0.0)
    steering.stand_at(q)
    aims: list[Aim] = [ToolAim(None, np.zeros(6), np.eye(6)), JointAim(q[:6], np.zeros(6))]
    for aim in aims:
        steering.velocity([aim] * len(site.arms), Timing(1.0, 0.0, 0.0), keep_gaps=True)
    progress("the planner")
    next(paths(site, q, q[None] + 1e-6, 0, patient=False), None)
