"""Setpoint period and jitter for two arms at 500 Hz, and the delay from arm to picture, over loopback TCP.

Run it with `python -m benchmarks.link` on a machine that is otherwise idle. It needs a display.
"""

import gc
import multiprocessing
import threading
import time
from contextlib import closing

import numpy as np

import game
from game.control.core import Core
from game.control.warm_up import warm_up
from game.ur.emulator.controller import HOME, Controller
from game.ur.emulator.server import Server
from game.ur.emulator.session import Session
from game.ur.endpoint import Endpoint
from game.ur.link import Link
from game.ur.network import TcpNetwork
from game.ur.protocol import Ports
from game.view.engine import running_engine
from game.view.window import Frame

SECONDS = 6.0


class Stamp(Session):
    """Puts the machine's time into the torque of each sample, which is how it reaches `read`."""

    def __init__(self, controller, epoch):
        super().__init__()
        self.arm, self.epoch = controller.arm, epoch

    def step(self):
        self.arm.push = (0, 0, 0, 0, 0, time.monotonic() - self.epoch)


def emulate(pipe, epoch, cpu):
    controller = Controller(game.arm_model("ur5e"))
    controller.sessions.append(Stamp(controller, epoch))
    server = Server(controller, ports=Ports(0, 0, 0, 0, 0, 0))
    pipe.send(server.ports)
    while True:
        server.cycle()
        cpu.value = time.process_time()


class TimedNetwork(TcpNetwork):
    """Notes when something is sent to one port."""

    def __init__(self, port):
        super().__init__()
        self.port, self.sent = port, []

    def connect(self, host, port):
        channel = super().connect(host, port)
        if port == self.port:
            send = channel.send
            channel.send = lambda data: (self.sent.append(time.monotonic()), send(data))
        return channel


def sleeping_frame():
    time.sleep(1 / 60)


def busy_frame():
    end = time.monotonic() + 0.2
    while time.monotonic() < end:
        sum(range(100))


def measure(link, network, frame, epoch, emulator_cpu):
    link.engage()
    while not ((reading := link.read(time.monotonic())).in_control or reading.stop_reason):
        sleeping_frame()
    q = np.concatenate([arm.q for arm in reading.arms])
    link.follow(game.quintic([q, q + 0.3, np.tile(HOME, 2)], [0, SECONDS / 2, SECONDS]))
    network.sent.clear()
    began, own, theirs, delays = time.monotonic(), time.process_time(), emulator_cpu.value, []
    while (reading := link.read(time.monotonic())).progress is not None:
        delays += [time.monotonic() - epoch - arm.force[5] for arm in reading.arms]
        frame()
    took, periods = time.monotonic() - began, np.diff(list(network.sent)) * 1000
    print(f"{frame.__name__.replace('_', ' ')}s: {reading.stop_reason or 'arrived'}")
    print(f"  setpoint period  mean {periods.mean():.2f} ms, jitter (standard deviation) {periods.std():.2f} ms")
    print(f"                   99th percentile {np.percentile(periods, 99):.2f} ms, longest {periods.max():.1f} ms")
    print(
        "  arm to read      median {:.1f} ms, 99th percentile {:.1f} ms".format(*np.percentile(delays, [50, 99]) * 1000)
    )
    own, theirs = (time.process_time() - own) / took, (emulator_cpu.value - theirs) / took
    print(f"  share of a core  this process {own:.0%}, one emulator {theirs:.0%}")


def time_pictures(link, epoch):
    """The age of the arms' state once the frame that shows it has been drawn. A monitor adds its own delay."""
    site = game.Worksite.load("arrester")
    warm_up(site, real_arms=True)
    with running_engine() as base:
        core, delays = Core(site, link, time.monotonic()), []
        frame = Frame(base, core)
        for _ in range(200):
            base.task_mgr.step()
            base.graphics_engine.flip_frame()
            delays += [time.monotonic() - epoch - arm.force[5] for arm in core.snapshot.arms]
        print(f"the window, on {base.win.get_gsg().driver_renderer}:")
        frame.close()
    print(
        "  arm to picture   median {:.0f} ms, 99th percentile {:.0f} ms".format(
            *np.percentile(delays[40:], [50, 99]) * 1000
        )
    )


def main():
    epoch, endpoints = time.monotonic(), []
    for name in ("left", "right"):
        ours, theirs = multiprocessing.Pipe()
        cpu = multiprocessing.RawValue("d")
        multiprocessing.Process(target=emulate, args=(theirs, epoch, cpu), daemon=True).start()
        endpoints.append(Endpoint(name, game.arm_model("ur5e"), "127.0.0.1", ports=ours.recv()))
    network, finished = TimedNetwork(endpoints[0].ports.rtde), threading.Event()

    def network_task():
        while not finished.is_set():
            link.cycle()

    with closing(Link(endpoints, commanding=True, network=network)) as link:
        link.open()
        gc.freeze()  # As the product does: a full collection takes longer than the watchdog waits.
        thread = threading.Thread(target=network_task, daemon=True)
        thread.start()
        for frame in (sleeping_frame, busy_frame):
            measure(link, network, frame, epoch, cpu)
        time_pictures(link, epoch)
        finished.set()
        thread.join()


if __name__ == "__main__":
    main()
