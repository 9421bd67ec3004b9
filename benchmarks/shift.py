"""A whole shift in the window, on a simulated clock, to see whether memory or frame time grow.

python -m benchmarks.shift [--hours 8]

Every quarter of an hour is the same: the job, five minutes of the same jogging, and waiting. So each frame comes four
times an hour, and its least CPU time is taken, which other programs disturb far less than a median. The counts of
calls, blocks and nodes do not depend on other programs at all. It needs a display, and Linux for the memory.
"""

import argparse
import cProfile
import gc
import itertools
import mmap
import pstats
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from panda3d.core import RenderState, TransformState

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
ROUNDS_AN_HOUR = 4
ROUND = round(3600 / ROUNDS_AN_HOUR / FRAME)
JOGGING = range(round(300 / FRAME), round(600 / FRAME))
DRAWN_EVERY = 50
COLUMNS = {
    "hour": "d",
    "jobs done": "d",
    "job, ms": ".2f",
    "jogging, ms": ".2f",
    "waiting, ms": ".2f",
    "calls a frame": ".1f",
    "memory, MB": ".0f",
    "Python blocks": "d",
    "nodes and states": "d",
    "recording, MB": ".0f",
}


class Operator:
    def __init__(self):
        self._frames = itertools.count()
        rng = np.random.default_rng(0)
        self._jogs = [ask.Jog(int(rng.integers(2)), ask.JogFrame.WORLD, tuple(rng.uniform(-1, 1, 6))) for _ in JOGGING]

    def commands(self):
        frame = next(self._frames) % ROUND
        if frame < 2:
            return [ask.RunJob() if frame else ask.Reset()]
        return [self._jogs[(frame - JOGGING.start) // 10]] if frame in JOGGING else []

    def draw(self):
        pass

    close = draw


class Shift:
    def __init__(self, base, site, recorder):
        self.now, self._base, self._recorder = 0.0, base, recorder
        self._core = core = Core(site, observer=recorder)
        self.frame = Frame(base, core, Screen(core.snapshot, recorder=recorder), extras=[lambda *_: Operator()])
        for task in ("motion", "collision"):
            base.task_mgr.remove(task)  # They are called by hand, so that drawing is not timed.

    def work_round(self, profile=None):
        """Return each frame's milliseconds, and whether the job got done. A profile counts the calls of some."""
        spent = []
        for number in range(ROUND):
            self.now += FRAME
            began = time.thread_time()
            profile.runcall(self._take_frame) if profile and number % 10 == 0 else self._take_frame()
            spent.append(1000 * (time.thread_time() - began))
            self._recorder.flush()
            if number % DRAWN_EVERY == 0:
                self._base.task_mgr.step()
        job = self._core.snapshot.job
        return spent, job.done == len(job.steps)

    def _take_frame(self):
        self.frame.motion(None)
        self.frame.collision(None)


def held_by(base):
    """Return the megabytes of memory, Python's blocks, and Panda3D's nodes and states."""
    time.sleep(0.5)  # The recorder catches up.
    gc.collect()
    nodes = sum(root.count_num_descendants() for root in (base.render, base.render2d))
    states = TransformState.get_num_states() + RenderState.get_num_states()
    megabytes = int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE / 1e6
    return megabytes, sys.getallocatedblocks(), nodes + states


def work(hours, folder):
    site = Worksite.load("arrester")
    warm_up(site)
    with running_engine() as base, recording(site, folder / "run.mcap") as recorder:
        shift = Shift(base, site, recorder)
        base.task_mgr.step()
        gc.freeze()
        print(*COLUMNS, sep="  ")
        with patch("time.monotonic", lambda: shift.now):
            for hour in range(1, hours + 1):
                profile = cProfile.Profile()
                profiles = [None] * (ROUNDS_AN_HOUR - 1) + [profile]
                spent, done = zip(*map(shift.work_round, profiles), strict=True)
                least = np.min(spent, axis=0)
                medians = map(np.median, np.split(least, [JOGGING.start, JOGGING.stop]))
                calls, size = pstats.Stats(profile).total_calls / (ROUND / 10), recorder.path.stat().st_size / 1e6
                row = hour, sum(done), *medians, calls, *held_by(base), size
                cells = (f"{value:{len(name)}{kind}}" for value, (name, kind) in zip(row, COLUMNS.items(), strict=True))
                print(*cells, sep="  ", flush=True)
                assert recorder.alarm is None
        shift.frame.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=8)
    with TemporaryDirectory() as temporary:
        work(parser.parse_args().hours, Path(temporary))
