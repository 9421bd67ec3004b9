"""Which session serves which port, and what both the real and the simulated network do with one."""

from collections.abc import Callable

from game.ur.emulator.controller import Controller
from game.ur.emulator.dashboard_session import DashboardSession
from game.ur.emulator.rtde_session import RtdeSession
from game.ur.emulator.script_session import PrimarySession, RealtimeSession
from game.ur.emulator.session import LineSession, Session
from game.ur.protocol import ProtocolError, SafetyMode


class GripperSession(LineSession):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller

    def take_line(self, line: str) -> None:
        emergency = self._controller.safety_mode in (SafetyMode.SYSTEM_EMERGENCY_STOP, SafetyMode.ROBOT_EMERGENCY_STOP)
        self.outbox += self._controller.gripper.answer(line, powered=not emergency).encode()


SERVICES: dict[str, Callable[[Controller], Session]] = {
    "dashboard": DashboardSession,
    "primary": PrimarySession,
    "secondary": PrimarySession,
    "realtime": RealtimeSession,
    "rtde": RtdeSession,
    "gripper": GripperSession,
}
"""By the names of the fields of `Ports`."""


def admit(controller: Controller, service: str) -> Session:
    session = SERVICES[service](controller)
    session.closed = controller.booting
    controller.sessions.append(session)
    return session


def deliver(session: Session, data: bytes) -> None:
    try:
        if data and not session.closed:
            session.receive(data)
    except ProtocolError:
        session.closed = True


def dismiss(controller: Controller, session: Session) -> None:
    session.closed = True
    session.release()
    controller.sessions.remove(session)
