"""`liveline place`: where to put the platform."""

import sys
from itertools import islice
from typing import Annotated

import typer

from game.cli.options import RulesOption, ScenarioArgument, SeedOption
from game.errors import PlanningError


def place(
    scenario: ScenarioArgument,
    within: Annotated[float, typer.Option(min=0, max=2, help="Metres around the scenario's own place.")] = 0.6,
    tries: Annotated[int, typer.Option(min=1, help="Give up after this many places.")] = 500,
    seed: SeedOption = 0,
    rules: RulesOption = None,
) -> None:
    """Search for a platform position from which every step of the job is proved clear."""
    from rich.console import Console

    from game.planning.placement import search_platform
    from game.safety.worksite import Worksite

    site = Worksite.load(scenario, rules)
    steps, attempts = len(site.scenario.spec.job), []
    with Console(file=sys.stderr).status("Searching") as status:
        for attempt in islice(search_platform(site, within, seed), tries):
            attempts.append(attempt)
            best = max(attempts, key=lambda attempt: (attempt.refusal is None, attempt.steps_done))
            status.update(f"Tried {len(attempts)} places; the best reaches {best.steps_done} of {steps} steps")
    where = f"xyz: {list(best.xyz)}\n  yaw_deg: {best.yaw_deg:g}"
    if best.refusal:
        nearest = f"{list(best.xyz)} at {best.yaw_deg:g}°"
        raise PlanningError(f"none of {len(attempts)} places serves; the best is {nearest}, where {best.refusal}")
    print(f"# All {steps} steps are proved clear under {site.scenario.rules.name} from here.\nplatform:\n  {where}")
