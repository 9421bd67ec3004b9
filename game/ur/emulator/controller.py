"""The emulated controller: modes, registers and the running program. It has no sockets and no clock of its own."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from game.arrays import Floats, finite
from game.errors import InputError
from game.kinematics.arm import ArmModel, dh_chain
from game.ur.emulator import library
from game.ur.emulator.arm import EmulatedArm
from game.ur.emulator.compiler import parser
from game.ur.emulator.drives import Drives
from game.ur.emulator.gripper import Gripper
from game.ur.emulator.program import Program
from game.ur.emulator.session import Session
from game.ur.emulator.values import ScriptError
from game.ur.protocol import RobotMode, RuntimeState, SafetyMode, Version, controller_period, may_move
from game.ur.stream import first_register

HOME = (0.0, -math.pi / 2, math.pi / 2, -math.pi / 2, -math.pi / 2, 0.0)
CB3, E_SERIES = (3, 15, 7, 106331), (5, 11, 1, 108318)
UPTIME = 60.0
"""What the timestamp starts at. UR's own library takes a controller under 40 s for one that is still booting."""
MODE_CHANGE = 0.3
SLIDER_RAMP = 0.25
"""Seconds in which motion follows the slider over its whole range."""
LONGEST_CATCH_UP = 0.2


@dataclass
class _Watchdog:
    patience: float
    action: str
    fed: float


class Controller:
    def __init__(
        self, model: ArmModel, q: ArrayLike = HOME, *, version: Version | None = None, dh: Floats | None = None
    ) -> None:
        """`dh` is a factory calibration: rows of theta, a, d and alpha."""
        start = finite(q, "the start position")
        if start.shape != (6,) or not ((model.joint_limits[:, 0] <= start) & (start <= model.joint_limits[:, 1])).all():
            raise InputError("the start position must be 6 joint angles in radians, within the joint limits")
        self.version = version or (E_SERIES if model.name.endswith("e") else CB3)
        self.period = controller_period(self.version)
        self.dh = model.dh if dh is None else dh
        self.drives = Drives(start.tolist(), model.top_speed.tolist(), self.period)
        self.arm = EmulatedArm(model if dh is None else model.calibrated(dh_chain(dh)), self.drives)
        self.gripper = Gripper()
        self.sessions: list[Session] = []
        self.timestamp = UPTIME
        self.robot_mode: int = RobotMode.RUNNING
        self.safety_mode: int = SafetyMode.NORMAL
        self.stopped_at = 0.0
        """The timestamp of the last safety stop."""
        self.remote = True
        self.slider = 1.0
        self.protocols = (1, 2)
        self.registers = self._blank_registers()
        self.owners: dict[str, object] = {}
        """Who writes each RTDE input. A test can enter a fieldbus."""
        self.log: deque[str] = deque(maxlen=200)
        self._program: Program | None = None
        self._paused = self._just_compiled = False
        self._watchdogs: dict[str, _Watchdog] = {}
        self._coming_mode: tuple[float, RobotMode] | None = None
        self._due: float | None = None
        self._limits = model.joint_limits.tolist()
        self._library = library.functions(self)
        # Load what is slow to load now: once there are clients, a pause would look like a stall.
        parser()
        self.arm.solve(self.arm.tcp_pose(HOME), HOME)

    @property
    def runtime_state(self) -> RuntimeState:
        if self._program is None:
            return RuntimeState.STOPPED
        return RuntimeState.PAUSED if self._paused else RuntimeState.PLAYING

    @property
    def may_move(self) -> bool:
        return may_move(self.robot_mode, self.safety_mode)

    @property
    def booting(self) -> bool:
        return self.robot_mode == RobotMode.BOOTING

    def advance_to(self, now: float) -> float:
        """Run the cycles that are due by `now`, and return when the next one is."""
        if self._due is None:
            self._due = now
        # A new program does not run through the cycles that compiling it took: it would starve on the inputs of one.
        if (lost := now - self._due) > (self.period if self._just_compiled else LONGEST_CATCH_UP):
            self._due, self.timestamp = now, self.timestamp + lost
        self._just_compiled = False
        while self._due <= now + 1e-9:
            self._due += self.period
            self.step()
        return self._due

    def step(self) -> None:
        self.timestamp += self.period
        if self._coming_mode and self.timestamp >= self._coming_mode[0]:
            self.robot_mode, self._coming_mode = self._coming_mode[1], None
        ramp = self.period / SLIDER_RAMP
        self.drives.scale = min(max(self.slider, self.drives.scale - ramp), self.drives.scale + ramp)
        self._check_watchdogs()
        if self._program and not self._paused and not self._run_cycle(self._program):
            self.stop_program()
        self.drives.end_cycle()
        if any(self.drives.qd) and self.may_move:
            self._check_joint_limits()
        self.gripper.step(self.period)
        for session in self.sessions:
            if not session.closed:
                session.step()

    def run(self, text: str) -> None:
        """Run a program in place of the present one; a `sec` program runs beside it, within one cycle."""
        secondary = text.startswith("sec")
        if not (secondary or self.may_move):
            self.say("the program cannot start: the robot is not ready")
            return
        if not secondary:
            self.stop_program()
        try:
            program = Program(text, self._library)
        except ScriptError as error:
            self._complain(error)
            return
        if not secondary:
            self._program, self._just_compiled = program, True
        elif self._run_cycle(program):
            self._complain(ScriptError("a secondary program must not take physical time"))

    def stop_program(self) -> None:
        self._program, self._paused = None, False
        self._watchdogs.clear()

    def pause_program(self) -> bool:
        self._paused = self._program is not None
        return self._paused

    def resume_program(self) -> bool:
        if self._program is None or not self.may_move:
            return False
        self._paused = False
        return True

    def safety_stop(self, mode: int = SafetyMode.PROTECTIVE_STOP) -> None:
        self.safety_mode, self.stopped_at = mode, self.timestamp
        self.pause_program()

    def change_mode(self, meanwhile: RobotMode, then: RobotMode, seconds: float = MODE_CHANGE) -> None:
        self.stop_program()
        self.robot_mode, self._coming_mode = meanwhile, (self.timestamp + seconds, then)

    def set_remote(self, remote: bool) -> None:
        """Turn the pendant's switch between Remote and Local. A running program is left running."""
        if self.version[0] >= 5:
            self.remote = remote
            for session in self.sessions:
                session.closed |= session.takes_scripts and not remote

    def restart(self, seconds: float = 1.0) -> None:
        """Drop every connection, and come back after a while with the clock at zero and the arm unpowered."""
        for session in self.sessions:
            session.closed = True
        self.timestamp, self.safety_mode, self.registers = 0.0, SafetyMode.NORMAL, self._blank_registers()
        self.change_mode(RobotMode.BOOTING, RobotMode.POWER_OFF, seconds)

    def write_inputs(self, values: dict[str, Any]) -> None:
        self.registers |= values
        for name in self._watchdogs.keys() & values.keys():
            self._watchdogs[name].fed = self.timestamp
        if values.get("speed_slider_mask") and 0 <= values.get("speed_slider_fraction", -1) <= 1:
            self.slider = values["speed_slider_fraction"]

    def watch(self, register: str, patience: float, action: str) -> None:
        self._watchdogs[register] = _Watchdog(patience, action, self.timestamp)

    def say(self, text: str, error_line: int | None = None) -> None:
        self.log.append(text)
        for session in self.sessions:
            session.hear(text, error_line)

    def _complain(self, error: ScriptError) -> None:
        self.say(str(error), error.line)

    def _run_cycle(self, program: Program) -> bool:
        """Return whether the program goes on."""
        try:
            program.step()
        except ScriptError as error:
            self._complain(error)
            return False
        return not program.finished

    def _check_watchdogs(self) -> None:
        late = {dog.action for dog in self._watchdogs.values() if self.timestamp - dog.fed > dog.patience}
        if "stop" in late:
            self.stop_program()
        elif "pause" in late:
            self.pause_program()

    def _check_joint_limits(self) -> None:
        for q, qd, (lowest, highest) in zip(self.drives.q, self.drives.qd, self._limits, strict=True):
            if (q < lowest and qd < 0) or (q > highest and qd > 0):
                self.say("protective stop: a joint is at its limit")
                self.safety_stop()

    def _blank_registers(self) -> dict[str, Any]:
        count = 24 + first_register(self.version)
        kinds = {"int": (0, range(count)), "double": (0.0, range(count)), "bit": (False, range(64, 128))}
        return {
            f"{side}_{kind}_register_{index}": zero
            for side in ("input", "output")
            for kind, (zero, indices) in kinds.items()
            for index in indices
        }
