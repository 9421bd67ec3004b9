"""Giving a path its times."""

import math
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats, Ints
from game.kinematics.trajectory import (
    QUINTIC_PEAK_ACCELERATION,
    QUINTIC_PEAK_SPEED,
    Trajectory,
    joined,
    quintic,
    standing,
)
from game.planning.spline_kernel import rounded_spline
from game.safety.limits import permitted_limbs, point_speeds
from game.safety.worksite import Worksite

SAME_PLACE = 1e-9


@dataclass(frozen=True)
class JointLimits:
    """What every joint of a planned motion keeps to, in rad/s and rad/s^2."""

    speed: float
    acceleration: float

    @classmethod
    def of(cls, site: Worksite) -> "JointLimits":
        spec, top_speed = site.scenario.spec.speed, min(arm.model.top_speed.min() for arm in site.arms)
        return cls(min(math.radians(spec.joint_deg_s), top_speed), math.radians(spec.joint_acceleration_deg_s2))

    def strain(self, trajectory: Trajectory) -> float:
        """Return how many times slower a trajectory must run to just keep to these limits."""
        speed, acceleration = trajectory.peak(1).max(), trajectory.peak(2).max()
        return max(float(speed) / self.speed, math.sqrt(acceleration / self.acceleration))

    def rest_to_rest(self, path: Floats) -> Floats:
        """Return the least time of one quintic along each edge of a path."""
        turns = np.abs(np.diff(path, axis=0)).max(axis=1)
        accelerating = np.sqrt(QUINTIC_PEAK_ACCELERATION * turns / self.acceleration)
        times: Floats = np.maximum(QUINTIC_PEAK_SPEED * turns / self.speed, accelerating)
        return times


def without_repeats(path: Floats) -> Floats:
    return path[np.r_[True, np.abs(np.diff(path, axis=0)).max(axis=1) > SAME_PLACE]]


def stopping_at_each(path: Floats, limits: JointLimits) -> Trajectory:
    """Follow the path's straight edges exactly, at rest at each corner."""
    path = without_repeats(path)
    return quintic(path, np.r_[0.0, limits.rest_to_rest(path).cumsum()]) if len(path) > 1 else standing(path[0])


def flowing_through(path: Floats, limits: JointLimits, least_span: float = 0.0) -> Trajectory:
    """Follow the path without stopping. The curve cuts its corners, so it needs a proof of its own.

    It has three pieces at each of the path's points and one between. No edge takes under `least_span` seconds.
    """
    path = without_repeats(path)
    if len(path) < 2:
        return standing(path[0])
    spans = np.abs(np.diff(path, axis=0)).max(axis=1) / limits.speed
    return Trajectory(*rounded_spline(path, np.maximum(spans, least_span), limits.acceleration))


def slowed_to(site: Worksite, trajectory: Trajectory, limbs: Ints, speed: float) -> Trajectory:
    """Stretch a trajectory, if need be, so that no point of the given limbs moves faster than `speed`."""
    if not trajectory.duration:
        return trajectory
    # The allowance covers the peak that lies between two samples.
    fastest = 1.02 * point_speeds(site, trajectory, limbs)[1].max(initial=0.0)
    return trajectory.stretched(fastest / speed) if fastest > speed else trajectory


def slowed_for_permits(site: Worksite, trajectory: Trajectory) -> Trajectory:
    if not site.permits:
        return trajectory
    return slowed_to(site, trajectory, permitted_limbs(site), site.scenario.rules.contact_speed)


def within_limits(site: Worksite, trajectory: Trajectory) -> Trajectory:
    """Stretch a trajectory, if need be, to keep to the joints' limits and to a permit's speed."""
    return slowed_for_permits(site, trajectory.stretched(max(JointLimits.of(site).strain(trajectory), 1.0)))


def rejoined(site: Worksite, q: Floats, trajectory: Trajectory) -> Trajectory:
    """Return the way from `q` back onto an interrupted trajectory, and on to its end. It needs a proof of its own."""
    times = np.linspace(0, trajectory.duration, 2000)
    misses = np.linalg.norm(trajectory.position(times) - q, axis=1)
    # A closed path passes its own start again at the end, so of two places that are as near, take the earlier.
    progress = float(times[np.argmax(misses <= misses.min() + 1e-6)])
    rest = _resumed(trajectory, progress) if trajectory.peak(1).any() else trajectory
    # An arm that the trajectory does not move is not moved to make up for the noise in its readings.
    moved = np.repeat(rest.peak(1).reshape(-1, 6).any(axis=1), 6)
    way_back = stopping_at_each(np.array([np.where(moved, q, rest.start), rest.start]), JointLimits.of(site))
    legs = [within_limits(site, leg) for leg in (way_back, rest) if leg.duration]
    return joined(legs) if legs else rest


def _resumed(trajectory: Trajectory, progress: float) -> Trajectory:
    """Return the rest of an interrupted trajectory, from rest to rest and nowhere faster than it was."""
    left = trajectory.duration - progress
    if left < 1e-6:
        return standing(trajectory.end)
    clock = quintic([[progress], [trajectory.duration]], [0.0, QUINTIC_PEAK_SPEED * left])
    times = np.linspace(0, clock.duration, 4 * len(trajectory.times) + 32)
    at, rate, change = clock.position(times)[:, 0], clock.velocity(times), clock.acceleration(times)
    velocity = trajectory.velocity(at)
    return quintic(
        trajectory.position(at), times, velocity * rate, trajectory.acceleration(at) * rate**2 + velocity * change
    )
