"""`liveline model`: the glTF files in models/, and models that users bring."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from game.errors import InputError

app = typer.Typer(help="Build the 3D models, or import your own.", no_args_is_help=True, rich_markup_mode=None)

DEFAULT_TRIANGLES = 5000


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


@app.command("import")
def import_model(
    file: Annotated[Path, typer.Argument(help="A glTF, OBJ, STL or DAE file.")],
    out: Annotated[
        Path | None, typer.Option(help="The YAML file to write; a .glb goes beside it. [default: NAME.model.yaml]")
    ] = None,
    units: Annotated[str | None, typer.Option(help="m, cm, mm, in or ft. OBJ and STL need it.")] = None,
    up: Annotated[str | None, typer.Option(help="x, y or z. [default: what the file states, or else z]")] = None,
    triangles: Annotated[
        int | None, typer.Option(help=f"Reduce to this many. [default: {DEFAULT_TRIANGLES}]", min=12)
    ] = None,
    error_mm: Annotated[float | None, typer.Option(help="Or reduce as far as this error allows.", min=0)] = None,
    shapes: Annotated[Literal["auto", "capsules", "boxes"], typer.Option(help="What to enclose it in.")] = "auto",
    most_shapes: Annotated[int, typer.Option(min=1, max=200)] = 8,
    window: Annotated[bool, typer.Option(help="Show before and after, and choose the amount with a slider.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Write over an earlier import.")] = False,
) -> None:
    """Reduce a model, and fit collision shapes that enclose the original."""
    out = out or Path(f"{file.stem}.model.yaml")
    if triangles is not None and error_mm is not None:
        raise InputError("give either --triangles or --error-mm")
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"--out must end in .yaml, not '{out}'")
    for path in (out, out.with_suffix(".glb")):
        if path.resolve() == file.resolve() or (path.exists() and not replace):
            raise InputError(f"{path}: exists; choose another --out, or --replace an earlier import")
    from game.modelling.enclosing import Kinds, enclose_solid, volume
    from game.modelling.imported import write_model
    from game.modelling.reading import read_model
    from game.modelling.reduction import Reducer

    original = read_model(file, units, up)
    reducer, hull = Reducer(original), enclose_solid(original, most_shapes, Kinds(shapes))
    reduced = (
        reducer.to_count(triangles or DEFAULT_TRIANGLES) if error_mm is None else reducer.to_error(error_mm / 1000)
    )
    if window:
        from game.view.comparison import choose_reduction

        chosen = choose_reduction(reducer, reduced, hull)
        if chosen is None:
            print("Nothing was written.")
            return
        reduced = chosen
    size = " x ".join(f"{side:.3f}" for side in original.points.max(axis=0) - original.points.min(axis=0))
    summary = (
        f"{file.name}: {size} m (X, Y, Z)\n"
        f"Triangles: {len(original):,} to {len(reduced.mesh):,}, within {reduced.error * 1000:.2f} mm\n"
        f"Collision shapes: {len(hull)}, of {sum(map(volume, hull)) * 1000:.2f} litres, around the original"
    )
    write_model(out, reduced.mesh, hull, summary)
    print(f"{summary}\nWrote {out}; name it as a 'model' under a scenario's 'equipment'.")
