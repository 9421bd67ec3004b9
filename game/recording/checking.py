"""Judging a file: a UR log, a joint table or a recording."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from game.recording.history import History, Ticks
from game.recording.judging import Stretch, Verdict, judge
from game.recording.pose_error import pose_error
from game.recording.progress import Progress, quietly
from game.recording.tables import JointTable
from game.recording.transplant import Transplant
from game.safety.worksite import Worksite
from game.scenario.scenario import Scenario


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


def check_history(
    history: History,
    scenario: Scenario | None = None,
    progress: Progress = quietly,
    onlooker: Callable[[Ticks], None] = lambda _: None,
) -> Checked:
    """Judge a recording again, in its own scenario or in another. `onlooker` is spared a reading of its own."""
    transplant, samples = Transplant(history, scenario) if scenario else None, 0

    def stretches() -> Iterator[Stretch]:
        nonlocal samples
        for ticks in history.ticks(progress=progress):
            samples += len(ticks.times) - ticks.continues
            onlooker(ticks)
            yield transplant(ticks) if transplant else ticks

    verdict, notes = judge(_read_ahead(stretches()), history.real_speeds), list(history.notes)
    if transplant and transplant.left_out:
        names = ", ".join(sorted(transplant.left_out))
        notes.append(f"The scenario has no place for these, so their moves were left out: {names}.")
    unjudged = sorted([*history.gaps, *history.overview.stale(history.end)])
    return Checked(replace(verdict, unjudged=unjudged), samples, notes)


def _read_ahead(stretches: Iterator[Stretch]) -> Iterator[Stretch]:
    """Unpack each stretch while the one before it is judged. Both spend much of their time outside the interpreter."""
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(next, stretches, None) for _ in range(4))
        while (stretch := coming.popleft().result()) is not None:
            coming.append(reader.submit(next, stretches, None))
            yield stretch


def check_table(site: Worksite, table: JointTable) -> Checked:
    verdict = judge(table.stretches(site), table.timed)
    error, notes = None, list(table.notes)
    if (arm := table.logged_arm) is not None and table.stated_tips is not None:
        error, explanations = pose_error(site.arms[arm].model, table.q[:, 6 * arm : 6 * arm + 6], table.stated_tips)
        notes = explanations + notes
    return Checked(verdict if table.timed else verdict.without_times(), table.samples, notes, error)
