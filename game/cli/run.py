"""`liveline run`: the scenario's job, with no window and faster than real time."""

import sys
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import JsonOption, RulesOption
from game.cli.progress import Bar
from game.errors import InputError

if TYPE_CHECKING:
    from game.control.core import Core

STEPS_AT_ONCE = 12


def run(
    scenario: Annotated[str | None, typer.Argument(help="A shipped name or a file. [default: arrester]")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For run.mcap and report.html. [default: a new one in runs/]")
    ] = None,
    rules: RulesOption = None,
    json: JsonOption = False,
) -> None:
    """Do the scenario's job with simulated arms, and write its recording and its report."""
    from game.control.core import Core
    from game.recording.judging import Verdict
    from game.recording.reading import open_recording
    from game.recording.recorder import FILE_NAME, recording
    from game.reports.page import write_report
    from game.reports.summary import summary
    from game.safety.worksite import Worksite
    from game.scenario.loading import DEFAULT_SCENARIO

    site = Worksite.load(scenario or DEFAULT_SCENARIO, rules)
    with recording(site, out / FILE_NAME if out else None) as recorder:
        core = Core(site, observer=recorder)
        _do_job(core)
    if recorder.alarm:
        raise InputError(recorder.alarm)
    job, report = core.snapshot.job, recorder.path.with_name("report.html")
    verdict = Verdict(sorted(core.events, key=lambda event: event.time or 0.0), core.least_gap)
    with open_recording(recorder.path) as recorded:
        write_report(recorded, report, verdict, Bar("Reporting"))
        spans = {span.index: span for span in recorded.overview.steps(recorded.end)}
    completed = job.done == len(job.steps)
    if json:
        steps = [
            {"name": name, "completed": index < job.done}
            | {f"{edge}_s": getattr(spans.get(index), edge, None) for edge in ("start", "end")}
            for index, name in enumerate(job.steps)
        ]
        files = {"recording": str(recorder.path), "report": str(report)}
        outcome = {
            "completed": completed,
            "failure": core.job_failure,
            "steps": steps,
            "duration_s": core.snapshot.time,
        }
        print(dumps(outcome | verdict.as_json() | files, allow_nan=False))
    else:
        print(f"{site.scenario.title}: {job.done} of {len(job.steps)} steps done in {core.snapshot.time:.1f} s")
        print(*summary(verdict), f"Recording: {recorder.path}", f"Report: {report}", sep="\n")
    if not completed:
        print(
            f"liveline: the job stopped after {job.done} of {len(job.steps)} steps: {core.job_failure}", file=sys.stderr
        )
    if not (completed and verdict.clear):
        raise typer.Exit(1)


def _do_job(core: "Core") -> None:
    from game.control.commands import RunJob
    from game.control.core import STEP

    if steps := len(core.snapshot.job.steps):
        snapshot, bar = core.advance(0.0, [RunJob()]), Bar("Working")
        while snapshot.job.running or snapshot.moving:
            bar(snapshot.job.done / steps)
            snapshot = core.advance(snapshot.time + STEPS_AT_ONCE * STEP)
        bar(1.0)
