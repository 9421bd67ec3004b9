"""One tracked hand. While it holds the clutch, the tool's aim moves as the hand has moved since it took hold."""

import math
from operator import add, sub

import numpy as np

from game.arrays import Floats
from game.control.commands import Lock, MoveHand
from game.control.tremor import TremorFilter
from game.kinematics.frames import pose, rotation_vector
from game.planning.steering import ToolAim, weights_of

FINE = 0.2
SILENCE = 0.5
"""Seconds between two poses after which the hand counts as lost."""
_JUMP, _FASTEST = 0.04, 4.0
"""A hand has jumped if it moved further than this many metres, and this many m/s allow."""
_FLIP, _FASTEST_TURN = 0.3, 20.0
_LONGEST_FRAME = 0.06
_FREE_AXES = {
    Lock.NONE: (1, 1, 1, 1, 1, 1),
    Lock.POSITION: (1, 1, 1, 0, 0, 0),
    Lock.X: (1, 0, 0, 0, 0, 0),
    Lock.Y: (0, 1, 0, 0, 0, 0),
    Lock.Z: (0, 0, 1, 0, 0, 0),
}


class Clutch:
    def __init__(self) -> None:
        self.held = False
        self._armed = False
        """The clutch has been seen open, on a tracked hand, since it was last disengaged."""
        self._last, self._heard = np.eye(4), 0.0
        self._hold: _Hold | None = None

    def take(self, hand: MoveHand, time: float) -> str:
        """Take this frame's hand. Returns why it was disengaged, if the operator did not let go."""
        at, seconds = hand.room_T_hand, time - self._heard
        if at is None or not (_is_pose(at) and math.isfinite(hand.heading)):
            return self.disengage("its hand is not tracked")
        last, self._last, self._heard = self._last, at.copy(), time
        if not hand.clutch:
            self.held, self._armed, self._hold = False, True, None
        elif self._armed:
            self.held = True
            if seconds > SILENCE or _has_jumped(last, at, seconds):
                return self.disengage("the tracking of its hand " + ("paused" if seconds > SILENCE else "jumped"))
            if self._hold is None or self._hold.settings != (hand.heading, hand.fine, hand.lock):
                self._hold = _Hold(hand, at)
            elif seconds > 0:
                self._hold.follow(at, seconds)
        return ""

    def disengage(self, reason: str = "") -> str:
        """Drop the aim. The clutch does nothing until it has been let go. Returns `reason` if it was held."""
        was_held, self.held, self._armed, self._hold = self.held, False, False, None
        return reason if was_held else ""

    def take_hold_again(self) -> None:
        """Go on from wherever the tool and the hand are in the next frame."""
        self._hold = None

    def aim(self, world_T_tip: Floats) -> ToolAim | None:
        return self._hold.aim(world_T_tip) if self._hold else None


class _Hold:
    """The hand is followed in the room, so that neither the head nor the viewpoint can move the aim."""

    def __init__(self, hand: MoveHand, room_T_hand: Floats) -> None:
        self.settings = hand.heading, hand.fine, hand.lock
        world_R_room = np.kron(np.eye(2), pose(rpy=(0, 0, hand.heading))[:3, :3])
        self._mapping = np.diag(_FREE_AXES[hand.lock]) @ world_R_room * (FINE if hand.fine else 1.0)
        self._weights = weights_of(_FREE_AXES[hand.lock])
        self._filter = TremorFilter()
        self._place: list[float] = room_T_hand[:3, 3].tolist()
        self._hand_R_room = room_T_hand[:3, :3].T.copy()
        """With `_place`, the filtered hand."""
        self._aim: Floats | None = None
        self._twist = np.zeros(6)

    def follow(self, room_T_hand: Floats, seconds: float) -> None:
        lead = list(map(sub, room_T_hand[:3, 3].tolist(), self._place))
        step = self._filter.step(lead + rotation_vector(room_T_hand[:3, :3] @ self._hand_R_room).tolist(), seconds)
        self._place = list(map(add, self._place, step))
        self._hand_R_room = self._hand_R_room @ _rotation(*step[3:]).T
        moved = self._mapping @ step
        self._twist = moved / seconds
        if self._aim is not None:
            aim = self._aim.copy()
            aim[:3, 3] += moved[:3]
            aim[:3, :3] = _rotation(*moved[3:].tolist()) @ aim[:3, :3]
            self._aim = aim

    def aim(self, world_T_tip: Floats) -> ToolAim:
        if self._aim is None:
            self._aim = world_T_tip
        return ToolAim(self._aim, self._twist, self._weights)


def _rotation(x: float, y: float, z: float) -> Floats:
    """`rotation_matrix` for a single vector, in a twentieth of the time."""
    angle = math.hypot(x, y, z) or 1e-300
    x, y, z, s, c = x / angle, y / angle, z / angle, math.sin(angle), math.cos(angle)
    u, v, w = x * (1 - c), y * (1 - c), z * (1 - c)
    rows = (u * x + c, u * y - s * z, u * z + s * y), (v * x + s * z, v * y + c, v * z - s * x)
    return np.array((*rows, (w * x - s * y, w * y + s * x, w * z + c)))


def _is_pose(matrix: Floats) -> bool:
    """NaN fails these comparisons too."""
    if matrix.shape != (4, 4):
        return False
    (a, b, c, x), (d, e, f, y), (g, h, i, z), _ = matrix.tolist()
    # Of all matrices with this norm, only a rotation has so large a determinant.
    norm = math.hypot(a, b, c, d, e, f, g, h, i)
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    return abs(norm * norm - 3) < 1e-3 and abs(determinant - 1) < 1e-3 and math.hypot(x, y, z) < 1e3


def _has_jumped(last: Floats, present: Floats, seconds: float) -> bool:
    seconds = min(seconds, _LONGEST_FRAME)
    before, now = last.ravel().tolist(), present.ravel().tolist()
    cosine = (sum([before[k] * now[k] for k in (0, 1, 2, 4, 5, 6, 8, 9, 10)]) - 1) / 2
    moved = math.dist(before[3:12:4], now[3:12:4])
    return moved > _JUMP + _FASTEST * seconds or cosine < math.cos(_FLIP + _FASTEST_TURN * seconds)
