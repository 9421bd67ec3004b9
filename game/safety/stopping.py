"""Whether real arms stay clear however they come to stop."""

from dataclasses import dataclass

import numpy as np

from game.kinematics.trajectory import Trajectory, standing
from game.safety.events import Event, Hazard, Kind
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.limits import limit_events
from game.safety.proof import SPARE
from game.safety.stopping_kernel import first_unsafe_stop
from game.safety.sweep_kernel import CLEAR, TOLERANCE, Checks
from game.safety.worksite import Worksite


@dataclass(frozen=True)
class Stopping:
    wait: float
    """Seconds for which an arm goes on along the tangent before it brakes."""
    deceleration: float
    """Of the leading joint, in rad/s^2."""
    skew: float
    """How far apart along the trajectory two arms can begin to stop, in seconds."""


def unsafe_stop(
    site: Worksite, trajectory: Trajectory, stopping: Stopping, checks: Checks | None = None
) -> Event | None:
    """Return a hazard that a stop could end in, with the time at which it would begin. None is the proof."""
    curve, numbers = (trajectory.times, trajectory.coefficients), (stopping.wait, stopping.deceleration, stopping.skew)
    time, q = first_unsafe_stop(site.geometry.scene, checks or site.checks, *curve, *numbers, SPARE)
    if time != CLEAR:
        unproved = Hazard(Kind.LIMIT, None, None, None, None, cause="a gap too tight for the proof to finish")
        hazards = (hazard for hazard in hazards_at(Instant(site, q), SPARE + 2 * TOLERANCE) if not hazard.permitted)
        return Event(time, next(hazards, unproved))
    times = trajectory.close_times(0.004)
    speeds = trajectory.velocity(times).reshape(len(times), -1, 6)
    reach = stopping.wait + np.abs(speeds).max(axis=2, keepdims=True) / (2 * stopping.deceleration)
    ends = trajectory.position(times) + (speeds * reach).reshape(len(times), -1)
    worst = int(np.maximum(site.joint_limits[:, 0] - ends, ends - site.joint_limits[:, 1]).max(axis=1).argmax())
    return next((Event(float(times[worst]), event.hazard) for event in limit_events(site, standing(ends[worst]))), None)
