"""The emulated controller on real sockets, in real time."""

import selectors
import socket
import time
from contextlib import suppress
from dataclasses import asdict

from game.errors import InputError
from game.ur.emulator.controller import Controller
from game.ur.emulator.services import admit, deliver, dismiss
from game.ur.emulator.session import Session
from game.ur.network import TcpChannel, cause, resolve
from game.ur.protocol import Ports


class Server:
    def __init__(self, controller: Controller, host: str = "127.0.0.1", ports: Ports | None = None) -> None:
        """Listen, or raise InputError. A port of 0 stands for any free one; `ports` then holds the real numbers."""
        self.controller = controller
        self._selector = selectors.DefaultSelector()
        self._channels: dict[Session, TcpChannel] = {}
        bound = {}
        for service, port in asdict(ports or Ports()).items():
            try:
                listener = socket.create_server((resolve(host), port))
            except OSError as error:
                self.close()
                problem = cause(error).partition(" (while")[0]
                raise InputError(f"cannot listen on '{host}', port {port}: {problem}") from None
            listener.setblocking(False)
            self._selector.register(listener, selectors.EVENT_READ, (service, listener))
            bound[service] = listener.getsockname()[1]
        self.ports = Ports(**bound)

    def cycle(self) -> None:
        """Wait for the controller's next cycle, and run it."""
        controller = self.controller
        # Cycles that this process slept through run first, on the inputs that they would have had.
        due = controller.advance_to(time.monotonic() - controller.period)
        time.sleep(max(due - time.monotonic(), 0))
        controller.advance_to(time.monotonic() - controller.period)
        for key, _ in self._selector.select(0):
            if isinstance(key.data, Session):
                self._read(key.data)
            else:
                self._accept(*key.data)
        controller.advance_to(time.monotonic())
        for session in list(self._channels):
            self._write(session)

    def close(self) -> None:
        for session in list(self._channels):
            self._drop(session)
        for key in list(self._selector.get_map().values()):
            key.data[1].close()
        self._selector.close()

    def _accept(self, service: str, listener: socket.socket) -> None:
        with suppress(OSError):  # The client may have gone already.
            channel = TcpChannel(listener.accept()[0])
            session = admit(self.controller, service)
            self._channels[session] = channel
            self._selector.register(channel.socket, selectors.EVENT_READ, session)

    def _read(self, session: Session) -> None:
        try:
            deliver(session, self._channels[session].receive())
        except OSError:
            session.closed = True

    def _write(self, session: Session) -> None:
        channel = self._channels[session]
        # Clients that only upload scripts never read, so they lose state. An RTDE client that stops reading is cut off.
        if session.takes_scripts and channel.backed_up:
            session.outbox.clear()
        try:
            if session.outbox or channel.backed_up:
                channel.send(bytes(session.outbox))
        except OSError:
            session.closed = True
        session.outbox.clear()
        if session.closed:
            self._drop(session)

    def _drop(self, session: Session) -> None:
        channel = self._channels.pop(session)
        self._selector.unregister(channel.socket)
        channel.close()
        dismiss(self.controller, session)
