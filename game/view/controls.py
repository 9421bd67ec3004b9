"""Keys and gamepads, turned into actions and a jog by the binding table."""

from collections.abc import Callable, Iterable

import numpy as np
from panda3d.core import ButtonRegistry, InputDevice, InputDeviceManager

from game.arrays import Floats
from game.view.actions import Action, Do
from game.view.bindings import Bindings

DEAD_ZONE = 0.2
FINE = 0.2
_SHORTCUT_KEYS = {"control", "alt", "meta"}
"""Ctrl+S, pressed out of habit, must not move an arm."""

Gamepads = Callable[[], Iterable[InputDevice]]


def connected_gamepads() -> Iterable[InputDevice]:
    devices = InputDeviceManager.get_global_ptr().get_devices()
    return [device for device in devices if device.device_class.name == "gamepad"]


class Controls:
    """A jog lasts only while it is held. Once interrupted, it starts again only after everything was let go."""

    def __init__(self, bindings: Bindings, gamepads: Gamepads) -> None:
        self._bindings, self._gamepads = bindings, gamepads
        self._meanings = bindings.by_name()
        names = [name for row in bindings.table() for name in row.buttons]
        self._pad_buttons = {name: ButtonRegistry.ptr().find_button(name) for name in names}
        self._keys: set[str] = set()
        self._pad: InputDevice | None = None
        self._pad_held: set[str] = set()
        self._sticks = np.zeros(len(self._bindings.jog))
        self._focused = False
        self._interrupted = False

    def key(self, name: str, down: bool) -> list[Action]:
        if down and self._keys & _SHORTCUT_KEYS and self._meanings.get(name) is not Do.STOP:
            return []
        (self._keys.add if down else self._keys.discard)(name)
        return [self._meanings[name]] if down and name in self._meanings else []

    def interrupt(self) -> None:
        self._interrupted = True

    def poll(self, focused: bool) -> list[Action]:
        """Read the gamepad, and return what was pressed on it. Without the focus, only its stop button counts."""
        if focused != self._focused:
            self._focused, self._interrupted = focused, True
            if not focused:
                self._keys.clear()  # Their release goes to another window.
        pad, before = next((pad for pad in self._gamepads() if pad.connected), None), self._pad_held
        self._pad_held, self._sticks = self._read(pad) if pad else (set(), np.zeros(len(self._bindings.jog)))
        if pad != self._pad:
            self._pad, self._interrupted, before = pad, True, self._pad_held
        pressed = [self._meanings[name] for name in sorted(self._pad_held - before) if name in self._meanings]
        return [do for do in pressed if focused or do is Do.STOP]

    def jog(self) -> Floats:
        """Return the share of full speed that is asked of each joint, or each axis of the tool."""
        held = self._keys | self._pad_held
        if not held:  # A stick needs a button too.
            self._interrupted = False
            return np.zeros(len(self._bindings.jog))
        keys = np.array([_direction(axis.keys, held) for axis in self._bindings.jog])
        pad = self._sticks + [_direction(axis.buttons, held) for axis in self._bindings.jog]
        asked = keys + pad * (self._is_held(Do.ENABLE) and self._focused)
        self._interrupted &= bool(asked.any())
        return np.asarray(np.clip(asked, -1, 1) * (0.0 if self._interrupted else self.speed))

    @property
    def speed(self) -> float:
        return FINE if self._is_held(Do.FINE) else 1.0

    def _is_held(self, do: Do) -> bool:
        return any(self._meanings.get(name) is do for name in self._keys | self._pad_held)

    def _read(self, pad: InputDevice) -> tuple[set[str], Floats]:
        pad.poll()
        pad.get_button_events()  # or they pile up
        held = {name for name, handle in self._pad_buttons.items() if pad.find_button(handle).pressed}
        sticks = np.nan_to_num(
            [
                pad.find_axis(getattr(InputDevice.Axis, axis.stick)).value * (-1) ** axis.inverted if axis.stick else 0
                for axis in self._bindings.jog
            ]
        )
        return held, np.sign(sticks) * np.maximum(np.abs(sticks) - DEAD_ZONE, 0) / (1 - DEAD_ZONE)


def _direction(pair: tuple[str, ...], held: set[str]) -> float:
    return float(sum(sign for sign, name in zip((1, -1), pair, strict=False) if name in held))
