"""`liveline replay` with real keys, and its pictures and video."""

import os
import subprocess
import sys

import av
import numpy as np
import pytest
from PIL import Image

from game.recording.reading import open_recording
from tests.recording.runs import head_at, liveline
from tests.view.user import User


class Supervisor(User):
    def settle(self, seconds=0):
        """A replay's time may stand still."""
        self.wait(f"frames > {self.ask('frames') + 3}")

    def wait_for_screen(self, words):
        """Each screen has a keyhole of its own, and the last one's must stop answering."""
        self.wait_to_read(words)
        self.ask("[task.remove() for task in sorted(base.task_mgr.getTasksNamed('probe'), key=lambda t: t.id)[:-1]]")


def yellow_pixels(image):
    """Phase A's colour, within the site's part of the window."""
    pixels = np.asarray(image, dtype=int)
    red, green, blue = pixels[len(pixels) // 8 : -len(pixels) // 6, pixels.shape[1] // 3 :].transpose(2, 0, 1)[:3]
    return int(((red > 190) & (green > 150) & (blue < 70)).sum())


@pytest.mark.xdist_group("real_time")
def test_a_supervisor_finds_the_fault_and_tries_it_differently(incident, display, tmp_path):
    with Supervisor(display, tmp_path, "replay", incident.path, "--at", 0) as user:
        user.wait_to_read("REPLAY")
        user.click("Hazards")
        for event in sorted({event.time for event in incident.core.events}):
            user.press("Down")
            assert user.ask("snapshot.time") == event
        user.wait_to_read("PHASE-TO-PHASE FAULT")
        x, y, width, height = user.find("time")
        user.click_at(x + width * 0.18, y + height / 2)
        assert user.ask("snapshot.time") == pytest.approx(1.0, abs=0.02)
        user.press("period", "6", "l")
        now = user.ask("snapshot.time")
        assert user.ask("screen.history.times[-1]") == now
        assert np.array(user.ask("desktop.rig.pose")) == pytest.approx(head_at(now), abs=0.01)
        user.press("q", "F5", "o", "o")
        assert user.ask("snapshot.time") == now
        user.press("r")
        user.wait("snapshot.time == 0 and not screen.player.playing")
        user.press("Right", "t")
        user.wait_for_screen("Back to the replay")
        before = user.joints()
        user.xdotool("keydown", "y")
        user.wait(f"snapshot.q[5] > {before[5] + 0.02}")
        user.xdotool("keyup", "y")
        user.click("Back to the replay")
        user.wait_for_screen("REPLAY")
        assert user.ask("snapshot.time") == 5.0
        assert np.array_equal(user.joints(), before)
    with open_recording(next(tmp_path.glob("runs/*/run.mcap"))) as trial:
        assert (trial.finished, trial.about) == (True, {"taken over from": "run.mcap at 5.000 s"})


def test_a_screenshot_and_a_video_show_the_fault(incident, display, tmp_path):
    name = "at-10.30.mp4" if os.name == "nt" else "at-10:30.mp4"
    outputs = ["--screenshot", "a.png", "--video", name]
    arguments = ["replay", incident.path, "--at", 3.2, "--until", 4.4, "--speed", 4, "--size", "960x540", *outputs]
    command = [sys.executable, "-c", "import game.cli; game.cli.main()", *map(str, arguments)]
    subprocess.run(command, env={**os.environ, "DISPLAY": display}, cwd=tmp_path, check=True)
    picture = Image.open(tmp_path / "a.png")
    with av.open(str(tmp_path / name)) as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert (picture.size, len(frames), frames[0].shape) == ((960, 540), 10, (540, 960, 3))
    assert min(yellow_pixels(picture), yellow_pixels(frames[0])) > 1000 > 3 * yellow_pixels(frames[-1])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--at", 99], "from 0 to 5.56 s"),
        (["--at", "nan"], "--at"),
        (["--at", 3, "--until", 2], "--until"),
        (["--speed", 40], "--speed"),
        (["--size", "big"], "1280x720"),
        (["--view", "tp"], "did you mean 'top'"),
        (["--scenario", "circle"], "its own scenario"),
    ],
)
def test_bad_options_get_one_message(incident, tmp_path, arguments, words):
    assert liveline("replay", incident.path, "--screenshot", tmp_path / "a.png", *arguments).is_refusal(words)
