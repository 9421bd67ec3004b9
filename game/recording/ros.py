"""Standard ROS 2 messages in CDR, each as a whole MCAP record, so that many are packed or read in one step."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats, Ints
from game.kinematics.frames import rotation_matrix, rotation_vector

NANOSECONDS = 10**9
RECORD_HEAD = 31
"""Bytes of an MCAP message record before its data."""

_LITTLE_ENDIAN = b"\0\1\0\0"
_FIELDS = {
    "builtin_interfaces/Time": "int32 sec;uint32 nanosec",
    "geometry_msgs/Point": "float64 x;float64 y;float64 z",
    "geometry_msgs/Pose": "geometry_msgs/Point position;geometry_msgs/Quaternion orientation",
    "geometry_msgs/PoseStamped": "std_msgs/Header header;geometry_msgs/Pose pose",
    "geometry_msgs/Quaternion": "float64 x;float64 y;float64 z;float64 w",
    "geometry_msgs/Vector3": "float64 x;float64 y;float64 z",
    "geometry_msgs/Wrench": "geometry_msgs/Vector3 force;geometry_msgs/Vector3 torque",
    "geometry_msgs/WrenchStamped": "std_msgs/Header header;geometry_msgs/Wrench wrench",
    "sensor_msgs/JointState": (
        "std_msgs/Header header;string[] name;float64[] position;float64[] velocity;float64[] effort"
    ),
    "std_msgs/Float64MultiArray": "std_msgs/MultiArrayLayout layout;float64[] data",
    "std_msgs/Header": "builtin_interfaces/Time stamp;string frame_id",
    "std_msgs/MultiArrayDimension": "string label;uint32 size;uint32 stride",
    "std_msgs/MultiArrayLayout": "std_msgs/MultiArrayDimension[] dim;uint32 data_offset",
    "std_msgs/String": "string data",
}
TEXT = "std_msgs/String"


def definition(kind: str) -> bytes:
    """Return a message's definition, followed by those of the messages in it."""
    kinds = [kind]
    for each in kinds:
        inner = (field.split()[0].removesuffix("[]") for field in _FIELDS[each].split(";"))
        kinds += [name for name in dict.fromkeys(inner) if name in _FIELDS and name not in kinds]
    sections = [f"MSG: {each}\n" * (each != kind) + _FIELDS[each].replace(";", "\n") for each in kinds]
    return f"\n{'=' * 80}\n".join(sections).encode() + b"\n"


def packed_text(text: str) -> bytes:
    return _LITTLE_ENDIAN + _string(text)


def unpacked_text(message: bytes) -> bytes:
    return message[8:-1]


def _string(text: str) -> bytes:
    encoded = text.encode(errors="replace")
    return struct.pack("<I", len(encoded) + 1) + encoded + b"\0"


@dataclass(frozen=True, eq=False)
class Layout:
    """A message in which only the stamp and some runs of numbers ever change."""

    kind: str
    blank: bytes
    runs: tuple[slice, ...]
    stamped: bool

    def packed(self, stamps: Ints, values: Floats) -> list[bytes]:
        messages = np.tile(np.frombuffer(self.blank, np.uint8), (len(values), 1))
        if self.stamped:
            messages[:, 4:12] = np.column_stack(np.divmod(stamps, NANOSECONDS)).astype("<u4").view(np.uint8)
        numbers, used = np.ascontiguousarray(values, "<f8").view(np.uint8), 0
        for run in self.runs:
            messages[:, run] = numbers[:, used : (used := used + run.stop - run.start)]
        whole, size = messages.tobytes(), len(self.blank)
        return [whole[first : first + size] for first in range(0, len(whole), size)]

    def read(self, records: bytes, offset: int, count: int) -> tuple[Ints, list[Floats]]:
        """Return the log times and each run of numbers, from consecutive records."""
        step = RECORD_HEAD + len(self.blank)
        runs: list[Floats] = [
            np.ndarray(
                (count, (run.stop - run.start) // 8), "<f8", records, offset + RECORD_HEAD + run.start, (step, 8)
            )
            for run in self.runs
        ]
        return np.ndarray((count,), "<i8", records, offset + 15, (step,)), runs


class _Builder:
    """CDR aligns each value to its own size, counted from after the first four bytes."""

    def __init__(self, frame: str | None) -> None:
        self._body, self._stamped = bytearray(8), frame is not None
        self._runs: list[slice] = []
        if frame is not None:
            self.string(frame)

    def _align(self, size: int) -> None:
        self._body += bytes(-len(self._body) % size)

    def count(self, count: int) -> "_Builder":
        self._align(4)
        self._body += struct.pack("<I", count)
        return self

    def string(self, text: str) -> None:
        self._align(4)
        self._body += _string(text)

    def numbers(self, count: int) -> "_Builder":
        if count:
            self._align(8)
            self._runs.append(slice(4 + len(self._body), 4 + len(self._body) + 8 * count))
            self._body += bytes(8 * count)
        return self

    def layout(self, kind: str) -> Layout:
        return Layout(kind, _LITTLE_ENDIAN + self._body, tuple(self._runs), self._stamped)


def joint_state(names: Sequence[str], with_velocity: bool) -> Layout:
    builder = _Builder("").count(len(names))
    for name in names:
        builder.string(name)
    for count in (len(names), len(names) * with_velocity, 0):
        builder.count(count).numbers(count)
    return builder.layout("sensor_msgs/JointState")


def wrench(frame: str) -> Layout:
    return _Builder(frame).numbers(6).layout("geometry_msgs/WrenchStamped")


def pose(frame: str) -> Layout:
    return _Builder(frame).numbers(7).layout("geometry_msgs/PoseStamped")


def array(count: int) -> Layout:
    return _Builder(None).count(count).numbers(count).layout("std_msgs/Float64MultiArray")


def pose_numbers(poses: Floats) -> Floats:
    """Turn matrices, shaped (n, 4, 4), into rows of a position and a quaternion with its scalar last."""
    turns = np.array([rotation_vector(each) for each in poses])
    halves = np.linalg.norm(turns, axis=1) / 2
    return np.column_stack([poses[:, :3, 3], turns * np.sinc(halves / np.pi)[:, None] / 2, np.cos(halves)])


def pose_matrix(numbers: Floats) -> Floats:
    sine, matrix = np.linalg.norm(numbers[3:6]), np.eye(4)
    matrix[:3, :3] = rotation_matrix(numbers[3:6] * (2 * np.arctan2(sine, numbers[6]) / sine if sine else 0.0))
    matrix[:3, 3] = numbers[:3]
    return matrix
