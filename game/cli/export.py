"""`liveline export`: a recording's joint table, or a sound copy of it."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from game.cli.options import ArmOption, FileArgument, ScenarioOption
from game.cli.progress import Bar
from game.errors import InputError


def export(
    file: FileArgument,
    out: Annotated[
        Path, typer.Option(metavar="CSV", help="A joint table, or with the ending .mcap a closed and indexed copy.")
    ],
    scenario: ScenarioOption = None,
    arm: ArmOption = None,
) -> None:
    """Write the joint angles of every tick, in radians."""
    from game.recording.reading import Recording
    from game.recording.table_history import open_history
    from game.recording.tables import write_joint_blocks
    from game.storage import refuse_overwriting

    refuse_overwriting(out, file)
    with open_history(file, scenario, arm, Bar("Reading")) as history:
        if out.suffix.lower() != ".mcap":
            rows = (
                (ticks.times[int(ticks.continues) :], ticks.q[int(ticks.continues) :])
                for ticks in history.ticks(progress=Bar("Writing"))
            )
            write_joint_blocks(out, [each.name for each in history.scenario.arms], rows)
        elif isinstance(history, Recording):
            history.save_copy(out, Bar("Writing"))
        else:
            raise InputError(f"{file}: is not a recording, so it can only be written as a table")
        for start, end in history.gaps:
            print(f"liveline: from {start:.3f} to {end:.3f} s the recording is damaged", file=sys.stderr)
    print(f"Wrote {out}")
