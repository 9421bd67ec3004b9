"""Runs Liveline with a keyhole: each line on standard input is evaluated after a frame, and answered in JSON.

The arguments are `liveline`'s own, or `real SCENARIO` for a window on stand-ins for real arms.
"""

import json
import queue
import sys
import threading
import time
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

import game.cli
from benchmarks.frames import draw_calls
from game.control import commands
from game.control.core import Core
from game.control.simulated import SimulatedArms
from game.control.warm_up import warm_up
from game.modelling.materials import Material
from game.modelling.shapes import shape_surface
from game.safety.worksite import Worksite
from game.scenario.shapes import capsule
from game.ur.limits import Limits
from game.view import canvas, window
from game.view.engine import running_engine
from game.view.shading import switch_lighting_off

answers, questions = sys.stdout, queue.SimpleQueue()
names = {"np": np, "read": lambda node: words(node), "draw_calls": draw_calls}


class StandIns(SimulatedArms):
    """Real arms as the core sees them, in whatever state a test says."""

    simulated, commanding, limits = False, True, Limits()

    def __init__(self, q):
        super().__init__(q)
        self.engaged, self.requests, self.state, self.threads = False, [], {"robot_mode": "RUNNING"}, set()

    def read(self, now):
        reading = super().read(now)
        return replace(reading, arms=tuple(replace(arm, **self.state) for arm in reading.arms), in_control=self.engaged)

    def cycle(self):
        self.threads.add(threading.get_ident())
        time.sleep(0.01)

    def is_connected(self, arm):
        return True

    def engage(self):
        self.engaged = True

    def disengage(self):
        self.engaged = False

    def set_tool(self, *_):
        pass

    def power_on(self, arm):
        return self._note("power_on", arm)

    def release_brakes(self, arm):
        return self._note("release_brakes", arm)

    def release_protective_stop(self, arm):
        return self._note("release_protective_stop", arm)

    def grip(self, arm, opening):
        return self._note("grip", arm)

    def grip_of(self, arm):
        return None

    def _note(self, *request):
        self.requests.append(request)
        return Future()


def words(node):
    return [line for path in node.find_all_matches("**/=words") for line in json.loads(path.get_tag("words"))]


def add_marker(scene, at, colour):
    ball = scene.library.node([shape_surface(capsule(at, at, 0.025), Material("marker", "#ffffff"))])
    ball.set_color(*scene.shading.unlit(np.divide(colour, 255)), 1, 2)
    switch_lighting_off(ball)
    ball.reparent_to(scene.root)


def tagged_node(self, node=canvas.Canvas.node):
    result = node(self)
    result.set_tag("words", json.dumps([text[0] for text in self._texts]))
    return result


def answering(self, base, *arguments, start=window.Frame.__init__):
    start(self, base, *arguments)

    def answer(task):
        names.update(
            frame=self,
            screen=self.screen,
            base=base,
            scene=self.scene,
            desktop=self.desktop,
            snapshot=self.scene.snapshot,
        )
        names.update(frames=task.frame, words=words(base.render2d), main_thread=threading.get_ident())
        if not questions.empty():
            print(json.dumps(eval(questions.get(), names), default=np.ndarray.tolist), file=answers, flush=True)
        return task.cont

    base.task_mgr.remove("probe")
    base.task_mgr.add(answer, "probe", sort=60)


def listen():
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as lines:
        for line in lines:
            questions.put(line.decode())
    questions.put("__import__('os')._exit(9)")  # The test has gone.


def main():
    sys.stdout = sys.stderr
    names.update(add_marker=add_marker, commands=commands, time=time)
    window.Frame.__init__, canvas.Canvas.node = answering, tagged_node
    threading.Thread(target=listen, daemon=True).start()
    if sys.argv[1:2] == ["real"]:
        site = Worksite.load(sys.argv[2])
        warm_up(site, real_arms=True)
        arms = names["arms"] = StandIns(site.start)
        with running_engine() as base:
            window.operate(base, Core(site, arms, time.monotonic()), cycle=arms.cycle)
    else:
        game.cli.main()


if __name__ == "__main__":
    main()
