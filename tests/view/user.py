"""Someone at the desktop: presses real keys, moves the real mouse, and looks at the screen."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from PIL import ImageGrab

PATIENCE = 90


class User:
    def __init__(self, display, folder, *arguments, launcher=(), probe="tests.view.probe", corner=(0, 0), **variables):
        self.display, self.folder, self._corner = display, folder, corner
        self._environment = {**os.environ, "DISPLAY": display, "PYTHONPATH": str(Path(__file__).parents[2])}
        self._environment |= {"ALSOFT_DRIVERS": "null", **variables}
        self.process = subprocess.Popen(
            [*launcher, sys.executable, "-m", probe, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=self._environment,
            cwd=folder,
        )

    def __enter__(self):
        try:
            self.window = self.ask("base.win.get_window_handle().get_int_handle()")
            self.xdotool("windowmove", self.window, *self._corner)
            self.focus()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        self.xdotool("keyup", "y", "h", "e", "mouseup", 1)  # A failed test must not leave the next one a held key.

    def ask(self, expression):
        print(expression, file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        assert answer, f"the window ended with status {self.process.wait()}"
        return json.loads(answer)

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.ask(f"bool({condition})"):
            assert time.monotonic() < deadline, f"never true: {condition}; the screen says {self.ask('words')}"

    def wait_to_read(self, text):
        self.wait(f"{text!r} in ' '.join(words)")

    def settle(self, seconds=0.15):
        """Let a few frames pass, and this much of the core's time."""
        frames, now = self.ask("frames, snapshot.time")
        self.wait(f"frames > {frames + 3} and snapshot.time > {now + seconds}")

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=self._environment, check=True, timeout=PATIENCE)

    def focus(self):
        self.xdotool("windowfocus", self.window)
        self.wait("base.win.get_properties().foreground")
        self.settle(0)

    def press(self, *keys):
        for key in keys:
            self.xdotool("key", key)
            self.settle(0)

    def point(self, x, y):
        self.xdotool("mousemove", "--window", self.window, round(x), round(y))
        self.wait(f"((at := base.win.get_input_device(0).get_pointer()).x, at.y) == ({round(x)}, {round(y)})")

    def click_at(self, x, y, button=1):
        self.point(x, y)
        self.xdotool("click", button)
        self.settle(0)

    def find(self, label):
        """Return the rectangle of a button, a slider or an entry."""
        spots = f"[s for s in desktop.hud.hotspots() if {label!r} in vars(s.control).values()]"
        self.wait(spots)
        return self.ask(f"{spots}[0].rect")

    def click(self, label):
        x, y, width, height = self.find(label)
        self.click_at(x + width / 2, y + height / 2)

    def drag(self, start, end, button=1):
        self.point(*start)
        self.xdotool("mousedown", button)
        self.settle(0)
        self.point(*end)
        self.settle(0)
        self.xdotool("mouseup", button)
        self.settle(0)

    def joints(self):
        return np.array(self.ask("snapshot.q"))

    def screen(self):
        self.settle()
        (x, y), (width, height) = self._corner, self.ask("list(base.win.size)")
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.display).convert("RGB")
