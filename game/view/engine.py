"""Start and stop Panda3D."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from direct.showbase.ShowBase import ShowBase
from panda3d.core import (
    Filename,
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsOutput,
    GraphicsPipe,
    GraphicsPipeSelection,
    WindowProperties,
    load_prc_file_data,
    unload_prc_file,
)
from platformdirs import user_cache_path

from game.errors import InputError

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "gdi generic", "basic render")

_SETTINGS = """
window-title Liveline
require-window false
want-render2dp false
want-dev false
textures-power-2 none
framebuffer-stencil true
depth-bits 24
clock-mode limited
clock-frame-rate 120
sleep-precision 0.001
print-pipe-types false
default-directnotify-level error
notify-level error
notify-level-audio fatal
notify-level-device fatal
notify-level-display fatal
notify-level-x11display fatal
"""
_PACED_BY_HEADSET = "sync-video false\nclock-frame-rate 250"


class NoDisplayError(InputError):
    """No window can be opened."""


@contextmanager
def running_engine(
    size: tuple[int, int] = (1280, 720), *, offscreen: bool = False, with_headset: bool = False
) -> Iterator[ShowBase]:
    """Hold a ShowBase with one window, or one offscreen buffer."""
    if sys.platform == "linux" and not (offscreen or os.environ.get("DISPLAY")):  # Panda3D would try someone's :0.
        raise NoDisplayError("no window can be opened: there is no display")
    cache = Filename.from_os_specific(str(user_cache_path("liveline") / "models"))
    settings = [_SETTINGS, f"win-size {size[0]} {size[1]}", f"model-cache-dir {cache}"]
    settings += ["audio-library-name null"] * offscreen + [_PACED_BY_HEADSET] * with_headset
    page = load_prc_file_data("liveline", "\n".join(settings))
    with _hushed():
        if offscreen or not _finds_software_renderer():  # There, smooth edges would halve the frame rate.
            page.make_declaration("framebuffer-multisample", "true")
            page.make_declaration("multisamples", "4")
        base = ShowBase(fStartDirect=False, windowType="offscreen" if offscreen else "onscreen")
    try:
        if base.win is None:
            raise NoDisplayError("no window can be opened: there is no display, or it has no OpenGL")
        base.ignore("window-event")  # ShowBase would reshape our lens, and end the process when the window closes.
        base.disable_mouse()
        yield base
    finally:
        base.destroy()
        unload_prc_file(page)


@contextmanager
def _hushed() -> Iterator[None]:
    """With no sound card, the sound libraries write dozens of lines straight to the standard error."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


def _finds_software_renderer() -> bool:
    engine, pipe = GraphicsEngine.get_global_ptr(), GraphicsPipeSelection.get_global_ptr().make_default_pipe()
    wanted = FrameBufferProperties.get_default(), WindowProperties(size=(1, 1)), GraphicsPipe.BF_refuse_window
    trial = engine.make_output(pipe, "trial", 0, *wanted) if pipe else None
    if trial is None:
        return False
    found = is_software(trial)
    engine.remove_window(trial)
    return found


def is_software(output: GraphicsOutput) -> bool:
    gsg = output.get_gsg()
    return not gsg.is_hardware() or any(name in gsg.driver_renderer.lower() for name in SOFTWARE_RENDERERS)
