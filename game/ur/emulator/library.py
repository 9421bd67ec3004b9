"""The functions that a script can call. Their names and parameters are URScript's; generators take time."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from game.kinematics.frames import inverted, rotation_matrix, rotation_vector
from game.ur.emulator.drives import Joints
from game.ur.emulator.program import Steps
from game.ur.emulator.values import Pose, ScriptError, Vector, floats, in_range, matrix_of

if TYPE_CHECKING:
    from game.ur.emulator.controller import Controller

_MATHS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sqrt", "pow")},
    "floor": math.floor,
    "ceil": math.ceil,
    "d2r": math.radians,
    "r2d": math.degrees,
    "length": len,
    "get_list_length": len,
    "to_str": str,
    "str_cat": lambda first, second: f"{first}{second}",
    "norm": lambda a: math.hypot(*a) if isinstance(a, Vector) else abs(a),
    "pose_inv": lambda pose: Pose.of(inverted(matrix_of(pose))),
    "pose_trans": lambda first, second: Pose.of(matrix_of(first) @ matrix_of(second)),
    "point_dist": lambda first, second: math.dist(first[:3], second[:3]),
}


def functions(controller: Controller) -> dict[str, Callable[..., Any]]:
    methods = inspect.getmembers(Library(controller), inspect.ismethod)
    return _MATHS | {name: method for name, method in methods if not name.startswith("_")}


class Library:
    def __init__(self, controller: Controller) -> None:
        self._controller, self._drives, self._arm = controller, controller.drives, controller.arm

    def sync(self) -> Steps:
        yield

    def sleep(self, t: float) -> Steps:
        for _ in range(max(1, round(t / self._controller.period))):
            yield

    def get_steptime(self) -> float:
        return self._controller.period

    def textmsg(self, s1: object, s2: object = "") -> None:
        self._controller.say(f"{s1}{s2}")

    def popup(
        self, s: object, title: str = "", warning: bool = False, error: bool = False, blocking: bool = False
    ) -> None:
        self.textmsg(s)

    def servoj(
        self, q: Joints, a: float = 0, v: float = 0, t: float = 0, lookahead_time: float = 0.1, gain: float = 300
    ) -> Steps:
        in_range("gain", gain, 100, 2000)
        yield from self._drives.servo(floats(q), t, in_range("lookahead_time", lookahead_time, 0.03, 0.2))

    def movej(self, q: Joints, a: float = 1.4, v: float = 1.05, t: float = 0, r: float = 0) -> Steps:
        target = self.get_inverse_kin(q) if isinstance(q, Pose) else floats(q)
        yield from self._drives.move(target, _positive("a", a), _positive("v", v), in_range("t", t, 0, 1e6))

    def movel(self, pose: Joints, a: float = 1.2, v: float = 0.25, t: float = 0, r: float = 0) -> Steps:
        start = self._arm.tcp_pose(self._drives.q)
        end = matrix_of(pose) if isinstance(pose, Pose) else self._arm.tcp_pose(floats(pose))
        shift, turn = end[:3, 3] - start[:3, 3], rotation_vector(end[:3, :3] @ start[:3, :3].T)

        def path(share: float) -> Joints:
            between = start.copy()
            between[:3, :3] = rotation_matrix(turn * share) @ start[:3, :3]
            between[:3, 3] += shift * share
            return self._arm.solve(between, self._drives.q)

        length = max(math.hypot(*shift), 0.25 * math.hypot(*turn))
        yield from self._drives.travel(path, length, _positive("a", a), _positive("v", v), in_range("t", t, 0, 1e6))

    def speedj(self, qd: Joints, a: float, t: float | None = None) -> Steps:
        yield from self._drives.speed(floats(qd), _positive("a", a), t)

    def stopj(self, a: float) -> Steps:
        yield from self._drives.brake(_positive("a", a))

    def stopl(self, a: float, aRot: float = 0) -> Steps:
        """Brakes along the joints' tangent, which is near enough to the tool's over a braking distance."""
        tool_speed = math.hypot(*self._arm.tcp_speed()[:3])
        yield from self.stopj(a * max(map(abs, self._drives.qd)) / tool_speed if tool_speed > 1e-6 else a)

    def is_steady(self) -> bool:
        return not any(self._drives.qd)

    def get_actual_joint_positions(self) -> Vector:
        return Vector(self._arm.q)

    def get_target_joint_positions(self) -> Vector:
        return Vector(self._drives.q)

    def get_actual_joint_speeds(self) -> Vector:
        return Vector(self._drives.qd)

    get_target_joint_speeds = get_actual_joint_speeds

    def get_actual_tcp_pose(self) -> Pose:
        return self.get_forward_kin(self._arm.q)

    def get_target_tcp_pose(self) -> Pose:
        return self.get_forward_kin(self._drives.q)

    def get_tcp_force(self) -> Pose:
        return Pose(self._arm.force)

    def get_forward_kin(self, q: Joints | None = None) -> Pose:
        return Pose.of(self._arm.tcp_pose(self._arm.q if q is None else floats(q)))

    def get_inverse_kin(
        self, x: Joints, qnear: Joints | None = None, maxPositionError: float = 0, maxOrientationError: float = 0
    ) -> Vector:
        return Vector(self._arm.solve(matrix_of(x), self._drives.q if qnear is None else floats(qnear)))

    def pose_add(self, p_1: Joints, p_2: Joints) -> Pose:
        total = matrix_of(p_1) @ matrix_of(p_2)
        total[:3, 3] = np.add(p_1[:3], p_2[:3])
        return Pose.of(total)

    def set_tcp(self, pose: Joints) -> None:
        self._arm.tcp_offset = tuple(floats(pose))

    def get_tcp_offset(self) -> Pose:
        return Pose(self._arm.tcp_offset)

    def set_payload(self, m: float, cog: Joints | None = None) -> None:
        self._arm.payload = float(in_range("the payload", m, 0, self._arm.model.payload))
        if cog is not None:
            self._arm.payload_cog = tuple(floats(cog, 3))

    def force_mode_set_damping(self, damping: float) -> None:
        """Force mode is not emulated, but ur_rtde's program sets it up on starting."""
        in_range("damping", damping, 0, 1)

    def force_mode_set_gain_scaling(self, scaling: float) -> None:
        in_range("scaling", scaling, 0, 2)

    def read_input_integer_register(self, address: int) -> Any:
        return self._controller.registers[f"input_int_register_{address}"]

    def read_input_float_register(self, address: int) -> Any:
        return self._controller.registers[f"input_double_register_{address}"]

    def read_input_boolean_register(self, address: int) -> Any:
        return self._controller.registers[f"input_bit_register_{address}"]

    def read_output_integer_register(self, address: int) -> Any:
        return self._controller.registers[f"output_int_register_{address}"]

    def read_output_float_register(self, address: int) -> Any:
        return self._controller.registers[f"output_double_register_{address}"]

    def write_output_integer_register(self, address: int, value: int) -> None:
        self._write(f"output_int_register_{address}", int(in_range("an integer", value, -(2**31), 2**31 - 1)))

    def write_output_float_register(self, address: int, value: float) -> None:
        self._write(f"output_double_register_{address}", float(value))

    def write_output_boolean_register(self, address: int, value: bool) -> None:
        self._write(f"output_bit_register_{address}", bool(value))

    def rtde_set_watchdog(self, variable_name: str, min_frequency: float, action: str = "pause") -> None:
        if action not in ("ignore", "pause", "stop") or variable_name not in self._controller.registers:
            raise ScriptError(f"a watchdog on '{variable_name}' cannot '{action}'")
        self._controller.watch(variable_name, 1 / _positive("min_frequency", min_frequency), action)

    def _write(self, register: str, value: float) -> None:
        if register not in self._controller.registers:
            raise ScriptError(f"there is no {register}")
        self._controller.registers[register] = value


def _positive(what: str, value: float) -> float:
    return in_range(what, value, 1e-9, 1e9)
