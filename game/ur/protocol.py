"""What the interfaces of a UR controller share: ports, modes, and the cutting of a byte stream into frames."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from game.errors import InputError, LivelineError

Version = tuple[int, ...]
"""Major, minor, bugfix and build. Major 3 is a CB3, major 5 an e-Series."""


class ProtocolError(Exception):
    """The other end sent something that the protocol does not allow, or refused what we cannot do without."""


class NoAnswerError(InputError):
    """No controller answers at an address."""


class RefusedError(LivelineError):
    """The link or a controller will not do what was asked. The message says why."""


@dataclass(frozen=True)
class Ports:
    dashboard: int = 29999
    primary: int = 30001
    secondary: int = 30002
    realtime: int = 30003
    rtde: int = 30004
    gripper: int = 63352


class RobotMode(IntEnum):
    NO_CONTROLLER = -1
    DISCONNECTED = 0
    CONFIRM_SAFETY = 1
    BOOTING = 2
    POWER_OFF = 3
    POWER_ON = 4
    IDLE = 5
    BACKDRIVE = 6
    RUNNING = 7
    UPDATING_FIRMWARE = 8


class SafetyMode(IntEnum):
    NORMAL = 1
    REDUCED = 2
    PROTECTIVE_STOP = 3
    RECOVERY = 4
    SAFEGUARD_STOP = 5
    SYSTEM_EMERGENCY_STOP = 6
    ROBOT_EMERGENCY_STOP = 7
    VIOLATION = 8
    FAULT = 9
    VALIDATE_JOINT_ID = 10
    UNDEFINED_SAFETY_MODE = 11
    AUTOMATIC_MODE_SAFEGUARD_STOP = 12
    SYSTEM_THREE_POSITION_ENABLING_STOP = 13


class RuntimeState(IntEnum):
    STOPPING = 0
    STOPPED = 1
    PLAYING = 2
    PAUSING = 3
    PAUSED = 4
    RESUMING = 5


def mode_name(modes: type[IntEnum], value: int) -> str:
    """Name a mode, also one that newer software has added."""
    try:
        return modes(value).name
    except ValueError:
        return f"UNKNOWN_{value}"


def may_move(robot_mode: int, safety_mode: int) -> bool:
    return robot_mode == RobotMode.RUNNING and safety_mode in (SafetyMode.NORMAL, SafetyMode.REDUCED)


def controller_period(version: Version) -> float:
    return 0.002 if version[0] >= 5 else 0.008


def is_at_least(version: Version, cb3: Version, e_series: Version) -> bool:
    """Say whether software has a feature, given the first version of each series that has it."""
    return version >= (e_series if version[0] >= 5 else cb3)


class Framing:
    """Frames that begin with their own length and a type."""

    def __init__(self, header: str, longest: int) -> None:
        self._header = struct.Struct(header)
        self._longest = longest

    def pack(self, kind: int, payload: bytes = b"") -> bytes:
        return self._header.pack(self._header.size + len(payload), kind) + payload

    def take(self, buffer: bytearray) -> Iterator[tuple[int, bytes]]:
        """Remove whole frames from the front of `buffer`, one at a time, as type and payload."""
        while len(buffer) >= self._header.size:
            length, kind = self._header.unpack_from(buffer)
            if not self._header.size <= length <= self._longest:
                raise ProtocolError(f"a frame claims to be {length} bytes long")
            if len(buffer) < length:
                return
            payload = bytes(buffer[self._header.size : length])
            del buffer[:length]
            yield kind, payload


def unpack(layout: str, payload: bytes) -> tuple[int, ...]:
    """Read a short payload of whole numbers."""
    if len(payload) != struct.calcsize(layout):
        raise ProtocolError(f"a frame holds {len(payload)} bytes where {struct.calcsize(layout)} belong")
    return struct.unpack(layout, payload)
