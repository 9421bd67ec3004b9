"""Where an arm's controller is."""

from dataclasses import dataclass, field
from pathlib import Path

from numpy.typing import ArrayLike

from game.kinematics.arm import ArmModel
from game.ur.protocol import Ports


@dataclass(frozen=True, eq=False)
class Endpoint:
    name: str
    model: ArmModel
    host: str | None = None
    """None for an arm that is not connected, and simply stands at `standing`."""
    standing: ArrayLike = (0.0,) * 6
    ports: Ports = field(default_factory=Ports)
    calibration: Path | None = None
    """A ROS calibration file, to use in place of what the controller reports."""

    def __str__(self) -> str:
        return f"arm '{self.name}'" + (f" at {self.host}" if self.host else "")
