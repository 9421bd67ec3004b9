"""Whole jobs through `liveline connect`, in real time, on two emulators that the ur-rtde package watches.

python -m benchmarks.over_tcp [fetch-arrester circle arrester]
"""

import json
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml
from scipy.spatial import KDTree

import game
from game.recording.reading import open_recording
from tests.ur.processes import LIVELINE, emulator, running

# A program of its own, because that package holds the interpreter's lock and can crash.
WATCHER = """
import json, select, sys, rtde_receive
state, seen = rtde_receive.RTDEReceiveInterface(sys.argv[1], 125, ["actual_q"]), []
print("ready", flush=True)
while not select.select([sys.stdin], [], [], 0.008)[0]:
    seen.append(state.getActualQ())
print(json.dumps(seen), flush=True)
"""


@dataclass(frozen=True)
class Outcome:
    seconds: float
    steps: int
    off_plan: float
    """How far a tip that ur-rtde saw was from the planned path, at worst, in metres."""
    unseen: float
    """How far a point of the planned path was from all that ur-rtde saw, at worst."""
    travel: float


def scenario_for_real_arms(name, folder):
    """`contact-only` rules may command arms only on a site that is dead."""
    data = yaml.safe_load((files("game.config") / "scenarios" / f"{name}.yaml").read_text(encoding="utf-8"))
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump({**data, "dead": data["rules"] == "contact-only"}), encoding="utf-8")
    return path


def distances_to_path(points, path):
    filled = path[:-1, None] + np.linspace(0, 1, 20)[:, None] * np.diff(path, axis=0)[:, None]
    return KDTree(np.unique(filled.reshape(-1, 3).round(6), axis=0)).query(points)[0]


def run_job(scenario, folder):
    site, recorded = game.Worksite.load(scenario), folder / "run.mcap"
    with ExitStack() as stack:
        starts = [",".join(map(str, arm.start)) for arm in site.arms]
        hosts = [
            stack.enter_context(emulator(arm.model.name, f"--start={q}"))
            for arm, q in zip(site.arms, starts, strict=True)
        ]
        watchers = [stack.enter_context(running([sys.executable, "-c", WATCHER, host])) for host in hosts]
        assert all(watcher.stdout.readline() == "ready\n" for watcher in watchers)
        arms = [f"--arm={arm.name}={host}" for arm, host in zip(site.arms, hosts, strict=True)]
        command = [*LIVELINE, "connect", scenario, *arms, "--command", "--job", "--no-window", "--record", recorded]
        done = subprocess.run(command, input="yes\n" * 100, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr
        seen = [np.array(json.loads(watcher.communicate("\n")[0])) for watcher in watchers]
    with open_recording(recorded) as recording:
        planned, seconds = np.vstack([ticks.setpoint for ticks in recording.ticks()]), recording.end
    off_plan, unseen, travel = [], [], 0.0
    for index, (arm, q) in enumerate(zip(site.arms, seen, strict=True)):
        ours, theirs = (
            (arm.model.forward(rows) @ site.flange_T_tip(index))[:, :3, 3]
            for rows in (planned[:, 6 * index : 6 * index + 6], q)
        )
        off_plan.append(distances_to_path(theirs, ours).max())
        unseen.append(distances_to_path(ours, theirs).max())
        travel += np.linalg.norm(np.diff(theirs, axis=0), axis=1).sum()
    return Outcome(seconds, len(site.scenario.spec.job), max(off_plan), max(unseen), travel)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["fetch-arrester", "circle", "arrester"]:
        with TemporaryDirectory() as temporary:
            outcome = run_job(scenario_for_real_arms(name, Path(temporary)), Path(temporary))
        print(f"{name}: {outcome.steps} steps in {outcome.seconds:.0f} s; the tips travelled {outcome.travel:.1f} m")
        print(f"  ur-rtde saw them at most {outcome.off_plan * 1000:.2f} mm from the plan")
        print(f"  and within {outcome.unseen * 1000:.2f} mm of all of it", flush=True)
