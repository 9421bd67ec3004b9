"""The two windows that ask before anything is written, with real keys and clicks."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import trimesh
from PIL import ImageColor, ImageGrab

from game.scenario.saving import save_scenario
from game.view import theme
from game.view.hud import SIDE_WIDTH
from tests.survey.scans import scan
from tests.view.conftest import display  # noqa: F401


@contextmanager
def window(display, folder, *arguments):  # noqa: F811
    """Yield the process, a way to send input, and a picture of the window once its panel is drawn."""
    environment = {**os.environ, "DISPLAY": display}
    command = [sys.executable, "-c", "import game.cli; game.cli.main()", *arguments, "--window"]
    with subprocess.Popen(command, cwd=folder, env=environment, text=True, stdout=subprocess.PIPE) as process:
        try:
            while not len(panel := where(screen := np.array(ImageGrab.grab(xdisplay=display)), theme.SURFACE)):
                assert process.poll() is None
                time.sleep(0.2)
            top, left = panel.min(axis=0)

            def send(x, y, *words):
                subprocess.run(
                    ["xdotool", "mousemove", str(left + x), str(top + y), *words], env=environment, check=True
                )

            yield process, send, screen[top:, left:]
        finally:
            process.kill()


def where(picture, colour):
    return np.argwhere((picture[..., :3] == ImageColor.getrgb(colour)).all(axis=2))


def test_the_slider_chooses_how_many_triangles_are_saved(display, tmp_path):  # noqa: F811
    trimesh.creation.icosphere(4, 0.3).export(tmp_path / "ball.stl")
    with window(display, tmp_path, "model", "import", "ball.stl", "--units", "m") as (process, send, picture):
        y, x = where(picture[:, :SIDE_WIDTH], theme.CHOSEN).min(axis=0)[0] + 6, SIDE_WIDTH // 2
        send(x, y, "click", "1", "sleep", "0.5", "key", "Return")
        assert 50 < int(re.search(r"5,120 to (\d+), within", process.communicate(timeout=90)[0])[1]) < 1000
    assert (tmp_path / "ball.model.glb").exists()


def test_points_are_shown_on_the_model_and_escape_writes_nothing(display, tmp_path):  # noqa: F811
    made = scan(0)
    trimesh.PointCloud(made.cloud).export(tmp_path / "scan.ply")
    save_scenario(tmp_path / "guess.yaml", made.guess.scenario)
    arguments = "align", "guess.yaml", "--cloud", "scan.ply", "--out", "aligned.yaml"
    with window(display, tmp_path, *arguments) as (process, send, picture):
        assert len(where(picture[:, SIDE_WIDTH:], theme.Tone.GOOD.value)) > 1000
        send(100, 600, "key", "Escape")
        assert process.wait(90) == 1
    assert not (tmp_path / "aligned.yaml").exists()
