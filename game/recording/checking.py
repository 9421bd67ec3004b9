"""Judging a file: a UR log, a joint table or a recording."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from game.recording.judging import Verdict, judge
from game.recording.pose_error import pose_error
from game.recording.tables import JointTable, read_table
from game.safety.worksite import Worksite


@dataclass(frozen=True)
class Checked:
    verdict: Verdict
    samples: int
    notes: Sequence[str]
    pose_error: float | None = None

    def as_json(self) -> dict[str, object]:
        return self.verdict.as_json() | {
            "samples": self.samples,
            "pose_error_m": self.pose_error,
            "unjudged_s": self.verdict.unjudged,
            "notes": self.notes,
        }


def check_motion(site: Worksite, path: Path, arm: str | None = None) -> Checked:
    return check_table(site, read_table(path, site.scenario, arm))


def check_table(site: Worksite, table: JointTable) -> Checked:
    verdict = judge(table.stretches(site), table.timed)
    error, notes = None, list(table.notes)
    if (arm := table.logged_arm) is not None and table.stated_tips is not None:
        error, explanations = pose_error(site.arms[arm].model, table.q[:, 6 * arm : 6 * arm + 6], table.stated_tips)
        notes = explanations + notes
    return Checked(verdict if table.timed else verdict.without_times(), table.samples, notes, error)
