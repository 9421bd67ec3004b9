"""The operator's list of waypoints."""

import math
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np

from game.arrays import Floats
from game.control.commands import DeleteWaypoint, EditWaypoint, SaveWaypoints, Teach, Teaching
from game.errors import InputError, PlanningError
from game.kinematics.trajectory import Trajectory, joined, quintic
from game.planning.direct import proved
from game.planning.planner import plan
from game.planning.timing import within_limits
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario
from game.scenario.waypoints import Waypoint, load_waypoints, save_waypoints

_DEFAULT_SECONDS, _LONGEST_SECONDS = 3.0, 3600.0
_STANDS_THERE = 5e-4
"""Radians within which an arm is left where it is. A real arm's readings wander by a fifth of this."""


class Waypoints:
    def __init__(self, scenario: Scenario, path: Path | None) -> None:
        """Load the waypoints that were saved in `path`, if there are any."""
        self._scenario, self._path = scenario, path or Path(f"{scenario.name}-waypoints.yaml")
        self.all = self._saved = load_waypoints(self._path, scenario) if path and path.exists() else ()

    @property
    def saved(self) -> bool:
        return self.all == self._saved

    def apply(self, command: Teaching, q: Floats) -> str:
        """Carry out a command, and return what to tell the operator."""
        rows = list(self.all)
        match command:
            case Teach(None):
                names = {waypoint.name for waypoint in rows}
                rows.append(
                    Waypoint(next(name for n in count(1) if (name := f"P{n}") not in names), q, _DEFAULT_SECONDS)
                )
                said = f"Taught {rows[-1].name}"
            case Teach(int(index)):
                rows[index] = replace(self.at(index), q=q)
                said = f"Moved {rows[index].name} here"
            case EditWaypoint(index, name, seconds, new_index):
                old = self.at(index)
                if seconds is not None and not (math.isfinite(seconds) and 0 < seconds <= _LONGEST_SECONDS):
                    raise InputError(f"a waypoint's time is more than 0 and at most {_LONGEST_SECONDS:g} seconds")
                del rows[index]
                new = Waypoint((name or "").strip()[:200] or old.name, old.q, seconds or old.seconds)
                rows.insert(index if new_index is None else max(new_index, 0), new)
                said = f"{new.name}: {new.seconds:g} s, number {rows.index(new) + 1}"
            case DeleteWaypoint(index):
                said = f"Deleted {self.at(index).name}"
                del rows[index]
            case SaveWaypoints():
                save_waypoints(self._path, self._scenario, rows)
                self._saved, said = self.all, f"Saved {len(rows)} waypoints to {self._path}"
        self.all = tuple(rows)
        return said

    def at(self, index: int) -> Waypoint:
        if not 0 <= index < len(self.all):
            raise InputError(f"there is no waypoint number {index + 1}")
        return self.all[index]

    def rescue(self) -> Path | None:
        """Write unsaved waypoints to a new file beside the saved ones, and return it."""
        if self.saved or not self.all:
            return None
        path = next(
            path for n in count(1) if not (path := self._path.with_stem(f"{self._path.stem}-unsaved-{n}")).exists()
        )
        save_waypoints(path, self._scenario, self.all)
        return path

    def motion(self, site: Worksite, q: Floats, index: int | None, guarded: bool) -> Trajectory:
        """Plan the way to the first waypoint, and join the rest by quintics."""
        if not self.all:
            raise InputError("no waypoint has been taught yet")
        legs: list[Trajectory] = []
        for waypoint in self.all if index is None else [self.at(index)]:
            stays = np.abs(waypoint.q - q).reshape(-1, 6).max(axis=1).repeat(6) < _STANDS_THERE
            goal = np.where(stays, q, waypoint.q)
            try:
                if guarded and not legs:
                    legs.append(plan(site, q, goal))
                else:
                    leg = within_limits(site, quintic([q, goal], [0, waypoint.seconds]))
                    legs.append(proved(site, leg) if guarded else leg)
            except PlanningError as error:
                raise PlanningError(f"on the way to {waypoint.name}, {error}") from None
            q = goal
        return joined([leg for leg in legs if leg.duration] or legs[:1])
