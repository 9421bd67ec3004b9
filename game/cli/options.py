"""Arguments that several commands share."""

import math
from pathlib import Path
from typing import Annotated

import typer

from game.errors import InputError


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"liveline {version('liveline')}")
        raise typer.Exit


VersionOption = Annotated[
    bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
]
ScenarioArgument = Annotated[str, typer.Argument(help="A shipped name or a file.")]
RulesOption = Annotated[str | None, typer.Option(help="Other rules than the scenario's: a shipped name or a file.")]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same plan.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
FileArgument = Annotated[Path, typer.Argument(help="A recording, a UR log or a joint table.")]
ArmOption = Annotated[str | None, typer.Option(metavar="NAME", help="Whose UR log it is. [default: the first arm]")]
ScenarioOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Where a log or a table is played. [default: arrester]")
]


def numbers(text: str, option: str, meaning: str, *counts: int) -> list[float]:
    """Read comma-separated numbers, of which there must be one of `counts`."""
    try:
        values = [float(value) for value in text.strip(" []()").split(",")]
    except ValueError:
        raise InputError(f"{option} must be {meaning}, with commas between, not '{text}'") from None
    if not all(map(math.isfinite, values)):
        raise InputError(f"{option} must be finite, but holds NaN or infinity")
    if len(values) not in counts:
        wanted = " or ".join(map(str, sorted(set(counts))))
        raise InputError(f"{option} must be {meaning}: {wanted} numbers, not {len(values)}")
    return values


def angles(text: str, option: str, *counts: int) -> list[float]:
    values = numbers(text, option, "joint angles in radians, 6 for each arm", *counts)
    if max(map(abs, values)) > 4 * math.pi:
        raise InputError(f"{option} holds {max(values, key=abs):g}, which can only be degrees; give radians")
    return values
