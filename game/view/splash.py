"""What the window shows until the site is ready."""

from direct.showbase.ShowBase import ShowBase

from game.view import theme
from game.view.canvas import Canvas, Rect
from game.view.fonts import Font
from game.view.theme import Tone
from game.view.wording import say


def show_progress(base: ShowBase, text: str) -> None:
    """Draw one frame that says what is being waited for."""
    assert base.win is not None
    width, height = base.win.size
    canvas = Canvas()
    canvas.box(Rect(0, 0, width, height), theme.BAR)
    canvas.text("Liveline", Rect(0, height // 2 - 50, width, 30), Tone.PLAIN.value, Font.LARGE, 0.5)
    canvas.text(text, Rect(0, height // 2 - 10, width, 20), Tone.ACCENT.value, align=0.5)
    canvas.text(
        say("The first start compiles the kernels, and takes longer."),
        Rect(0, height // 2 + 16, width, 20),
        Tone.DIM.value,
        align=0.5,
    )
    node = canvas.node()
    node.reparent_to(base.render2d)
    node.set_pos(-1, 0, 1)
    node.set_scale(2 / width, 1, 2 / height)
    for _ in range(2):  # The second flips the first onto the screen.
        base.graphics_engine.render_frame()
    node.remove_node()
