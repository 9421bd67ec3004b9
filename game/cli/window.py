"""`liveline` and `liveline open`: a scenario in a window, with simulated arms."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.language import LanguageOption
from game.cli.options import VersionOption
from game.headset.choice import Backend
from game.view.graphics import Graphics

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

    from game.safety.worksite import Worksite
    from game.view.window import Extra

GraphicsOption = Annotated[
    Graphics, typer.Option(help="Physically based or plain lighting. `auto` is plain on a software renderer.")
]
HeadsetOption = Annotated[
    bool, typer.Option("--headset", help="Work in a headset, through whichever runtime is there.")
]
RuntimeOption = Annotated[Backend | None, typer.Option(help="Work in a headset, through this runtime.")]
CameraOption = Annotated[
    str | None, typer.Option(metavar="SOURCE", help="Show a real camera: a device, a video file or an RTSP address.")
]
RecordOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Where to record. [default: a new dated folder in runs/]")
]
FeedOption = Annotated[
    str | None, typer.Option(metavar="[HOST:]PORT", help="Listen for a vision system that moves the scenario's parts.")
]
SecondsOption = Annotated[float | None, typer.Option(min=0, help="End after this long.")]


def default(
    context: typer.Context,
    headset: HeadsetOption = False,
    runtime: RuntimeOption = None,
    language: LanguageOption = None,
    version: VersionOption = False,
) -> None:
    """A twin of a two-armed live-line robot. With no command, it opens the start screen over the default site."""
    if context.invoked_subcommand is None:
        open_scenario(headset=headset, runtime=runtime, start_screen=True)
    elif headset or runtime:
        raise typer.BadParameter(f"put it after `{context.invoked_subcommand}`", param_hint="--headset or --runtime")


def open_scenario(
    scenario: Annotated[str | None, typer.Argument(help="A shipped name or a file. [default: arrester]")] = None,
    headset: HeadsetOption = False,
    runtime: RuntimeOption = None,
    camera: CameraOption = None,
    graphics: GraphicsOption = Graphics.AUTO,
    record: RecordOption = None,
    feed: FeedOption = None,
    waypoints: Annotated[
        Path | None, typer.Option(help="The file that keeps taught waypoints. [default: SCENARIO-waypoints.yaml]")
    ] = None,
    seconds: SecondsOption = None,
    language: LanguageOption = None,
    start_screen: Annotated[bool, typer.Option("--start-screen", help="Begin at the start screen.")] = False,
) -> None:
    """Open a scenario with simulated arms.

    With no display, run its job instead.
    """
    from game.cli.start import Home
    from game.scenario.loading import DEFAULT_SCENARIO, load_scenario
    from game.view.engine import NoDisplayError
    from game.view.start.requests import Choices

    name = scenario or DEFAULT_SCENARIO
    loaded = load_scenario(name)
    choices = Choices(loaded.path.resolve(), headset or runtime is not None)
    home, is_wanted = Home(loaded, choices, start_screen, graphics, record, feed, waypoints, seconds), True
    try:
        while is_wanted:
            with window_on(choices.headset, camera, runtime if choices.headset else None) as (base, extras):
                is_wanted = home.run(base, extras)
    except NoDisplayError as error:
        from game.cli.run import run

        print(f"liveline: {error}. Doing `liveline run {name}` instead.", file=sys.stderr)
        run(scenario=name)


def prepare(base: "ShowBase", site: "Worksite", real_arms: bool = False) -> None:
    """Load or compile the kernels, and show how far that has come."""
    from game.control.warm_up import warm_up
    from game.language.catalogue import catalogue_of
    from game.language.choice import Language
    from game.view.fonts import load_chinese
    from game.view.splash import show_progress
    from game.view.wording import say

    warm_up(site, lambda subject: show_progress(base, say("Preparing {subject} …", subject=subject)), real_arms)
    if real_arms:  # Changing the language later must not hold up the link.
        load_chinese()
        catalogue_of(Language.CHINESE)


@contextmanager
def window_on(
    headset: bool = False, camera: str | None = None, runtime: Backend | None = None
) -> Iterator[tuple["ShowBase", list["Extra"]]]:
    """Open the window, or raise NoDisplayError. Yields the engine, and the extras to give to `operate`."""
    from game.view.engine import running_engine
    from game.view.video import Camera

    backends = [runtime] if runtime else list(Backend) if headset else []
    extras: list[Extra] = []
    with ExitStack() as stack:
        if camera:
            opened = stack.enter_context(closing(Camera(camera)))
            extras.append(lambda base, scene, screen: screen.show_camera(opened))
        if backends:
            from game.headset.headset import put_on

            extras.append(partial(put_on, backends))
        yield stack.enter_context(running_engine(with_headset=bool(backends))), extras
