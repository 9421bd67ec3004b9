"""The RTDE wire format. It knows nothing of sockets, and serves both the link and the emulator."""

import struct
from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import Any

from game.ur.protocol import Framing, ProtocolError

FRAMING = Framing(">HB", longest=8192)
NOT_FOUND = "NOT_FOUND"
IN_USE = "IN_USE"

LAYOUTS = {
    "BOOL": (1, "?"),
    "UINT8": (1, "B"),
    "INT32": (1, "i"),
    "UINT32": (1, "I"),
    "UINT64": (1, "Q"),
    "DOUBLE": (1, "d"),
    "VECTOR3D": (3, "d"),
    "VECTOR6D": (6, "d"),
    "VECTOR6INT32": (6, "i"),
    "VECTOR6UINT32": (6, "I"),
}
"""For each type, how many numbers it holds and how each is packed."""


class Packet(IntEnum):
    PROTOCOL_VERSION = ord("V")
    CONTROLLER_VERSION = ord("v")
    OUTPUT_RECIPE = ord("O")
    INPUT_RECIPE = ord("I")
    START = ord("S")
    PAUSE = ord("P")
    DATA = ord("U")
    TEXT = ord("M")


def join_names(names: Iterable[str]) -> bytes:
    return ",".join(names).encode()


def split_names(payload: bytes) -> list[str]:
    """Read a list of names or types. Some clients end it with a comma."""
    return [name for name in payload.decode("ascii", "replace").split(",") if name]


class Recipe:
    """The agreed fields of a data packet. Outputs under protocol version 1 have no number."""

    def __init__(self, number: int | None, types: Mapping[str, str]) -> None:
        self.types = dict(types)
        self._prefix = b"" if number is None else bytes([number])
        self._places: list[tuple[str, int | slice]] = []
        layout = ""
        for name, kind in types.items():
            if kind not in LAYOUTS:
                raise ProtocolError(f"the field {name} has the unknown type {kind!r}")
            count, code = LAYOUTS[kind]
            self._places.append((name, len(layout) if count == 1 else slice(len(layout), len(layout) + count)))
            layout += code * count
        self._struct = struct.Struct(">" + layout)

    def pack(self, values: Iterable[Any]) -> bytes:
        """Build a whole frame from one value for each field; a vector is a tuple."""
        numbers: list[Any] = []
        for value in values:
            if isinstance(value, tuple):
                numbers += value
            else:
                numbers.append(value)
        return FRAMING.pack(Packet.DATA, self._prefix + self._struct.pack(*numbers))

    def unpack(self, payload: bytes) -> dict[str, Any]:
        if len(payload) != len(self._prefix) + self._struct.size or not payload.startswith(self._prefix):
            raise ProtocolError("a data packet does not match its recipe")
        numbers = self._struct.unpack_from(payload, len(self._prefix))
        return {name: numbers[place] for name, place in self._places}
