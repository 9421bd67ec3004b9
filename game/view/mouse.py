"""The mouse: it presses buttons, drags sliders and the tool, moves the camera and clicks on the site."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from game.view.actions import Action
from game.view.cameras import CameraRig
from game.view.handle import Handle
from game.view.hotspots import SliderDrag
from game.view.hud import Hud

CLICK_SLOP = 4
"""Pixels that the mouse may move during a click."""
_WHEEL = {"wheel_up": 1, "wheel_down": -1}

Pixel = tuple[float, float]


@dataclass
class _Drag:
    button: str
    last: Pixel
    held: SliderDrag | Handle | None = None
    moved: bool = False


class Mouse:
    def __init__(self, hud: Hud, rig: CameraRig, handle_at: Callable[[Pixel], Handle | None]) -> None:
        self._hud, self._rig, self._handle_at = hud, rig, handle_at
        self._drag: _Drag | None = None

    @property
    def handle(self) -> Handle | None:
        """The tool that is being dragged."""
        return self._drag.held if self._drag and isinstance(self._drag.held, Handle) else None

    def press(self, button: str, at: Pixel) -> Action | None:
        on_panel = self._hud.covers(*at)
        if button in _WHEEL and self.handle:
            self.handle.push(_WHEEL[button])
        elif button in _WHEEL:
            self._hud.scroll(-3 * _WHEEL[button]) if on_panel else self._rig.zoom(_WHEEL[button])
        elif not on_panel:
            self._drag = _Drag(button, at, self._handle_at(at))
        elif button == "mouse1" and (spot := self._hud.hotspot_at(*at)):
            action, slider = spot.press(at[0])
            self._drag = _Drag(button, at, slider) if slider else None
            return action
        return None

    def move(self, at: Pixel, share: float = 1.0) -> Action | None:
        """A dragged slider follows by this share of the mouse's movement."""
        drag = self._drag
        if drag is None or at == drag.last:
            return None
        right, down = at[0] - drag.last[0], at[1] - drag.last[1]
        if isinstance(drag.held, SliderDrag):
            drag.last = at
            return drag.held.move(at[0], share)
        if drag.moved or math.hypot(right, down) > CLICK_SLOP:
            drag.last, drag.moved = at, True
            first, second = (drag.held.shift, drag.held.turn) if drag.held else (self._rig.turn, self._rig.pan)
            (first if drag.button == "mouse1" else second)(right, down)
        return None

    def release(self, button: str) -> Pixel | None:
        """Return where the site was clicked, if that is what this ends."""
        drag = self._drag
        if drag is None or drag.button != button:
            return None
        self._drag = None
        return drag.last if button == "mouse1" and not (drag.moved or drag.held) else None

    def let_go(self) -> None:
        self._drag = None
