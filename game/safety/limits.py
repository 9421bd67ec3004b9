"""What the arms themselves can take: joint range and speed, payload, wrist moment, and a permit's slow speed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from game.arrays import Bools, Floats, Ints
from game.kinematics.arm import JOINT_NAMES, LINK_NAMES
from game.kinematics.frames import transformed
from game.kinematics.trajectory import Trajectory
from game.safety.events import Event, Hazard, Kind
from game.safety.limit_kernel import farthest_travel, joint_room
from game.safety.potentials import is_permitted_tool
from game.safety.worksite import Worksite
from game.scenario.layout import frame_of

GRAVITY = 9.81
_ROUNDING = 1e-6
_STEP = 0.004
"""Radians of the fastest joint between the samples of what has no closed bound."""


@dataclass(frozen=True, eq=False)
class Load:
    """A tool with what it holds."""

    mass: float
    centre: Floats
    """In the flange's frame."""


@lru_cache(maxsize=16)
def load_of(site: Worksite, arm: int) -> Load:
    items = site.scenario.inventory.items
    names = [name for name in (site.state.tool_of(arm), site.state.held_by(arm)) if name and name in items]
    mass = sum(items[name].mass for name in names)
    moments = [
        items[name].mass * transformed(frame_of(site.scenario, site.state, name)[0], items[name].centre_of_mass)
        for name in names
    ]
    return Load(mass, np.sum(moments, axis=0) / mass if mass else np.zeros(3))


def point_speeds(site: Worksite, trajectory: Trajectory, limbs: Ints) -> tuple[Floats, Floats]:
    """Return close times and, between each two, the speed of the fastest point on the surface of the given limbs."""
    times = np.unique(trajectory.close_times(_STEP))
    return times, _speeds(site, limbs, times, trajectory.position(times))


def _speeds(site: Worksite, limbs: Ints, times: Floats, q: Floats) -> Floats:
    spans = times[1:] - times[:-1]
    return farthest_travel(site.geometry.scene, limbs, q) / np.where(spans > 0, spans, np.inf)


@lru_cache(maxsize=16)
def permitted_limbs(site: Worksite) -> Ints:
    return np.flatnonzero(
        [any(is_permitted_tool(permit, limb) for permit in site.permits) for limb in site.geometry.limbs]
    )


@lru_cache(maxsize=16)
def strained_arms(site: Worksite) -> list[int]:
    """Return the arms that hold a lead, or a load that is too much in some position."""
    tethered = {limb.arm for limb in site.geometry.limbs if limb.tethered}
    return [
        index
        for index, arm in enumerate(site.arms)
        if index in tethered
        or load_of(site, index).mass > arm.model.payload
        or _worst_moment(site, index) > arm.model.wrist_moment
    ]


def _worst_moment(site: Worksite, arm: int) -> float:
    load = load_of(site, arm)
    return load.mass * GRAVITY * float(math.hypot(*load.centre) + site.arms[arm].model.dh[4:, 2].sum())


def limit_events(site: Worksite, trajectory: Trajectory, timed: bool = True) -> list[Event]:
    """Return each stretch of a motion in which a limit is passed, in order of time. Speeds count only if `timed`."""
    *rooms, fastest = joint_room(trajectory.times, trajectory.coefficients, site.joint_limits, site.top_speeds)
    events = [] if min(rooms[: 1 + timed]) >= 0 else list(_of_joints(site, trajectory, timed))
    strained, under_permit = strained_arms(site), timed and site.permits and trajectory.duration
    if strained or under_permit:
        times = trajectory.times if fastest * trajectory.duration < _STEP else trajectory.close_times(_STEP)
        q = trajectory.position(times)
    for arm in strained:
        events += [*_of_leads(site, times, q, arm), *_of_load(site, times, q, arm)]
    if under_permit:
        speeds = _speeds(site, permitted_limbs(site), times, q)
        limit, permit = site.scenario.rules.contact_speed, site.permits[-1]
        cause = f"the tool moves faster than the {limit:g} m/s that permitted contact allows"
        events += _stretches(
            times,
            speeds > limit,
            Hazard(Kind.LIMIT, site.arms[permit.arm].name, permit.tool, permit.part, None, cause=cause),
        )
    return sorted(events, key=lambda event: event.time or 0.0)


def _stretches(times: Floats, passed: Bools, hazard: Hazard) -> Iterator[Event]:
    """Yield an event for each run of intervals, which lie between `times`, that is marked in `passed`."""
    if not passed.any():
        return
    edges = np.flatnonzero(np.diff(passed, prepend=False, append=False))
    for first, beyond in edges.reshape(-1, 2):
        yield Event(float(times[first]), hazard, float(times[beyond]))


def _of_joints(site: Worksite, trajectory: Trajectory, timed: bool) -> Iterator[Event]:
    ranges = [site.joint_limits.T, np.array([-site.top_speeds, site.top_speeds])]
    for order, (lowest, highest) in enumerate(ranges[: 1 + timed]):
        low, high = trajectory.bounds(order)
        passed = (low < lowest - _ROUNDING) | (high > highest + _ROUNDING)
        for joint in np.flatnonzero(passed.any(axis=0)):
            arm, limit = site.arms[joint // 6].name, math.degrees(highest[joint])
            problem = f"turns faster than {limit:.0f}°/s" if order else f"is beyond ±{limit:.0f}°"
            cause = f"the {arm} arm's {JOINT_NAMES[joint % 6]} joint {problem}"
            hazard = Hazard(Kind.LIMIT, arm, LINK_NAMES[joint % 6 + 1], None, None, cause=cause)
            for event in _stretches(trajectory.times, passed[:, joint], hazard):
                times = np.linspace(event.time or 0.0, event.until or 0.0, 2000)
                values = (trajectory.velocity if order else trajectory.position)(times)[:, joint]
                beyond = times[(values < lowest[joint]) | (values > highest[joint])]
                yield Event(float(beyond[0]), hazard, float(beyond[-1])) if len(beyond) else event


def _of_load(site: Worksite, times: Floats, q: Floats, arm: int) -> Iterator[Event]:
    load, name, model = load_of(site, arm), site.arms[arm].name, site.arms[arm].model
    thing, worst = site.state.held_by(arm) or site.state.tool_of(arm), _worst_moment(site, arm)
    if load.mass > model.payload:
        cause = f"the {name} arm carries {load.mass:g} kg, more than its payload of {model.payload:g} kg"
        yield Event(0.0, Hazard(Kind.LIMIT, name, LINK_NAMES[6], thing, None, cause=cause), float(times[-1]))
    if worst > model.wrist_moment:
        frames = site.geometry.frames(q)[:, arm]
        levers = (frames[:, 6] @ np.append(load.centre, 1.0))[:, None, :3] - frames[:, 3:6, :3, 3]
        moments = np.abs(np.cross(levers, frames[:, 3:6, :3, 2])[..., 2]).max(axis=1) * load.mass * GRAVITY
        # Six joints can each turn half a step from the nearest sample.
        passed = np.maximum(moments[1:], moments[:-1]) + 3 * _STEP * worst > model.wrist_moment
        cause = f"the {name} arm's wrist carries more than {model.wrist_moment:g} N m"
        yield from _stretches(times, passed, Hazard(Kind.LIMIT, name, LINK_NAMES[4], thing, None, cause=cause))


def _of_leads(site: Worksite, times: Floats, q: Floats, arm: int) -> Iterator[Event]:
    lengths = {lead.name: lead.length for lead in site.scenario.inventory.leads}
    for index, limb in enumerate(site.geometry.limbs):
        if limb.tethered and limb.arm == arm:
            ends = site.geometry.limb_ends(q)[:, index]
            taut = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) > lengths[limb.part]
            cause = f"{limb.part} is pulled beyond its length of {lengths[limb.part]:.2f} m"
            hazard = Hazard(Kind.LIMIT, site.arms[arm].name, limb.link, limb.part, None, cause=cause)
            yield from _stretches(times, taut[1:] | taut[:-1], hazard)
