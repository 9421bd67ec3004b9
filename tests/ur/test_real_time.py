"""Real sockets and processes. These wait for conditions, and count time only in the controller's own cycles."""

import json
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import game
from game.errors import InputError
from game.ur.emulator.controller import HOME, Controller
from game.ur.emulator.server import Server
from game.ur.emulator.session import Session
from game.ur.endpoint import Endpoint
from game.ur.link import Link
from game.ur.protocol import Ports, RuntimeState
from tests.ur.processes import emulator, liveline, loopback, running, turn_until
from tests.ur.rig import swing

HERE = Path(__file__).parent


@pytest.mark.parametrize("model", ["ur5", "ur5e"])
def test_the_unmodified_ur_rtde_package_reads_and_drives_the_emulator(model, oracle):
    oracle("rtde_control")
    start = [0.1, -1.2, 1.0, -1.4, -1.5, 5.4]
    with emulator(model, "--start", ",".join(map(str, start))) as host:
        client = subprocess.run([sys.executable, HERE / "ur_rtde_client.py", host], capture_output=True, text=True)
    assert client.returncode == 0, client.stderr
    seen = json.loads(client.stdout.splitlines()[-1])
    assert seen["start"] == start
    assert seen["pose"][:3] == pytest.approx(getattr(oracle("ur_analytic_ik"), model).forward_kinematics(*start)[:3, 3])
    assert seen["moved"] == pytest.approx([0.4, *start[1:]], abs=1e-4)
    assert seen["servoed"] == pytest.approx([0.4, -1.1, *start[2:]], abs=1e-4)
    assert 0.4 < seen["stopped"][0] < 3
    assert seen["modes"] == ["Robotmode: POWER_OFF", "Robotmode: IDLE", "Robotmode: RUNNING"]
    assert (seen["safety"], seen["running"]) == ("Safetystatus: NORMAL", False)
    assert (seen["outcome"], seen["fingers"]) == (3, 204)


def test_the_link_follows_an_emulator_in_another_process_and_finds_it_again():
    def state():
        return link.read(time.monotonic()).arms[0]

    host = loopback()
    with closing(Link([Endpoint("left", game.arm_model("ur5"), host)])) as link:
        with emulator("ur5", "--demo", host=host):
            link.open(30)
            first = state().q
            turn_until(link.cycle, lambda: abs(state().q[0] - first[0]) > 0.02 and not state().stale)
        turn_until(link.cycle, lambda: state().stale)
        with emulator("ur5", "--start=-5.6,-1,1,0,1,0", host=host):
            turn_until(link.cycle, lambda: state().q[0] == -5.6 and not state().stale)


def test_the_link_commands_two_emulators_in_other_processes():
    def read():
        return link.read(time.monotonic())

    with emulator("ur5") as left, emulator("ur5e") as right:
        endpoints = [Endpoint("left", game.arm_model("ur5"), left), Endpoint("right", game.arm_model("ur5e"), right)]
        goal = swing(np.tile(HOME, 2), size=0.2).end

        def attempt():
            """A busy machine can trip the watchdog, as it should. The operator then engages again."""
            link.engage()
            turn_until(link.cycle, lambda: read().in_control or read().stop_reason)
            try:
                link.follow(game.quintic([np.concatenate([arm.q for arm in read().arms]), goal], [0, 0.6]))
            except game.LivelineError:
                link.disengage()
            turn_until(link.cycle, lambda: read().progress is None)
            link.cycle()

        with closing(Link(endpoints, commanding=True)) as link:
            link.open(30)
            turn_until(attempt, lambda: read().arrived, 120)
            assert np.concatenate([arm.q for arm in read().arms]) == pytest.approx(goal, abs=0.01)


class Speedometer(Session):
    def __init__(self, controller):
        super().__init__()
        self.drives, self.speeds = controller.drives, []
        controller.sessions.append(self)

    def step(self):
        self.speeds.append(self.drives.qd[0])


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs POSIX signals")
@pytest.mark.parametrize(
    "model, fate", [("ur5", "SIGKILL"), ("ur5e", "SIGKILL"), ("ur5", "SIGSTOP"), ("ur5e", "SIGSTOP")]
)
def test_the_arm_brakes_and_stays_when_our_process_is_killed_or_frozen(model, fate):
    host, controller = loopback(), Controller(game.arm_model(model))
    endings = queue.SimpleQueue()
    endings.put("not yet begun")
    with (
        closing(Server(controller, host)) as server,
        running([sys.executable, HERE / "commander.py", host, model]) as twin,
    ):
        threading.Thread(target=lambda: [endings.put(line) for line in twin.stdout], daemon=True).start()

        def serve_and_ask_for_motion():
            server.cycle()
            if not any(controller.drives.qd) and not endings.empty() and endings.get():
                print("go", file=twin.stdin, flush=True)

        turn_until(serve_and_ask_for_motion, lambda: 0.199 < controller.drives.qd[0] < 0.201, 120)
        twin.send_signal(getattr(signal, fate))
        os.waitid(os.P_PID, twin.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
        server.cycle()
        meter = Speedometer(controller)
        turn_until(server.cycle, lambda: len(meter.speeds) * controller.period > 0.3)
        assert max(meter.speeds[round(0.1 / controller.period) :]) < 0.19
        assert controller.runtime_state == RuntimeState.STOPPED and meter.speeds[-1] == 0
        rest = list(controller.drives.q)
        if fate == "SIGSTOP":
            twin.send_signal(signal.SIGCONT)
            turn_until(server.cycle, lambda: not endings.empty())
            assert endings.get().strip()
        turn_until(server.cycle, lambda: len(meter.speeds) * controller.period > 1)
        assert controller.drives.q == rest


@pytest.mark.parametrize(
    "options, words",
    [
        (["--model", "ur6"], "unknown arm model 'ur6'"),
        (["--host", ""], "cannot listen on ''"),
        (["--host", "a" * 300], "not a host name"),
        (["--start", "1,2,x"], "--start must be six joint angles"),
        (["--start", "1,2,3"], "6 numbers, not 3"),
        (["--start", "0,0,0,0,0,7"], "within the joint limits"),
        (["--arm", "left"], "needs --scenario"),
        (["--scenario", "arrester", "--arm", "lfet"], "did you mean 'left'"),
        ([], "port 30004: address already in use"),
    ],
)
def test_emulate_refuses_bad_input_with_one_message(options, words):
    host = loopback()
    with socket.create_server((host, Ports().rtde)):
        result = liveline("emulate", "--host", host, *options)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert words in result.stderr


def test_open_names_the_arm_the_host_and_the_cause():
    host = loopback()
    with pytest.raises(InputError, match=f"arm 'left' at {host} does not answer on port 30004: connection refused"):
        Link([Endpoint("left", game.arm_model("ur5"), host)]).open(1.5)


def test_a_server_on_free_ports_cuts_off_a_client_that_speaks_nonsense_and_serves_the_next():
    with closing(Server(Controller(game.arm_model("ur5")), ports=Ports(0, 0, 0, 0, 0, 0))) as server:
        with socket.create_connection(("127.0.0.1", server.ports.rtde)) as client:
            turn_until(server.cycle, lambda: server.controller.sessions)
            client.sendall(b"GET / HTTP/1.0\r\n\r\n")
            turn_until(server.cycle, lambda: not server.controller.sessions)
        with socket.create_connection(("127.0.0.1", server.ports.dashboard), timeout=30) as client:
            turn_until(server.cycle, lambda: server.controller.sessions)
            assert client.recv(100) == b"Connected: Universal Robots Dashboard Server\n"
