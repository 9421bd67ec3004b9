"""A one-arm trajectory as a URScript program that runs with no link."""

from collections.abc import Mapping

import numpy as np

from game.arrays import Floats
from game.errors import InputError
from game.kinematics.trajectory import Trajectory
from game.ur import urscript
from game.ur.admission import check_motion
from game.ur.arm import Tool
from game.ur.follower import STILL
from game.ur.limits import Limits
from game.ur.motion import SETTLING

PERIOD = 0.008
"""One cycle of a CB3 and four of an e-Series, so the same program runs on both."""


def export_script(
    trajectory: Trajectory,
    *,
    scenario: str,
    arm: str,
    others: Mapping[str, Floats],
    tool: Tool | None = None,
    limits: Limits | None = None,
) -> str:
    """Return a program that servos along `trajectory`. `others` says where the site's other arms must stand."""
    limits = limits or Limits()
    if trajectory.joints != 6:
        raise InputError(f"a program moves one arm of 6 joints, but the trajectory has {trajectory.joints}")
    check_motion(trajectory, limits)
    header = [
        f"A plan by Liveline for arm '{arm}' in scenario '{scenario}'. It takes {trajectory.duration:.2f} s.",
        "It is clear only on a site that matches that scenario.",
        *(f"Arm '{name}' must stand still at these joint angles (rad): {_angles(q)}" for name, q in others.items()),
        f"It refuses to start unless this arm rests at (rad): {_angles(trajectory.start)}",
        "Liveline's stops do not apply: nothing watches this program, and no way of stopping it is proved clear.",
        "Keep the hardware emergency stop within reach.",
    ]
    pieces = [
        f"piece({urscript.number(span)}, {', '.join(map(urscript.numbers, rows * span ** np.arange(6)[:, None]))})"
        for span, rows in zip(np.diff(trajectory.times), trajectory.coefficients, strict=True)
    ]
    return urscript.fill(
        "plan.script",
        header=urscript.indented(line for text in header for line in urscript.comment(text)),
        start=urscript.numbers(trajectory.start),
        goal=urscript.numbers(trajectory.end),
        pieces=urscript.indented(pieces),
        tool=urscript.indented(urscript.tool_statements(tool)),
        period=PERIOD,
        still=STILL,
        settling=SETTLING,
        start_tolerance=limits.start_tolerance,
        lookahead=limits.servo_lookahead,
        stop_deceleration=limits.stop_deceleration,
    )


def _angles(q: Floats) -> str:
    return ",".join(f"{angle:.5f}" for angle in q)
