import socket
import threading
import time
from contextlib import closing

import numpy as np
import pytest

from game.errors import InputError
from game.view.video import Camera
from tests.ur.processes import turn_until
from tests.view.films import write_film

RED, BLUE = (220, 20, 20), (20, 20, 220)


def shows(camera, colour):
    picture = camera.picture
    return picture and np.abs(np.subtract(list(picture.bgra[-2:-5:-1]), colour)).max() < 8


def pause():
    time.sleep(0.01)


def test_a_file_plays_at_its_own_pace_and_then_ages(tmp_path):
    film, began = write_film(tmp_path / "a: b.mp4", [RED] * 5 + [BLUE]), time.monotonic()
    with closing(Camera(str(film))) as camera:
        turn_until(pause, lambda: shows(camera, BLUE))
        last = camera.picture
        assert began + 0.49 < last.arrived <= time.monotonic()
        time.sleep(0.2)
        assert camera.picture is last


def test_a_stream_that_breaks_is_opened_again(tmp_path):
    films = [write_film(tmp_path / f"{k}.ts", [colour] * 20).read_bytes() for k, colour in enumerate((RED, BLUE))]
    seen_red = threading.Event()

    def serve():
        for film in films:
            with server.accept()[0] as caller:
                caller.sendall(film)
            seen_red.wait(60)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        with closing(Camera(f"tcp://127.0.0.1:{server.getsockname()[1]}")) as camera:
            turn_until(pause, lambda: shows(camera, RED))
            seen_red.set()
            turn_until(pause, lambda: shows(camera, BLUE))


def test_a_camera_that_cannot_be_read_is_one_message_with_no_password_in_it(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a film")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(InputError, match=rf"^rtsp://{address}/live: the camera cannot be read: [\w ]+$"):
            Camera(f"rtsp://crew:s3cret@{address}/live?token=s3cret")
    for name, cause in (("notes.mp4", "Invalid data"), ("absent.mp4", "No such file")):
        with pytest.raises(InputError, match=f"{name}.*{cause}"):
            Camera(str(tmp_path / name))
