"""`liveline schema`: JSON Schemas, for editors to complete and check files with."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer


def schema(
    kind: Annotated[Literal["scenario", "rules", "model", "waypoints"], typer.Argument()] = "scenario",
    out: Annotated[Path | None, typer.Option(help="The file to write. [default: standard output]")] = None,
) -> None:
    """Give the JSON Schema of a kind of file."""
    from game.scenario.json_schema import json_schema
    from game.storage import write_bytes

    text = json.dumps(json_schema(kind), indent=1)
    if out:
        write_bytes(out, f"{text}\n".encode())
    else:
        print(text)
