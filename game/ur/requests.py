"""Exchanges with a dashboard or a gripper that the link's loop carries on, while whoever asked holds a future."""

from concurrent.futures import Future
from typing import Any

from game.ur.network import Clock, Exchange, Result, cause, within
from game.ur.protocol import ProtocolError, RefusedError

REQUEST_WAIT = 15.0


class Requests:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._under_way: list[Exchange[None]] = []

    def begin(self, whom: str, exchange: Exchange[Result]) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()
        self._under_way.append(_settle(future, whom, within(REQUEST_WAIT, self._clock, exchange)))
        return future

    def poll(self) -> None:
        self._under_way = [request for request in self._under_way if next(request, False) is None]

    def close(self) -> None:
        for request in self._under_way:
            request.close()


def _settle(future: Future[Any], whom: str, exchange: Exchange[Any]) -> Exchange[None]:
    try:
        future.set_result((yield from exchange))
    except RefusedError as error:
        future.set_exception(error)
    except (OSError, ProtocolError) as error:
        future.set_exception(RefusedError(f"{whom} failed: {cause(error)}"))
    except GeneratorExit:
        future.set_exception(RefusedError(f"the link closed before {whom} had finished"))
