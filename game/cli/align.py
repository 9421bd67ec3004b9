"""`liveline align`: fit a scenario to a scan, or to touched points."""

import json
import math
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import JsonOption, ScenarioArgument, angles, numbers
from game.errors import InputError

if TYPE_CHECKING:
    from game.arrays import Floats


def align(
    scenario: ScenarioArgument,
    out: Annotated[Path, typer.Option(help="The aligned scenario to write.")],
    cloud: Annotated[Path | None, typer.Option(help="A PLY, PCD, LAS, LAZ or XYZ file.")] = None,
    touched: Annotated[Path | None, typer.Option(help="A table of part, x, y, z, or a waypoints file.")] = None,
    sensor: Annotated[
        str, typer.Option(metavar="POSE", help="The cloud's frame on the platform: x,y,z, then roll,pitch,yaw degrees.")
    ] = "0,0,0",
    units: Annotated[str, typer.Option(help="Of the points: m, cm, mm, in or ft.")] = "m",
    joints: Annotated[
        str | None, typer.Option(metavar="Q", help="Where the arms stood in the scan, in radians. [default: the start]")
    ] = None,
    arm: Annotated[str | None, typer.Option(help="The arm whose tool touches in a waypoints file.")] = None,
    conductor_tolerance_mm: Annotated[
        float | None,
        typer.Option(min=1, max=1000, help="How near to their description the conductors are known to be."),
    ] = None,
    window: Annotated[bool, typer.Option(help="Show the points and the model together before writing.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Write over an earlier alignment.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Fit the platform's pose and the conductors to measurements, and add the fit's error to the margin."""
    measured = cloud or touched
    if measured is None or (cloud and touched):
        raise InputError("give the measurements either as --cloud FILE or as --touched FILE")
    from game.kinematics.frames import transformed
    from game.safety.worksite import Worksite
    from game.scenario.saving import save_scenario
    from game.survey import alignment, clouds, summary

    site = Worksite.load(scenario)
    if out.resolve() in (site.scenario.path.resolve(), measured.resolve()) or (out.exists() and not replace):
        raise InputError(f"{out}: exists; choose another --out, or --replace an earlier alignment")
    alignment.require_platform(site.scenario)
    tolerance = conductor_tolerance_mm and conductor_tolerance_mm / 1000
    q = site.start if joints is None else site.joints(angles(joints, "--joints", len(site.start)))
    platform_T_sensor = _sensor(sensor)
    try:
        if cloud:
            points = transformed(platform_T_sensor, clouds.read_cloud(cloud, units))
            found = alignment.align_to_cloud(site, points, platform_T_sensor[:3, 3], q, tolerance)
        else:
            found = alignment.align_to_touches(site, clouds.read_touches(measured, site, arm, units), tolerance)
    except alignment.UndeterminedError as error:
        raise alignment.UndeterminedError(f"{measured}: the fit is refused: {error}") from None
    text = summary.as_text(found, scanned=bool(cloud))
    if window:
        from game.view.alignment import review_alignment

        if not review_alignment(found, q):
            raise alignment.UndeterminedError("the fit was discarded, and nothing was written")
    save_scenario(out, found.scenario, f"{site.scenario.path.name}, aligned to {measured.name}\n{text}")
    print(json.dumps(summary.as_json(found)) if as_json else f"{text}\nWrote {out}")


def _sensor(text: str) -> "Floats":
    from game.kinematics.frames import pose

    values = numbers(text, "--sensor", "x, y and z in metres, and then roll, pitch and yaw in degrees", 3, 6)
    return pose(values[:3], [math.radians(angle) for angle in values[3:] or (0, 0, 0)])
