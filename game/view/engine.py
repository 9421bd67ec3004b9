"""Start and stop Panda3D."""

from collections.abc import Iterator
from contextlib import contextmanager

from direct.showbase.ShowBase import ShowBase
from panda3d.core import Filename, GraphicsOutput, load_prc_file_data, unload_prc_file
from platformdirs import user_cache_path

from game.errors import InputError

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "gdi generic", "basic render")

_SETTINGS = """
window-title Liveline
require-window false
want-render2dp false
want-dev false
audio-library-name null
textures-power-2 none
framebuffer-multisample true
multisamples 4
framebuffer-stencil true
depth-bits 24
clock-mode limited
clock-frame-rate 120
sleep-precision 0.001
print-pipe-types false
default-directnotify-level error
notify-level error
notify-level-device fatal
notify-level-display fatal
notify-level-x11display fatal
"""


class NoDisplayError(InputError):
    """No window can be opened."""


@contextmanager
def running_engine(size: tuple[int, int] = (1280, 720), *, offscreen: bool = False) -> Iterator[ShowBase]:
    """Hold a ShowBase with one window, or one offscreen buffer."""
    cache = Filename.from_os_specific(str(user_cache_path("liveline") / "models"))
    page = load_prc_file_data("liveline", f"{_SETTINGS}\nwin-size {size[0]} {size[1]}\nmodel-cache-dir {cache}")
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


def is_software(output: GraphicsOutput) -> bool:
    gsg = output.get_gsg()
    return not gsg.is_hardware() or any(name in gsg.driver_renderer.lower() for name in SOFTWARE_RENDERERS)
