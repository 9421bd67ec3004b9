"""The TCP port at which a vision system reports poses. It is polled once a frame, and never blocks."""

import json
import socket
from contextlib import suppress
from typing import Self

from game.control.commands import Command
from game.errors import InputError
from game.safety.worksite import Worksite
from game.survey.sightings import parse_sighting
from game.survey.tracking import STALE_AFTER, Tracker

LOOPBACK = "127.0.0.1"
LONGEST_LINE = 4096
MOST_LINES_A_SECOND = 1000
_READ = 1 << 18


class Feed:
    """Listens at "PORT" or "HOST:PORT" for one sender at a time. A sender's first bad line ends its connection."""

    def __init__(self, address: str) -> None:
        host, _, port = address.strip().rpartition(":")
        if not (port.isascii() and port.isdigit() and len(port) <= 5 and int(port) < 65536):
            raise InputError(f"the feed's address must be PORT or HOST:PORT, not '{address}'")
        try:
            self._listener = socket.create_server((host or LOOPBACK, int(port)))
        except OSError as error:
            cause = str(error.strerror).partition(" (while attempting")[0]
            raise InputError(f"cannot listen for the vision feed at {host or LOOPBACK}:{port}: {cause}") from None
        self._listener.setblocking(False)
        self.address = "{}:{}".format(*self._listener.getsockname())
        self._tracker = Tracker()
        self._sender: socket.socket | None = None
        self._unread, self._lines, self._allowance = b"", 0, 0.0
        self._polled_at = self._heard_at = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._hang_up()
        self._listener.close()

    def commands(self, now: float, site: Worksite) -> list[Command]:
        """Return what the core must be told in this frame."""
        # The allowance is not capped below what can pile up during one long frame.
        earned = (now - self._polled_at) * MOST_LINES_A_SECOND
        self._allowance, self._polled_at = min(self._allowance, MOST_LINES_A_SECOND) + earned, now
        self._read(now, site)
        self._admit(now, site)
        return self._tracker.commands(now, site)

    def _admit(self, now: float, site: Worksite) -> None:
        try:
            caller, _ = self._listener.accept()
        except OSError:
            return
        caller.setblocking(False)
        # A sender that lost power never closes its connection, so silence gives up its place.
        if self._sender and now - self._heard_at <= STALE_AFTER:
            _dismiss(caller, "another sender is connected")
            return
        self._hang_up()
        self._sender, self._heard_at = caller, now
        self._unread, self._lines, self._allowance = b"", 0, MOST_LINES_A_SECOND
        self._read(now, site)

    def _read(self, now: float, site: Worksite) -> None:
        if self._sender is None:
            return
        try:
            received = self._sender.recv(_READ)
        except BlockingIOError:
            return
        except OSError:
            received = b""
        if not received:
            self._hang_up()
            return
        self._heard_at = now
        *lines, self._unread = (self._unread + received).split(b"\n")
        try:
            self._take(now, site, lines)
        except InputError as error:
            self._tracker.distrust(now, f"the vision feed was refused: {error}")
            _dismiss(self._sender, str(error))
            self._sender = None

    def _take(self, now: float, site: Worksite, lines: list[bytes]) -> None:
        self._allowance -= len(lines)
        if self._allowance < 0:
            raise InputError(f"it sends more than the limit of {MOST_LINES_A_SECOND:,} lines a second")
        if max(map(len, [*lines, self._unread])) > LONGEST_LINE:
            raise InputError(f"a line is longer than the limit of {LONGEST_LINE:,} bytes")
        for line in lines:
            self._lines += 1
            try:
                if line.strip():
                    self._tracker.hear(now, site, parse_sighting(line))
            except InputError as error:
                raise InputError(f"line {self._lines}: {error}") from None

    def _hang_up(self) -> None:
        if self._sender:
            self._sender.close()
        self._sender = None


def _dismiss(sender: socket.socket, problem: str) -> None:
    with sender, suppress(OSError):
        sender.send(json.dumps({"error": problem}).encode() + b"\n")
        sender.recv(_READ)  # Closing with unread data would reset the connection, and lose the reply.
