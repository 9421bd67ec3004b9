"""The emulated controller's primary, secondary and real-time ports: URScript in, state out."""

import re
import struct

from game.ur import primary
from game.ur.emulator.controller import Controller
from game.ur.emulator.fields import is_powered, output_field, speed_scaling
from game.ur.emulator.session import LONGEST_TEXT, LineSession
from game.ur.primary import MessageType, Section
from game.ur.protocol import ProtocolError, RuntimeState, SafetyMode

STATE_PERIOD = 0.1
_REALTIME_DOUBLES = 132
_REALTIME_PLACES = {
    "timestamp": 0,
    "target_q": 1,
    "target_qd": 7,
    "actual_q": 31,
    "actual_qd": 37,
    "actual_TCP_pose": 55,
    "actual_TCP_force": 67,
    "robot_mode": 94,
    "safety_mode": 101,
    "speed_scaling": 117,
    "runtime_state": 131,
}


class ScriptSession(LineSession):
    takes_scripts = True

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self._read_only = not controller.remote
        self._program = ""

    def take_line(self, line: str) -> None:
        """A program runs from `def` or `sec` in column 1 to `end` in column 1. Any other line is one of its own."""
        if self._program or re.match(r"(def|sec)\s", line):
            self._program += line + "\n"
            if len(self._program) > LONGEST_TEXT:
                raise ProtocolError("a program has no end")
            if re.match(r"end\b", line):
                self._run(self._program)
                self._program = ""
        elif line.partition("#")[0].strip():
            self._run(line)

    def _run(self, text: str) -> None:
        if self._read_only or not self.controller.remote:
            self.controller.say("C210A0: the socket is read-only when the robot is in Local control")
        else:
            self.controller.run(text)


class PrimarySession(ScriptSession):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._next_state = 0.0
        self._message(MessageType.VERSION, struct.pack(">b9sBBii", 9, b"URControl", *controller.version))

    def step(self) -> None:
        if self.controller.timestamp >= self._next_state:
            self._next_state = self.controller.timestamp + STATE_PERIOD
            sections = b"".join(primary.FRAMING.pack(*section) for section in self._sections().items())
            self.outbox += primary.FRAMING.pack(primary.STATE, sections)

    def hear(self, text: str, error_line: int | None) -> None:
        if error_line is None:
            self._message(MessageType.TEXT, text.encode())
        else:
            self._message(MessageType.SCRIPT_ERROR, primary.SCRIPT_PLACE.pack(error_line, 0) + text.encode())

    @property
    def _microseconds(self) -> int:
        return round(self.controller.timestamp * 1e6)

    def _message(self, kind: MessageType, body: bytes) -> None:
        header = primary.MESSAGE_HEADER.pack(self._microseconds, -2, kind)
        self.outbox += primary.FRAMING.pack(primary.MESSAGE, header + body)

    def _sections(self) -> dict[int, bytes]:
        controller = self.controller
        arm, drives, safety, state = controller.arm, controller.drives, controller.safety_mode, controller.runtime_state
        flags = (
            *(True, True, is_powered(controller)),
            safety in (SafetyMode.SYSTEM_EMERGENCY_STOP, SafetyMode.ROBOT_EMERGENCY_STOP),
            *(safety == SafetyMode.PROTECTIVE_STOP, state == RuntimeState.PLAYING, state == RuntimeState.PAUSED),
        )
        speeds = controller.slider, speed_scaling(controller), 1.0
        joints = zip(arm.q, drives.q, drives.qd, strict=True)
        return {
            Section.MODE: struct.pack(">Q7?bx3dx", self._microseconds, *flags, controller.robot_mode, *speeds),
            Section.JOINTS: b"".join(struct.pack(">3d16xB", *joint, 253) for joint in joints),
            Section.CARTESIAN: primary.CARTESIAN.pack(*arm.reported_pose(), *arm.tcp_offset),
            Section.KINEMATICS: primary.KINEMATICS.pack(*[0xFFFFFFFF] * 6, *controller.dh.T.ravel(), 0),
        }


class RealtimeSession(ScriptSession):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        fields = {place: output_field(controller, name) for name, place in _REALTIME_PLACES.items()}
        self._readers = {place: field[1] for place, field in fields.items() if field}

    def step(self) -> None:
        doubles = [0.0] * _REALTIME_DOUBLES
        for place, read in self._readers.items():
            value = read(self.controller)
            values = value if isinstance(value, tuple) else (value,)
            doubles[place : place + len(values)] = values
        self.outbox += struct.pack(f">i{_REALTIME_DOUBLES}d", 4 + 8 * _REALTIME_DOUBLES, *doubles)
