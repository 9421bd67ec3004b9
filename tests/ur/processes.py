"""Liveline in other processes: any command, and emulators, each on a loopback address of its own."""

import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIVELINE = [sys.executable, "-m", "game.cli"]


def liveline(*arguments, folder=None, display=None, answers="", **variables):
    """Run a command to its end. It has no display unless it is given one."""
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
    environment |= {"PYTHONIOENCODING": "utf-8", **variables} | ({"DISPLAY": display} if display else {})
    streams = {"input": answers, "capture_output": True, "encoding": "utf-8", "errors": "replace"}
    return subprocess.run([*LIVELINE, *map(str, arguments)], cwd=folder, env=environment, timeout=240, **streams)


def loopback():
    """A random address, so that concurrent runs can all use the standard ports."""
    return "127." + ".".join(str(1 + secrets.randbelow(250)) for _ in range(3))


@contextmanager
def running(command):
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def emulator(model, *options, host=None):
    """Run `liveline emulate`, and yield its host."""
    host = host or loopback()
    with running([*LIVELINE, "emulate", "--model", model, "--host", host, *options]) as process:
        assert process.stdout.readline() == "ready\n"
        yield host


def turn_until(cycle, condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"nothing came of it in {seconds} s"
        cycle()
    return result
