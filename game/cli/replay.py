"""`liveline replay`: watch a recording, or make a picture or a video of it."""

import re
from pathlib import Path
from typing import Annotated

import typer

from game.cli.language import LanguageOption
from game.cli.options import ArmOption, FileArgument, ScenarioOption
from game.cli.progress import Bar
from game.cli.window import GraphicsOption, HeadsetOption, RuntimeOption, SecondsOption, window_on
from game.errors import InputError, unknown_name
from game.view.graphics import Graphics

SIDES = range(240, 4097, 2)


def replay(
    file: FileArgument,
    at: Annotated[float | None, typer.Option(metavar="S", help="Start paused at this time, in seconds.")] = None,
    screenshot: Annotated[Path | None, typer.Option(metavar="PNG", help="Write a picture; open no window.")] = None,
    video: Annotated[Path | None, typer.Option(metavar="MP4", help="Write a video; open no window.")] = None,
    until: Annotated[float | None, typer.Option(metavar="S", help="Where the video ends.")] = None,
    speed: Annotated[float, typer.Option(help="From 0.1 to 16 times real time.")] = 1.0,
    view: Annotated[
        str, typer.Option(help="orbit, operator, top, wrist, ground, or head: what the operator saw.")
    ] = "orbit",
    size: Annotated[str, typer.Option(help="Of a picture or a video, in pixels.")] = "1280x720",
    scenario: ScenarioOption = None,
    arm: ArmOption = None,
    headset: HeadsetOption = False,
    runtime: RuntimeOption = None,
    graphics: GraphicsOption = Graphics.AUTO,
    seconds: SecondsOption = None,
    language: LanguageOption = None,
) -> None:
    """Replay a recording, a UR log or a joint table. It can never move an arm."""
    from game.recording.playback import Playback
    from game.recording.player import SPEEDS, Player
    from game.recording.table_history import open_history
    from game.storage import refuse_overwriting
    from game.view.actions import View
    from game.view.replay import filming, session

    pixels = _pixels(size)
    if view.lower() not in list(View):
        raise InputError(unknown_name("view", view, View))
    if not SPEEDS[0] <= speed <= SPEEDS[-1]:
        raise InputError(f"--speed must be from {SPEEDS[0]:g} to {SPEEDS[-1]:g}, not {speed:g}")
    outputs = [path for path in (screenshot, video) if path]
    for path in outputs:
        refuse_overwriting(path, file)
    with open_history(file, scenario, arm, Bar("Reading")) as history:
        start, end = history.start if at is None else at, history.end if until is None else until
        for option, time, earliest in (("--at", start, history.start), ("--until", end, start)):
            if not earliest <= time <= history.end:
                raise InputError(f"{file}: {option} must be from {earliest:g} to {history.end:g} s, not {time:g}")
        player, chosen = Player(Playback(history), start), View(view.lower())
        player.speed = speed
        if chosen is View.HEAD and "head" not in player.playback.operator(min(start + 1, history.end)):
            raise InputError(f"{file}: does not hold the operator's view at {start:g} s; choose another --view")
        if not outputs:
            player.playing = at is None
            with window_on(headset, runtime=runtime) as (base, extras):
                for trial in session.replay(base, player, chosen, graphics, extras, seconds):
                    print(f"What you tried is recorded in {trial}")
            return
        with filming.offscreen_replay(player, chosen, pixels, graphics) as shutter:
            if screenshot:
                filming.save_screenshot(screenshot, shutter)
            if video:
                filming.save_video(video, player, shutter, end, Bar("Filming"))
    print(*(f"Wrote {path}" for path in outputs), sep="\n")


def _pixels(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", size)
    if not match or not all(int(side) in SIDES for side in match.groups()):
        raise InputError(f"--size must be like 1280x720, with even sides from {SIDES[0]} to {SIDES[-1]}, not '{size}'")
    return int(match[1]), int(match[2])
