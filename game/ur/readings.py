"""What the link has lately seen, so that a core which trails the clock reads the arms as they were at its own time."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.control.arms import ArmState, Reading
from game.errors import InputError
from game.ur.endpoint import Endpoint
from game.ur.pilot import Status
from game.ur.protocol import RobotMode, SafetyMode, mode_name
from game.ur.stream import Sample

CYCLES_KEPT = 512
"""A second at 500 Hz."""

_AT_REST = (0.0,) * 6


@dataclass(frozen=True, eq=False)
class _Moment:
    time: float
    samples: dict[int, Sample]
    status: Status


class Readings:
    """One thread adds to it, and any other may read it with no lock."""

    def __init__(self, endpoints: Sequence[Endpoint], stale_after: float) -> None:
        self._endpoints, self._stale_after = endpoints, stale_after
        self._cycles: deque[_Moment] = deque(maxlen=CYCLES_KEPT)
        self._last_order = _Moment(-math.inf, {}, Status())

    def add_cycle(self, now: float, samples: dict[int, Sample], status: Status) -> None:
        """`samples` are the connected arms', by their place among the endpoints."""
        self._cycles.append(_Moment(now, samples, status))

    def add_order(self, now: float, status: Status) -> None:
        self._last_order = _Moment(now, {}, status)

    def at(self, now: float) -> Reading:
        last_order, cycles = self._last_order, tuple(self._cycles)
        if not cycles:
            raise InputError("the link is not open")
        moment = next((moment for moment in reversed(cycles) if moment.time <= now), cycles[0])
        # The core must not be told of a time before its own last order.
        status = (moment if moment.time > last_order.time else last_order).status
        arms = tuple(
            self._state(moment.samples[place], now) if place in moment.samples else _standing(endpoint)
            for place, endpoint in enumerate(self._endpoints)
        )
        in_control = status.in_control and not any(arm.stale for arm in arms)
        return Reading(arms, in_control, status.progress, status.arrived, status.stop_reason)

    def _state(self, sample: Sample, now: float) -> ArmState:
        fields, age = sample.fields, max(now - sample.measured, 0.0)
        return ArmState(
            q=np.array(fields["actual_q"]),
            qd=np.array(fields.get("actual_qd", _AT_REST)),
            force=np.array(fields.get("actual_TCP_force", _AT_REST)),
            robot_mode=mode_name(RobotMode, fields["robot_mode"]),
            safety_mode=mode_name(SafetyMode, sample.safety_mode),
            age=age,
            stale=age > self._stale_after,
        )


def _standing(endpoint: Endpoint) -> ArmState:
    return ArmState(np.array(endpoint.standing, dtype=float), np.zeros(6), robot_mode="NOT_CONNECTED")
