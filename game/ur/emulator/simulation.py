"""Emulated controllers on a network in memory, in simulated time, with cables that can be made to fail."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field

from game.ur.emulator.controller import Controller
from game.ur.emulator.services import admit, deliver, dismiss
from game.ur.network import Channel
from game.ur.protocol import Ports

TICK = 0.002
_SERVICE_AT = {port: service for service, port in asdict(Ports()).items()}


@dataclass
class Direction:
    """The faults of one direction of a cable. As with TCP, bytes that are held up arrive later and in order."""

    stalled_until: float = 0.0
    delay: float = 0.0
    garble: Callable[[bytes], bytes] | None = None
    split: Callable[[int], int] | None = None
    """Given how many bytes are sent, says how many arrive at once. The rest take a tick longer."""


@dataclass
class Cable:
    to_arm: Direction = field(default_factory=Direction)
    from_arm: Direction = field(default_factory=Direction)
    cut: bool = False
    """Connections are reset, and new ones refused."""


class _Pipe:
    def __init__(self, direction: Direction) -> None:
        self._direction = direction
        self._queue: deque[tuple[float, bytes]] = deque()

    def put(self, data: bytes, now: float) -> None:
        direction = self._direction
        data = direction.garble(data) if direction.garble else data
        prompt = direction.split(len(data)) if direction.split else len(data)
        self._queue.append((now + direction.delay, data[:prompt]))
        if data[prompt:]:
            self._queue.append((now + direction.delay + TICK, data[prompt:]))

    def take(self, now: float) -> bytes:
        arrived = bytearray()
        while self._queue and max(self._queue[0][0], self._direction.stalled_until) <= now + 1e-9:
            arrived += self._queue.popleft()[1]
        return bytes(arrived)


class _Connection:
    def __init__(self, controller: Controller, cable: Cable, service: str, clock: Callable[[], float]) -> None:
        self._controller, self._cable, self._clock = controller, cable, clock
        self._session = admit(controller, service)
        self._up, self._down = _Pipe(cable.to_arm), _Pipe(cable.from_arm)
        self._hung_up = False

    def send(self, data: bytes) -> None:
        if self._session.closed:
            raise ConnectionResetError("the connection was reset")
        self._up.put(data, self._clock())

    def receive(self) -> bytes:
        arrived = self._down.take(self._clock())
        if self._session.closed and not arrived:
            raise ConnectionResetError("the other end closed the connection")
        return arrived

    def close(self) -> None:
        self._hung_up = True

    def feed_controller(self) -> None:
        self._session.closed |= self._cable.cut
        deliver(self._session, self._up.take(self._clock()))

    def collect(self) -> bool:
        """Put what the controller has to say on the cable, and return whether the connection goes on."""
        session = self._session
        if session.outbox and not self._cable.cut:
            self._down.put(bytes(session.outbox), self._clock())
        session.outbox.clear()
        if session.closed or self._hung_up:
            dismiss(self._controller, session)
        return not session.closed


class Simulation:
    """Hand it to a `Link` as its network, and `clock` as its clock. Time passes only in `pause`."""

    def __init__(self, controllers: Mapping[str, Controller], start: float = 0.0) -> None:
        """`controllers` are keyed by host."""
        self.controllers = dict(controllers)
        self.cables = {host: Cable() for host in controllers}
        self.observers: list[Callable[[], None]] = []
        """Called after every tick."""
        self._now, self._next_tick = start, start + TICK
        self._connections: list[_Connection] = []

    def clock(self) -> float:
        return self._now

    def connect(self, host: str, port: int) -> Channel:
        if host not in self.controllers or port not in _SERVICE_AT or self.cables[host].cut:
            raise ConnectionRefusedError("connection refused")
        self._connections.append(_Connection(self.controllers[host], self.cables[host], _SERVICE_AT[port], self.clock))
        return self._connections[-1]

    def pause(self, seconds: float) -> None:
        until = self._now + seconds
        while self._next_tick <= until + 1e-9:
            self._now, self._next_tick = self._next_tick, self._next_tick + TICK
            for connection in self._connections:
                connection.feed_controller()
            for controller in self.controllers.values():
                controller.advance_to(self._now)
            self._connections = [connection for connection in self._connections if connection.collect()]
            for observe in self.observers:
                observe()
        self._now = max(self._now, until)
