"""Connections that never block, and exchanges over them that take a turn in each cycle of the link."""

import ctypes
import errno
import os
import select
import socket
import sys
import time
from collections.abc import Callable, Generator
from typing import Protocol, TypeVar

Clock = Callable[[], float]
Result = TypeVar("Result")
Exchange = Generator[None, None, Result]
"""Yields whenever it has to wait for the other end."""

_CHUNK = 1 << 16


class Channel(Protocol):
    """One connection. Once it has failed or the other end has closed it, its methods raise OSError."""

    def send(self, data: bytes) -> None: ...

    def receive(self) -> bytes:
        """Return all that has arrived, which may be nothing."""

    def close(self) -> None: ...


class Network(Protocol):
    def connect(self, host: str, port: int) -> Channel: ...

    def pause(self, seconds: float) -> None: ...


class TcpChannel:
    def __init__(self, connection: socket.socket, connected: bool = True) -> None:
        connection.setblocking(False)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self._connected = connected
        self._unsent = bytearray()

    def send(self, data: bytes) -> None:
        self._unsent += data
        self._flush()
        if len(self._unsent) > 16 * _CHUNK:
            raise ConnectionError("the other end has stopped reading")

    @property
    def backed_up(self) -> bool:
        return bool(self._unsent)

    def receive(self) -> bytes:
        self._flush()
        arrived = b""
        try:
            while self._connected:
                chunk = self.socket.recv(_CHUNK)
                if not chunk and not arrived:
                    raise ConnectionError("the other end closed the connection")
                arrived += chunk
                if len(chunk) < _CHUNK or len(arrived) > 64 * _CHUNK:
                    break
        except BlockingIOError:
            pass
        return arrived

    def close(self) -> None:
        self.socket.close()

    def _flush(self) -> None:
        if not self._connected:
            # Windows reports a refused connection as an exceptional condition, other systems as writable.
            self._connected = any(select.select([], [self.socket], [self.socket], 0))
            if self._connected and (code := self.socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)):
                raise _socket_error(code)
        if self._connected and self._unsent:
            try:
                del self._unsent[: self.socket.send(self._unsent)]
            except BlockingIOError:
                return


class TcpNetwork:
    def __init__(self) -> None:
        self._addresses: dict[str, str] = {}

    def connect(self, host: str, port: int) -> Channel:
        if host not in self._addresses:  # Looking up a name blocks, so only the first connection does it.
            self._addresses[host] = resolve(host)
        channel = TcpChannel(socket.socket(), connected=False)
        code = channel.socket.connect_ex((self._addresses[host], port))
        if code not in (0, errno.EINPROGRESS, errno.EWOULDBLOCK):
            channel.close()
            raise _socket_error(code)
        return channel

    def pause(self, seconds: float) -> None:
        time.sleep(seconds)


def resolve(host: str) -> str:
    """Return the IPv4 address of a host, or raise OSError."""
    if ":" in host:
        raise OSError("give a host name or an IPv4 address alone, with no port")
    try:
        if host.strip():
            return socket.gethostbyname(host)
    except (ValueError, TypeError):
        pass
    raise OSError("that is not a host name or an address")


def within(seconds: float, clock: Clock, exchange: Exchange[Result]) -> Exchange[Result]:
    """Give an exchange a deadline, after which it raises TimeoutError."""
    deadline = clock() + seconds
    try:
        while True:
            next(exchange)
            if clock() > deadline:
                raise TimeoutError(f"no answer within {seconds:g} s")
            yield
    except StopIteration as finished:
        result: Result = finished.value
        return result
    finally:
        exchange.close()


def wait(seconds: float, clock: Clock) -> Exchange[None]:
    until = clock() + seconds
    while clock() < until:
        yield


def ask_in_text(channel: Channel, request: str = "", ending: bytes = b"\n") -> Exchange[str]:
    """Send a line and return the reply. With no request, return the other end's greeting."""
    if request:
        channel.send(request.encode() + b"\n")
    reply = b""
    while not reply.endswith(ending):
        yield
        reply += channel.receive()
    return reply.decode(errors="replace").strip()


def _socket_error(code: int) -> OSError:
    if sys.platform == "win32":  # The C library there has no words for a socket's errors.
        return ctypes.WinError(code)
    return OSError(code, os.strerror(code))


def cause(error: Exception) -> str:
    """Word a failure for the user, without the system's error number."""
    text = getattr(error, "strerror", None) or str(error)
    return text[:1].lower() + text[1:]
