"""The report: one HTML file that needs nothing else."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from game.control.snapshot import Control
from game.language.phrases import say
from game.recording.checking import check_history
from game.recording.history import History
from game.recording.judging import Verdict
from game.recording.overview import MarkKind
from game.recording.playback import Playback
from game.recording.progress import Progress, quietly
from game.recording.table_history import TableHistory
from game.reports.diagram import diagram
from game.reports.figures import embedded, styled
from game.reports.plots import Plots, pen_trace
from game.reports.summary import headline, worst_of
from game.reports.templates import rendered
from game.reports.traces import Traces
from game.storage import replacing

MOST_LISTED, MOST_STROKES = 500, 6
STILL = 1e-3
"""Radians within which an arm counts as not having moved."""


def write_report(history: History, path: Path, verdict: Verdict | None = None, progress: Progress = quietly) -> Verdict:
    """Judge the history too, unless its verdict is known."""
    with replacing(path) as draft, styled():
        playback, (verdict, traces) = Playback(history), _read_once(history, verdict, progress)
        first, last = playback.snapshot(history.start), playback.snapshot(history.end)
        scenario, plots = history.scenario, Plots(history, verdict, traces)
        moved = np.max(traces.angle.high, axis=0) - np.min(traces.angle.low, axis=0) > STILL
        tightest = None if traces.tightest_time is None else playback.snapshot(traces.tightest_time)
        gap = tightest.tightest if tightest else None
        spans = list(history.overview.steps(history.end))
        started = history.started_ns and datetime.fromtimestamp(history.started_ns / 1e9, UTC).astimezone()
        page = rendered(
            "report.html",
            history=history,
            scenario=scenario,
            verdict=verdict,
            headline=headline(verdict),
            started=started,
            real=first.control is not Control.SIMULATED,
            job=last.job,
            spans={index: [span for span in spans if span.index == index] for index in range(len(last.job.steps))},
            incidents=_incidents(verdict, playback),
            hazards=worst_of(verdict.hazards, MOST_LISTED),
            permitted=[event for event in verdict.events if event.hazard.permitted][:MOST_LISTED],
            tightest=tightest,
            tightest_diagram=embedded(diagram(tightest, (gap,), np.array([gap.on_part, gap.on_limb])))
            if tightest and gap and not verdict.hazards
            else None,
            gap_plot=embedded(plots.gap()) if gap else None,
            joint_plots=[
                (arm.name, embedded(plots.joints(index)) if moved[6 * index : 6 * index + 6].any() else None)
                for index, arm in enumerate(scenario.arms)
            ],
            strokes=[(embedded(figure), words) for figure, words in map(pen_trace, playback.strokes[:MOST_STROKES])],
            force_plot=embedded(plots.force()) if traces.force.high.max() > 0 else None,
            link_plot=embedded(plots.link()) if traces.age.high.max() > 0 else None,
            log=list(_log(history))[:MOST_LISTED],
        )
        draft.write_bytes(page)
    return verdict


def _read_once(history: History, verdict: Verdict | None, progress: Progress) -> tuple[Verdict, Traces]:
    if isinstance(history, TableHistory):
        verdict = history.verdict
    if verdict:
        return verdict, Traces.of(history, progress)
    traces = Traces(history)
    return check_history(history, progress=progress, onlooker=traces.add).verdict, traces


def _incidents(verdict: Verdict, playback: Playback) -> Sequence[object]:
    if not verdict.hazards:
        return []
    from game.reports.incidents import pictured  # Only a hazard is worth starting the engine for.

    return pictured(verdict.hazards, playback)


def _log(history: History) -> Iterator[tuple[float, str, str]]:
    """Yield the time, the kind and the words of each thing that was noted."""
    names = [arm.name for arm in history.scenario.arms]
    modes = [{"robot_mode": "SIMULATED", "safety_mode": "NORMAL", "stale": False}] * len(names)
    for mark in sorted(history.overview.marks, key=lambda mark: mark.time):
        if mark.kind == MarkKind.LINK:
            for name, before, now in zip(names, modes, mark.data["arms"], strict=True):
                if now != before:
                    robot, safety = (now[key].lower().replace("_", " ") for key in ("robot_mode", "safety_mode"))
                    state = say("{arm}: {robot}, {safety}", arm=name, robot=robot, safety=safety)
                    yield mark.time, "link", say("{arm}: no fresh data", arm=name) if now["stale"] else state
            modes = mark.data["arms"]
        elif mark.kind == MarkKind.JUMP:
            yield mark.time, "reset", say("The arms and the site were put back to the start")
        elif "text" in mark.data:
            yield mark.time, "refusal" if mark.data.get("refusal") else mark.kind, str(mark.data["text"])
