"""`liveline connect`: mirror real arms and, if asked, command them."""

import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.language import LanguageOption
from game.cli.options import ScenarioArgument
from game.cli.window import (
    CameraOption,
    FeedOption,
    GraphicsOption,
    HeadsetOption,
    RecordOption,
    RuntimeOption,
    SecondsOption,
    prepare,
    window_on,
)
from game.errors import InputError
from game.headset.choice import Backend
from game.view.graphics import Graphics

if TYPE_CHECKING:
    from direct.showbase.ShowBase import ShowBase

    from game.safety.worksite import Worksite
    from game.scenario.scenario import Scenario
    from game.ur.link import Link
    from game.view.window import Extra


def connect(
    scenario: ScenarioArgument,
    arm: Annotated[list[str], typer.Option(metavar="NAME=HOST", help="An arm of the scenario, and its controller.")],
    command: Annotated[bool, typer.Option("--command", help="Allow taking control of the arms.")] = False,
    job: Annotated[bool, typer.Option("--job", help="With --command: run the job once the operator confirms.")] = False,
    no_window: Annotated[bool, typer.Option("--no-window", help="Report and ask in the terminal.")] = False,
    seconds: SecondsOption = None,
    record: RecordOption = None,
    feed: FeedOption = None,
    headset: HeadsetOption = False,
    runtime: RuntimeOption = None,
    camera: CameraOption = None,
    calibration: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="A ROS calibration file, in place of the controller's."),
    ] = None,
    graphics: GraphicsOption = Graphics.AUTO,
    language: LanguageOption = None,
) -> None:
    """Mirror real arms. Nothing moves them without --command."""
    from game.cli.terminal import operate_in_terminal, turning
    from game.cli.work import Work
    from game.control.commands import TakeControl
    from game.control.warm_up import warm_up
    from game.safety.worksite import Worksite

    if job and not command:
        raise InputError("--job moves the arms, so it needs --command as well")
    if no_window and (headset or runtime or camera):
        raise InputError("a headset and a camera need the window, so leave out --no-window")
    site = Worksite.load(scenario)
    if job and not site.scenario.spec.job:
        raise InputError(f"{site.scenario.path}: has no job for --job to run")
    hosts, files = (
        by_arm(site.scenario, arm, "--arm", "HOST"),
        by_arm(site.scenario, calibration or [], "--calibration", "FILE"),
    )
    with ExitStack() as stack:
        link, site = open_link(stack, site, hosts, command, {name: Path(file) for name, file in files.items()})
        for warning in link.warnings:
            print(f"liveline: {warning}", file=sys.stderr)
        # The link keeps turning meanwhile, or the arms would read as stale in the first frames.
        with turning(link.cycle):
            window = None if no_window else _window(stack, headset, camera, runtime)
            warm_up(site, real_arms=command) if window is None else prepare(window[0], site, real_arms=command)
            work = stack.enter_context(closing(Work(site, link, record, feed)))
        stack.callback(link.close)  # The arms come to rest before the recording and the window take their time.
        if job:
            work.advance(time.monotonic(), [TakeControl(then_run_job=True)])
        if window is None:
            operate_in_terminal(work, link.cycle, seconds, until_job_ends=job)
        else:
            from game.view.screen import Screen
            from game.view.window import operate

            operate(window[0], work, Screen(work.snapshot, recorder=work), link.cycle, seconds, graphics, window[1])
    core = work.core
    progress = core.snapshot.job
    if job and progress.done < len(progress.steps):
        reason = core.job_failure or "it was not run to its end"
        print(
            f"liveline: the job stopped after {progress.done} of {len(progress.steps)} steps: {reason}", file=sys.stderr
        )
        raise typer.Exit(1)
    if any(not event.hazard.permitted for event in core.events):
        raise typer.Exit(1)


def open_link(
    stack: ExitStack,
    site: "Worksite",
    hosts: Mapping[str, str],
    commanding: bool,
    calibrations: Mapping[str, Path] | None = None,
) -> "tuple[Link, Worksite]":
    """Connect until the stack closes. Returns the link, and the site with the arms' own calibrations."""
    from game.control.gate import require_fit_for_commanding
    from game.ur.endpoint import Endpoint
    from game.ur.link import Link

    if len(set(hosts.values())) < len(hosts):
        raise InputError("two arms are given the same host; each has a controller of its own")
    endpoints = [
        Endpoint(arm.name, arm.model, hosts.get(arm.name), arm.start, calibration=(calibrations or {}).get(arm.name))
        for arm in site.arms
    ]
    link = stack.enter_context(closing(Link(endpoints, commanding=commanding)))
    if commanding:
        require_fit_for_commanding(site, link.limits)
    link.open()
    return link, site.with_models(link.models)


def by_arm(scenario: "Scenario", pairs: list[str], option: str, value_name: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        name, _, value = (text.strip() for text in pair.partition("="))
        if not (name and value):
            raise InputError(
                f"{option} takes NAME={value_name}, such as {scenario.arms[0].name}={value_name}, not '{pair}'"
            )
        scenario.arm_index(name)
        if name in values:
            raise InputError(f"{option} names the arm '{name}' twice")
        values[name] = value
    return values


def _window(
    stack: ExitStack, headset: bool, camera: str | None, runtime: Backend | None
) -> "tuple[ShowBase, list[Extra]] | None":
    from game.view.engine import NoDisplayError

    try:
        return stack.enter_context(window_on(headset, camera, runtime))
    except NoDisplayError as error:
        print(f"liveline: {error}. Going on in the terminal.", file=sys.stderr)
        return None
