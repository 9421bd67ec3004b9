"""The frame: three named tasks around a core."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task

from game.control.commands import Stop
from game.control.core import Core
from game.view.controls import Gamepads, connected_gamepads
from game.view.desktop import Desktop
from game.view.engine import running_engine
from game.view.graphics import Graphics
from game.view.scene import Scene
from game.view.splash import show_progress

SWITCH_INTERVAL = 0.0002
"""Seconds that a busy frame may keep the network's thread waiting for the interpreter."""

Cycle = Callable[[], None]
Clock = Callable[[], float]


class Frame:
    """`motion` and `collision` run after Panda3D has read the input (sort -50 and 0), and before it draws (50)."""

    def __init__(
        self,
        base: ShowBase,
        core: Core,
        graphics: Graphics = Graphics.AUTO,
        clock: Clock = time.monotonic,
        gamepads: Gamepads = connected_gamepads,
    ) -> None:
        self._core, self._clock = core, clock
        self.scene = Scene(base, core.snapshot, graphics)
        self.desktop = Desktop(base, self.scene, gamepads)
        self._tasks = [
            base.task_mgr.add(self.motion, "motion", sort=10),
            base.task_mgr.add(self.collision, "collision", sort=20),
        ]

    def motion(self, task: Task) -> int:
        snapshot = self._core.advance(self._clock(), self.desktop.commands())
        self.scene.pose(snapshot, self.desktop.console.shows_zone)
        return Task.DS_cont

    def collision(self, task: Task) -> int:
        self.scene.light_contacts()
        self.desktop.draw()  # Last, since it labels the contacts.
        return Task.DS_cont

    def close(self) -> None:
        for task in self._tasks:
            task.remove()
        self.desktop.close()


@contextmanager
def network_task(base: ShowBase, cycle: Cycle | None) -> Iterator[list[Exception]]:
    """Call `cycle`, which keeps its own pace, on a thread of its own. The list receives an error that ends it."""
    failures: list[Exception] = []

    def network(task: Task) -> int:
        try:
            cycle() if cycle else time.sleep(0.05)
        except Exception as error:
            failures.append(error)
            return Task.DS_done
        return Task.DS_cont

    if cycle:
        sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_INTERVAL))
    base.task_mgr.setupTaskChain("network", numThreads=1, frameSync=False)
    task = base.task_mgr.add(network, "network", taskChain="network")
    try:
        yield failures
    finally:
        task.remove()
        base.task_mgr.mgr.find_task_chain("network").stop_threads()


def operate(
    base: ShowBase,
    core: Core,
    cycle: Cycle | None = None,
    seconds: float | None = None,
    graphics: Graphics = Graphics.AUTO,
) -> None:
    """Run frames until the window is closed or `seconds` have passed, and then order a stop."""
    with network_task(base, cycle) as failures:
        show_progress(base, "the models")
        frame = Frame(base, core, graphics)
        end = math.inf if seconds is None else time.monotonic() + seconds
        try:
            while not (frame.desktop.closed or failures) and time.monotonic() < end:
                base.task_mgr.step()
        finally:
            frame.close()
            core.advance(time.monotonic(), [Stop()])
        if failures:
            raise failures[0]


def open_window(
    core: Core, cycle: Cycle | None = None, seconds: float | None = None, graphics: Graphics = Graphics.AUTO
) -> None:
    """Open the window on a core whose clock is `time.monotonic`, or raise NoDisplayError.

    The caller has run `warm_up`, and closes the core afterwards.
    """
    with running_engine() as base:
        operate(base, core, cycle, seconds, graphics)
