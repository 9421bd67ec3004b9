"""Requests to a controller's dashboard server."""

from game.ur.arm import ConnectedArm
from game.ur.network import Exchange, ask_in_text
from game.ur.protocol import RefusedError


def ask_dashboard(arm: ConnectedArm, request: str, accepted: str = "") -> Exchange[str]:
    """Return the reply, which has to begin with `accepted`."""
    # A connection made in Local mode stays read-only, so each request gets a new one.
    with arm.connect(arm.endpoint.ports.dashboard) as channel:
        yield from ask_in_text(channel)
        reply = yield from ask_in_text(channel, request)
    if not reply.startswith(accepted):
        raise RefusedError(f"{arm} refuses '{request}': {reply}")
    return reply
