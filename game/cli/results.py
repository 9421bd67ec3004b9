"""`liveline results`: trainees' attempts and progress."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from game.cli.progress import Bar
from game.cli.window import GraphicsOption, HeadsetOption, RuntimeOption, SecondsOption, window_on
from game.errors import InputError, unknown_name
from game.view.graphics import Graphics


def results(
    folder: Annotated[Path, typer.Argument(help="A results folder, or one attempt in it.")] = Path("results"),
    trainee: Annotated[str | None, typer.Option(metavar="NAME", help="Only this trainee's attempts.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a page with charts and debriefs.")] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Write one row for each attempt.")] = None,
    again: Annotated[bool, typer.Option("--again", help="Mark every attempt afresh from its recording.")] = False,
    debrief: Annotated[bool, typer.Option("--debrief", help="Open the latest attempt's debrief in a window.")] = False,
    headset: HeadsetOption = False,
    runtime: RuntimeOption = None,
    graphics: GraphicsOption = Graphics.AUTO,
    seconds: SecondsOption = None,
) -> None:
    """List training attempts, with each trainee's progress."""
    from dataclasses import replace

    from game.reports.results_tables import print_results, write_csv
    from game.training.exercise import trainee_name
    from game.training.results import read_results

    found = read_results(folder, again, Bar("Marking"))
    for problem in found.unreadable:
        print(f"liveline: left out: {problem}", file=sys.stderr)
    if not found.attempts:
        raise InputError(f"{folder}: holds no training attempt")
    if trainee is not None:
        name, known = trainee_name(trainee), {each.assessment.trainee for each in found.attempts}
        own = tuple(each for each in found.attempts if each.assessment.trainee.casefold() == name.casefold())
        if not own:
            raise InputError(f"{folder}: {unknown_name('trainee', name, known)}")
        found = replace(found, attempts=own)
    print_results(found)
    if csv:
        write_csv(found, csv)
        print(f"Wrote {csv}")
    if html:
        from game.reports.results_page import write_page

        write_page(found, html)
        print(f"Wrote {html}")
    if debrief:
        from game.view.training import course

        with window_on(headset, runtime=runtime) as (base, extras):
            course.debrief(base, found.attempts[-1], False, graphics, extras, seconds)
