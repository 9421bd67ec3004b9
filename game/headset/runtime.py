"""What a headset's runtime must do. Poses are in the room: Z is up, and each thing looks or points along its +Y."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Protocol

import numpy as np

from game.arrays import Floats
from game.errors import LivelineError
from game.headset.choice import Backend
from game.view.wording import say

SIDES = ("left", "right")
_OURS_T_THEIRS = np.array([(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)], dtype=float)


class HeadsetError(LivelineError):
    """A runtime cannot be started, or has ended."""


@dataclass(frozen=True, eq=False)
class Eye:
    room_T_eye: Floats
    tangents: tuple[float, float, float, float]
    """Of the field of view's left, right, lower and upper edge. Left and lower are negative."""


@dataclass(frozen=True, eq=False)
class Controller:
    room_T_hand: Floats | None = None
    """None unless it is really tracked; a runtime's guess does not count."""
    clutch: float = 0.0
    trigger: float = 0.0
    stick: tuple[float, float] = 0.0, 0.0
    thumb: bool = False
    stop: bool = False
    pad: bool = False
    force: float = 0.0


@dataclass(frozen=True, eq=False)
class Tracking:
    eyes: Sequence[Eye] = ()
    """Left and right, or none while there is nothing to draw."""
    controllers: Sequence[Controller] = Controller(), Controller()
    attended: bool = False
    """The headset is worn, and we have its input."""
    head_tracked: bool = False
    recentred: bool = False
    """The runtime has moved the room's origin."""

    @cached_property
    def room_T_head(self) -> Floats:
        head = self.eyes[0].room_T_eye.copy()
        head[:3, 3] = (head[:3, 3] + self.eyes[1].room_T_eye[:3, 3]) / 2
        return head


class Runtime(Protocol):
    """It uses the OpenGL context that is current. Once it has ended, calls raise HeadsetError."""

    @property
    def eye_size(self) -> tuple[int, int]: ...

    def wait(self) -> Tracking:
        """Wait for the next frame, and return the poses that are foreseen for it."""

    def submit(self, textures: Sequence[int]) -> None:
        """End the frame with each eye's RGBA8 texture, already in sRGB, or with none."""

    def vibrate(self, side: int, amplitude: float, seconds: float) -> None: ...
    def close(self) -> None: ...


def start_runtime(backends: Sequence[Backend]) -> Runtime:
    """Return the first that starts, or raise HeadsetError with what each of them lacks."""
    lacks = []
    for backend in backends:
        try:
            runtime: Runtime = import_module(f"game.headset.{backend}").start()
            return runtime
        except HeadsetError as error:
            lacks.append(str(error))
        except ModuleNotFoundError as error:
            lacks.append(say("The package {name} is missing: install liveline[headset].", name=error.name))
        except (ImportError, OSError, NotImplementedError):
            lacks.append(say("The library for {name} does not load on this computer.", name=backend))
    raise HeadsetError(" ".join(lacks))


def from_y_up(pose: Floats) -> Floats:
    """Both runtimes have Y up, and look along -Z."""
    return np.asarray(_OURS_T_THEIRS @ pose @ _OURS_T_THEIRS.T)
