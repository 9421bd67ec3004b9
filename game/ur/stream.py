"""Our RTDE client: one arm's stream of state, which reconnects by itself and knows how old its data is."""

import math
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from game.ur.endpoint import Endpoint
from game.ur.network import Channel, Clock, Exchange, Network, cause, wait, within
from game.ur.protocol import ProtocolError, Version, controller_period, is_at_least, unpack
from game.ur.rtde import FRAMING, IN_USE, NOT_FOUND, Packet, Recipe, join_names, split_names

REQUIRED = {"timestamp": "DOUBLE", "actual_q": "VECTOR6D", "robot_mode": "INT32", "safety_mode": "INT32"}
OPTIONAL = {
    "actual_qd": "VECTOR6D",
    "actual_TCP_pose": "VECTOR6D",
    "actual_TCP_force": "VECTOR6D",
    "tcp_offset": "VECTOR6D",
    "safety_status": "INT32",
    "runtime_state": "UINT32",
    "speed_scaling": "DOUBLE",
    "target_speed_fraction": "DOUBLE",
}
HANDSHAKE_WAIT = 3.0
RETRY_WAIT = 0.25
SILENCE = 1.0
"""Seconds without fresh state after which a connection is given up."""
CLOCK_DRIFT = 0.002
"""How much slower than ours a controller's clock may run without its state coming to look old."""


@dataclass(frozen=True, eq=False)
class Sample:
    fields: Mapping[str, Any]
    measured: float
    """When the controller took it, on our clock. A sample that was held up on its way is old on arrival."""

    @property
    def safety_mode(self) -> int:
        """The finer of the two fields, where the software has it."""
        return int(self.fields.get("safety_status", self.fields["safety_mode"]))

    @property
    def speed_fraction(self) -> float:
        """The pendant's slider times the controller's own slowing down."""
        fraction = self.fields.get("speed_scaling", 1.0) * self.fields.get("target_speed_fraction", 1.0)
        return min(fraction, 1.0) if fraction > 0 else 0.0


def first_register(version: Version) -> int:
    """Use the registers that are kept for RTDE clients, where the software has them."""
    return 24 if is_at_least(version, (3, 9), (5, 3)) else 0


class Stream:
    def __init__(self, endpoint: Endpoint, network: Network, clock: Clock, registers: tuple[int, int] = (0, 0)) -> None:
        """`registers` is how many integer registers to write and to read. With none, nothing can be sent."""
        self.endpoint = endpoint
        self.sample: Sample | None = None
        self.version: Version = (3, 0, 0, 0)
        self.problem = ""
        """Why there is no connection."""
        self.input_problem = ""
        """Why the registers cannot be used, although state can be read."""
        self._network, self._clock, self._registers = network, clock, registers
        self._channel: Channel | None = None
        self._buffer = bytearray()
        self._inputs: Recipe | None = None
        self._loop = self._stay_connected()

    @property
    def period(self) -> float:
        return controller_period(self.version)

    @property
    def connected(self) -> bool:
        return self._channel is not None

    def poll(self) -> None:
        next(self._loop, None)

    def close(self) -> None:
        self._loop.close()

    def reconnect(self) -> None:
        self.close()
        self.problem = "it is reconnecting"
        self._loop = self._stay_connected()

    def write_registers(self, values: Iterable[int]) -> None:
        if self._channel and self._inputs:
            try:
                self._channel.send(self._inputs.pack(values))
            except OSError:
                self._inputs = None  # The next poll meets the same failure, and reconnects.

    def clear_registers(self) -> None:
        self.write_registers([0] * self._registers[0])

    def output_register(self, index: int) -> int | None:
        name = f"output_int_register_{first_register(self.version) + index}"
        return self.sample.fields.get(name) if self.sample else None

    def _stay_connected(self) -> Exchange[None]:
        while True:
            try:
                with closing(self._network.connect(self.endpoint.host or "", self.endpoint.ports.rtde)) as channel:
                    self._buffer.clear()
                    outputs = yield from within(HANDSHAKE_WAIT, self._clock, self._shake_hands(channel))
                    try:
                        yield from self._read_samples(channel, outputs)
                    finally:
                        self.clear_registers()  # If that still gets through, the arm need not wait for its watchdog.
            except (OSError, ProtocolError) as error:
                self.problem = cause(error)
            finally:
                self._channel = self._inputs = None
            yield from wait(RETRY_WAIT, self._clock)

    def _packets(self, channel: Channel) -> Iterator[tuple[int, bytes]]:
        self._buffer += channel.receive()
        return (packet for packet in FRAMING.take(self._buffer) if packet[0] != Packet.TEXT)

    def _ask(self, channel: Channel, kind: Packet, payload: bytes = b"") -> Exchange[bytes]:
        channel.send(FRAMING.pack(kind, payload))
        while (reply := next(self._packets(channel), None)) is None:
            yield
        if reply[0] != kind:
            raise ProtocolError("what answers is not an RTDE server")
        return reply[1]

    def _shake_hands(self, channel: Channel) -> Exchange[Recipe]:
        for protocol in (2, 1):
            if (yield from self._ask(channel, Packet.PROTOCOL_VERSION, struct.pack(">H", protocol))) == b"\x01":
                break
        else:
            raise ProtocolError("the controller speaks neither version 1 nor version 2 of RTDE")
        version = yield from self._ask(channel, Packet.CONTROLLER_VERSION)
        self.version = unpack(">4I", version) if len(version) != 12 else unpack(">3I", version)
        written, read = (range(first_register(self.version), 48)[:count] for count in self._registers)
        optional = OPTIONAL | {f"output_int_register_{index}": "INT32" for index in read}
        outputs = yield from self._agree_outputs(channel, protocol, REQUIRED | optional)
        if written:
            yield from self._agree_inputs(channel, [f"input_int_register_{index}" for index in written])
        if (yield from self._ask(channel, Packet.START)) != b"\x01":
            raise ProtocolError("the controller refuses to start sending its state")
        return outputs

    def _agree_outputs(self, channel: Channel, protocol: int, wanted: dict[str, str]) -> Exchange[Recipe]:
        rate = struct.pack(">d", 1 / self.period) if protocol == 2 else b""
        reply = yield from self._ask(channel, Packet.OUTPUT_RECIPE, rate + join_names(wanted))
        offered = _types_by_name(list(wanted), reply[1:] if protocol == 2 else reply)
        usable = {name: kind for name, kind in wanted.items() if offered[name] == kind}
        if lacking := REQUIRED.keys() - usable.keys():
            raise ProtocolError(f"the controller does not offer {', '.join(sorted(lacking))}")
        if usable != wanted:  # Older software: a recipe with an unknown field is void, so ask again without.
            return (yield from self._agree_outputs(channel, protocol, usable))
        return Recipe(reply[0] if protocol == 2 else None, usable)

    def _agree_inputs(self, channel: Channel, names: list[str]) -> Exchange[None]:
        reply = yield from self._ask(channel, Packet.INPUT_RECIPE, join_names(names))
        types = _types_by_name(names, reply[1:])
        complaints = {IN_USE: "is in use by a fieldbus or another client", NOT_FOUND: "is unknown to the controller"}
        unusable = (
            f"{name} {complaints.get(kind, 'is no integer')}" for name, kind in types.items() if kind != "INT32"
        )
        self.input_problem = next(unusable, "")
        self._inputs = None if self.input_problem else Recipe(reply[0], types)

    def _read_samples(self, channel: Channel, outputs: Recipe) -> Exchange[None]:
        offset = math.inf  # Our clock minus the controller's, as the promptest sample showed it.
        previous = math.nan
        freshest = self._clock()
        while True:
            payloads = [payload for kind, payload in self._packets(channel) if _expect_data(kind)]
            now = self._clock()
            if payloads:
                fields = _plausible(outputs.unpack(payloads[-1]))
                timestamp = fields["timestamp"]
                if timestamp < previous:
                    raise ProtocolError("the controller's clock went back")
                if timestamp > previous:  # So neither a repeat counts, nor the first, which may be a hung arm's.
                    offset = min(offset + CLOCK_DRIFT * (timestamp - previous), now - timestamp)
                    freshest = timestamp + offset
                    self.sample, self._channel, self.problem = Sample(fields, freshest), channel, ""
                previous = timestamp
            if now - freshest > SILENCE:
                raise TimeoutError(f"no fresh state for {SILENCE:g} s")
            yield


def _types_by_name(names: list[str], payload: bytes) -> dict[str, str]:
    types = split_names(payload)
    if len(types) != len(names):
        raise ProtocolError(f"the controller answers {len(names)} fields with {len(types)} types")
    return dict(zip(names, types, strict=True))


def _expect_data(kind: int) -> bool:
    if kind != Packet.DATA:
        raise ProtocolError("a frame is garbled")
    return True


def _plausible(fields: dict[str, Any]) -> dict[str, Any]:
    """RTDE has no checksum, so damage shows only as numbers that no arm reports. NaN fails these comparisons too."""
    size = sum(sum(map(abs, value)) for value in fields.values() if isinstance(value, tuple))
    if not (size < 1e6 and 0 <= fields["timestamp"] < 1e10 and max(map(abs, fields["actual_q"])) < 7):
        raise ProtocolError("a data packet holds impossible numbers")
    return fields
