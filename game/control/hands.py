"""What the operator's hands, keys, sticks and sliders ask of one arm at the moment."""

import math

import numpy as np

from game.arrays import Floats
from game.control.clutch import Clutch
from game.control.commands import Jog, JogFrame, MoveHand, MoveJoint
from game.errors import InputError
from game.planning.steering import Aim, JointAim, ToolAim, weights_of

JOINT_SPEED = math.radians(25)
TOOL_SPEEDS = np.repeat([0.1, math.radians(20)], 3)
"""Jogging speeds, in rad/s and m/s."""
_NO_ANGLES, _NO_SPEEDS = np.full(6, np.nan), np.zeros(6)


class Hand:
    """A clutch outranks a jog, and either makes the arm forget its sliders."""

    def __init__(self) -> None:
        self._clutch = Clutch()
        self._tracked: MoveHand | None = None
        self._pressed: Jog | None = None
        self._jog: Jog | None = None
        self._jog_blocked = False
        self._sliders: dict[int, float] = {}

    @property
    def engaged(self) -> bool:
        return self._clutch.held or self._jog is not None or bool(self._sliders)

    def hear(self, command: MoveHand | Jog | MoveJoint) -> None:
        match command:
            case MoveHand():
                self._tracked = command
            case Jog(velocity=velocity):
                if len(velocity) != 6 or not all(map(math.isfinite, velocity)):
                    raise InputError("a jog is six finite numbers")
                self._pressed = command if any(velocity) else None
            case MoveJoint(joint=joint, angle=angle):
                if not (0 <= joint < 6 and math.isfinite(angle)):
                    raise InputError("a slider gives a finite angle for one of six joints")
                self._sliders[joint] = angle

    def end_frame(self, time: float) -> str:
        """Act on what was heard in a frame, and on what was not. Returns why the clutch was lost, if it was."""
        tracked, pressed, self._tracked, self._pressed = self._tracked, self._pressed, None, None
        lost = self._clutch.take(tracked, time) if tracked else self._clutch.disengage("its hand has gone silent")
        self._jog_blocked = pressed is not None and (self._jog_blocked or self._clutch.held)
        self._jog = None if self._jog_blocked else pressed
        if self._clutch.held or self._jog:
            self.forget_sliders()
        return lost

    def forget(self) -> None:
        """Drop every request. A clutch or a jog that is still held does nothing until it has been let go."""
        self._clutch.disengage()
        self._jog, self._jog_blocked = None, True
        self.forget_sliders()

    def forget_sliders(self) -> None:
        self._sliders.clear()

    def take_hold_again(self) -> None:
        """Go on from wherever something else has left the tool."""
        self._clutch.take_hold_again()
        self.forget_sliders()

    def aim(self, world_T_tip: Floats) -> Aim | None:
        if self._clutch.held:
            return self._clutch.aim(world_T_tip)
        if self._jog:
            return _jogged(self._jog, world_T_tip)
        if self._sliders:
            return JointAim(np.array([self._sliders.get(joint, np.nan) for joint in range(6)]), _NO_SPEEDS)
        return None


def _jogged(jog: Jog, world_T_tip: Floats) -> Aim:
    """A limit deflects a jog only among the axes that are being jogged."""
    shares = np.clip(jog.velocity, -1.0, 1.0)
    if jog.frame is JogFrame.JOINTS:
        return JointAim(_NO_ANGLES, JOINT_SPEED * shares)
    axes = np.eye(6)
    if jog.frame is JogFrame.TOOL:
        axes[:3, :3] = axes[3:, 3:] = world_T_tip[:3, :3]
    return ToolAim(None, axes @ (TOOL_SPEEDS * shares), axes @ weights_of(jog.velocity) @ axes.T)
