"""Arguments that several commands share."""

import math
from typing import Annotated

import typer

from game.errors import InputError

ScenarioArgument = Annotated[str, typer.Argument(help="A shipped name or a file.")]
RulesOption = Annotated[str | None, typer.Option(help="Other rules than the scenario's: a shipped name or a file.")]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same plan.")]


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
