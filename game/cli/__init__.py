"""The `liveline` command. Each module holds one command, and imports what is slow only when it runs."""

import sys

import typer

from game.cli import (
    align,
    check,
    connect,
    emulate,
    export,
    model,
    place,
    plan,
    replay,
    report,
    results,
    run,
    schema,
    train,
    window,
)
from game.errors import LivelineError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(run.run)
app.command()(check.check)
app.command()(replay.replay)
app.command()(report.report)
app.command()(export.export)
app.command()(train.train)
app.command()(results.results)
app.command()(emulate.emulate)
app.callback(invoke_without_command=True)(window.default)
app.command("open")(window.open_scenario)
app.command()(plan.plan)
app.command()(place.place)
app.command()(connect.connect)
app.command()(align.align)
app.command()(schema.schema)
app.add_typer(model.app, name="model")


def main() -> None:
    try:
        app(prog_name="liveline")
    except LivelineError as error:
        print(f"liveline: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
