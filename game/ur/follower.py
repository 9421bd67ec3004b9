"""One arm's part in an engagement: starts our program on it, feeds it, and says what is wrong with it."""

import math
import secrets

import numpy as np

from game.arrays import Floats
from game.errors import InputError
from game.ur import primary, setpoints, urscript
from game.ur.arm import ConnectedArm
from game.ur.dashboard import ask_dashboard
from game.ur.network import Channel, Exchange, cause, wait, within
from game.ur.protocol import (
    ProtocolError,
    RefusedError,
    RobotMode,
    RuntimeState,
    SafetyMode,
    is_at_least,
    may_move,
    mode_name,
)

NEEDED_FIELDS = ("actual_qd", "actual_TCP_force", "runtime_state", "speed_scaling", "target_speed_fraction")
ANSWER_WAIT = 5.0
STILL = 0.01
"""Rad/s below which a joint counts as at rest."""
MESSAGE_PERIOD = 0.008
"""Seconds between looks at the primary port, which says little."""


class Follower:
    def __init__(self, arm: ConnectedArm) -> None:
        self.arm = arm
        self.answered = self._interrupted = self._loading = False
        self._token = secrets.choice(setpoints.TOKENS)
        self._tool = arm.tool
        self._messages = bytearray()
        self._script_port = self._use_script_port()
        self._script_problem = ""

    def send(self, now: float, q: Floats, qd: Floats) -> None:
        # A paused arm falls behind the setpoint, and would race after it if its program were let resume.
        self._interrupted |= self.answered and not self._is_playing()
        if self._interrupted:
            self.arm.stream.clear_registers()
        else:
            self.arm.stream.write_registers(setpoints.encode(self._token, now, q, qd))

    def dismiss(self) -> None:
        """Have the program end now, and not only when its watchdog trips."""
        self.arm.stream.clear_registers()
        self._script_port.close()
        if self.arm.stream.input_problem:  # The registers' owner may since have gone, and only a handshake asks again.
            self.arm.stream.reconnect()

    def problem(self, now: float) -> str:
        """Say why this arm cannot go on, if it cannot."""
        words = self._state_problem(now) or self._program_problem()
        return f"{self.arm} {words}" if words else self._poll_script_port()

    def _state_problem(self, now: float) -> str:
        stream, limits = self.arm.stream, self.arm.limits
        if not stream.connected:
            return f"is not connected: {stream.problem}"
        sample = self.arm.sample
        fields = sample.fields
        # A controller may fall silent while it compiles our program. Nothing moves until that answers promptly.
        if not (self._loading or self.arm.is_fresh(now)):
            return f"has sent no fresh state for {(now - sample.measured) * 1000:.0f} ms"
        if not may_move(RobotMode.RUNNING, sample.safety_mode):
            return f"is stopped by its controller: {mode_name(SafetyMode, sample.safety_mode)}"
        if not may_move(fields["robot_mode"], fields["safety_mode"]):
            return f"is not ready to move: {mode_name(RobotMode, fields['robot_mode'])}"
        if not self.answered:
            if stream.input_problem:
                return f"cannot be commanded: {stream.input_problem}"
            if lacking := [name for name in NEEDED_FIELDS if name not in fields]:
                return f"cannot be commanded: its software does not report {lacking[0]}"
            if max(map(abs, fields["actual_qd"])) > STILL:
                return "is moving; stop its program first"
        if (force := math.hypot(*fields["actual_TCP_force"][:3])) > limits.force:
            return f"feels {force:.0f} N at the tool, and the limit is {limits.force:g} N"
        return ""

    def _program_problem(self) -> str:
        stream = self.arm.stream
        if self._is_ours() and (ending := stream.output_register(setpoints.ENDING)):
            return setpoints.ENDINGS.get(ending, "has left our program")
        if self.answered and not (self._is_ours() and self._is_playing()):
            return "no longer runs our program: it was paused, stopped or replaced on the controller"
        return ""

    def _is_ours(self) -> bool:
        return self.arm.stream.output_register(setpoints.TOKEN_ECHO) == self._token

    def _is_playing(self) -> bool:
        return bool(self.arm.sample.fields["runtime_state"] == RuntimeState.PLAYING)

    def _poll_script_port(self) -> str:
        try:
            next(self._script_port, None)
        except (InputError, RefusedError) as error:
            self._script_problem = str(error)
        except TimeoutError as error:
            self._script_problem = f"{self.arm} does not start our program ({error}); is it in Remote control?"
        except (OSError, ProtocolError) as error:
            self._script_problem = f"{self.arm} has cut the script port, as on a switch to Local mode: {cause(error)}"
        return self._script_problem

    def _use_script_port(self) -> Exchange[None]:
        with self.arm.connect(self.arm.endpoint.ports.primary) as channel:
            yield from within(ANSWER_WAIT, self.arm.clock, self._start_program(channel))
            self.answered = True
            # The connection stays open, because its loss is the only prompt sign of a switch to Local mode.
            while True:
                if self._tool is not self.arm.tool:
                    self._tool = self.arm.tool
                    statements = urscript.indented(urscript.tool_statements(self._tool))
                    channel.send(f"sec liveline_tool():\n{statements}\nend\n".encode())
                yield from self._read_messages(channel)

    def _start_program(self, channel: Channel) -> Exchange[None]:
        arm = self.arm
        yield from arm.read_setup(channel, self._messages)
        arm.check_pose()
        if is_at_least(arm.stream.version, cb3=(4,), e_series=(5, 6)):
            try:
                if (yield from ask_dashboard(arm, "is in remote control")) == "false":
                    raise RefusedError(f"{arm} is in Local mode; switch its pendant to Remote control")
            except OSError:
                pass  # The dashboard only gives the better message. What counts is whether the program answers.
        channel.send(setpoints.follower_program(self._token, arm.stream.version, arm.limits, self._tool).encode())
        self._loading = True
        while not self._echoes_promptly():
            yield from self._read_messages(channel)
        self._loading = False

    def _echoes_promptly(self) -> bool:
        echo = self.arm.stream.output_register(setpoints.SEQUENCE_ECHO)
        if echo is None or echo < 0 or not (self._is_ours() and self._is_playing()):
            return False
        return setpoints.sequence_age(echo, self.arm.clock()) < self.arm.limits.watchdog_wait

    def _read_messages(self, channel: Channel) -> Exchange[None]:
        self._messages += channel.receive()
        for kind, payload in primary.FRAMING.take(self._messages):
            if kind == primary.MESSAGE and (error := primary.read_script_error(payload)):
                raise RefusedError(f"{self.arm} reports a script error: {error}")
        yield from wait(MESSAGE_PERIOD, self.arm.clock)

    def straying(self, stretch: Floats) -> float:
        """Return how far the tool is, in metres, from the nearest of the joint positions in `stretch`."""
        arm = self.arm
        flange_T_tip = arm.tool.flange_T_tip if arm.tool else arm.flange_T_tcp
        # Two points beside the flange show what the tip alone would hide, such as a turn about the tool.
        points = np.array([[0.0, 0.1, -0.1], [0, 0, 0], [0, 0, 0], [1, 1, 1]])
        if flange_T_tip is not None:
            points[:, 0] = flange_T_tip[:, 3]
        places = arm.model.forward(np.vstack([arm.sample.fields["actual_q"], stretch])) @ points
        return math.sqrt(((places[1:] - places[0]) ** 2).sum(axis=1).max(axis=1).min())
