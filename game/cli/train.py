"""`liveline train`: learn a job, practise it, or sit its exam."""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.window import GraphicsOption, HeadsetOption, RuntimeOption, SecondsOption, prepare, window_on
from game.training.modes import Mode
from game.view.graphics import Graphics


def train(
    scenario: Annotated[str, typer.Argument(help="A job or a drill: a shipped name or a file.")] = "arrester",
    mode: Annotated[Mode, typer.Option(case_sensitive=False, help="How much help there is.")] = Mode.LEARN,
    trainee: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose attempt it is. [default: the user]")
    ] = None,
    results: Annotated[Path, typer.Option(metavar="DIR", help="The folder that keeps attempts.")] = Path("results"),
    seed: Annotated[int, typer.Option(min=0, help="Vary the layout. The same seed gives the same one.")] = 0,
    schedule: Annotated[
        str | None, typer.Option(metavar="NAME", help="Disturbances: bad-link, dusk-wind, old-pole, or a file.")
    ] = None,
    instructor: Annotated[
        bool, typer.Option("--instructor", help="Add the page and keys that start disturbances.")
    ] = False,
    marking: Annotated[Path | None, typer.Option(metavar="FILE", help="Your own weights and pass mark.")] = None,
    headset: HeadsetOption = False,
    runtime: RuntimeOption = None,
    graphics: GraphicsOption = Graphics.AUTO,
    seconds: SecondsOption = None,
) -> None:
    """Train on a job with simulated arms, and be debriefed. It can never move a real arm."""
    from game.training.exercise import account_name, trainee_name
    from game.training.lesson import Lesson
    from game.view.splash import show_progress
    from game.view.training import course, words
    from game.view.wording import say

    name = trainee_name(account_name() if trainee is None else trainee)
    lesson = Lesson.load(scenario, 0, schedule, marking)
    with window_on(headset, runtime=runtime) as (base, extras):
        prepare(base, lesson.site)
        show_progress(base, say("Laying out the site …"))
        attempts = course.train(base, lesson.varied(seed), name, mode, results, instructor, graphics, extras, seconds)
    for attempt in attempts:
        print(*words.debriefing(attempt), sep="\n")
