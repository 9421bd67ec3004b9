"""An arm's Robotiq gripper, through its URCap's socket: moving the fingers, and keeping track of what they feel."""

from collections.abc import Callable
from contextlib import suppress

from game.control.arms import Grip
from game.ur.arm import ConnectedArm
from game.ur.network import Channel, Exchange, ask_in_text, wait, within
from game.ur.protocol import ProtocolError, RefusedError

SPEED, FORCE = 128, 128
"""Half of what the gripper can do."""
LOOK_EVERY, ANSWER_WAIT, RETRY_WAIT = 0.1, 3.0, 1.0

_CLOSED = 255
_RESET, _ACTIVE = 0, 3
_MOVING, _MET_NOTHING = 0, 3


class Gripper:
    def __init__(self, arm: ConnectedArm) -> None:
        self.grip: Grip | None = None
        """None while the fingers move, and while the gripper is absent, silent or not activated."""
        self._arm = arm
        self._watching = self._watch()
        self._orders = 0

    def poll(self) -> None:
        if not self._orders:
            next(self._watching, None)

    def close(self) -> None:
        self._watching.close()

    def move(self, opening: float, require_control: Callable[[], None]) -> Exchange[Grip]:
        """An order that is still on its way when the arms are stopped is dropped, however late the gripper answers."""
        self.close()  # A look that is under way would tell of the time before this order.
        self.grip, self._watching = None, self._watch()
        self._orders += 1
        return self._move(round(_CLOSED * (1 - opening)), require_control)

    def _move(self, position: int, require_control: Callable[[], None]) -> Exchange[Grip]:
        try:
            with self._arm.connect(self._arm.endpoint.ports.gripper) as channel:
                for _ in _activate(channel):
                    yield
                    require_control()
                yield from _set(channel, f"POS {position} SPE {SPEED} FOR {FORCE} GTO 1", "PRE", position)
                while (grip := (yield from _look(channel))) is None:
                    if fault := (yield from _get(channel, "FLT")):
                        raise RefusedError(f"{self._arm}: the gripper reports fault {fault}")
            self.grip = grip if self._orders == 1 else None
            return grip
        finally:
            self._orders -= 1

    def _watch(self) -> Exchange[None]:
        clock = self._arm.clock
        while True:
            with suppress(OSError, ProtocolError), self._arm.connect(self._arm.endpoint.ports.gripper) as channel:
                while True:
                    self.grip = yield from within(ANSWER_WAIT, clock, _look(channel))
                    yield from wait(LOOK_EVERY, clock)
            self.grip = None
            yield from wait(RETRY_WAIT, clock)


def _look(channel: Channel) -> Exchange[Grip | None]:
    """The gripper's word on contact means something only once it is active, and while it has a position to keep."""
    if (yield from _get(channel, "STA")) != _ACTIVE or not (yield from _get(channel, "GTO")):
        return None
    # Real fingers end a few counts short of either end, so their position does not tell open from nearly open.
    ordered, contact = (yield from _get(channel, "PRE")), (yield from _get(channel, "OBJ"))
    return None if contact == _MOVING else Grip(1 - ordered / _CLOSED, holding=contact != _MET_NOTHING)


def _activate(channel: Channel) -> Exchange[None]:
    if (yield from _get(channel, "STA")) != _ACTIVE:
        yield from _set(channel, "ACT 0 ATR 0", then="STA", becomes=_RESET)
        yield from _set(channel, "ACT 1", then="STA", becomes=_ACTIVE)


def _get(channel: Channel, name: str) -> Exchange[int]:
    reply = yield from ask_in_text(channel, f"GET {name}")
    value = reply.removeprefix(f"{name} ")
    if not value.isdecimal():
        raise ProtocolError(f"it answers '{reply}', as it does during an emergency stop")
    return int(value)


def _set(channel: Channel, settings: str, then: str, becomes: int) -> Exchange[None]:
    yield from ask_in_text(channel, f"SET {settings}", ending=b"ack")
    while (yield from _get(channel, then)) != becomes:
        pass
