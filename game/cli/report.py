"""`liveline report`: what happened, as one HTML file."""

from pathlib import Path
from typing import Annotated

import typer

from game.cli.language import LanguageOption
from game.cli.options import ArmOption, FileArgument, ScenarioOption
from game.cli.progress import Bar


def report(
    file: FileArgument,
    out: Annotated[Path | None, typer.Option(metavar="HTML", help="[default: beside FILE]")] = None,
    scenario: ScenarioOption = None,
    arm: ArmOption = None,
    language: LanguageOption = None,
) -> None:
    """Write a report: the verdict, the steps, a picture of each hazard, and plots."""
    from game.recording.table_history import open_history
    from game.reports.page import write_report
    from game.reports.summary import headline
    from game.storage import refuse_overwriting

    out = out or file.with_suffix(".html")
    refuse_overwriting(out, file)
    with open_history(file, scenario, arm, Bar("Reading")) as history:
        verdict = write_report(history, out, progress=Bar("Reporting"))
    print(headline(verdict), f"Report: {out}", sep="\n")
