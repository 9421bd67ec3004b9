"""A window for looking at something before it is written: a panel, and views that turn together."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from direct.showbase.DirectObject import DirectObject
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AntialiasAttrib, Camera, GraphicsWindow, NodePath, PerspectiveLens

from game.modelling.materials import rgb
from game.view import theme
from game.view.actions import Action, Request
from game.view.cameras import TURN_PER_PIXEL, Viewpoint
from game.view.canvas import Rect
from game.view.convert import Node, matrix, rgba
from game.view.fonts import Font
from game.view.hotspots import SliderDrag
from game.view.hud import SIDE_WIDTH
from game.view.layers import Layer, Painter
from game.view.library import Library
from game.view.panels import Button, Panel, Row, Text, buttons
from game.view.shading import PlainShading
from game.view.sheet import PADDING, Sheet
from game.view.theme import Tone
from game.view.wording import say


@dataclass(frozen=True)
class Decide(Request):
    keep: bool


@dataclass(frozen=True)
class Toggle(Request):
    layer: str


class Inspection:
    """`roots` holds one lit scene for each view, from left to right."""

    def __init__(self, base: ShowBase, viewpoint: Viewpoint, background: str, views: int = 1) -> None:
        assert isinstance(base.win, GraphicsWindow)
        self._base, self._window, self._viewpoint = base, base.win, viewpoint
        self._window.set_clear_color(rgba(rgb(background)))
        self.roots: list[Node] = [NodePath("view") for _ in range(views)]
        self.libraries = [Library(base.loader, PlainShading(root)) for root in self.roots]
        self._lens = PerspectiveLens()
        self._cameras = [root.attach_new_node(Camera("camera", self._lens)) for root in self.roots]
        self._regions = [self._window.make_display_region() for _ in self.roots]
        for root, region, camera in zip(self.roots, self._regions, self._cameras, strict=True):
            root.set_antialias(AntialiasAttrib.M_multisample)
            region.set_camera(camera)
        self._flat = base.render2d.attach_new_node("panel")
        self._flat.set_pos(-1, 0, 1)
        self._flat.set_bin("unsorted", 0)
        self._layer = Layer(self._flat, Painter())
        self._events: list[str] = []
        self._drag: SliderDrag | str | None = None
        self._last = (0.0, 0.0)

    def run(self, rows: Callable[[], Sequence[Row]], captions: Sequence[str], act: Callable[[Action], None]) -> bool:
        """Show it until the user decides. Returns whether to keep the result; closing the window does not."""
        listener = DirectObject()
        for event in ("enter", "escape", "wheel_up", "wheel_down", "mouse1", "mouse1-up", "mouse3", "mouse3-up"):
            listener.accept(event, self._events.append, [event])
        try:
            while self._window.get_properties().open:
                for action in self._actions():
                    if isinstance(action, Decide):
                        return action.keep
                    act(action)
                self._draw(rows(), captions)
                self._base.task_mgr.step()
            return False
        finally:
            listener.ignore_all()

    def _pointer(self) -> tuple[float, float]:
        pointer = self._window.get_pointer(0)
        return pointer.x, pointer.y

    def _actions(self) -> list[Action]:
        x, y = at = self._pointer()
        actions, right, down, self._last = [], x - self._last[0], y - self._last[1], at
        view = self._viewpoint
        if isinstance(self._drag, SliderDrag):
            actions.append(self._drag.move(x))
        elif self._drag == "mouse1":
            pitch = min(max(view.pitch - down * TURN_PER_PIXEL, -math.pi / 2), math.pi / 2)
            view = replace(view, heading=view.heading - right * TURN_PER_PIXEL, pitch=pitch)
        elif self._drag:
            metres = view.distance * view.height_of_view / self._window.get_y_size()
            view = replace(view, target=view.target + view.pose()[:3, :3] @ (-right, 0, down) * metres)
        while self._events:
            event = self._events.pop(0)
            if event in ("enter", "escape"):
                actions.append(Decide(event == "enter"))
            elif event.startswith("wheel"):
                view = replace(view, distance=view.distance * 0.88 ** (1 if event == "wheel_up" else -1))
            elif event.endswith("-up"):
                self._drag = None
            elif spot := self._layer.sheet.hotspot_at(x, y):
                action, self._drag = spot.press(x)
                actions.append(action)
            elif x > SIDE_WIDTH:
                self._drag = event
        self._viewpoint = view
        return [action for action in actions if action]

    def _draw(self, rows: Sequence[Row], captions: Sequence[str]) -> None:
        width, height = max(self._window.get_x_size(), 2 * SIDE_WIDTH), max(self._window.get_y_size(), 1)
        view, each = self._viewpoint, (width - SIDE_WIDTH) / len(self.roots)
        areas = [Rect(SIDE_WIDTH + index * each, 0, each, height) for index in range(len(self.roots))]
        focal = min(height, each) / 2 / math.tan(view.height_of_view / 2)
        self._lens.set_film_size(each / focal, height / focal)
        self._lens.set_focal_length(1)
        self._lens.set_near_far(view.distance / 50, view.distance * 200)
        for area, region, camera in zip(areas, self._regions, self._cameras, strict=True):
            region.set_dimensions(area.x / width, area.right / width, 0, 1)
            camera.set_mat(matrix(view.pose()))
        self._flat.set_scale(2 / width, 1, 2 / height)
        decide = buttons(
            Button(say("Save"), Decide(True), chosen=True, key="Enter"),
            Button(say("Discard"), Decide(False), key="Esc"),
        )
        panel = Panel((*rows, decide, Text(say("Drag to turn, drag with the right button to pan, scroll to zoom."))))

        def paint(sheet: Sheet) -> None:
            side = Rect(0, 0, SIDE_WIDTH, height)
            sheet.backing(side, theme.SURFACE)
            sheet.panel(panel, side.inset(PADDING, PADDING))
            for area, caption in zip(areas, captions, strict=True):
                sheet.canvas.box(area._replace(height=40), theme.BAR)
                sheet.canvas.box(area._replace(width=1), theme.BAR)
                sheet.canvas.text(caption, area._replace(height=40), Tone.PLAIN.value, Font.STRONG, 0.5)

        hovered = self._layer.sheet.hotspot_at(*self._last)
        self._layer.show((panel, areas), hovered, paint, at_once=True)
