"""One tracked hand. While it holds the clutch, the tool's aim moves as the hand has moved since it took hold."""

import math

import numpy as np

from game.arrays import Floats
from game.control.commands import Lock, MoveHand
from game.control.tremor import TremorFilter
from game.kinematics.frames import pose
from game.planning.aim_kernel import moved_by, pose_error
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
        at = np.array(at, dtype=float, order="C")
        last, self._last, self._heard = self._last, at, time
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
        self._room_T_filtered = room_T_hand
        self._aim: Floats | None = None
        self._twist = np.zeros(6)

    def follow(self, room_T_hand: Floats, seconds: float) -> None:
        lead = np.empty(6)
        pose_error(self._room_T_filtered, room_T_hand, lead)
        step = np.array(self._filter.step(lead.tolist(), seconds))
        self._room_T_filtered, moved = moved_by(self._room_T_filtered, step), self._mapping @ step
        self._twist = moved / seconds
        if self._aim is not None:
            self._aim = moved_by(self._aim, moved)

    def aim(self, world_T_tip: Floats) -> ToolAim:
        if self._aim is None:
            self._aim = world_T_tip
        return ToolAim(self._aim, self._twist, self._weights)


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
    distance, angle = pose_error(last, present, np.empty(6))
    return distance > _JUMP + _FASTEST * seconds or angle > _FLIP + _FASTEST_TURN * seconds
