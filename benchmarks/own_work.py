"""Our own work in a headset's frame: `python -m benchmarks.own_work [--seed 0]`. It needs a display.

The `motion` and `collision` tasks run on a simulated 90 Hz clock, with nothing drawn in between. Times are CPU time.
Each run has the very same frames, so the least of each frame's times shows our work without the machine's hiccups.
"""

import argparse
import gc
import math
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
from panda3d.core import RenderState, TransformState

from game.cli.work import Work
from game.control.commands import RunJob
from game.control.warm_up import warm_up
from game.headset.headset import Headset
from game.headset.runtime import Controller, Eye, Tracking
from game.kinematics.frames import pose
from game.safety.worksite import Worksite
from game.view.engine import running_engine
from game.view.screen import Screen
from game.view.window import Frame

RATE = 90
SETTLING = 10
"""Frames in which the headset is put on, before the hands take hold."""
CASES = "swaying", "held", "job"


class Wearer:
    """In place of a runtime: a head that looks about, and hands that sway, reach for the wires, or only point."""

    eye_size = 64, 64

    def __init__(self, case="swaying", seed=0):
        rng = np.random.default_rng(seed)
        self._case, self._frames = case, 0
        self._rates, self._phases = rng.uniform(0.8, 2.0, (3, 6)), rng.uniform(0, math.tau, (3, 6))
        self._reaches = rng.uniform((-0.3, 0.5, 0.2), (0.3, 0.9, 0.6), (2, 3)) * (case == "held")
        self.foresee()

    def foresee(self):
        """Work out the next frame's poses, which is a runtime's work and not ours."""
        self._frames += 1
        seconds = self._frames / RATE
        head, *sways = np.sin(self._rates * seconds + self._phases) * (0.04, 0.04, 0.04, 0.15, 0.15, 0.15)
        reaches = self._reaches * (1 - math.cos(0.5 * seconds)) / 2
        places = np.array([(-0.25, 0.3, -0.4), (0.25, 0.3, -0.4)]) + reaches
        hands = [pose(place + sway[:3], sway[3:]) for place, sway in zip(places, sways, strict=True)]
        eyes = [Eye(pose(head[:3], head[3:]) @ pose((x, 0, 0)), (-1.2, 1.2, -1.2, 1.2)) for x in (-0.032, 0.032)]
        clutch = self._case != "job" and self._frames > SETTLING
        self._tracking = Tracking(eyes, [Controller(hand, clutch) for hand in hands], True, True)

    def wait(self):
        return self._tracking

    def submit(self, *_):
        pass

    vibrate = close = submit


@contextmanager
def wearing(base, site, wearer):
    """Hold a recorded run and its frame, with the headset on."""
    with (
        TemporaryDirectory() as folder,
        redirect_stdout(None),
        closing(Work(site, record=Path(folder, "run"))) as work,
    ):
        screen = Screen(work.snapshot, recorder=work)
        with closing(Frame(base, work, screen, extras=[lambda *parts: Headset(*parts, wearer)])) as frame:
            for _ in range(SETTLING // 2):
                wearer.foresee()
                base.task_mgr.step()
            gc.freeze()
            yield work, frame
        assert work.core.job_failure is None and work.alarm is None


def frames_of(base, site, case, seed, seconds):
    """Yield each frame's snapshot, with the milliseconds that it took, and those that the recorder's thread took."""
    wearer, now = Wearer(case, seed), 0.0
    with patch("time.monotonic", lambda: now), wearing(base, site, wearer) as (work, frame):
        work.advance(now, [RunJob()] if case == "job" else [])
        others = other_threads_time()
        while work.snapshot.job.running if case == "job" else now < seconds:
            wearer.foresee()
            now, began = now + 1 / RATE, time.thread_time()
            frame.motion(None)
            frame.collision(None)
            spent, before, others = time.thread_time() - began, others, other_threads_time()
            forget_unused_states()
            yield work.snapshot, 1000 * spent, 1000 * (others - before)


def other_threads_time():
    return time.process_time() - time.thread_time()


def forget_unused_states():
    """Panda3D does this as it draws."""
    TransformState.garbage_collect()
    RenderState.garbage_collect()


def is_steered(snapshot):
    return all(arm.engaged for arm in snapshot.feedback)


def is_at_a_limit(snapshot):
    """Within 20 mm of a required distance."""
    return any(arm.closeness > 0.8 for arm in snapshot.feedback)


def measured(scenario, case, seed, seconds):
    """Return, for each frame: its time, the recorder's, and whether the arms were steered and at a limit."""
    site = Worksite.load(scenario)
    warm_up(site)
    with running_engine() as base:
        frames = frames_of(base, site, case, seed, seconds)
        return np.array([(spent, beside, is_steered(seen), is_at_a_limit(seen)) for seen, spent, beside in frames])


def print_row(name, frames):
    spent, (_, beside, steered, held) = frames[:, 0], frames.mean(axis=0)
    median, tail, worst = np.percentile(spent, [50, 99, 100])
    times = f"{median:7.2f} {tail:6.2f} {worst:6.1f} {(spent > 1000 / RATE).sum():13}"
    print(f"{name:14} {len(frames):7} {times} {steered:8.0%} {held:11.0%} {beside:24.2f}", flush=True)


def time_own_work(scenario, seed=0, cases=CASES, seconds=25, runs=3):
    print("own work, ms    frames  median   99 %  worst  over a frame  steered  at a limit  recorder's thread, mean")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:  # No run may profit from what another remembered.
        for case in cases:
            results = []
            for _ in range(runs):
                results.append(fresh.submit(measured, scenario, case, seed, seconds).result())
                print_row(case, results[-1])
            if runs > 1:
                least = np.column_stack([np.min(results, axis=0)[:, 0], np.mean(results, axis=0)[:, 1:]])
                print_row(f"  least of {runs}", least)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="arrester")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--seconds", type=float, default=25, help="of each case but the job, which runs to its end")
    parser.add_argument("--runs", type=int, default=3, help="of each case")
    time_own_work(**vars(parser.parse_args()))
