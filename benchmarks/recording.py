"""Time recording, opening, seeking, replaying and checking: python -m benchmarks.recording [--hours 1] [--seed 0]

The recording is the arrester job over and over, with every change of its site, as two real arms would give it:
500 ticks a second with sensor noise and force, head and hands at 90 Hz, and a chunk every 0.2 s.
The job goes at a quarter of the planner's speed, a quarter of an hour each time, unless --pace says otherwise.
Each measurement runs in a process of its own, so that its memory is its own.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from game.control.arms import ArmState, Reading
from game.control.commands import RunJob
from game.control.core import Core
from game.control.snapshot import Control, Exchange, Tick
from game.control.warm_up import warm_up
from game.recording.checking import check_history
from game.recording.playback import Playback
from game.recording.player import Player
from game.recording.reading import open_recording
from game.recording.recorder import FLUSH_PERIOD, recording
from game.recording.topics import Heading
from game.recording.writing import Scribe
from game.safety.worksite import Worksite

RATE = 500
JOINT_NOISE = 1e-5


def the_job(pace: float = 1.0) -> list[Tick | Exchange]:
    seen: list[Tick | Exchange] = []
    core = Core(Worksite.load("arrester"), observer=seen.append)
    core.advance(0.0, [RunJob()])
    while core.snapshot.job.running:
        core.advance(core.snapshot.time + FLUSH_PERIOD * pace)
    return seen


def write(path: Path, hours: float, pace: float, seed: int) -> str:
    seen, random = the_job(pace), np.random.default_rng(seed)
    ticks = [each for each in seen if isinstance(each, Tick)]
    known = np.array([tick.time for tick in ticks]) / pace
    times = np.arange(round(known[-1] * RATE) + 1) / RATE
    states = np.array([[*tick.reading.q, *np.concatenate([arm.qd for arm in tick.reading.arms])] for tick in ticks])
    setpoints, speeds = np.hsplit(np.column_stack([np.interp(times, known, column) for column in states.T]), 2)
    q, qd = (values + random.normal(0, JOINT_NOISE, values.shape) for values in (setpoints, speeds * pace))
    readings = [
        Reading(
            tuple(ArmState(a, b, random.normal(0, 2, 6), "RUNNING", age=0.002) for a, b in zip(*pair, strict=True)),
            True,
        )
        for pair in zip(q.reshape(-1, 2, 6), qd.reshape(-1, 2, 6), strict=True)
    ]
    pose, offset = np.eye(4), 0.0
    with path.open("xb") as file:
        scribe = Scribe(file, Heading(time.time_ns(), ("left", "right")))
        while offset < hours * 3600:
            row = 0
            for each in seen:
                at = _time_of(each) / pace
                while isinstance(each, Tick) and row < len(times) and times[row] <= at + 1e-9:
                    scribe.tick(Tick(offset + times[row], each.site, readings[row], setpoints[row]))
                    if row * 90 % RATE < 90:
                        scribe.poses({"head": pose, "left": pose, "right": pose})
                    row += 1
                if isinstance(each, Tick):
                    scribe.tick(replace(each, time=0.0))
                    continue
                snapshot = replace(each.snapshot, time=offset + at, control=Control.IN_CONTROL)
                scribe.exchange(replace(each, snapshot=snapshot))
                scribe.flush()
                if offset + at >= hours * 3600:
                    break
            scribe.tick(replace(ticks[0], jumped=True))
            offset += times[-1] + 1 / RATE
        scribe.finish()
    return f"{hours:g} h at {RATE} Hz: {path.stat().st_size / 1e6:,.0f} MB"


def observe(folder: Path) -> str:
    """The cost to the control loop, at the real pace."""
    seen, costs = the_job(), []
    seen = [each for each in seen if _time_of(each) < 10]
    with recording(Worksite.load("arrester"), folder / f"{time.time_ns()}.mcap") as recorder:
        for each in seen:
            began = time.perf_counter()
            recorder(each)
            costs.append(time.perf_counter() - began)
            time.sleep(0.008)
    recorder.path.unlink()
    median, p99 = np.percentile(costs, [50, 99]) * 1e6
    return f"a call from the control loop: {median:.0f} µs, {p99:.0f} µs at the 99th percentile"


def replay(path: Path, seed: int) -> str:
    warm_up(Worksite.load("arrester"))
    began = time.perf_counter()
    with open_recording(path) as recorded:
        player = Player(Playback(recorded))
        opened, seeks = time.perf_counter() - began, []
        for target in np.random.default_rng(seed).uniform(0, recorded.end, 500):
            began = time.perf_counter()
            player.seek(target)
            seeks.append(time.perf_counter() - began)
        player.seek(0.0)
        player.speed, player.playing = 16.0, True
        for frame in range(6000):
            player.advance(frame / 30)
    median, p95 = np.percentile(seeks, [50, 95]) * 1000
    return f"open {opened:.2f} s; seek {median:.1f} ms, {p95:.1f} ms at the 95th percentile; {_peak()}"


def window(path: Path, seed: int) -> str:
    from game.view.actions import View
    from game.view.graphics import Graphics
    from game.view.replay.filming import offscreen_replay

    with open_recording(path) as recorded:
        player = Player(Playback(recorded))
        with offscreen_replay(player, View.ORBIT, (1280, 720), Graphics.AUTO) as shutter:
            for target in np.random.default_rng(seed).uniform(0, recorded.end, 200):
                player.seek(target)
                shutter()
    return f"replay with the whole view: {_peak()}"


def check(path: Path) -> str:
    warm_up(Worksite.load("arrester"))
    began = time.perf_counter()
    with open_recording(path) as recorded:
        result = check_history(recorded)
    took = time.perf_counter() - began
    found = f"{result.samples:,} samples, {len(result.verdict.hazards)} hazards"
    return f"check {took:.1f} s, {recorded.end / took:.0f} times real time; {found}; {_peak()}"


def _time_of(seen: Tick | Exchange) -> float:
    return seen.time if isinstance(seen, Tick) else seen.snapshot.time


def _peak() -> str:
    return f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=1.0)
    parser.add_argument("--pace", type=float, default=0.24)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, metavar="FILE", help="Write the recording here, or use it if it exists.")
    parser.add_argument("--only", nargs="*", choices=["observe", "replay", "window", "check"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path, seed = options.keep or Path(folder) / "long.mcap", options.seed
        works = {observe: (Path(folder),), replay: (path, seed), window: (path, seed), check: (path,)}
        chosen = {work: given for work, given in works.items() if options.only is None or work.__name__ in options.only}
        for work, given in (
            ({} if path.exists() else {write: (path, options.hours, options.pace, seed)}) | chosen
        ).items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                print(process.submit(work, *given).result(), flush=True)


if __name__ == "__main__":
    main()
