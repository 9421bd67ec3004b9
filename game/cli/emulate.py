"""`liveline emulate`: a UR controller in software."""

import gc
from contextlib import closing, suppress
from typing import Annotated

import typer

from game.cli.options import numbers
from game.errors import InputError

PART = 220
"""Where closing fingers meet a part, of the 255 at which they meet each other."""


def emulate(
    model: Annotated[
        str | None, typer.Option(help="ur3, ur5, ur10 (CB3, 125 Hz); ur3e, ur5e, ur10e (e-Series). [default: ur5]")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Whoever reaches it can run scripts.")
    ] = "127.0.0.1",
    start: Annotated[str | None, typer.Option(metavar="Q", help="Six joint angles in radians, with commas.")] = None,
    scenario: Annotated[
        str | None, typer.Option(help="Take the model and the start from an arm of this scenario.")
    ] = None,
    arm: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which arm of --scenario. [default: the first]")
    ] = None,
    demo: Annotated[bool, typer.Option("--demo", help="Sway gently, so that there is something to watch.")] = False,
    empty: Annotated[bool, typer.Option("--empty", help="The gripper closes on nothing, and not on a part.")] = False,
) -> None:
    """Be a UR controller on the standard ports, until interrupted. Prints `ready` once it listens."""
    from importlib.resources import files

    import numpy as np

    from game.scenario.arms import arm_model
    from game.scenario.loading import load_scenario
    from game.ur.emulator.controller import HOME, Controller
    from game.ur.emulator.server import Server

    if scenario:
        loaded = load_scenario(scenario)
        mount = loaded.arms[loaded.arm_index(arm) if arm else 0]
        usual_model, usual_start = mount.model.name, mount.start
    elif arm:
        raise InputError("--arm names an arm of a scenario, so it needs --scenario as well")
    else:
        usual_model, usual_start = "ur5", np.array(HOME)
    q = usual_start if start is None else numbers(start, "--start", "six joint angles in radians", 6)
    controller = Controller(arm_model(usual_model if model is None else model), q)
    controller.gripper.obstacle = None if empty else PART
    if demo:
        controller.run(files("game.ur.emulator").joinpath("demo.script").read_text(encoding="ascii"))
    with closing(Server(controller, host)) as server, suppress(KeyboardInterrupt):
        gc.freeze()  # A full collection takes as long as a client waits for fresh state.
        print("ready", flush=True)
        while True:
            server.cycle()
