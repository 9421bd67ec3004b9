"""`liveline check`: judge a motion that has already been made or written down."""

from json import dumps
from pathlib import Path
from typing import Annotated

import typer

JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
ArmOption = Annotated[str | None, typer.Option(metavar="NAME", help="Whose UR log it is. [default: the first arm]")]
RulesOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="A shipped rule set or a file, in place of the scenario's.")
]


def check(
    scenario: Annotated[str, typer.Argument(help="A shipped name or a file.")],
    motion: Annotated[Path, typer.Argument(help="A UR log, a joint table or a recording.")],
    arm: ArmOption = None,
    rules: RulesOption = None,
    json: JsonOption = False,
) -> None:
    """Judge a motion, between its rows too. Exits with 0 if it is clear, and with 1 if not."""
    from game.recording.checking import check_motion
    from game.reports.summary import counted, summary
    from game.safety.worksite import Worksite

    site = Worksite.load(scenario, rules)
    result = check_motion(site, motion, arm)
    if json:
        print(dumps(result.as_json(), allow_nan=False))
    else:
        print(*summary(result.verdict), sep="\n")
        print(f"Judged {counted(result.samples, 'sample')} under {site.scenario.rules.name}")
        if result.pose_error is not None:
            print(f"Pose error: {result.pose_error * 1000:.2f} mm between our kinematics and the logged tool position")
        for note in result.notes:
            print(note)
    if not result.verdict.clear:
        raise typer.Exit(1)
