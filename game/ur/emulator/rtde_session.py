"""The emulated controller's RTDE port."""

import struct

from game.ur.emulator.controller import Controller
from game.ur.emulator.fields import Reader, input_type, output_field
from game.ur.emulator.session import Session
from game.ur.protocol import ProtocolError, unpack
from game.ur.rtde import FRAMING, IN_USE, NOT_FOUND, Packet, Recipe, join_names, split_names

LONGEST_NAMES = 2048
MOST_RECIPES = 255


class RtdeSession(Session):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._buffer = bytearray()
        self._protocol = 1
        self._outputs: Recipe | None = None
        self._readers: list[Reader] = []
        self._inputs: list[Recipe] = []
        self._divisor = 1
        self._cycles = 0
        self._started = False

    def receive(self, data: bytes) -> None:
        self._buffer += data
        for kind, payload in FRAMING.take(self._buffer):
            if kind == Packet.DATA:
                if not payload or not 1 <= payload[0] <= len(self._inputs):
                    raise ProtocolError("a data packet names no recipe")
                self._controller.write_inputs(self._inputs[payload[0] - 1].unpack(payload))
            elif kind != Packet.TEXT:
                self.outbox += FRAMING.pack(kind, self._reply(kind, payload))

    def step(self) -> None:
        self._cycles += 1
        if self._started and self._outputs and self._cycles % self._divisor == 0:
            self.outbox += self._outputs.pack([read(self._controller) for read in self._readers])

    def release(self) -> None:
        self._controller.owners = {name: owner for name, owner in self._controller.owners.items() if owner is not self}

    def _reply(self, kind: int, payload: bytes) -> bytes:
        match kind:
            case Packet.PROTOCOL_VERSION:
                (wanted,) = unpack(">H", payload)
                if wanted in self._controller.protocols:
                    self._protocol = wanted
                return bytes([wanted in self._controller.protocols])
            case Packet.CONTROLLER_VERSION:
                return struct.pack(">4I", *self._controller.version)
            case Packet.OUTPUT_RECIPE:
                return self._agree_outputs(payload)
            case Packet.INPUT_RECIPE:
                return self._agree_inputs(_names(payload))
            case Packet.START:
                self._started = self._outputs is not None
                return bytes([self._started])
            case Packet.PAUSE:
                self._started = False
                return b"\x01"
        raise ProtocolError(f"there is no packet of type {kind}")

    def _agree_outputs(self, payload: bytes) -> bytes:
        numbered = self._protocol == 2
        rate = struct.unpack_from(">d", payload.ljust(8, b"\0"))[0] if numbered else 125.0
        if not rate > 1e-3:
            raise ProtocolError("an output recipe has no rate")
        self._divisor = max(1, int(1 / (self._controller.period * rate) + 1e-9))
        fields = [(name, output_field(self._controller, name)) for name in _names(payload[8 * numbered :])]
        known = [(f"{index} {name}", *field) for index, (name, field) in enumerate(fields) if field]
        usable = 0 < len(known) == len(fields)
        # The index in each key lets a client ask for one field twice.
        self._outputs = Recipe(1 if numbered else None, {key: kind for key, kind, _ in known}) if usable else None
        self._readers = [read for _, _, read in known]
        return bytes([usable] * numbered) + join_names(field[0] if field else NOT_FOUND for _, field in fields)

    def _agree_inputs(self, names: list[str]) -> bytes:
        owners = self._controller.owners
        types = [
            IN_USE if owners.get(name, self) is not self else input_type(self._controller, name) or NOT_FOUND
            for name in names
        ]
        if not names or IN_USE in types or NOT_FOUND in types or len(self._inputs) == MOST_RECIPES:
            return b"\0" + join_names(types)
        owners |= dict.fromkeys(names, self)
        self._inputs.append(Recipe(len(self._inputs) + 1, dict(zip(names, types, strict=True))))
        return bytes([len(self._inputs)]) + join_names(types)


def _names(payload: bytes) -> list[str]:
    if len(payload) > LONGEST_NAMES:
        raise ProtocolError("a recipe is too long")
    return split_names(payload)
