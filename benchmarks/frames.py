"""Time the window's start, and measure frame rate and draw calls in each view: `python -m benchmarks.frames`.

It needs a display; `xvfb-run -s "-screen 0 1280x720x24"` gives one with a software renderer.
"""

import argparse
import os
import subprocess
import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

from panda3d.core import ClockObject, SceneGraphAnalyzer

from benchmarks.own_work import Wearer, time_own_work, wearing
from game.control.commands import RunJob
from game.control.core import Core
from game.control.warm_up import warm_up
from game.safety.worksite import Worksite
from game.view.actions import Do, View
from game.view.engine import running_engine
from game.view.graphics import Graphics
from game.view.window import Frame

UNTIL_FIRST_FRAME = """
import os, game.cli, game.view.window as window
def collision(self, task, draw=window.Frame.collision):
    return os._exit(0) if task.frame else draw(self, task)
window.Frame.collision = collision
game.cli.main()
"""


def draw_calls(base, outputs=None):
    """Count the geoms that survive culling, in every pass of the last frame."""
    calls = 0
    for output in outputs or base.graphics_engine.windows:
        for region in output.active_display_regions:
            if region.camera and (culled := region.make_cull_result_graph()):
                analyzer = SceneGraphAnalyzer()
                analyzer.add_node(culled)
                calls += analyzer.get_num_geoms()
    return calls


def seconds_to_first_frame(arguments, environment, folder):
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-c", UNTIL_FIRST_FRAME, "open", *arguments], env=environment, cwd=folder, check=True
    )
    return time.perf_counter() - began


def time_starts(arguments):
    with TemporaryDirectory() as folder:
        environment = {**os.environ, "XDG_CACHE_HOME": folder, "WIN_PD_OVERRIDE_LOCAL_APPDATA": folder}
        print(f"cold start {seconds_to_first_frame(arguments, environment, folder):.1f} s")
        print(f"warm start {median(seconds_to_first_frame(arguments, environment, folder) for _ in range(3)):.2f} s")


def time_frames(scenario, graphics, seconds):
    site = Worksite.load(scenario)
    warm_up(site)
    with running_engine() as base:
        ClockObject.get_global_clock().set_mode(ClockObject.M_normal)
        core = Core(site, now=time.monotonic())
        frame = Frame(base, core, graphics=graphics)
        print(f"{base.win.get_gsg().driver_renderer}, {type(frame.scene.shading).__name__}, with the job running")
        core.advance(time.monotonic(), [RunJob()])
        views = [view for view in View if view is not View.HEAD]
        cases = {view.value: [view] for view in views} | {"orbit, plots": [View.ORBIT, Do.PLOTS]}
        cases |= {f"{view}, zone": [view, *[Do.PLOTS, Do.ZONE] * (view is views[0])] for view in views}
        for name, actions in cases.items():
            for action in actions:
                frame.desktop.act(action)
            base.task_mgr.step()
            began, used, frames = time.perf_counter(), time.process_time(), 0
            while (spent := time.perf_counter() - began) < seconds:
                base.task_mgr.step()
                frames += 1
            processor = 1000 * (time.process_time() - used) / frames
            print(
                f"{name:14} {frames / spent:5.1f} frames/s {processor:4.0f} ms of CPU {draw_calls(base):4} draw calls"
            )
        frame.close()


def count_eye_calls(scenario):
    with running_engine() as base, wearing(base, Worksite.load(scenario), Wearer()):
        eyes = [draw_calls(base, [each]) for each in base.graphics_engine.windows if each != base.win]
    print(f"in a headset, {max(eyes)} draw calls an eye")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="arrester")
    parser.add_argument("--graphics", type=Graphics, default=Graphics.AUTO)
    parser.add_argument("--seconds", type=float, default=3, help="for each view")
    parser.add_argument("--seed", type=int, default=0, help="of the head's and the hands' motion")
    parser.add_argument("--skip-starts", action="store_true")
    options = parser.parse_args()
    if not options.skip_starts:
        time_starts([options.scenario, "--graphics", options.graphics])
    time_frames(options.scenario, options.graphics, options.seconds)
    count_eye_calls(options.scenario)
    time_own_work(options.scenario, options.seed)
