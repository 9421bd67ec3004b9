"""`liveline check`: judge a motion that has already been made or written down."""

from dataclasses import replace
from json import dumps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli.options import ArmOption, JsonOption, RulesOption
from game.cli.progress import Bar
from game.errors import InputError

if TYPE_CHECKING:
    from game.recording.checking import Checked
    from game.scenario.scenario import Scenario


def check(
    scenario: Annotated[str, typer.Argument(help="A shipped name or a file. A recording alone is judged in its own.")],
    motion: Annotated[Path | None, typer.Argument(help="A UR log, a joint table or a recording.")] = None,
    arm: ArmOption = None,
    rules: RulesOption = None,
    json: JsonOption = False,
) -> None:
    """Judge a motion, between its rows too. Exits with 0 if it is clear, and with 1 if not."""
    from game.reports.summary import counted, summary

    result, judged_in = _checked(scenario, motion, arm, rules)
    if json:
        print(dumps(result.as_json(), allow_nan=False))
    else:
        print(*summary(result.verdict), sep="\n")
        print(f"Judged {counted(result.samples, 'sample')} under {judged_in.rules.name}")
        if result.pose_error is not None:
            print(f"Pose error: {result.pose_error * 1000:.2f} mm between our kinematics and the logged tool position")
        for note in result.notes:
            print(note)
    if not result.verdict.clear:
        raise typer.Exit(1)


def _checked(name: str, motion: Path | None, arm: str | None, rules: str | None) -> tuple["Checked", "Scenario"]:
    from game.recording.checking import check_history, check_table
    from game.recording.reading import open_recording
    from game.recording.tables import read_table
    from game.safety.worksite import Worksite
    from game.scenario.loading import load_scenario
    from game.scenario.rules import load_rules
    from game.storage import is_recording

    if (motion is None) != is_recording(Path(name)):
        raise InputError("give a scenario and then a motion, or a recording alone: liveline check SCENARIO MOTION")
    scenario = load_scenario(name, rules) if motion else None
    if motion and scenario and not is_recording(motion):
        return check_table(Worksite(scenario), read_table(motion, scenario, arm)), scenario
    if arm:
        raise InputError(f"{motion or name}: is a recording, which names its own arms; leave out --arm")
    with open_recording(motion or Path(name), Bar("Reading")) as recording:
        if rules and not scenario:
            scenario = replace(recording.scenario, rules=load_rules(rules, recording.scenario.spec.altitude_m))
        return check_history(recording, scenario, Bar("Judging")), scenario or recording.scenario
