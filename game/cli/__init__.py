"""The `liveline` command. Each module holds one command, and imports what is slow only when it runs."""

import atexit
import gc
import io
import os
import sys

import typer

from game.cli import (
    align,
    check,
    connect,
    doctor,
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
from game.cli.batch import collecting_seldom
from game.errors import LivelineError

_BATCH = ("results", "report", "check", "export", "run", "plan", "place", "align")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(window.default)
for _name, _command, _summary in (
    ("open", window.open_scenario, "Operate simulated arms in a window."),
    ("connect", connect.connect, "Mirror real arms and, if asked, command them."),
    ("train", train.train, "Learn a job, practise it, or sit its exam."),
    ("results", results.results, "List training attempts, with each trainee's progress."),
    ("replay", replay.replay, "Replay a recording, a UR log or a joint table."),
    ("report", report.report, "Write what happened as one HTML page."),
    ("check", check.check, "Judge a motion, between its rows too."),
    ("export", export.export, "Write a recording's joint angles as a table."),
    ("run", run.run, "Do a job with simulated arms and no window."),
    ("plan", plan.plan, "Plan a motion, and prove it clear."),
    ("place", place.place, "Find a place for the platform that suits the job."),
    ("align", align.align, "Fit a scenario to measurements of the site."),
    ("schema", schema.schema, "Give the JSON Schema of a kind of file."),
    ("emulate", emulate.emulate, "Stand in for a UR controller."),
    ("doctor", doctor.doctor, "Check graphics, fonts, headset and arms."),
):
    app.command(_name, short_help=_summary)(collecting_seldom()(_command) if _name in _BATCH else _command)
app.add_typer(model.app, name="model")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Our matrices are tiny, and its idle threads spin.
    atexit.register(gc.freeze)  # Or Python spends a quarter of a second on collecting what is about to vanish.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Redirected on Windows, it has a code page that lacks most letters.
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="liveline")
    except LivelineError as error:
        print(f"liveline: {error}", file=sys.stderr)
        sys.exit(error.exit_status)
