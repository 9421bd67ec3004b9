"""A whole shift in the window, on a simulated clock, to see whether memory or frame time grow.

python -m benchmarks.shift [--hours 8]

Each half hour has the job, five minutes of jogging, and waiting. It needs a display, and Linux for the memory.
"""

import argparse
import gc
import itertools
import mmap
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

from game.control import commands as ask
from game.control.core import Core
from game.control.warm_up import warm_up
from game.recording.recorder import FLUSH_PERIOD, recording
from game.safety.worksite import Worksite
from game.view.engine import running_engine
from game.view.screen import Screen
from game.view.window import Frame

FRAME = FLUSH_PERIOD
"""Few frames keep the run short, and at this rate the recorder still writes as many chunks as it would."""
ROUND = round(1800 / FRAME)
DRAWN_EVERY = 50


class Operator:
    def __init__(self):
        self._rng, self._frames = np.random.default_rng(0), itertools.count()
        self._jog = None

    def commands(self):
        frame = next(self._frames) % ROUND
        if frame < 2:
            return [ask.RunJob() if frame else ask.Reset()]
        if frame % 10 == 0:
            self._jog = ask.Jog(int(self._rng.integers(2)), ask.JogFrame.WORLD, tuple(self._rng.uniform(-1, 1, 6)))
        return [self._jog] if 300 < frame * FRAME < 600 else []

    def draw(self):
        pass

    close = draw


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6


def work(hours, folder):
    site, now = Worksite.load("arrester"), time.monotonic()
    warm_up(site)
    with running_engine() as base, recording(site, folder / "run.mcap") as recorder:
        core, operator = Core(site, now=now, observer=recorder), Operator()
        frame = Frame(base, core, Screen(core.snapshot, recorder=recorder), extras=[lambda *_: operator])
        base.task_mgr.step()
        for task in ("motion", "collision"):
            base.task_mgr.remove(task)  # They are called by hand, so that drawing is not timed.
        gc.freeze()
        print("hour  memory, MB  frame, ms: median    99 %  jobs done  recording, MB")
        with patch("time.monotonic", lambda: now):
            for hour in range(1, hours + 1):
                spent, jobs = [], 0
                for number in range(2 * ROUND):
                    now, began = now + FRAME, time.thread_time()
                    frame.motion(None)
                    frame.collision(None)
                    spent.append(1000 * (time.thread_time() - began))
                    recorder.flush()
                    if number % DRAWN_EVERY == 0:
                        base.task_mgr.step()
                    jobs += number % ROUND == ROUND // 2 and core.snapshot.job.done == len(site.scenario.spec.job)
                median, worst = np.percentile(spent, [50, 99])
                size = recorder.path.stat().st_size / 1e6
                print(
                    f"{hour:4} {resident_megabytes():11.0f} {median:18.2f} {worst:7.2f} {jobs:10} {size:14.0f}",
                    flush=True,
                )
        assert recorder.alarm is None
        frame.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=8)
    with TemporaryDirectory() as temporary:
        work(parser.parse_args().hours, Path(temporary))
