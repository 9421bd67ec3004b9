"""The mouse: it presses buttons, drags sliders, moves the camera and clicks on the site."""

import math
from dataclasses import dataclass

from game.view.actions import Action
from game.view.cameras import CameraRig
from game.view.hud import Hud
from game.view.panels import Slider
from game.view.sheet import Hotspot

CLICK_SLOP = 4
"""Pixels that the mouse may move during a click."""
KNOB_REACH = 8
_WHEEL = {"wheel_up": 1, "wheel_down": -1}

Pixel = tuple[float, float]


@dataclass
class _Drag:
    button: str
    last: Pixel
    slider: Hotspot | None = None
    offset: float = 0.0
    """From where the knob was taken to its centre, so that taking it moves nothing."""
    moved: bool = False


class Mouse:
    def __init__(self, hud: Hud, rig: CameraRig) -> None:
        self._hud, self._rig = hud, rig
        self._drag: _Drag | None = None

    def press(self, button: str, at: Pixel) -> Action | None:
        on_panel = self._hud.covers(*at)
        if button in _WHEEL:
            self._hud.scroll(-3 * _WHEEL[button]) if on_panel else self._rig.zoom(_WHEEL[button])
        elif not on_panel:
            self._drag = _Drag(button, at)
        elif button == "mouse1" and (spot := self._hud.hotspot_at(*at)):
            if isinstance(spot.control, Slider):
                offset = spot.rect.x + spot.control.share * spot.rect.width - at[0]
                on_knob = abs(offset) <= KNOB_REACH
                self._drag = _Drag(button, at, spot, offset * on_knob)
                return None if on_knob else spot.action(at[0])
            return spot.action(at[0])
        return None

    def move(self, at: Pixel, share: float = 1.0) -> Action | None:
        """A dragged slider follows by this share of the mouse's movement."""
        drag = self._drag
        if drag is None or at == drag.last:
            return None
        right, down = at[0] - drag.last[0], at[1] - drag.last[1]
        if drag.slider:
            drag.last, drag.offset = at, drag.offset - right * (1 - share)
            return drag.slider.action(at[0] + drag.offset) if right else None
        if drag.moved or math.hypot(right, down) > CLICK_SLOP:
            drag.last, drag.moved = at, True
            (self._rig.turn if drag.button == "mouse1" else self._rig.pan)(right, down)
        return None

    def release(self, button: str) -> Pixel | None:
        """Return where the site was clicked, if that is what this ends."""
        drag = self._drag
        if drag is None or drag.button != button:
            return None
        self._drag = None
        return drag.last if button == "mouse1" and not (drag.moved or drag.slider) else None

    def let_go(self) -> None:
        self._drag = None
