"""`liveline model`: the glTF files in models/."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Build the 3D models.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def build(
    out: Annotated[Path | None, typer.Option(help="The folder to write to. [default: Liveline's own models]")] = None,
) -> None:
    """Rewrite every model, and its reduced version, from the equipment's dimensions."""
    from importlib.resources import files

    from game.modelling.catalogue import write_models

    folder = out or Path(str(files("game.models")))
    written = write_models(folder)
    print(f"Wrote {len(written)} files, {sum(path.stat().st_size for path in written) / 1e6:.1f} MB, to {folder}")
