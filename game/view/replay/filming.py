"""Pictures and video of a replay, made with no window."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
from direct.showbase.ShowBase import ShowBase
from numpy.typing import NDArray
from PIL import Image

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.kinematics.frames import unit
from game.recording.player import Player
from game.recording.progress import Progress
from game.storage import replacing
from game.view.actions import View
from game.view.cameras import CameraRig, Viewpoint
from game.view.canvas import Rect
from game.view.engine import running_engine
from game.view.graphics import Graphics
from game.view.labels import Labels
from game.view.replay.screen import ReplayScreen
from game.view.scene import Scene
from game.view.window import Frame

FRAME_RATE = 30
PHOTOGRAPH = 1100, 520

Pixels = NDArray[np.uint8]
Shutter = Callable[[], Pixels]


@contextmanager
def offscreen_replay(player: Player, view: View, size: tuple[int, int], graphics: Graphics) -> Iterator[Shutter]:
    """Yield a function that returns what the window would show at the player's time."""
    with running_engine(size, offscreen=True) as base:
        screen = ReplayScreen(player)
        screen.console.view = view
        with closing(Frame(base, player, screen, graphics)):

            def shutter() -> Pixels:
                screen.refresh()
                base.task_mgr.step()
                return _pixels(base)

            shutter()  # The operator and the pen's trace are drawn one frame late.
            yield shutter


def save_screenshot(path: Path, shutter: Shutter) -> None:
    with replacing(path) as draft:
        Image.fromarray(shutter()).save(draft, "PNG")


def save_video(path: Path, player: Player, shutter: Shutter, end: float, progress: Progress) -> None:
    """Film from the player's time to `end`, at the player's speed."""
    import av

    start, step = player.time, player.speed / FRAME_RATE
    count = math.ceil((end - start) / step - 1e-9) + 1
    # Without the prefix, FFmpeg takes whatever comes before a colon in the name for a protocol.
    with replacing(path) as draft, av.open(f"file:{draft}", "w", "mp4", {"movflags": "faststart"}) as file:
        stream = file.add_stream("h264", FRAME_RATE, {"crf": "21", "preset": "veryfast"})
        stream.height, stream.width = shutter().shape[:2]
        stream.pix_fmt = "yuv420p"
        for number in range(count):
            progress(number / count)
            player.seek(min(start + number * step, end), step)
            file.mux(stream.encode(av.VideoFrame.from_ndarray(shutter(), format="rgb24")))
        file.mux(stream.encode())
    progress(1.0)


class _AimedRig(CameraRig):
    def aim_at(self, points: Floats, scene: Scene) -> None:
        """Frame some points, from the side on which the fewest of them are hidden."""
        self.choose(View.ORBIT)
        if not len(points):
            return
        middle, usual = (points.min(axis=0) + points.max(axis=0)) / 2, self._viewpoint
        distance = 1.5 + 3.2 * float(np.linalg.norm(points - middle, axis=1).max())
        turns = (0.0, -0.4, 0.4, 2.2, 1.8, 2.6, -1.0, 3.2)
        options = [replace(usual, target=middle, distance=distance, heading=usual.heading + turn) for turn in turns]

        def hidden(option: Viewpoint) -> int:
            eye = option.pose()[:3, 3]
            hits = ((point, scene.traverser.pick(eye, unit(point - eye))) for point in (*points[:2], *points[-2:]))
            return sum(hit is not None and math.dist(eye, hit[0]) < math.dist(eye, point) - 0.15 for point, hit in hits)

        self._move(min(options, key=hidden))


def photographs(moments: Sequence[tuple[Snapshot, Floats]]) -> list[bytes]:
    """Return a JPEG of each snapshot that shows the points given with it, or raise NoDisplayError."""
    images, window = [], Rect(0, 0, *PHOTOGRAPH)
    with running_engine(PHOTOGRAPH, offscreen=True) as base, closing(Scene(base, moments[0][0])) as scene:
        assert base.win is not None and base.cam is not None
        region = next(each for each in base.win.display_regions if each.camera and each.camera != base.cam2d)
        rig, flat = _AimedRig(base.cam, region, scene.snapshot.site), base.render2d.attach_new_node("labels")
        flat.set_pos(-1, 0, 1)
        flat.set_scale(2 / window.width, 1, 2 / window.height)
        flat.set_bin("unsorted", 0)
        labels = Labels(flat)
        for snapshot, points in moments:
            scene.pose(snapshot)
            scene.light_contacts()
            rig.aim_at(points, scene)
            rig.place(window, window, scene.frames[0, -1])
            labels.draw(scene.labels(), rig, window, ())
            base.task_mgr.step()
            Image.fromarray(_pixels(base)).save(image := BytesIO(), "JPEG", quality=85)
            images.append(image.getvalue())
    return images


def _pixels(base: ShowBase) -> Pixels:
    assert base.win is not None
    texture = base.win.get_screenshot()
    rows = np.asarray(texture.get_ram_image_as("RGB"), np.uint8).reshape(texture.get_y_size(), -1, 3)
    return np.ascontiguousarray(rows[::-1])
