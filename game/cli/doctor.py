"""`liveline doctor`: whether this computer, and the arms, are ready."""

from typing import Annotated

import typer

from game.cli.language import LanguageOption


def doctor(
    scenario: Annotated[str, typer.Argument(help="Whose arms --arm names: a shipped name or a file.")] = "arrester",
    arm: Annotated[
        list[str] | None, typer.Option(metavar="NAME=HOST", help="Check this arm too. It is only listened to.")
    ] = None,
    headset: Annotated[bool, typer.Option("--headset", help="Count it a failure if there is no headset.")] = False,
    language: LanguageOption = None,
) -> None:
    """Check graphics, fonts, headset and arms.

    It says what to do about each failure. The exit status is 1 if there is one.
    """
    from game.cli import checkups
    from game.cli.connect import by_arm
    from game.scenario.loading import load_scenario

    loaded = load_scenario(scenario)
    failed = False
    for finding in checkups.findings(loaded, by_arm(loaded, arm or [], "--arm", "HOST"), headset):
        print(finding, flush=True)
        failed |= finding.grade is checkups.Grade.FAILED
    if failed:
        raise typer.Exit(1)
