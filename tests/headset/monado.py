"""Monado, a real OpenXR runtime, with a simulated headset that is moved through its remote driver.

That driver listens on every address, so the runtime and all that talks to it live in a network with only loopback.
"""

import os
import struct
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PIL import ImageGrab

from tests.conftest import missing
from tests.headset.body import FIELDS, HALF_IPD

PREFIX = Path(os.environ.get("MONADO_PREFIX", Path(__file__).parents[2] / ".monado"))
EYE = 480, 540
_RELAY = """
import socket, sys
with socket.create_connection(("127.0.0.1", 4242)) as driver:
    driver.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    driver.recv(752, socket.MSG_WAITALL)
    print(flush=True)
    while packet := sys.stdin.buffer.read(376):
        driver.sendall(packet)
"""


class Monado:
    name, probe = "openxr", "tests.view.probe"
    _across = np.tan(np.radians(85 / 2))
    shown_fields = ((-_across, _across, -_across * 70 / 65, _across * 70 / 65),) * 2
    """The compositor resamples each eye onto its own field of view: 85° across a screen of 65 by 70 mm."""

    def __init__(self, display, percent=50):
        """`percent` is the eyes' resolution, of 960 by 1080."""
        if not (PREFIX / "complete").exists():
            missing(f"Monado is not in {PREFIX}: run .ci/install-monado, or set MONADO_PREFIX")
        self.display, self._percent, self._stack = display, percent, ExitStack()

    def __enter__(self):
        with self._stack as stack:
            self._start(stack.enter_context(tempfile.TemporaryDirectory()))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def run(self, *command, **options):
        process = self._stack.enter_context(subprocess.Popen(command, **options))
        self._stack.callback(process.kill)
        return process

    def send(self, body, user=None):
        packet = b"mndrmt3\0"
        for side, (left, right, down, up) in zip((-1, 1), FIELDS, strict=True):
            packet += struct.pack("<11f4x", *np.arctan([left, right, up, down]), 0, 0, 0, 1, side * HALF_IPD, 0, 0)
        packet += struct.pack("<7f?3x", *body.head.turn.as_quat(), *body.head.at, True)
        for hand in (body.left, body.right):
            numbers, flags = np.zeros(26), [False] * 16
            numbers[:7], numbers[18:21] = (*hand.turn.as_quat(), *hand.at), (hand.trigger, 1, hand.grip)
            numbers[21:23], flags[1], flags[4], flags[6] = (
                hand.stick,
                hand.tracked,
                hand.lower_button,
                hand.upper_button,
            )
            packet += struct.pack("<26f16?", *numbers, *flags)
        self._relay.stdin.write(packet)
        self._relay.stdin.flush()

    def eyes(self, user):
        self._resize(user, 2 * EYE[0], EYE[1])
        user.settle(0.5)
        both = np.asarray(ImageGrab.grab((0, 0, 2 * EYE[0], EYE[1]), xdisplay=self.display).convert("RGB"))
        self.idle(user)
        return np.hsplit(both, 2)

    def idle(self, user):
        """At its full size the compositor takes a whole core."""
        self._resize(user, 32, 18)

    def _resize(self, user, width, height):
        user.xdotool("search", "--sync", "--name", "Monado", "windowsize", "--sync", width, height)

    def end(self, user):
        self._service.kill()

    def _start(self, folder):
        holding = "ip link set lo up && echo && read -r _"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        holder = self.run("unshare", "--map-root-user", "--net", "sh", "-c", holding, **pipes)
        if not holder.stdout.readline():
            missing("a network namespace cannot be made here")
        self.inside = ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]
        libraries = PREFIX / "usr/lib/x86_64-linux-gnu"
        search = [libraries, *(libraries / name for name in ("pulseaudio", "blas", "lapack")), libraries.parent]
        # Monado's client library needs the C library that it was built for.
        self.launcher = [*self.inside, libraries / "ld-linux-x86-64.so.2", "--library-path", ":".join(map(str, search))]
        self.variables = {
            "XDG_RUNTIME_DIR": folder,
            "XDG_CONFIG_HOME": folder,
            "XR_RUNTIME_JSON": str(PREFIX / "usr/share/openxr/1/openxr_monado.json"),
            "VK_DRIVER_FILES": str(next(PREFIX.glob("usr/share/vulkan/icd.d/lvp*"))),
            "LP_NUM_THREADS": "0",
            "VK_LOADER_LAYERS_DISABLE": "~implicit~",
        }
        service = {
            "DISPLAY": self.display,
            "P_OVERRIDE_ACTIVE_CONFIG": "remote",
            "XRT_NO_STDIN": "1",
            "XRT_COMPOSITOR_COMPUTE": "0",
            "XRT_COMPOSITOR_FORCE_XCB": "1",
            "XRT_COMPOSITOR_SCALE_PERCENTAGE": str(self._percent),
            "U_PACING_APP_IMMEDIATE_WAIT_FRAME_RETURN": "1",
        }
        log = Path(folder, "log")
        environment = {**os.environ, **self.variables, **service}
        with log.open("w") as file:
            program = PREFIX / "usr/bin/monado-service"
            self._service = self.run(*self.launcher, program, env=environment, stdout=file, stderr=file)
        while True:
            assert self._service.poll() is None, log.read_text()
            self._relay = self.run(*self.inside, sys.executable, "-c", _RELAY, stderr=subprocess.DEVNULL, **pipes)
            if self._relay.stdout.readline():
                break
            time.sleep(0.2)
        while not Path(folder, "monado_comp_ipc").exists():
            assert self._service.poll() is None, log.read_text()
            time.sleep(0.05)
