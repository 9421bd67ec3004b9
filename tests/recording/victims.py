"""Records in child processes that are killed, or whose disk fills, and prints what each had reached."""

import json
import mmap
import os
import resource
import signal
import sys
import time
from pathlib import Path

import numpy as np

from game.control import commands as ask
from game.control.core import Core
from game.recording.recorder import recording
from tests.sites import make_site

AT_ONCE = 10


def work(site, path, reached):
    """The core's clock never runs faster than the real one, and slows with this process on a busy machine."""
    with recording(site, path) as recorder:
        core = Core(site, observer=recorder)
        core.advance(0.0, [ask.MoveJoint(0, 0, 6.0)])
        while not recorder.alarm:
            reached[:] = core.advance(core.snapshot.time + 0.016).time, time.monotonic()
            time.sleep(0.016)
        return recorder.alarm


def kill(site, folder, count):
    reached = np.frombuffer(mmap.mmap(-1, 16 * count)).reshape(count, 2)
    ends, running = np.random.default_rng(0).uniform(0.55, 1.4, count), {}
    waiting = list(range(count))
    while waiting or running:
        if waiting and len(running) < AT_ONCE:
            number = waiting.pop()
            if not (child := os.fork()):
                work(site, folder / f"{number}.mcap", reached[number])
                os._exit(1)
            running[number] = child
        time.sleep(0.007)
        for number in [number for number in running if reached[number, 0] >= ends[number]]:
            os.kill(running[number], signal.SIGKILL)
            os.waitpid(running.pop(number), 0)
    return reached[:, 0].tolist()


def fill(site, folder, size):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return work(site, folder / "full.mcap", np.zeros(2))


if __name__ == "__main__":
    site = make_site()
    warm = Core(site)
    warm.advance(0.0, [ask.MoveJoint(0, 0, 6.0)])
    warm.advance(0.5)
    print(json.dumps({"kill": kill, "fill": fill}[sys.argv[1]](site, Path(sys.argv[2]), int(sys.argv[3]))))
