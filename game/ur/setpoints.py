"""What the link and its program on the controller, follower.script, say to each other through registers."""

from enum import IntEnum
from operator import mul

from game.arrays import Floats
from game.ur import urscript
from game.ur.arm import Tool
from game.ur.limits import Limits
from game.ur.protocol import Version, controller_period
from game.ur.stream import CLOCK_DRIFT, first_register

WRITTEN, READ = 15, 3
TOKEN_ECHO, ENDING, SEQUENCE_ECHO = range(READ)

# Whole numbers make the checksum exact. With these sizes it stays within URScript's 32 bits.
UNIT = 1e-7
SEQUENCE_TICK = 1e-5
SEQUENCE_WRAP = 10**8
TOKENS = range(1, 10**7)
_WEIGHTS = (1, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2, 1)


class Ending(IntEnum):
    DISMISSED = 1
    STARVED = 2
    DAMAGED = 3
    JUMPED = 4


ENDINGS: dict[int | None, str] = {
    Ending.DISMISSED: "braked because something overwrote its setpoints",
    Ending.STARVED: "braked because its setpoints stopped arriving",
    Ending.DAMAGED: "braked because a setpoint failed its checksum",
    Ending.JUMPED: "braked because a setpoint exceeded the speed limit",
}


def sequence_number(now: float) -> int:
    return round(now / SEQUENCE_TICK) % SEQUENCE_WRAP


def sequence_age(sequence: int, now: float) -> float:
    return (sequence_number(now) - sequence) % SEQUENCE_WRAP * SEQUENCE_TICK


def encode(token: int, now: float, q: Floats, qd: Floats) -> list[int]:
    values = [round(value / UNIT) for value in (*q.tolist(), *qd.tolist())]
    sequence = sequence_number(now)
    return [token, sequence, token + sequence + sum(map(mul, _WEIGHTS, values)), *values]


def follower_program(token: int, version: Version, limits: Limits, tool: Tool | None = None) -> str:
    return urscript.fill(
        "follower.script",
        token=token,
        tool=urscript.indented(urscript.tool_statements(tool)),
        first_register=first_register(version),
        period=controller_period(version),
        unit=UNIT,
        sequence_tick=SEQUENCE_TICK,
        sequence_wrap=SEQUENCE_WRAP,
        drift=1 + CLOCK_DRIFT,
        watchdog_wait=limits.watchdog_wait,
        joint_speed=limits.joint_speed,
        lookahead=limits.servo_lookahead,
        stop_deceleration=limits.stop_deceleration,
        **{ending.name: ending.value for ending in Ending},
    )
