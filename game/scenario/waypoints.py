"""Taught waypoints, and the file that keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from game.arrays import Floats
from game.scenario.files import Document, Schema, write_yaml
from game.scenario.geometry_schema import Name, Positive, SixAngles
from game.scenario.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Waypoint:
    name: str
    q: Floats
    """Six joints for each arm."""
    seconds: float
    """The time to get here from the waypoint before. It is lengthened if the speed limits need that."""


class _WaypointSpec(Schema):
    name: Name
    seconds: Positive
    joints_deg: dict[Name, SixAngles]


class WaypointsSpec(Schema):
    format: Literal[1]
    waypoints: tuple[_WaypointSpec, ...]


def save_waypoints(path: Path, scenario: Scenario, waypoints: Sequence[Waypoint]) -> None:
    names = [arm.name for arm in scenario.arms]
    rows = [
        {
            "name": waypoint.name,
            "seconds": float(waypoint.seconds),
            "joints_deg": dict(zip(names, np.degrees(waypoint.q).round(6).reshape(-1, 6).tolist(), strict=True)),
        }
        for waypoint in waypoints
    ]
    write_yaml(path, {"format": 1, "waypoints": rows})


def load_waypoints(path: Path, scenario: Scenario) -> tuple[Waypoint, ...]:
    document = Document(path)
    names = [arm.name for arm in scenario.arms]
    waypoints = []
    for index, spec in enumerate(document.read(WaypointsSpec).waypoints):
        if set(spec.joints_deg) != set(names):
            raise document.complaint(("waypoints", index, "joints_deg"), f"should name the arms {', '.join(names)}")
        waypoints.append(
            Waypoint(spec.name, np.radians([spec.joints_deg[name] for name in names]).ravel(), spec.seconds)
        )
    return tuple(waypoints)
