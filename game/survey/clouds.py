"""Measured points from files: a scanner's cloud, or points touched with the tool."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from game.arrays import Floats
from game.errors import InputError, unknown_name
from game.kinematics.frames import inverted
from game.modelling.reading import METRES_IN
from game.recording.columns import Columns
from game.safety.worksite import Worksite
from game.scenario.platform import platform_pose
from game.scenario.waypoints import load_waypoints
from game.storage import reading

LARGEST_FILE = 2_000_000_000
MOST_POINTS = 50_000_000
MOST_TOUCHES = 2000
_AXES = ("x", "y", "z")
_STATED_COUNT = re.compile(rb"^(?:element\s+vertex|POINTS)\s+(\d{1,18})\s", re.MULTILINE)
_LONGEST_HEADER = 65_536


@dataclass(frozen=True, eq=False)
class Touches:
    points: Floats
    """In the platform's frame."""
    parts: list[str]


def read_cloud(path: Path, units: str = "m") -> Floats:
    """Return rows of X, Y and Z in metres, without the rows that a sensor marks as no return."""
    suffix = path.suffix.lower()
    if suffix not in _READERS:
        raise InputError(f"{path}: a point cloud's name must end in {', '.join(_READERS)}")
    scale = _metres_in(units)
    with reading(path, LARGEST_FILE) as file:
        header = _STATED_COUNT.search(file.read(_LONGEST_HEADER)) if suffix in (".ply", ".pcd") else None
    if header:
        _require_count(path, int(header[1]))
    try:
        points = np.asarray(_READERS[suffix](path), dtype=float)
    except InputError:
        raise
    except Exception as error:  # Each format's reader fails in its own ways.
        raise InputError(f"{path}: cannot be read as {suffix[1:].upper()}: {error or type(error).__name__}") from None
    _require_count(path, len(points), int(header[1]) if header else None)
    return np.asarray(points[np.isfinite(points).all(axis=1) & points.any(axis=1)] * scale)


def read_touches(path: Path, site: Worksite, arm: str | None = None, units: str = "m") -> Touches:
    """Read a table of part, x, y and z, or waypoints whose names each begin with the part that `arm` touches."""
    scenario = site.scenario
    if path.suffix.lower() in (".yaml", ".yml"):
        if arm is None and len(site.arms) > 1:
            raise InputError(f"{path}: holds every arm's joints; say with --arm which one touches")
        assert scenario.spec.platform is not None
        index, platform_T_world = scenario.arm_index(arm) if arm else 0, inverted(platform_pose(scenario.spec.platform))
        waypoints = load_waypoints(path, scenario)
        points = np.reshape([(platform_T_world @ site.tip_pose(index, each.q))[:3, 3] for each in waypoints], (-1, 3))
        names, places = [each.name.split()[0] for each in waypoints], [f"waypoint '{each.name}'" for each in waypoints]
    else:
        table = Columns(path, {"part", *_AXES}.__contains__, "the columns part, x, y and z")
        _require_columns(table, "part", *_AXES)
        points, lines = table.read(_AXES)
        points, names, places = points * _metres_in(units), table.text("part"), [f"line {line}" for line in lines]
    if not 0 < len(names) <= MOST_TOUCHES:
        raise InputError(f"{path}: holds {len(names):,} touched points; it may hold from 1 to {MOST_TOUCHES:,}")
    parts = scenario.inventory.part_names()
    known = {part.casefold(): part for part in parts} | {part: part for part in parts}
    for name, place, point in zip(names, places, points, strict=True):
        if name not in known and name.casefold() not in known:
            raise InputError(f"{path}, {place}: {unknown_name('part', name, parts)}")
        if (distance := np.linalg.norm(point)) > 5:
            raise InputError(f"{path}, {place}: is {distance:.0f} m from the platform; check its frame and --units")
    return Touches(points, [known.get(name) or known[name.casefold()] for name in names])


def _metres_in(units: str) -> float:
    if units.lower() not in METRES_IN:
        raise InputError(unknown_name("unit", units, METRES_IN))
    return METRES_IN[units.lower()]


def _require_count(path: Path, count: int, stated: int | None = None) -> None:
    if not 0 < count <= MOST_POINTS:
        raise InputError(f"{path}: holds {count:,} points; a cloud may hold from 1 to {MOST_POINTS:,}")
    if stated not in (None, count):
        raise InputError(f"{path}: is cut short: it holds {count:,} of its {stated:,} points")


def _require_columns(table: Columns, *names: str) -> None:
    if absent := [name for name in names if name not in table.names]:
        raise table.complaint(table.header_line, f"there is no column named {absent[0]}")


def _table(path: Path) -> Floats:
    table = Columns(path, lambda name: name.lstrip("/") in _AXES, "the columns x, y and z", unnamed=_AXES)
    table.names = [name.lstrip("/") for name in table.names]  # CloudCompare begins its header with //.
    _require_columns(table, *_AXES)
    return table.read(_AXES)[0]


def _ply(path: Path) -> Floats:
    from trimesh.exchange.ply import load_ply

    with path.open("rb") as file:
        return np.asarray(load_ply(file, skip_materials=True, fix_texture=False).get("vertices", ()))


def _pcd(path: Path) -> Floats:
    from pypcd4.pypcd4 import PointCloud

    return np.asarray(PointCloud.from_path(path).numpy(_AXES))


def _las(path: Path) -> Floats:
    import laspy

    with laspy.open(path) as reader:
        _require_count(path, stated := reader.header.point_count)
        points = np.asarray(reader.read().xyz)
    _require_count(path, len(points), stated)
    return points


_READERS: dict[str, Callable[[Path], Floats]] = {
    ".ply": _ply,
    ".pcd": _pcd,
    ".las": _las,
    ".laz": _las,
    ".xyz": _table,
    ".csv": _table,
    ".txt": _table,
}
