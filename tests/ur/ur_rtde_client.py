"""Drives a controller with the unmodified ur-rtde package, and prints what it saw as JSON.

It is a program of its own because that package holds the GIL and can crash.
"""

import ctypes
import json
import os
import sys
import time
from importlib.metadata import files

import dashboard_client
import rtde_control
import rtde_io
import rtde_receive


def wait(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def motion(host, state):
    seen = {"start": state.getActualQ(), "pose": state.getActualTCPPose()}
    control = rtde_control.RTDEControlInterface(host)

    def at_rest():
        wait(lambda: max(map(abs, state.getActualQd())) < 1e-5)
        return state.getActualQ()

    def reached(q):
        wait(lambda: max(abs(a - b) for a, b in zip(state.getActualQ(), q, strict=True)) < 1e-4)
        return at_rest()

    q = state.getActualQ()
    q[0] += 0.3
    assert control.moveJ(q, 1.0, 3.0)
    seen["moved"] = reached(q)
    for _ in range(50):
        q[1] += 0.002
        control.servoJ(q, 0, 0, 0.008, 0.03, 1000)
        time.sleep(0.008)
    seen["servoed"] = reached(q)
    control.servoStop()
    q[0] += 4
    control.moveJ(q, 0.1, 1.0, True)
    wait(lambda: state.getActualQd()[0] > 0.09)
    control.stopJ(2.0)
    seen["stopped"] = at_rest()
    control.stopScript()
    inputs = rtde_io.RTDEIOInterface(host)
    inputs.setSpeedSlider(0.4)
    wait(lambda: state.getTargetSpeedFraction() == 0.4)
    return seen


def dashboard(host, state):
    client = dashboard_client.DashboardClient(host)
    client.connect()
    client.powerOff()
    modes = [client.robotmode()]
    for request, mode in ((client.powerOn, 5), (client.brakeRelease, 7)):
        request()
        wait(lambda mode=mode: state.getRobotMode() == mode)
        modes.append(client.robotmode())
    return {"modes": modes, "safety": client.safetystatus(), "running": client.running()}


def gripper(host):
    """The package ships its Robotiq client without a Python binding, so it is called by its C++ names."""
    library = ctypes.CDLL(str(next(file for file in files("ur-rtde") if file.name == "librtde.so").locate()))
    client, address, allocator = (ctypes.create_string_buffer(4096) for _ in range(3))

    def call(method, *arguments):
        return library[f"_ZN7ur_rtde14RobotiqGripper{method}"](client, *arguments)

    library["_ZNSsC1EPKcRKSaIcE"](address, host.encode(), allocator)  # std::string(const char *)
    call("C1ERKSsib", address, 63352, False)
    call("7connectEj", 10_000)
    call("8activateEb", False)
    outcome = call("4moveEfffNS0_9eMoveModeE", *map(ctypes.c_float, (0.2, 1.0, 0.5)), 1)
    return {"outcome": outcome, "fingers": call("24getCurrentDevicePositionEv")}


if __name__ == "__main__":
    host = sys.argv[1]
    state = rtde_receive.RTDEReceiveInterface(host)
    print("\n" + json.dumps(motion(host, state) | dashboard(host, state) | gripper(host)), flush=True)
    os._exit(0)
