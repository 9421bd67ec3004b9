"""What the operator's keys, sticks and sliders are asking for at the moment."""

import numpy as np

from game.control.commands import Jog, MoveJoint

JOG_LASTS = 0.25
"""Seconds after its last command at which a jog ends by itself."""


class Hands:
    def __init__(self) -> None:
        self.wanted: Jog | MoveJoint | None = None
        """Has yet to be started."""
        self.serving: Jog | MoveJoint | None = None
        """Started the motion that is under way."""
        self._held: Jog | None = None
        self._heard = 0.0
        self._blocked = False

    def jog(self, jog: Jog, time: float) -> bool:
        """Take a jog command. Returns whether the motion that it served must stop."""
        self._heard = time
        if not any(jog.velocity):
            return self.no_jog()
        if self._blocked or (self._held and _alike(jog, self._held)):
            return False
        self._held = self.wanted = jog
        return self.serving is not None

    def no_jog(self) -> bool:
        """Take a frame in which no jog is held. Returns whether the motion that one served must stop."""
        self._blocked = False
        return self._let_go()

    def slide(self, move: MoveJoint, angle: float) -> bool:
        """Take a slider's position. The motion under way goes on if it is still on the way there."""
        serving, self.wanted = self.serving, move
        if isinstance(serving, MoveJoint) and (serving.arm, serving.joint) == (move.arm, move.joint):
            return (move.angle - serving.angle) * (serving.angle - angle) < 0
        return serving is not None

    def lapsed(self, time: float) -> bool:
        """Tell whether a jog that is being served has gone silent."""
        return time - self._heard > JOG_LASTS and self._let_go()

    def forget(self) -> None:
        """Drop every request. A jog that is still held does nothing until it has been let go."""
        self._blocked = self._blocked or self._held is not None
        self._held = self.wanted = None

    def _let_go(self) -> bool:
        self._held = None
        if isinstance(self.wanted, Jog):
            self.wanted = None
        return isinstance(self.serving, Jog)


def _alike(one: Jog, other: Jog) -> bool:
    """A stick that trembles asks for the same jog."""
    change = np.linalg.norm(np.subtract(one.velocity, other.velocity))
    return (one.arm, one.frame) == (other.arm, other.frame) and bool(change < 0.35 * np.linalg.norm(other.velocity))
