"""The results page: one HTML file with each trainee's progress, and each attempt's debrief."""

from pathlib import Path

from matplotlib.ticker import MaxNLocator

from game.language.phrases import say
from game.reports.figures import AMBER, BLUE, DIM, INK, RED, embedded, new_figure, styled
from game.reports.results_tables import progress_rows
from game.reports.templates import rendered
from game.storage import replacing
from game.training.marking import Criterion
from game.training.modes import Mode
from game.training.results import Attempt, Results
from game.view.training import words

RECENT = 5
"""Attempts over which the lost points are averaged."""
_MODES = {Mode.LEARN: ("o", BLUE), Mode.PRACTISE: ("s", AMBER), Mode.EXAM: ("D", INK)}


def write_page(results: Results, path: Path) -> None:
    with replacing(path) as draft, styled():
        columns, rows = progress_rows(results)
        page = rendered(
            "results.html",
            columns=columns,
            rows=rows,
            groups=[(attempts, _charts(attempts)) for attempts in results.progress()],
            unreadable=results.unreadable,
            words=words,
            trainees=len({attempt.assessment.trainee.casefold() for attempt in results.attempts}),
            count=len(results.attempts),
        )
        draft.write_bytes(page)


def _charts(attempts: list[Attempt]) -> str:
    marks, figure = [attempt.assessment for attempt in attempts], new_figure(2.5)
    scores, losses = figure.add_axes((0.05, 0.19, 0.47, 0.68)), figure.add_axes((0.68, 0.19, 0.3, 0.68))
    scores.plot(range(1, len(marks) + 1), [each.score for each in marks], color=DIM, linewidth=0.9)
    for mode, (marker, colour) in _MODES.items():
        if own := [(number, each.score) for number, each in enumerate(marks, 1) if each.mode is mode]:
            scores.plot(*zip(*own, strict=True), marker, color=colour, label=words.mode_name(mode))
    scores.axhline(marks[-1].pass_mark, color=RED, linewidth=0.9, linestyle="--", label=say("Pass mark"))
    scores.set(title=say("Score"), xlabel=say("Attempt"), ylim=(-5, 105), xlim=(0.5, len(marks) + 0.5))
    scores.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    scores.legend(
        loc="lower right", bbox_to_anchor=(1, 0.98), ncols=4, columnspacing=0.9, handletextpad=0.3, handlelength=1.4
    )
    recent = marks[-RECENT:]
    means = [sum(each.lost(criterion) for each in recent) / len(recent) for criterion in Criterion]
    bars = losses.barh(list(map(words.criterion_name, Criterion)), means, color=BLUE, zorder=2)
    losses.bar_label(bars, [f"{mean:.1f}" if mean else "" for mean in means], padding=3)
    losses.set(title=say("Points lost"), xlim=(0, max(1.2 * max(means), 10)), ylim=(len(means) - 0.5, -0.5))
    losses.set_xlabel(say("Mean of the latest {count}", count=len(recent)))
    losses.grid(axis="y", visible=False)
    return embedded(figure)
