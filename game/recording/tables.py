"""Joint tables and UR logs."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic_core import to_json

from game.arrays import Floats, Ints
from game.errors import InputError
from game.recording.columns import Columns, column_key
from game.recording.judging import ROWS_AT_ONCE, Stretch
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario
from game.storage import replacing

LARGEST_ANGLE = 4 * math.pi
"""Twice the range of a joint. Up to here an angle is past a limit; beyond, it can only be in degrees."""
LATEST_TIME = 4e9
SHORTEST_STEP = 1e-7
PATH_SPEED = 0.5
"""Radians a second at which a log with no time is played."""

_JOINT_COLUMN = re.compile(r"([^,;\t|]+)_q_[0-5]")
_TCP = [f"actual_tcp_pose_{axis}" for axis in range(3)]
_FORMULA_STARTS = "=+-@\t\r"


@dataclass(frozen=True, eq=False)
class JointTable:
    times: Floats
    q: Floats
    """Six joints for each of the scenario's arms."""
    samples: int
    """Rows in the file, counting repeated ones."""
    timed: bool
    """If not, `times` only put the rows in order."""
    logged_arm: int | None = None
    stated_tips: Floats | None = None
    """Where a UR log says that its tool centre was, in the arm's base frame."""
    notes: tuple[str, ...] = ()

    def stretches(self, site: Worksite) -> Iterator[Stretch]:
        for first in range(0, max(len(self.q) - 1, 1), ROWS_AT_ONCE):
            rows = slice(first, first + ROWS_AT_ONCE + 1)
            yield Stretch(site, self.times[rows], self.q[rows], continues=first > 0)


def joint_columns(arm_names: Iterable[str]) -> list[str]:
    return [f"{name}_q_{joint}" for name in arm_names for joint in range(6)]


def read_table(path: Path, scenario: Scenario, arm: str | None = None) -> JointTable:
    """Read a joint table, or the UR log of one arm: by default the first. Arms with no columns stand at their start."""
    names = [each.name for each in scenario.arms]
    chosen = scenario.arm_index(arm) if arm else 0
    table = Columns(
        path, _JOINT_COLUMN.fullmatch, f"the columns {names[0]}_q_0 to _5 or, for a UR log, actual_q_0 to _5"
    )
    table.names = [name.removeprefix("'") for name in table.names]
    found = {match[1] for name in table.names if (match := _JOINT_COLUMN.fullmatch(name))}
    keys = [column_key(name) for name in names]
    is_log = bool(found & {"actual", "target"}) and not found & set(keys)
    if is_log:
        sources = {chosen: "actual"}
        clock = [name for name in ("timestamp", "time_s") if name in table.names][:1]
        notes = [] if clock else ["The log has no timestamp column, so it is judged as a path, without speeds."]
    else:
        sources = {index: key for index, key in enumerate(keys) if key in found or not arm or index == chosen}
        clock = ["time_s"]
        notes = [f"The scenario has no arm '{name}', so its columns were left out." for name in sorted(found - {*keys})]
    angles = joint_columns(sources.values())
    if missing := [name for name in (*clock, *angles) if name not in table.names]:
        hint = "; with --arm NAME the other arms stand still" if found & set(keys) and len(missing) >= 6 else ""
        raise table.complaint(table.header_line, f"the header has no column {missing[0]}{hint}")
    tips = _TCP if is_log and set(_TCP) <= set(table.names) else []
    values, lines = table.read([*angles, *clock, *tips])
    moved = values[:, : len(angles)]
    _refuse_degrees(table, moved, angles, lines)
    times = values[:, len(angles)] if clock else _path_times(moved)
    kept = _advancing(table, times, moved, lines, from_zero=is_log)
    q = np.tile(scenario.start, (len(kept), 1))
    for first, index in zip(range(0, len(angles), 6), sources, strict=True):
        q[:, 6 * index : 6 * index + 6] = moved[kept, first : first + 6]
    return JointTable(
        times[kept] - times[0] * is_log,
        q,
        len(values),
        bool(clock),
        chosen if is_log else None,
        values[kept, -3:] if tips else None,
        tuple(notes),
    )


def as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a name as a formula."""
    return "'" * (cell[0] in _FORMULA_STARTS) + cell


def write_joint_table(path: Path, arm_names: Sequence[str], times: Floats, q: Floats) -> None:
    """Write rows of joint angles so that reading them gives the same numbers, to the last bit."""
    write_joint_blocks(path, arm_names, [(times, q)])


def write_joint_blocks(path: Path, arm_names: Sequence[str], blocks: Iterable[tuple[Floats, Floats]]) -> None:
    header = [as_text(name) for name in ("time_s", *joint_columns(arm_names))]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(header)
        for times, q in blocks:
            if len(times):  # This spells numbers as exactly as `repr` does, and several times as fast.
                nested = to_json(np.column_stack([times, q]).tolist()).decode()
                file.write(nested[2:-2].replace("],[", "\n") + "\n")


def _refuse_degrees(table: Columns, angles: Floats, names: Sequence[str], lines: Ints) -> None:
    if max(angles.max(), -angles.min()) > LARGEST_ANGLE:
        row, column = np.argwhere(np.abs(angles) > LARGEST_ANGLE)[0]
        problem = f"{names[column]} is {angles[row, column]:g}, which can only be degrees; angles must be in radians"
        raise table.complaint(lines[row], problem)


def _path_times(angles: Floats) -> Floats:
    steps = np.maximum(np.abs(np.diff(angles, axis=0)).max(axis=1) / PATH_SPEED, 0.008)
    return np.concatenate([[0.0], steps.cumsum()])


def _advancing(table: Columns, times: Floats, angles: Floats, lines: Ints, from_zero: bool) -> Ints:
    """Return the rows that are not mere repeats."""
    if (late := np.flatnonzero(np.abs(times - times[0] * from_zero) > LATEST_TIME)).size:
        raise table.complaint(lines[late[0]], f"the time {times[late[0]]:g} is too large to be in seconds")
    steps = np.diff(times)
    repeats = np.abs(steps) < SHORTEST_STEP
    if (backwards := np.flatnonzero((steps < 0) & ~repeats)).size:
        row = backwards[0]
        raise table.complaint(lines[row + 1], f"time runs backwards, from {times[row]} to {times[row + 1]} s")
    if (jumps := np.flatnonzero(repeats & (angles[1:] != angles[:-1]).any(axis=1))).size:
        row = jumps[0]
        problem = f"has the same time as line {lines[row]}, {times[row]} s, but other angles"
        raise InputError(f"{table.path}, line {lines[row + 1]}: {problem}; save the times with more decimals")
    return np.flatnonzero(np.concatenate([[True], ~repeats]))
