"""Dragging the tool with the mouse. To the core it is one more hand that holds the clutch."""

import math

import numpy as np

from game.arrays import Floats
from game.control.commands import Lock, MoveHand
from game.kinematics.frames import rotation_matrix, rotation_vector

REACH = 16
"""Pixels from the tool's tip within which it can be taken."""
TURN_PER_PIXEL, METRES_PER_NOTCH = 0.006, 0.02
_LONGEST_STEP, _LARGEST_TURN = 0.035, 0.2
"""In one frame. A mouse can leap, and the core would take that for a fault in the tracking."""


class Handle:
    """One drag, from taking the tool to letting it go."""

    def __init__(self, arm: int, world_R_camera: Floats, metres_per_pixel: float) -> None:
        self.arm = arm
        self._axes, self._scale = world_R_camera.copy(), metres_per_pixel
        self._wanted, self._hand = np.eye(4), np.eye(4)
        self._frames = 0

    def shift(self, right: float, down: float) -> None:
        self._wanted[:3, 3] += self._axes @ (right, 0, -down) * self._scale

    def push(self, notches: float) -> None:
        self._wanted[:3, 3] += self._axes[:, 1] * notches * METRES_PER_NOTCH

    def turn(self, right: float, down: float) -> None:
        turn = rotation_matrix(self._axes @ (down, 0, right) * TURN_PER_PIXEL)
        self._wanted[:3, :3] = turn @ self._wanted[:3, :3]

    def held(self, fine: bool, lock: Lock) -> MoveHand:
        """Return this frame's hand. It is open in the first frame, and takes hold in the second."""
        self._frames += 1
        if self._frames > 2:
            turn = _at_most(rotation_vector(self._wanted[:3, :3] @ self._hand[:3, :3].T), _LARGEST_TURN)
            self._hand[:3, :3] = rotation_matrix(turn) @ self._hand[:3, :3]
            self._hand[:3, 3] += _at_most(self._wanted[:3, 3] - self._hand[:3, 3], _LONGEST_STEP)
        return MoveHand(self.arm, self._hand.copy(), self._frames > 1, fine=fine, lock=lock)

    def released(self) -> MoveHand:
        return MoveHand(self.arm, self._hand.copy(), clutch=False)


def _at_most(vector: Floats, length: float) -> Floats:
    return vector * (length / max(math.hypot(*vector), length))
