"""One client's connection to the emulated controller, as bytes in and bytes out."""

from game.ur.protocol import ProtocolError

LONGEST_TEXT = 1 << 23


class Session:
    takes_scripts = False

    def __init__(self) -> None:
        self.outbox = bytearray()
        self.closed = False
        """Set by the controller to have the connection dropped."""

    def receive(self, data: bytes) -> None:
        """Take bytes from the client, or raise ProtocolError to be rid of it."""

    def step(self) -> None:
        """Take part in a controller cycle."""

    def hear(self, text: str, error_line: int | None) -> None:
        """Take a message from the controller. One about a script error has a line number."""

    def release(self) -> None:
        """Give up what the client held, as it has gone."""


class LineSession(Session):
    """A session whose client sends lines of text."""

    def __init__(self) -> None:
        super().__init__()
        self._unfinished = b""

    def receive(self, data: bytes) -> None:
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        if len(self._unfinished) > LONGEST_TEXT:
            raise ProtocolError("a line has no end")
        for line in lines:
            self.take_line(line.decode(errors="replace").rstrip("\r"))

    def take_line(self, line: str) -> None:
        """Act on one line."""
