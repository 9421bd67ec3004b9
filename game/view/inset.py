"""A picture with a caption, drawn flat: a real camera's, or the twin's own."""

import time

from panda3d.core import CardMaker, SamplerState, Texture

from game.modelling.materials import rgb
from game.view import theme
from game.view.canvas import Canvas, Rect
from game.view.convert import Node, rgba
from game.view.fonts import Font
from game.view.theme import Tone
from game.view.video import Camera, Picture
from game.view.wording import say

WIDTH, CAPTION = 320, 26
OLD = 0.5
"""Seconds after which a picture is dimmed, and its age is shown as an alarm."""


class Inset:
    def __init__(self, parent: Node) -> None:
        self.root, card = parent.attach_new_node("inset"), CardMaker("picture")
        card.set_frame(0, 1, 0, 1)
        self._border = self.root.attach_new_node(card.generate())
        self._border.set_color(rgba(rgb(theme.BAR)))
        self._caption = self.root.attach_new_node("caption")
        self._card = self.root.attach_new_node(card.generate())
        self._card.set_two_sided(True)
        self._texture = Texture("camera")
        self._texture.set_minfilter(SamplerState.FT_linear)
        self._picture: Picture | None = None
        self._laid_out: object = None
        self._drawn: object = None

    def draw_in_corner(self, camera: Camera | None, area: Rect) -> None:
        self.root.show() if camera else self.root.hide()
        if camera:
            self.root.set_pos(area.right - WIDTH - 10, 0, -area.y - 10)
            self.draw_camera(camera)

    def draw_camera(self, camera: Camera) -> None:
        title, picture = say("Real camera") if camera.is_live else say("Video file"), camera.picture
        if picture is None:
            self._draw_caption(title, say("no picture yet"), Tone.DANGER)
            self._card.hide()
            return
        if picture is not self._picture:
            self._picture = picture
            self._texture.setup_2d_texture(picture.width, picture.height, Texture.T_unsigned_byte, Texture.F_rgba8)
            self._texture.set_ram_image(picture.bgra)
        age = time.monotonic() - picture.arrived
        self._draw_caption(title, say("{seconds:.1f} s old", seconds=age), Tone.DANGER if age > OLD else Tone.GOOD)
        self._draw_card(self._texture, picture.height / picture.width, top_row_first=True)
        self._card.set_color_scale((0.45, 0.45, 0.45, 1) if age > OLD else (1, 1, 1, 1))

    def draw_texture(self, texture: Texture, aspect: float, title: str, note: str) -> None:
        self._draw_caption(title, note, Tone.DIM)
        self._draw_card(texture, aspect, top_row_first=False)

    def _draw_card(self, texture: Texture, aspect: float, top_row_first: bool) -> None:
        self._card.show()
        if self._laid_out == (texture, aspect):
            return
        self._laid_out, height = (texture, aspect), WIDTH * min(aspect, 0.75)
        width = height / aspect
        self._border.set_pos(-2, 0, -CAPTION - height - 2)
        self._border.set_scale(WIDTH + 4, 1, CAPTION + height + 2)
        self._card.set_texture(texture)
        self._card.set_pos((WIDTH - width) / 2, 0, -CAPTION - (0 if top_row_first else height))
        self._card.set_scale(width, 1, -height if top_row_first else height)

    def _draw_caption(self, title: str, note: str, tone: Tone) -> None:
        if self._drawn != (title, note, tone):
            self._drawn, canvas, bar = (title, note, tone), Canvas(), Rect(0, 0, WIDTH, CAPTION)
            canvas.box(bar, theme.BAR)
            canvas.text(title, bar.inset(10, 0), Tone.PLAIN.value, Font.STRONG)
            canvas.text(note, bar.inset(10, 0), tone.value, align=1)
            self._caption.get_children().detach()
            canvas.node().reparent_to(self._caption)
