"""Deciding, from a stream of sightings, what the twin follows and when the arms must stop."""

import math
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.control.commands import Command, FeedFault, MoveParts
from game.errors import InputError, unknown_name
from game.kinematics.frames import inverted, rotation_vector
from game.safety.worksite import Worksite
from game.scenario.moving import movable_poses
from game.scenario.platform import PLATFORM
from game.survey.sightings import Sighting
from game.survey.surface import conductors_in

STALE_AFTER = 0.5
STEADY_FOR = 1.0
JUMP = np.array([0.05, math.radians(5)])
FASTEST = np.array([0.5, math.radians(20)])
"""A step is a jump if it exceeds `JUMP` by more than these speeds explain. Each pair is a distance and an angle."""
UNNOTICED = np.array([0.002, math.radians(0.05)])
MOVE_INTERVAL = 0.1


@dataclass
class _Track:
    pose: Floats
    seen_at: float
    last: bool = False
    jumped_at: float = -math.inf
    jump: str = ""


class Tracker:
    def __init__(self) -> None:
        self._tracks: dict[str, _Track] = {}
        self._heard_at = self._moved_at = self._refused_at = -math.inf
        self._refusal = ""
        self._fault: str | None = None
        self._site: Worksite | None = None
        self._twin: dict[str, Floats] = {}
        self._sent: dict[str, Floats] = {}
        self._conductors: set[str] = set()

    def hear(self, now: float, site: Worksite, sighting: Sighting) -> None:
        """Take in a sighting, or raise InputError."""
        twin, name = self._poses(site), sighting.part
        if name in twin:
            self._follow(now, name, sighting)
        elif name is not None and name not in site.scenario.inventory.items:  # One on an arm or the platform is known.
            raise InputError(unknown_name("movable part", name, twin))
        self._heard_at = now

    def distrust(self, now: float, reason: str) -> None:
        self._refused_at, self._refusal = now, reason

    def commands(self, now: float, site: Worksite) -> list[Command]:
        twin, commands = self._poses(site), list[Command]()
        self._tracks = {name: track for name, track in self._tracks.items() if name in twin}
        steady = {name: track for name, track in self._tracks.items() if track.seen_at - track.jumped_at >= STEADY_FOR}
        moved = {
            name: track.pose for name, track in steady.items() if (_step(twin[name], track.pose) > UNNOTICED).any()
        }
        fault = self._problem(now, unsteady=self._tracks.keys() - steady.keys())
        # A move that the core refused stands as a fault until another, even an empty one, is accepted.
        refused = any(name in twin and (_step(twin[name], at) > UNNOTICED).any() for name, at in self._sent.items())
        if (moved or refused) and (now - self._moved_at >= MOVE_INTERVAL or (self._fault and not fault)):
            self._moved_at, self._sent = now, moved
            commands.append(MoveParts(moved))
        if fault != self._fault:
            self._fault = fault
            commands.append(FeedFault(fault))
        return commands

    def _follow(self, now: float, name: str, sighting: Sighting) -> None:
        track = self._tracks.get(name) or _Track(self._twin[name], -math.inf)
        frame = np.eye(4)
        if sighting.frame == "platform":
            if name == PLATFORM or PLATFORM not in self._twin:
                raise InputError(f"the pose of {name} cannot be given in the platform's frame")
            frame = self._tracks[PLATFORM].pose if PLATFORM in self._tracks else self._twin[PLATFORM]
        seen = sighting.in_world(frame, track.pose)
        if name in self._conductors:
            seen[1, 3], seen[:3, :3] = track.pose[1, 3], track.pose[:3, :3]
        # A silence explains no movement: nobody saw where the part went.
        step, waited = _step(track.pose, seen), now - track.seen_at
        if (step > JUMP + FASTEST * (waited if waited <= STALE_AFTER else 0)).any():
            track.jumped_at, track.jump = now, f"{step[0] * 1000:.0f} mm and {math.degrees(step[1]):.0f}°"
        elif waited > STALE_AFTER and track.seen_at - track.jumped_at < STEADY_FOR:
            track.jumped_at = now
        track.pose, track.seen_at, track.last = seen, now, sighting.last
        self._tracks[name] = track

    def _problem(self, now: float, unsteady: set[str]) -> str | None:
        if now - self._refused_at < STEADY_FOR or self._refused_at >= self._heard_at > -math.inf:
            return self._refusal
        if now - self._heard_at > STALE_AFTER:
            return "the vision feed is stale" if self._heard_at > -math.inf else self._refusal or "no vision feed yet"
        for name, track in self._tracks.items():
            if name in unsteady:
                return f"the vision feed jumped: {name} by {track.jump}"
            if now - track.seen_at > STALE_AFTER and not track.last:
                return f"the vision feed is stale: it has lost {name}"
        return None

    def _poses(self, site: Worksite) -> dict[str, Floats]:
        if site is not self._site:
            if self._site and site.scenario.rules is not self._site.scenario.rules:
                self._fault = None  # A scenario that is loaded again comes with a new core, which has not been told.
            self._site, self._twin = site, movable_poses(site.scenario, site.state)
            self._conductors = {each.name for each in conductors_in(site)}
        return self._twin


def _step(before: Floats, after: Floats) -> Floats:
    change = inverted(before) @ after
    return np.array([np.linalg.norm(change[:3, 3]), np.linalg.norm(rotation_vector(change))])
