"""The state messages of the primary and secondary ports, as far as RTDE lacks what they hold."""

import struct
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import rotation_matrix, rotation_vector
from game.ur.protocol import Framing, ProtocolError

FRAMING = Framing(">iB", longest=1 << 20)
STATE = 16
MESSAGE = 20

CARTESIAN = struct.Struct(">12d")
"""Tool pose, then tool offset."""
KINEMATICS = struct.Struct(">6I24dI")
"""Checksums; theta, a, d and alpha of six joints; a status."""
MESSAGE_HEADER = struct.Struct(">QbB")
"""Time, source and type."""
SCRIPT_PLACE = struct.Struct(">ii")
"""Line and column."""


class Section(IntEnum):
    MODE = 0
    JOINTS = 1
    CARTESIAN = 4
    KINEMATICS = 5


class MessageType(IntEnum):
    TEXT = 0
    VERSION = 3
    SCRIPT_ERROR = 10


@dataclass(frozen=True, eq=False)
class Setup:
    """What a controller computes its tool pose from."""

    dh: Floats | None
    """Theta, a, d and alpha of each joint. A controller may send them in its first message only."""
    flange_T_tcp: Floats | None


def read_setup(state: bytes) -> Setup:
    """Read the payload of a state message. Sections are skipped by length, as they vary with the version."""
    sections = dict(FRAMING.take(bytearray(state)))
    cartesian = _numbers(CARTESIAN, sections.get(Section.CARTESIAN, b""))
    kinematics = _numbers(KINEMATICS, sections.get(Section.KINEMATICS, b""))
    return Setup(
        dh=None if kinematics is None else kinematics[6:30].reshape(4, 6).T,
        flange_T_tcp=None if cartesian is None else from_ur_pose(tuple(cartesian[6:])),
    )


def read_script_error(message: bytes) -> str:
    """Return the words of a message about a compile or runtime error, and nothing for any other message."""
    text = message[MESSAGE_HEADER.size + SCRIPT_PLACE.size :]
    if text and MESSAGE_HEADER.unpack_from(message)[2] == MessageType.SCRIPT_ERROR:
        return text.decode(errors="replace")
    return ""


def _numbers(layout: struct.Struct, section: bytes) -> Floats | None:
    if len(section) < layout.size:
        return None
    numbers = np.array(layout.unpack_from(section), dtype=float)
    if not (np.abs(numbers) < 1e10).all():
        raise ProtocolError("a state message holds impossible numbers")
    return numbers


def from_ur_pose(pose: tuple[float, ...]) -> Floats:
    """Turn a controller's position and rotation vector into a matrix."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotation_matrix(pose[3:])
    matrix[:3, 3] = pose[:3]
    return matrix


def to_ur_pose(matrix: Floats) -> tuple[float, ...]:
    return (*matrix[:3, 3].tolist(), *rotation_vector(matrix).tolist())
