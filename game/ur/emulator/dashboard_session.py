"""The emulated controller's dashboard server."""

from game.ur.emulator.controller import Controller
from game.ur.emulator.session import LineSession
from game.ur.protocol import RobotMode, RuntimeState, SafetyMode, is_at_least, mode_name

UNLOCK_DELAY = 5.0
_REMOTE_ONLY = (
    "power on",
    "power off",
    "brake release",
    "play",
    "pause",
    "stop",
    "unlock protective stop",
    "restart safety",
)
_FIRST_UNDERSTOOD = {
    "safetystatus": ((3, 11), (5, 4)),
    "restart safety": ((3, 7), (5, 1)),
    "get serial number": ((3, 12), (5, 6)),
    "get robot model": ((3, 12), (5, 6)),
    "is in remote control": ((4,), (5, 6)),
}


class DashboardSession(LineSession):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._read_only = not controller.remote
        self.outbox += b"Connected: Universal Robots Dashboard Server\n"

    def take_line(self, line: str) -> None:
        request, controller = line.strip().lower(), self._controller
        if request in _FIRST_UNDERSTOOD and not is_at_least(controller.version, *_FIRST_UNDERSTOOD[request]):
            reply = None
        elif request in _REMOTE_ONLY and (self._read_only or not controller.remote):
            reply = "Command is not allowed due to safety reasons, please switch robot to Remote Control mode"
        else:
            reply = self._answers().get(request) or self._act(request, line.strip().partition(" ")[2])
        self.outbox += (reply or f"could not understand: '{line}'").encode() + b"\n"

    def _answers(self) -> dict[str, str]:
        controller = self._controller
        safety = mode_name(SafetyMode, controller.safety_mode)
        return {
            "robotmode": f"Robotmode: {mode_name(RobotMode, controller.robot_mode)}",
            "safetymode": f"Safetymode: {safety}",
            "safetystatus": f"Safetystatus: {safety}",
            "running": f"Program running: {controller.runtime_state == RuntimeState.PLAYING!s}".lower().capitalize(),
            "programstate": f"{controller.runtime_state.name} <unnamed>",
            "get loaded program": "No program loaded",
            "polyscopeversion": f"URSoftware {'.'.join(map(str, controller.version))} (Liveline emulator)",
            "get serial number": "20000000000",
            "get robot model": controller.arm.model.name.removesuffix("e").upper(),
            "is in remote control": str(controller.remote).lower(),
            "close popup": "closing popup",
            "close safety popup": "closing safety popup",
        }

    def _act(self, request: str, argument: str) -> str | None:
        controller = self._controller
        match request.split():
            case ["power", "on"]:
                if controller.robot_mode == RobotMode.POWER_OFF:
                    controller.change_mode(RobotMode.POWER_ON, RobotMode.IDLE)
                return "Powering on"
            case ["power", "off"]:
                controller.change_mode(RobotMode.POWER_OFF, RobotMode.POWER_OFF)
                return "Powering off"
            case ["brake", "release"]:
                if controller.robot_mode != RobotMode.RUNNING:
                    controller.change_mode(RobotMode.IDLE, RobotMode.RUNNING)
                return "Brake releasing"
            case ["play"]:
                return "Starting program" if controller.resume_program() else "Failed to execute: play"
            case ["pause"]:
                return "Pausing program" if controller.pause_program() else "Failed to execute: pause"
            case ["stop"]:
                controller.stop_program()
                return "Stopped"
            case ["unlock", "protective", "stop"]:
                return self._unlock()
            case ["restart", "safety"]:
                controller.safety_mode = SafetyMode.NORMAL
                controller.change_mode(RobotMode.POWER_OFF, RobotMode.POWER_OFF)
                return "Restarting safety"
            case ["popup", *_]:
                controller.say(argument)
                return "showing popup"
            case ["load", _, *_]:
                return f"File not found: {argument}"
            case ["quit"]:
                self.closed = True
                return "Disconnected"
        return None

    def _unlock(self) -> str:
        controller = self._controller
        if controller.safety_mode == SafetyMode.PROTECTIVE_STOP:
            if controller.timestamp - controller.stopped_at < UNLOCK_DELAY:
                return "Cannot unlock protective stop until 5s after occurrence. Always inspect the cause first"
            controller.safety_mode = SafetyMode.NORMAL
        return "Protective stop releasing"
