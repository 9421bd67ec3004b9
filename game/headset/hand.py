"""One controller's levers and stick, as things that are held and things that have just happened."""

import math
from enum import IntEnum, auto

from game.arrays import Floats
from game.headset.runtime import Controller

_PRESSED, _RELEASED = 0.7, 0.4
_FIRM = 0.25
"""The share of a force sensor's range that counts as a full pull, so that holding it does not tire."""


class Press(IntEnum):
    CLUTCH = auto()
    TRIGGER = auto()
    THUMB = auto()
    STOP = auto()
    LEFT = auto()
    RIGHT = auto()
    FORWARD = auto()
    BACK = auto()


_STICK = {Press.LEFT, Press.RIGHT, Press.FORWARD, Press.BACK}


class Hand:
    def __init__(self) -> None:
        self.room_T_hand: Floats | None = None
        self.held: set[Press] = set()
        self.pressed: set[Press] = set()

    def take(self, controller: Controller, usable: bool) -> None:
        """Of a hand that is out of sight only the stop counts, and what it held meanwhile is no new press."""
        was_seen, before = self.room_T_hand is not None, self.held
        self.room_T_hand = controller.room_T_hand if usable else None
        levers = {Press.CLUTCH: max(controller.clutch, controller.force / _FIRM), Press.TRIGGER: controller.trigger}
        self.held = {press for press, value in levers.items() if value > (_RELEASED if press in before else _PRESSED)}
        self.held |= _pushed(controller, before & _STICK)
        if controller.thumb and not (controller.pad and math.hypot(*controller.stick) > _RELEASED):
            self.held.add(Press.THUMB)
        if controller.stop:
            self.held.add(Press.STOP)
        self.pressed = self.held - before
        if not was_seen or self.room_T_hand is None:
            self.pressed &= {Press.STOP}


def _pushed(controller: Controller, before: set[Press]) -> set[Press]:
    """A stick keeps to the direction in which it was first pushed, until it is back in the middle."""
    x, y = controller.stick
    if (controller.pad and not controller.thumb) or not math.hypot(x, y) > _RELEASED:
        return set()
    if before or math.hypot(x, y) < _PRESSED:
        return before
    if abs(x) > abs(y):
        return {Press.RIGHT if x > 0 else Press.LEFT}
    return {Press.FORWARD if y > 0 else Press.BACK}
