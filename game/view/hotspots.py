"""The places on a sheet that can be pressed, and what a press or a drag there asks for."""

from dataclasses import dataclass, replace
from typing import Any

from game.view.actions import Action
from game.view.canvas import Rect
from game.view.panels import Button, Entry, Field, Slider

KNOB_REACH = 8


@dataclass(frozen=True)
class Hotspot:
    rect: Rect
    control: Button | Slider | Entry | Field

    def press(self, x: float) -> tuple[Action | None, "SliderDrag | None"]:
        """Return what a press asks for, and the drag that it begins. Taking a slider's knob moves nothing."""
        if not isinstance(self.control, Slider):
            return self.control.action, None
        knob = self.rect.x + self.control.share * self.rect.width
        on_knob = abs(knob - x) <= KNOB_REACH
        drag = SliderDrag(self.rect, self.control, x, knob if on_knob else x)
        return None if on_knob else drag.action(), drag


@dataclass
class SliderDrag:
    track: Rect
    slider: Slider
    pointer: float
    knob: float

    def move(self, x: float, share: float = 1.0) -> Action | None:
        """The knob follows by this share of the pointer's movement."""
        moved, self.pointer = x - self.pointer, x
        self.knob += moved * share
        return self.action() if moved else None

    def action(self) -> Action:
        slider, share = self.slider, min(max((self.knob - self.track.x) / self.track.width, 0), 1)
        template: Any = slider.action
        action: Action = replace(template, **{slider.varies: slider.low + share * (slider.high - slider.low)})
        return action
