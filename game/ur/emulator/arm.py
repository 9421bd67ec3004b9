"""What the emulated controller measures and computes about its arm and tool."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from game.arrays import Floats
from game.kinematics.arm import ArmModel
from game.ur.emulator.drives import AT_REST, Drives, Joints
from game.ur.primary import from_ur_pose, to_ur_pose

GRAVITY = 9.81

_offset_matrix = lru_cache(maxsize=8)(from_ur_pose)


@dataclass(eq=False)
class EmulatedArm:
    model: ArmModel
    drives: Drives
    tcp_offset: tuple[float, ...] = AT_REST
    payload: float = 0.0
    payload_cog: tuple[float, ...] = (0.0, 0.0, 0.0)
    carried: float | None = None
    """The mass that really hangs on the flange. If it is not the payload, the difference shows as force."""
    push: Joints = AT_REST
    """A fault: force and torque on the tool."""
    deflection: Joints | None = None
    """A fault: how far the joints are from where the drives put them."""

    @property
    def q(self) -> tuple[float, ...]:
        if self.deflection is None:
            return tuple(self.drives.q)
        return tuple(q + off for q, off in zip(self.drives.q, self.deflection, strict=True))

    @property
    def force(self) -> tuple[float, ...]:
        x, y, z, *torque = self.push
        return x, y, z - (0.0 if self.carried is None else self.carried - self.payload) * GRAVITY, *torque

    def tcp_pose(self, q: Joints) -> Floats:
        return self.model.forward(q) @ _offset_matrix(self.tcp_offset)

    def reported_pose(self) -> tuple[float, ...]:
        return to_ur_pose(self.tcp_pose(self.q))

    def tcp_speed(self) -> tuple[float, ...]:
        if not any(self.drives.qd):
            return AT_REST
        moment = 1e-6
        before = self.tcp_pose(self.drives.q)
        change = (
            self.tcp_pose([q + qd * moment for q, qd in zip(self.drives.q, self.drives.qd, strict=True)]) - before
        ) / moment
        spin = change[:3, :3] @ before[:3, :3].T
        return *change[:3, 3].tolist(), spin[2, 1], spin[0, 2], spin[1, 0]

    def solve(self, base_T_tcp: Floats, near: Joints) -> list[float]:
        base_T_flange = base_T_tcp @ np.linalg.inv(_offset_matrix(self.tcp_offset))
        return [float(angle) for angle in self.model.best_solution(base_T_flange, near)]
