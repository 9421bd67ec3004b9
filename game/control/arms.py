"""What the core needs from arms, simulated or real. A site's arms move together, along one trajectory."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, Protocol, runtime_checkable

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class ArmState:
    q: Floats
    """Joint angles in radians, never wrapped."""
    qd: Floats
    force: Floats = field(default_factory=lambda: np.zeros(6))
    """Force (N) and torque (N m) at the tool, along the base frame's axes."""
    robot_mode: str = "SIMULATED"
    safety_mode: str = "NORMAL"
    age: float = 0.0
    """Seconds since this state arrived."""
    stale: bool = False
    """The arm may no longer be where this state says."""


@dataclass(frozen=True, eq=False)
class Reading:
    arms: tuple[ArmState, ...]
    in_control: bool
    """The arms will follow a trajectory."""
    progress: float | None = None
    """How far into the trajectory the arms are, in its own seconds; None once they are at rest."""
    arrived: bool = False
    """The last trajectory was followed to its end."""
    stop_reason: str = ""
    """Why the arms stopped although nobody asked them to."""

    @property
    def q(self) -> Floats:
        return np.concatenate([arm.q for arm in self.arms])


@dataclass(frozen=True)
class Grip:
    """What a gripper says of fingers that have come to rest."""

    opening: float
    """Where they were told to go, from 0 (closed) to 1 (open)."""
    holding: bool
    """They met something on the way, and still feel it."""


class Arms(Protocol):
    @property
    def simulated(self) -> bool:
        """Only simulated arms can be let off the proof."""

    def read(self, now: float) -> Reading:
        """Return the state at `now`, in seconds on the core's clock. The core calls this once a step."""

    def follow(self, trajectory: Trajectory) -> None:
        """Start a trajectory that begins where the arms rest and ends at rest. It has 6 joints for each arm."""

    def splice(self, at: float, onward: Trajectory) -> bool:
        """Replace the running trajectory from its time `at` with one that goes on smoothly and ends at rest.

        False, and nothing changes, if the arms are past that time, are stopping or have come to rest.
        """

    def stop(self) -> None:
        """Slow to rest along the trajectory, and forget the rest of it."""


class StopLimits(Protocol):
    """How real arms follow and stop, in SI units."""

    @property
    def watchdog_wait(self) -> float: ...
    @property
    def stop_deceleration(self) -> float: ...
    @property
    def servo_lag(self) -> float: ...
    @property
    def straying(self) -> float: ...
    @property
    def calibration_error(self) -> float: ...
    @property
    def joint_speed(self) -> float: ...
    @property
    def force(self) -> float: ...


@runtime_checkable
class RealArms(Arms, Protocol):
    """Arms behind controllers. Nothing here blocks; a refusal is a LivelineError."""

    @property
    def commanding(self) -> bool:
        """False if the arms can only be mirrored."""

    @property
    def limits(self) -> StopLimits: ...

    def is_connected(self, arm: str) -> bool: ...
    def engage(self) -> None: ...
    def disengage(self) -> None: ...
    def power_on(self, arm: str) -> Future[Any]: ...
    def release_brakes(self, arm: str) -> Future[Any]: ...
    def release_protective_stop(self, arm: str) -> Future[Any]: ...
    def grip(self, arm: str, opening: float) -> Future[Any]: ...
    def grip_of(self, arm: str) -> Grip | None: ...
    def set_tool(self, arm: str, flange_T_tip: Floats, mass: float, centre_of_mass: Floats) -> None: ...
