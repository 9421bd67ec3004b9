"""`liveline connect`: mirror real arms and, if asked, command them."""

import gc
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import ScenarioArgument
from game.cli.window import GraphicsOption
from game.errors import InputError
from game.view.graphics import Graphics

if TYPE_CHECKING:
    from game.control.core import Core
    from game.scenario.scenario import Scenario


def connect(
    scenario: ScenarioArgument,
    arm: Annotated[list[str], typer.Option(metavar="NAME=HOST", help="An arm of the scenario, and its controller.")],
    command: Annotated[bool, typer.Option("--command", help="Allow taking control of the arms.")] = False,
    job: Annotated[bool, typer.Option("--job", help="With --command: run the job once the operator confirms.")] = False,
    no_window: Annotated[bool, typer.Option("--no-window", help="Report and ask in the terminal.")] = False,
    seconds: Annotated[float | None, typer.Option(min=0, help="End after this long.")] = None,
    calibration: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FILE", help="A ROS calibration file, in place of the controller's."),
    ] = None,
    graphics: GraphicsOption = Graphics.AUTO,
) -> None:
    """Mirror real arms. Nothing moves them without --command."""
    from game.cli.terminal import operate_in_terminal
    from game.control.commands import TakeControl
    from game.control.core import Core
    from game.control.gate import require_fit_for_commanding
    from game.control.warm_up import warm_up
    from game.safety.worksite import Worksite
    from game.ur.endpoint import Endpoint
    from game.ur.link import Link

    if job and not command:
        raise InputError("--job moves the arms, so it needs --command as well")
    site = Worksite.load(scenario)
    if job and not site.scenario.spec.job:
        raise InputError(f"{site.scenario.path}: has no job for --job to run")
    hosts, files = (
        _by_arm(site.scenario, arm, "--arm", "HOST"),
        _by_arm(site.scenario, calibration or [], "--calibration", "FILE"),
    )
    if len(set(hosts.values())) < len(hosts):
        raise InputError("--arm gives two arms the same host; each has a controller of its own")
    paths = {name: Path(file) for name, file in files.items()}
    endpoints = [
        Endpoint(a.name, a.model, hosts.get(a.name), a.start, calibration=paths.get(a.name)) for a in site.arms
    ]
    with closing(Link(endpoints, commanding=command)) as link:
        if command:
            require_fit_for_commanding(site, link.limits)
        link.open()
        for warning in link.warnings:
            print(f"liveline: {warning}", file=sys.stderr)
        site = site.with_models(link.models)
        warm_up(site, real_arms=command)
        # A full collection holds the interpreter for longer than the arms' watchdog waits.
        gc.freeze()
        core = Core(site, link, time.monotonic(), Path(f"{site.scenario.name}-waypoints.yaml"))
        if job:
            core.advance(time.monotonic(), [TakeControl(then_run_job=True)])
        try:
            if no_window or not _shown_in_window(core, link.cycle, seconds, graphics):
                operate_in_terminal(core, link.cycle, seconds, until_job_ends=job)
        finally:
            if kept := core.close():
                print(f"Waypoints that were not saved are kept in {kept}")
    progress = core.snapshot.job
    if job and progress.done < len(progress.steps):
        reason = core.job_failure or "it was not run to its end"
        print(
            f"liveline: the job stopped after {progress.done} of {len(progress.steps)} steps: {reason}", file=sys.stderr
        )
        raise typer.Exit(1)
    if any(not event.hazard.permitted for event in core.events):
        raise typer.Exit(1)


def _by_arm(scenario: "Scenario", pairs: list[str], option: str, value_name: str) -> dict[str, str]:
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


def _shown_in_window(core: "Core", cycle: Callable[[], None], seconds: float | None, graphics: Graphics) -> bool:
    from game.view.engine import NoDisplayError
    from game.view.window import open_window

    try:
        open_window(core, cycle, seconds, graphics)
    except NoDisplayError as error:
        print(f"liveline: {error}. Going on in the terminal.", file=sys.stderr)
        return False
    return True
