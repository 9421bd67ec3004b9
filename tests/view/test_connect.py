"""`liveline connect` against `liveline emulate` in another process."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.ur.processes import LIVELINE, emulator, loopback
from tests.view.user import User

DEAD = Path(__file__).with_name("dead.yaml")
START = ",".join(map(str, np.radians([0, -90, 60, -90, 0, 0])))

pytestmark = pytest.mark.xdist_group("real_time")


def connect(folder, host, *options, answers=""):
    command = [*LIVELINE, "connect", str(DEAD), "--arm", f"left={host}", "--no-window", *map(str, options)]
    return subprocess.run(command, input=answers, cwd=folder, capture_output=True, text=True, timeout=240)


def poses(printed):
    return [[float(angle) for angle in re.findall(r"(\S+)°", line)] for line in printed.splitlines() if "left:" in line]


def test_the_window_follows_an_arm_and_shows_when_it_has_gone(display, tmp_path):
    host = loopback()
    with emulator("ur5", "--demo", host=host):
        user = User(display, tmp_path, "connect", DEAD, "--arm", f"left={host}", "--record", "seen.mcap").__enter__()
    try:
        assert np.abs(user.joints() - np.array(user.ask("snapshot.site.start"))).max() > 0.1
        user.wait_to_read("STALE: left")
        with emulator("ur5", "--start", START, host=host):
            user.wait_to_read("MIRRORING")
            user.wait("np.allclose(snapshot.q, snapshot.site.start)")
    finally:
        user.__exit__()
    assert (tmp_path / "seen.mcap").stat().st_size > 1000


def test_the_job_runs_only_after_a_yes(tmp_path):
    with emulator("ur5", "--start", START) as host:
        refused = connect(tmp_path, host, "--command", "--job", answers="no\n")
        assert refused.returncode == 1 and "stopped after 0 of 1 steps" in refused.stderr
        done = connect(tmp_path, host, "--command", "--job", answers="yes\n")
        assert (done.returncode, done.stderr) == (0, ""), done.stdout
        assert poses(done.stdout)[0] == [0, -90, 60, -90, 0, 0]
        watched = connect(tmp_path, host, "--seconds", 0.1)
        assert poses(watched.stdout)[-1] == [4, -90, 60, -90, 0, 10]
    assert len(list(tmp_path.glob("runs/*/run.mcap"))) == 3


def test_an_arm_that_does_not_answer_is_one_message(tmp_path):
    result = connect(tmp_path, host := loopback())
    assert result.returncode == 2 and result.stderr.count("\n") == 1
    assert host in result.stderr and "left" in result.stderr and not list(tmp_path.iterdir())
