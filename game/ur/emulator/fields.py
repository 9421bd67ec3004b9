"""The RTDE fields that the emulated controller offers. What it does not model reads as zero."""

from collections.abc import Callable
from typing import Any

from game.ur.emulator.controller import Controller
from game.ur.primary import to_ur_pose
from game.ur.protocol import RobotMode, RuntimeState, SafetyMode, is_at_least
from game.ur.rtde import LAYOUTS

Reader = Callable[[Controller], Any]

_REGISTER_TYPES = {"int": "INT32", "double": "DOUBLE", "bit": "BOOL"}
_SAFETY_BITS: dict[int, tuple[int, ...]] = {
    SafetyMode.NORMAL: (0,),
    SafetyMode.REDUCED: (1,),
    SafetyMode.PROTECTIVE_STOP: (2, 10),
    SafetyMode.RECOVERY: (3,),
    SafetyMode.SAFEGUARD_STOP: (4, 10),
    SafetyMode.SYSTEM_EMERGENCY_STOP: (5, 7, 10),
    SafetyMode.ROBOT_EMERGENCY_STOP: (6, 7, 10),
    SafetyMode.VIOLATION: (8, 10),
    SafetyMode.FAULT: (9, 10),
}


def speed_scaling(controller: Controller) -> float:
    if controller.runtime_state != RuntimeState.PLAYING:
        return 0.0
    return controller.drives.scale / controller.slider if controller.drives.scale < controller.slider else 1.0


def is_powered(controller: Controller) -> bool:
    return controller.robot_mode > RobotMode.POWER_OFF


_MODELLED: dict[str, tuple[str, Reader]] = {
    "timestamp": ("DOUBLE", lambda c: c.timestamp),
    "target_q": ("VECTOR6D", lambda c: tuple(c.drives.q)),
    "target_qd": ("VECTOR6D", lambda c: tuple(c.drives.qd)),
    "actual_q": ("VECTOR6D", lambda c: c.arm.q),
    "actual_qd": ("VECTOR6D", lambda c: tuple(c.drives.qd)),
    "actual_TCP_pose": ("VECTOR6D", lambda c: c.arm.reported_pose()),
    "target_TCP_pose": ("VECTOR6D", lambda c: to_ur_pose(c.arm.tcp_pose(c.drives.q))),
    "actual_TCP_speed": ("VECTOR6D", lambda c: c.arm.tcp_speed()),
    "target_TCP_speed": ("VECTOR6D", lambda c: c.arm.tcp_speed()),
    "actual_TCP_force": ("VECTOR6D", lambda c: c.arm.force),
    "tcp_offset": ("VECTOR6D", lambda c: c.arm.tcp_offset),
    "payload": ("DOUBLE", lambda c: c.arm.payload),
    "payload_cog": ("VECTOR3D", lambda c: c.arm.payload_cog),
    "robot_mode": ("INT32", lambda c: c.robot_mode),
    "joint_mode": ("VECTOR6INT32", lambda c: (253 if c.robot_mode == RobotMode.RUNNING else 255,) * 6),
    "safety_mode": ("INT32", lambda c: c.safety_mode),
    "safety_status": ("INT32", lambda c: c.safety_mode),
    "runtime_state": ("UINT32", lambda c: c.runtime_state),
    "robot_status_bits": ("UINT32", lambda c: is_powered(c) + 2 * (c.runtime_state == RuntimeState.PLAYING)),
    "safety_status_bits": ("UINT32", lambda c: sum(1 << bit for bit in _SAFETY_BITS.get(c.safety_mode, (10,)))),
    "speed_scaling": ("DOUBLE", speed_scaling),
    "target_speed_fraction": ("DOUBLE", lambda c: c.slider),
}
_FIRST_OFFERED = {
    "safety_status": ((3, 10), (5, 4)),
    "payload": ((3, 11), (5, 5)),
    "payload_cog": ((3, 11), (5, 5)),
    "tcp_offset": ((4,), (5, 17)),
}


def _typed(**names_by_type: str) -> dict[str, str]:
    return {name: kind for kind, names in names_by_type.items() for name in names.split()}


_ZERO_OUTPUTS = _typed(
    VECTOR6D="""target_qdd target_current target_moment actual_current joint_control_output joint_temperatures
        actual_joint_voltage ft_raw_wrench payload_inertia""",
    VECTOR3D="actual_tool_accelerometer elbow_position elbow_velocity",
    DOUBLE="""actual_execution_time actual_momentum actual_main_voltage actual_robot_voltage actual_robot_current
        standard_analog_input0 standard_analog_input1 standard_analog_output0 standard_analog_output1
        joint_position_deviation_ratio""",
    UINT64="actual_digital_input_bits actual_digital_output_bits",
    UINT32="output_bit_registers0_to_31 output_bit_registers32_to_63 analog_io_types",
)
_OTHER_INPUTS = _typed(
    UINT32="speed_slider_mask input_bit_registers0_to_31 input_bit_registers32_to_63",
    DOUBLE="speed_slider_fraction standard_analog_output_0 standard_analog_output_1",
    UINT8="""standard_digital_output_mask standard_digital_output configurable_digital_output_mask
        configurable_digital_output tool_digital_output_mask tool_digital_output standard_analog_output_mask
        standard_analog_output_type""",
    VECTOR6D="external_force_torque",
)


def output_field(controller: Controller, name: str) -> tuple[str, Reader] | None:
    """Return the type of an output, and how to read it."""
    if name in _FIRST_OFFERED and not is_at_least(controller.version, *_FIRST_OFFERED[name]):
        return None
    if name in _ZERO_OUTPUTS:
        count, _ = LAYOUTS[_ZERO_OUTPUTS[name]]
        return _ZERO_OUTPUTS[name], lambda _: (0,) * count
    if kind := _register_type(controller, name):
        return kind, lambda c: c.registers[name]
    return _MODELLED.get(name)


def input_type(controller: Controller, name: str) -> str | None:
    return _OTHER_INPUTS.get(name) or (_register_type(controller, name) if name.startswith("input_") else None)


def _register_type(controller: Controller, name: str) -> str | None:
    return _REGISTER_TYPES[name.split("_")[1]] if "_register_" in name and name in controller.registers else None
