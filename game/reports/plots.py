"""The report's plots."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from game.arrays import Floats
from game.kinematics.arm import JOINT_NAMES
from game.language.phrases import say, translated
from game.recording.history import History
from game.recording.judging import Verdict
from game.recording.playback import Stroke
from game.reports.figures import BLUE, DIM, INK, JOINTS, RED, RULE, new_figure, printable
from game.reports.traces import Traces

ROUND_WITHIN = 0.005
_MOST_STEP_NUMBERS = 45


class Plots:
    """All share one time axis, with the job's steps, the hazards and what is lost marked on it."""

    def __init__(self, history: History, verdict: Verdict, traces: Traces) -> None:
        self._traces, self._verdict = traces, verdict
        self._steps = list(history.overview.steps(history.end))
        self._arms = [printable(translated(arm.name)) for arm in history.scenario.arms]

    def gap(self) -> Figure:
        figure, (upper, lower) = self._panels([say("Gap, mm"), say("To spare, mm")], 1.6)
        known = self._traces.tightest[np.isfinite(self._traces.tightest[:, 0])]
        times, (spare, gaps, required) = known[:, 1], known[:, [0, 2, 3]].T * 1000
        upper.plot(times, gaps, color=BLUE, zorder=3, label=say("tightest gap"))
        upper.plot(times, required, color=RED, linewidth=0.9, label=say("required for it, with the margin"))
        upper.fill_between(times, required, color=RED, alpha=0.1, linewidth=0)
        upper.set_ylim(bottom=min(0.0, 1.2 * gaps.min()))
        lower.plot(times, spare, color=BLUE)
        lower.axhline(0, color=RED, linewidth=0.9)
        figure.legend(loc="lower center", ncols=2)
        return figure

    def joints(self, arm: int) -> Figure:
        traces = self._traces
        figure, panels = self._panels([say("Angle, °"), say("Speed, °/s"), say("Acceleration, °/s²")], 1.35)
        for axes, envelope in zip(panels, (traces.angle, traces.speed, traces.acceleration), strict=True):
            times, values = envelope.lines(traces.edges)
            for joint, (name, colour) in enumerate(zip(JOINT_NAMES, JOINTS, strict=True)):
                axes.plot(
                    times, np.degrees(values[:, 6 * arm + joint]), color=colour, linewidth=1, label=translated(name)
                )
        figure.legend(*panels[0].get_legend_handles_labels(), loc="lower center", ncols=6)
        return figure

    def force(self) -> Figure:
        return self._by_arm(say("Force at the tool, N"), self._traces.force.high)

    def link(self) -> Figure:
        return self._by_arm(say("Age of the newest state, ms"), self._traces.age.high * 1000)

    def _by_arm(self, label: str, peaks: Floats) -> Figure:
        figure, (axes,) = self._panels([label], 1.7)
        known = np.isfinite(peaks[:, 0])
        lines = [
            axes.plot(self._traces.edges[:-1][known], peak, color=colour)[0]
            for peak, colour in zip(peaks[known].T, JOINTS, strict=False)
        ]
        axes.set_ylim(bottom=0)
        figure.legend(lines, self._arms, loc="lower center", ncols=4)
        return figure

    def _panels(self, labels: Sequence[str], height: float) -> tuple[Figure, Sequence[Axes]]:
        whole = len(labels) * height + 0.95
        figure = new_figure(whole)
        margins: Any = {"left": 0.075, "right": 0.985, "top": 1 - 0.22 / whole, "bottom": 0.73 / whole, "hspace": 0.12}
        panels = list(figure.subplots(len(labels), sharex=True, squeeze=False, gridspec_kw=margins)[:, 0])
        start, end = self._traces.edges[[0, -1]]
        least = (end - start) / 400
        hazards = [(event.time or 0.0, event.until or 0.0) for event in self._verdict.hazards]
        for axes, label in zip(panels, labels, strict=True):
            axes.set(xlim=(start, end), ylabel=label)
            axes.grid(axis="x", visible=not self._steps)
            across: Any = {"transform": axes.get_xaxis_transform()}
            axes.vlines([step.start for step in self._steps], 0, 1, color=RULE, linewidth=0.8, zorder=1, **across)
            axes.broken_barh(_merged(hazards, least), (0, 1), color="#f8d9d6", linewidth=0, zorder=0, **across)
            lost = _merged(self._verdict.unjudged, least)
            axes.broken_barh(
                lost, (0, 1), facecolor="#eceff2", edgecolor=DIM, hatch="//", linewidth=0, zorder=5, **across
            )
        panels[-1].set_xlabel(say("Time, s"))
        for step in self._steps:
            if step.end - step.start > (end - start) / _MOST_STEP_NUMBERS:
                place = (step.start + step.end) / 2, 1.02
                panels[0].annotate(
                    f"{step.index + 1}", place, xycoords=("data", "axes fraction"), ha="center", color=DIM, size=8
                )
        return figure, panels


def _merged(spans: Sequence[tuple[float, float]], least: float) -> list[tuple[float, float]]:
    """Return the start and width of bars that cover the spans, each wide enough to be seen."""
    bars: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if bars and start <= sum(bars[-1]):
            start, width = bars.pop()
            end = max(end, start + width)
        bars.append((start, max(end - start, least)))
    return bars


def pen_trace(stroke: Stroke) -> tuple[Figure, str]:
    """Draw a stroke in its own plane and, if it is round, how far it strays from the circle that fits it."""
    centred = stroke.points - stroke.points.mean(axis=0)
    local = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1]
    fit = np.linalg.lstsq(np.column_stack([2 * local[:, :2], np.ones(len(local))]), (local[:, :2] ** 2).sum(axis=1))[0]
    flat, radius = local[:, :2] - fit[:2], np.sqrt(fit[2] + fit[:2] @ fit[:2])
    errors = np.hypot(np.linalg.norm(flat, axis=1) - radius, local[:, 2])
    is_round = errors.max() < min(ROUND_WITHIN, radius / 20) and radius < np.ptp(flat, axis=0).max()
    figure = new_figure(3.2)
    margins: Any = {"left": 0.075, "right": 0.985, "top": 0.9, "bottom": 0.15, "wspace": 0.25}
    panels = figure.subplots(
        1, 1 + is_round, squeeze=False, width_ratios=[1, 1.9][: 1 + is_round], gridspec_kw=margins
    )[0]
    drawn = (flat if is_round else local[:, :2]) * 1000
    panels[0].plot(*drawn.T, color="#e0218a", linewidth=1.6)
    panels[0].plot(*drawn[0], "o", color=INK, markersize=4)
    panels[0].set_aspect("equal", "datalim")
    panels[0].set(title=say("In its own plane"), xlabel="mm", ylabel="mm")
    if not is_round:
        length = np.linalg.norm(np.diff(stroke.points, axis=0), axis=1).sum()
        return figure, say("The trace is {length:.0f} mm long.", length=length * 1000)
    panels[1].plot(stroke.times, errors * 1e6, color=BLUE, linewidth=0.8)
    panels[1].set(title=say("Distance from a true circle"), xlabel=say("Time, s"), ylabel="µm", ylim=(0, None))
    return figure, say(
        "The trace is a circle of radius {radius:.2f} mm, to within {error:.2g} µm.",
        radius=radius * 1000,
        error=errors.max() * 1e6,
    )
