"""Whether real arms stay clear however they come to stop."""

from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory, standing
from game.safety.events import Event, Hazard, Kind
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.limit_kernel import joint_room
from game.safety.limits import limit_events, strained_arms
from game.safety.proof import SPARE
from game.safety.stopping_kernel import first_unsafe_stop
from game.safety.sweep_kernel import CLEAR, TOLERANCE, Checks
from game.safety.worksite import Worksite

_PATIENT, _HURRIED = 3_000_000, 4000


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
    time, q = _first_unproved(site, trajectory, stopping, checks or site.checks, _PATIENT)
    if time != CLEAR:
        unproved = Hazard(Kind.LIMIT, None, None, None, None, cause="a gap too tight for the proof to finish")
        hazards = (hazard for hazard in hazards_at(Instant(site, q), SPARE + 2 * TOLERANCE) if not hazard.permitted)
        return Event(time, next(hazards, unproved))
    return _past_a_limit(site, trajectory, stopping)


def stops_are_plainly_clear(site: Worksite, trajectory: Trajectory, stopping: Stopping) -> bool:
    """Like `unsafe_stop`, within the time of a frame: what would take longer to prove is not clear."""
    time, _ = _first_unproved(site, trajectory, stopping, site.checks, _HURRIED)
    return time == CLEAR and _past_a_limit(site, trajectory, stopping) is None


def _first_unproved(
    site: Worksite, trajectory: Trajectory, stopping: Stopping, checks: Checks, patience: int
) -> tuple[float, Floats]:
    curve, numbers = (trajectory.times, trajectory.coefficients), (stopping.wait, stopping.deceleration, stopping.skew)
    return first_unsafe_stop(site.geometry.scene, checks, site.geometry.levers, *curve, *numbers, SPARE, patience)


def _past_a_limit(site: Worksite, trajectory: Trajectory, stopping: Stopping) -> Event | None:
    room, _, fastest = joint_room(trajectory.times, trajectory.coefficients, site.joint_limits, site.top_speeds)
    if room > fastest * (stopping.wait + fastest / (2 * stopping.deceleration)) and not strained_arms(site):
        return None
    times = trajectory.close_times(0.004)
    speeds = trajectory.velocity(times).reshape(len(times), -1, 6)
    reach = stopping.wait + np.abs(speeds).max(axis=2, keepdims=True) / (2 * stopping.deceleration)
    ends = trajectory.position(times) + (speeds * reach).reshape(len(times), -1)
    worst = int(np.maximum(site.joint_limits[:, 0] - ends, ends - site.joint_limits[:, 1]).max(axis=1).argmax())
    return next((Event(float(times[worst]), event.hazard) for event in limit_events(site, standing(ends[worst]))), None)
