"""`liveline` and `liveline open`: a scenario in a window, with simulated arms."""

import sys
import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from game.view.graphics import Graphics

GraphicsOption = Annotated[
    Graphics, typer.Option(help="Physically based or plain lighting. `auto` is plain on a software renderer.")
]


def default(context: typer.Context) -> None:
    """A twin of a two-armed live-line robot. With no command, it opens the default scenario."""
    if context.invoked_subcommand is None:
        open_scenario()


def open_scenario(
    scenario: Annotated[str | None, typer.Argument(help="A shipped name or a file. [default: arrester]")] = None,
    graphics: GraphicsOption = Graphics.AUTO,
    waypoints: Annotated[
        Path | None, typer.Option(help="The file that keeps taught waypoints. [default: SCENARIO-waypoints.yaml]")
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Close the window after this long.")] = None,
) -> None:
    """Open a scenario with simulated arms. With no display, run its job instead."""
    from game.control.core import Core
    from game.control.warm_up import warm_up
    from game.safety.worksite import Worksite
    from game.scenario.loading import DEFAULT_SCENARIO, load_scenario
    from game.view.engine import NoDisplayError, running_engine
    from game.view.splash import show_progress
    from game.view.window import operate

    name = scenario or DEFAULT_SCENARIO
    loaded = load_scenario(name)
    try:
        with running_engine() as base:
            show_progress(base, "the site")
            site = Worksite(loaded)
            warm_up(site, partial(show_progress, base))
            core = Core(site, now=time.monotonic(), waypoints_file=waypoints or Path(f"{loaded.name}-waypoints.yaml"))
            try:
                operate(base, core, seconds=seconds, graphics=graphics)
            finally:
                if kept := core.close():
                    print(f"Waypoints that were not saved are kept in {kept}")
    except NoDisplayError as error:
        from game.cli.run import run

        print(f"liveline: {error}. Doing `liveline run {name}` instead.", file=sys.stderr)
        run(scenario=name)
