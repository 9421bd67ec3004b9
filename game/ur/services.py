"""Requests to a controller's dashboard server and to its Robotiq gripper."""

from collections.abc import Callable
from dataclasses import dataclass

from game.ur.arm import ConnectedArm
from game.ur.network import Channel, Exchange
from game.ur.protocol import ProtocolError, RefusedError

GRIPPER_SPEED, GRIPPER_FORCE = 128, 128
"""Half of what the gripper can do."""


@dataclass(frozen=True)
class Grip:
    opening: float
    """Where the fingers came to rest, from 0 (closed) to 1 (open)."""
    holding: bool
    """They met something on the way."""


def ask_dashboard(arm: ConnectedArm, request: str, accepted: str = "") -> Exchange[str]:
    """Return the reply, which has to begin with `accepted`."""
    # A connection made in Local mode stays read-only, so each request gets a new one.
    with arm.connect(arm.endpoint.ports.dashboard) as channel:
        yield from _reply(channel)
        reply = yield from _reply(channel, request)
    if not reply.startswith(accepted):
        raise RefusedError(f"{arm} refuses '{request}': {reply}")
    return reply


def move_gripper(arm: ConnectedArm, opening: float, require_control: Callable[[], None]) -> Exchange[Grip]:
    """An order that is still on its way when the arms are stopped is dropped, however late the gripper answers."""
    position = round(255 * (1 - opening))
    with arm.connect(arm.endpoint.ports.gripper) as channel:
        for _ in _activate(channel):
            yield
            require_control()
        yield from _set(channel, f"POS {position} SPE {GRIPPER_SPEED} FOR {GRIPPER_FORCE} GTO 1", "PRE", position)
        while (contact := (yield from _get(channel, "OBJ"))) == 0:
            if fault := (yield from _get(channel, "FLT")):
                raise RefusedError(f"{arm}: the gripper reports fault {fault}")
        return Grip(1 - (yield from _get(channel, "POS")) / 255, holding=contact != 3)


def _activate(channel: Channel) -> Exchange[None]:
    if (yield from _get(channel, "STA")) != 3:
        yield from _set(channel, "ACT 0 ATR 0", then="STA", becomes=0)
        yield from _set(channel, "ACT 1", then="STA", becomes=3)


def _get(channel: Channel, name: str) -> Exchange[int]:
    reply = yield from _reply(channel, f"GET {name}")
    value = reply.removeprefix(f"{name} ")
    if not value.isdecimal():
        raise ProtocolError(f"it answers '{reply}', as it does during an emergency stop")
    return int(value)


def _set(channel: Channel, settings: str, then: str, becomes: int) -> Exchange[None]:
    yield from _reply(channel, f"SET {settings}", ending=b"ack")
    while (yield from _get(channel, then)) != becomes:
        pass


def _reply(channel: Channel, request: str = "", ending: bytes = b"\n") -> Exchange[str]:
    if request:
        channel.send(request.encode() + b"\n")
    reply = b""
    while not reply.endswith(ending):
        yield
        reply += channel.receive()
    return reply.decode(errors="replace").strip()
