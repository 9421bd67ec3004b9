"""The frame: three named tasks around a source of snapshots."""

import gc
import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from direct.showbase.ShowBase import ShowBase
from direct.task.Task import Task

from game.control.commands import Command, Stop
from game.control.snapshot import Snapshot
from game.view.desktop import Desktop
from game.view.graphics import Graphics
from game.view.scene import Scene
from game.view.screen import Screen
from game.view.sound import Sound
from game.view.splash import show_progress
from game.view.wording import say


class Source(Protocol):
    """The core, or a recording that is being played."""

    @property
    def snapshot(self) -> Snapshot: ...
    def advance(self, now: float, commands: Iterable[Command], /) -> Snapshot: ...


class Presenter(Protocol):
    """Shows the screen, and takes input: the desktop, a headset."""

    def commands(self) -> list[Command]:
        """Return what the operator has asked for since the last frame."""

    def draw(self) -> None: ...
    def close(self) -> None: ...


Cycle = Callable[[], None]
Extra = Callable[[ShowBase, Scene, Screen], Presenter | None]
"""Adds to a frame, and returns its presenter if it has one."""


class Frame:
    """`motion` and `collision` run after Panda3D has read the input (sort -50 and 0), and before it draws (50)."""

    def __init__(
        self,
        base: ShowBase,
        source: Source,
        screen: Screen | None = None,
        graphics: Graphics = Graphics.AUTO,
        extras: Sequence[Extra] = (),
    ) -> None:
        self._source = source
        self.screen = screen or Screen(source.snapshot)
        self.scene = Scene(base, source.snapshot, graphics)
        self.desktop = Desktop(base, self.scene, self.screen)
        added = (extra(base, self.scene, self.screen) for extra in extras)
        self.presenters: list[Presenter] = [*filter(None, added), self.desktop]
        self._sound = Sound(base)
        self._tasks = [
            base.task_mgr.add(self.motion, "motion", sort=10),
            base.task_mgr.add(self.collision, "collision", sort=20),
        ]

    def motion(self, task: Task) -> int:
        commands = [command for presenter in self.presenters for command in presenter.commands()]
        snapshot = self._source.advance(time.monotonic(), commands)
        self.screen.console.arm %= len(snapshot.arms)  # Another scenario may have fewer.
        self.scene.pose(
            snapshot, self.screen.console.shows_zone, self.screen.operator, self.screen.shows_mark(snapshot)
        )
        self.screen.update(self.scene)
        return Task.DS_cont

    def collision(self, task: Task) -> int:
        self.scene.light_contacts()
        self._sound.play(self.scene.snapshot, self.screen.console.muted)
        for presenter in self.presenters:  # Last, since they label the contacts.
            presenter.draw()
        self.screen.painter.paint()
        return Task.DS_cont

    def close(self) -> None:
        for task in self._tasks:
            task.remove()
        self._sound.close()
        for presenter in self.presenters:
            presenter.close()
        self.scene.close()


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

    base.task_mgr.setupTaskChain("network", numThreads=1, frameSync=False)
    task = base.task_mgr.add(network, "network", taskChain="network")
    try:
        yield failures
    finally:
        task.remove()
        base.task_mgr.mgr.find_task_chain("network").stop_threads()


def operate(
    base: ShowBase,
    source: Source,
    screen: Screen | None = None,
    cycle: Cycle | None = None,
    seconds: float | None = None,
    graphics: Graphics = Graphics.AUTO,
    extras: Sequence[Extra] = (),
) -> None:
    """Run frames until the screen is closed or `seconds` have passed, and then order a stop.

    The source's clock is `time.monotonic`.
    """
    with network_task(base, cycle) as failures:
        show_progress(base, say("Loading the models …"))
        frame = Frame(base, source, screen, graphics, extras)
        end = math.inf if seconds is None else time.monotonic() + seconds
        try:
            base.task_mgr.step()
            gc.freeze()  # A full collection would hold the interpreter for longer than a real arm's watchdog waits.
            while not (frame.screen.closed or failures) and time.monotonic() < end:
                base.task_mgr.step()
        except KeyboardInterrupt:
            pass
        finally:
            source.advance(time.monotonic(), [Stop()])
            frame.close()
        if failures:
            raise failures[0]
