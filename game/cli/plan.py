"""`liveline plan`: one proved motion, as a joint table or a URScript program."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import RulesOption, ScenarioArgument, SeedOption, angles, numbers
from game.errors import InputError, PlanningError

if TYPE_CHECKING:
    from game.arrays import Floats
    from game.kinematics.trajectory import Trajectory
    from game.safety.worksite import Worksite

ROW_SECONDS = 0.008


def plan(
    scenario: ScenarioArgument,
    out: Annotated[Path, typer.Option(help="A joint table, or with the ending .script a URScript program.")],
    start: Annotated[str | None, typer.Option("--from", metavar="Q", help="[default: the scenario's start]")] = None,
    goal: Annotated[str | None, typer.Option("--to", metavar="Q", help="Radians with commas, 6 for each arm.")] = None,
    to_pose: Annotated[
        str | None,
        typer.Option(metavar="POSE", help="The tool's tip in the world: x,y,z in metres, then a rotation vector."),
    ] = None,
    arm: Annotated[str | None, typer.Option(help="Move only this arm; Q may then be just its 6 angles.")] = None,
    seed: SeedOption = 0,
    rules: RulesOption = None,
    calibration: Annotated[Path | None, typer.Option(help="A ROS calibration file of the arm that moves.")] = None,
) -> None:
    """Plan a motion, and prove it clear."""
    if (goal is None) == (to_pose is None):
        raise InputError("give the goal either as --to Q or as --to-pose POSE")
    from game.planning import planner
    from game.safety.worksite import Worksite

    site = Worksite.load(scenario, rules)
    index = site.scenario.arm_index(arm) if arm else 0
    if calibration:
        site = _calibrated(site, index, calibration)
    alone = index if arm else None
    start_q = site.start if start is None else _joints(site, start, "--from", site.start, alone)
    if goal is not None:
        trajectory = planner.plan(site, start_q, _joints(site, goal, "--to", start_q, alone, keep_others=True), seed)
    else:
        trajectory = planner.plan_to_pose(site, start_q, site.arms[index].name, _pose(to_pose or ""), seed)
    trajectory = (_write_script if out.suffix.lower() == ".script" else _write_table)(site, trajectory, out)
    print(f"Proved clear under {site.scenario.rules.name}: {trajectory.duration:.2f} s, written to {out}")


def _calibrated(site: "Worksite", arm: int, path: Path) -> "Worksite":
    from game.ur.calibration import calibrate, origins_from_file

    models = [mount.model for mount in site.arms]
    models[arm] = calibrate(models[arm], origins_from_file(path), str(path))
    return site.with_models(models)


def _joints(
    site: "Worksite", text: str, option: str, others: "Floats", arm: int | None, keep_others: bool = False
) -> "Floats":
    """Read every arm's joints, or one arm's and take the rest from `others`."""
    import numpy as np

    counts = (len(others),) if arm is None else (6, len(others))
    values = angles(text, option, *counts)
    q = others.copy()
    joints = slice(None) if arm is None or len(values) > 6 else slice(6 * arm, 6 * arm + 6)
    q[joints] = values
    if keep_others and arm is not None and np.delete((q != others).reshape(-1, 6), arm, axis=0).any():
        raise InputError(f"{option} moves another arm than '{site.arms[arm].name}', which --arm names")
    return q


def _pose(text: str) -> "Floats":
    from game.kinematics.frames import pose, rotation_matrix

    values = numbers(text, "--to-pose", "x, y and z in metres and a rotation vector in radians", 6)
    if max(map(abs, values[3:])) > 2 * math.pi:
        raise InputError("--to-pose ends in a rotation vector in radians, but these can only be degrees")
    world_T_tip = pose(values[:3])
    world_T_tip[:3, :3] = rotation_matrix(values[3:])
    return world_T_tip


def _write_table(site: "Worksite", trajectory: "Trajectory", out: Path) -> "Trajectory":
    """A table moves linearly between its rows, so that is proved too."""
    import numpy as np

    from game.kinematics.trajectory import linear
    from game.recording.tables import write_joint_table
    from game.safety.proof import first_hazard

    duration = max(trajectory.duration, ROW_SECONDS)
    for step in (ROW_SECONDS, ROW_SECONDS / 8):
        times = np.linspace(0, duration, math.ceil(duration / step) + 1)
        rows = trajectory.position(times)
        refusal = first_hazard(site, linear(rows, times), spare=0.0)
        if refusal is None:
            write_joint_table(out, [arm.name for arm in site.arms], times, rows)
            return trajectory
    raise PlanningError(f"the plan is clear, but straight lines between its rows are not: {refusal}")


def _write_script(site: "Worksite", trajectory: "Trajectory", out: Path) -> "Trajectory":
    """A program moves a real arm, so it passes the same gate as a command."""
    from game.control.gate import admitted_for_real_arms, require_fit_for_commanding
    from game.safety.limits import load_of
    from game.storage import write_bytes
    from game.ur.arm import Tool
    from game.ur.export import export_script
    from game.ur.limits import Limits

    start = trajectory.start.reshape(-1, 6)
    moving = [index for index in range(len(site.arms)) if trajectory.of_arm(index).peak(1).max() > 0]
    if len(moving) != 1:
        raise InputError(f"{out}: a program moves one arm, but this plan moves {len(moving)}")
    index, limits = moving[0], Limits()
    require_fit_for_commanding(site, limits)
    trajectory, load = admitted_for_real_arms(site, trajectory, limits), load_of(site, index)
    others = {arm.name: q for arm, q in zip(site.arms, start, strict=True) if arm is not site.arms[index]}
    tool = Tool(site.flange_T_tip(index), load.mass, load.centre)
    program = export_script(
        trajectory.of_arm(index), scenario=site.scenario.name, arm=site.arms[index].name, others=others, tool=tool
    )
    write_bytes(out, program.encode("ascii"))
    return trajectory
