"""Time every command and public function, on a small and a large input: python -m benchmarks.wide [--seed N] [NAME ...]

A NAME chooses the rows that begin with it. Each command runs as its user would run it, in a process of its own.
Those that open a window need a display.
"""
# ruff: noqa: B023

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

LIVELINE = [sys.executable, "-m", "game.cli"]
ALIGN = "align @guess-1.yaml --sensor=-0.3,0,0.3 --out aligned.yaml --cloud"
TURN = "--to 3,-1.57,1.57,-3.14,-1.57,0 --out plan.csv"
CONNECT = "--arm left={host}1 --no-window --seconds 0"

COMMANDS = {
    "--help": ["--help"],
    "schema": ["schema rules", "schema scenario"],
    "doctor": ["doctor"],
    "emulate": ["emulate --host {host}2"],
    "connect": [f"connect @yard-10.yaml {CONNECT}", f"connect @yard-10000.yaml {CONNECT}"],
    "open": ["open @yard-10.yaml --seconds 0", "open --seconds 0", "open @yard-10000.yaml --seconds 0"],
    "train": ["train drill-stop --seconds 0", "train arrester --seed {seed}1 --seconds 0"],
    "run": ["run circle --out .", "run arrester --out .", "run @yard-10000.yaml --out .", "run @job-300.yaml --out ."],
    "plan": [f"plan @yard-10.yaml {TURN}", f"plan @yard-10000.yaml {TURN}"],
    "place": ["place circle --seed {seed}", "place arrester --seed {seed}"],
    "check table": ["check arrester @table-1000.csv", "check arrester @table-1000000.csv"],
    "check hazards": ["check arrester @mishaps-5000.csv --json", "check arrester @mishaps-150000.csv --json"],
    "check log": ["check arrester @log-1000.csv", "check arrester @log-1000000.csv"],
    "check recording": ["check @recording-10.mcap", "check @recording-900.mcap"],
    "report recording": ["report @recording-10.mcap --out r.html", "report @recording-900.mcap --out r.html"],
    "report hazards": ["report @mishaps-5000.csv --out r.html", "report @mishaps-150000.csv --out r.html"],
    "export table": ["export @recording-10.mcap --out q.csv", "export @recording-900.mcap --out q.csv"],
    "export copy": ["export @recording-10.mcap --out copy.mcap", "export @recording-900.mcap --out copy.mcap"],
    "replay window": ["replay @recording-10.mcap --seconds 0", "replay @table-1000000.csv --seconds 0"],
    "replay screenshot": [f"replay @recording-{size}.mcap --at 9 --screenshot s.png" for size in (10, 900)],
    "replay video": [f"replay @recording-900.mcap --until {seconds} --video v.mp4" for seconds in (1, 10)],
    "results list": ["results @attempts-2", "results @attempts-1000 --csv r.csv"],
    "results page": ["results @attempts-2 --html r.html", "results @attempts-1000 --html r.html"],
    "results again": ["results @attempts-2 --again", "results @attempts-100 --again"],
    "align touched": [f"align @guess-1.yaml --out a.yaml --touched @touched-{size}.csv" for size in (23, 2000)],
    "align cloud": [f"{ALIGN} @cloud-20000.ply", f"{ALIGN} @cloud-2000000.ply", f"{ALIGN} @cloud-2000000.xyz"],
    "model import": ["model import @ring-10000.stl --units m", "model import @ring-1000000.stl --units m"],
    "model build": ["model build --out models"],
    "refuse": [
        "check arrester @rows-10100000.csv",
        f"plan @yard-20001.yaml {TURN}",
        "model import @blank-5000001.stl --units m",
        f"{ALIGN} @blank-50000001.ply",
    ],
}
"""`@` marks a file that `benchmarks.wide_inputs` makes."""


def started(stack: ExitStack, arguments: list[str], folder: Path, errors: object = None) -> subprocess.Popen:
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": errors}
    process = stack.enter_context(subprocess.Popen([*LIVELINE, *arguments], cwd=folder, **streams))
    stack.callback(process.kill)
    return process


def time_command(line: str, inputs: Path, folder: Path, host: str) -> str:
    """Time it to its end, or an emulator until it is ready. What it prints and writes is left in `folder`."""
    arguments = [str(inputs / word[1:]) if word[0] == "@" else word for word in line.split()]
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with ExitStack() as stack:
        if arguments[0] == "connect":
            started(stack, ["emulate", "--host", f"{host}1"], folder).stdout.readline()
        began = time.perf_counter()
        process = started(stack, arguments, folder, stack.enter_context((folder / "stderr").open("wb")))
        printed = process.stdout.readline() if arguments[0] == "emulate" else process.stdout.read()
        if printed == b"ready\n":
            process.kill()
        _, status, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
    (folder / "stdout").write_bytes(printed)
    ending = f"  exit {code}" if (code := os.waitstatus_to_exitcode(status)) > 0 else ""
    return f"{wall:6.2f} s {used.ru_utime + used.ru_stime:6.2f} s of CPU {used.ru_maxrss / 1024:5.0f} MB{ending}"


def calls(seed: int):
    """Yield the name, the size and a call of each public function. A call holds only until the next is yielded."""
    import numpy as np

    import game
    from benchmarks.wide_inputs import yard

    rng, arm = np.random.default_rng(seed), game.arm_model("ur5e")
    yield "arm_model", "", lambda: game.arm_model("ur10e")
    for count in (1, 100_000):
        q, size = rng.uniform(-3, 3, (count, 6)).squeeze(), f"{count:,} at once"
        poses = arm.forward(q)
        yield "forward", size, lambda: arm.forward(q)
        yield "inverse", size, lambda: arm.inverse(poses)
    yield "frames", "1 pose", lambda: arm.frames(q[0])
    yield "jacobian", "1 pose", lambda: arm.jacobian(q[0])
    yield "solutions_near", "1 pose", lambda: arm.solutions_near(poses[0], q[1])
    yield "best_solution", "1 pose", lambda: arm.best_solution(poses[0], q[1])
    for count in (2, 100_000):
        points, times = rng.uniform(-3, 3, (count, 12)), np.arange(count, dtype=float)
        path, at = game.quintic(points, times), rng.uniform(0, count, count) if count > 2 else 0.5
        yield "quintic", f"{count:,} waypoints", lambda: game.quintic(points, times)
        for sample in (path.position, path.velocity, path.acceleration):
            yield sample.__name__, f"{np.size(at):,} times", lambda: sample(at)
    yield "Worksite.load", "arrester", lambda: game.Worksite.load("arrester")
    with tempfile.TemporaryDirectory() as folder:
        for count in (10, 10_000):
            yard(file := Path(folder, f"{count}.yaml"), count, seed)
            site, size = game.Worksite.load(file), f"{count:,} parts"
            rows, goal = rng.uniform(-3, 3, (10_000, 6)), site.start + np.array([3, 0, 0, 0, 0, 0])
            tip = site.tip_pose(0, goal)
            yield "Worksite.load", size, lambda: game.Worksite.load(file)
            yield "gap", size, lambda: site.gap(site.start)
            yield "gap, 10,000 rows", size, lambda: site.gap(rows)
            yield "plan", size, lambda: game.plan(site, site.start, goal, seed)
            yield (
                "plan_to_pose",
                size,
                lambda: game.plan_to_pose(site, site.start, "left", tip, seed),
            )
    yield "tip_pose", "1 pose", lambda: site.tip_pose(0, goal)
    yield "tip_pose", "10,000 poses", lambda: site.tip_pose(0, rows)


def time_call(call) -> str:
    call()
    count, wall, cpu = 0, time.perf_counter(), time.process_time()
    while time.perf_counter() - wall < 0.2:
        for _ in range(batch := count or 1):
            call()
        count += batch
    wall, cpu = (time.perf_counter() - wall) / count, (time.process_time() - cpu) / count
    return f"{wall * 1e6:12,.1f} µs {cpu * 1e6:12,.1f} µs of CPU"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="Such as `check`, or `game` for the functions.")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="Leave inputs and outputs here, and reuse inputs.")
    parser.add_argument("--host", default="127.0.72.", help="How the emulators' addresses begin.")
    options = parser.parse_args()
    wanted = tuple(options.names or [""])
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(options.keep or temporary).resolve()
        (inputs := folder / f"seed-{options.seed}").mkdir(parents=True, exist_ok=True)
        chosen = {name: lines for name, lines in COMMANDS.items() if name.startswith(wanted)}
        files = sorted({file for lines in chosen.values() for file in re.findall(r"@(\S+)", " ".join(lines))})
        # A process starts with its parent's peak memory, so this one imports nothing large until the commands are done.
        if absent := [file for file in files if not (inputs / file).exists()]:
            making = [sys.executable, "-m", "benchmarks.wide_inputs", inputs, str(options.seed), *absent]
            subprocess.run(making, check=True)
        for name, lines in chosen.items():
            for number, pattern in enumerate(lines):
                line = pattern.format(seed=options.seed, host=options.host)
                result = time_command(line, inputs, folder / "outputs" / f"{name} {number}", options.host)
                print(f"{result:42} liveline {line.replace('@', '')}", flush=True)
    if any("game".startswith(name) or name.startswith("game.") for name in wanted):
        for name, size, call in calls(options.seed):
            if f"game.{name}".startswith(wanted):
                print(f"{time_call(call):42} {name}: {size}", flush=True)


if __name__ == "__main__":
    main()
