"""The joints of the emulated arm. Plain lists, because numpy is slower for six numbers."""

import math
from collections.abc import Callable, Sequence

from game.ur.emulator.program import Steps
from game.ur.emulator.values import ScriptError

Joints = Sequence[float]
OWN_BRAKING = 10.0
"""Rad/s^2 at which the controller brakes an arm that no program drives."""
AT_REST = (0.0,) * 6


class Drives:
    def __init__(self, q: Joints, top_speed: Joints, period: float) -> None:
        self.q: Joints = list(q)
        self.qd: Joints = AT_REST
        self.scale = 1.0
        """The rate at which time passes for motion commands, as the speed slider sets it."""
        self._top_speed, self._period = top_speed, period
        self._driven = self._servoing = self._was_servoing = False
        self._goal: Joints = self.q
        self._halfway: Joints = self.q
        self._overrun = 0.0

    def end_cycle(self) -> None:
        if not self._driven and any(self.qd):
            self._accelerate(AT_REST, OWN_BRAKING)
        self._was_servoing, self._servoing, self._driven = self._servoing, False, False

    def servo(self, target: Joints, seconds: float, lookahead: float) -> Steps:
        """Follow a goal that glides to `target`. Two filters in series trail it by `lookahead`, without overshoot."""
        if not self._was_servoing:
            self._goal, self._overrun = self.q, 0.0
            self._halfway = [q + qd * lookahead / 2 for q, qd in zip(self.q, self.qd, strict=True)]
        start, seconds, elapsed = self._goal, max(seconds, self._period), self._overrun
        while elapsed < seconds - 1e-9:
            step = self._period * self.scale
            elapsed += step
            share = step / (step + lookahead / 2)
            self._goal = _between(start, target, min(elapsed / seconds, 1.0))
            self._halfway = _between(self._halfway, self._goal, share)
            self._place(_between(self.q, self._halfway, share))
            self._servoing = True
            yield
        self._overrun = elapsed - seconds

    def travel(
        self, path: Callable[[float], Joints], length: float, acceleration: float, speed: float, seconds: float
    ) -> Steps:
        """Go from rest to rest along `path`, which takes 0 to 1, with a trapezoid of speed. `seconds` overrides it."""
        yield from self.brake(OWN_BRAKING)
        if length < 1e-12:
            yield
            return
        speed = min(speed, math.sqrt(length * acceleration))
        ramp = speed / acceleration
        duration = length / speed + ramp
        elapsed = 0.0
        while elapsed < duration or any(self.qd):
            elapsed = min(elapsed + self._period * self.scale * (duration / seconds if seconds else 1), duration)
            nearer_end = min(elapsed, duration - elapsed)
            gone = acceleration * nearer_end**2 / 2 if nearer_end < ramp else speed * (nearer_end - ramp / 2)
            self._place(path(gone / length if elapsed < duration / 2 else 1 - gone / length))
            yield

    def move(self, target: Joints, acceleration: float, speed: float, seconds: float) -> Steps:
        yield from self.brake(OWN_BRAKING)
        start, speed = self.q, min(speed, *self._top_speed)
        length = max(abs(b - a) for a, b in zip(start, target, strict=True))
        yield from self.travel(lambda share: _between(start, target, share), length, acceleration, speed, seconds)

    def speed(self, qd: Joints, acceleration: float, seconds: float | None) -> Steps:
        elapsed = 0.0
        while True:
            reached = self._accelerate([speed * self.scale for speed in qd], acceleration)
            elapsed += self._period
            yield
            if reached if seconds is None else elapsed >= seconds - 1e-9:
                return

    def brake(self, deceleration: float) -> Steps:
        """Come to rest along the tangent."""
        while any(self.qd):
            self._accelerate(AT_REST, deceleration)
            yield

    def _accelerate(self, qd: Joints, acceleration: float) -> bool:
        change = max(abs(b - a) for a, b in zip(self.qd, qd, strict=True))
        reached = change <= acceleration * self._period
        qd = qd if reached else _between(self.qd, qd, acceleration * self._period / change)
        self._place([q + speed * self._period for q, speed in zip(self.q, qd, strict=True)])
        return reached

    def _place(self, q: Joints) -> None:
        if self._driven:
            raise ScriptError("another thread is already controlling the robot")
        qd = [(b - a) / self._period for a, b in zip(self.q, q, strict=True)]
        excess = max([abs(speed) / top for speed, top in zip(qd, self._top_speed, strict=True)])
        if excess > 1:
            q, qd = _between(self.q, q, 1 / excess), [speed / excess for speed in qd]
        self.q, self.qd, self._driven = q, qd if excess > 1e-10 else AT_REST, True


def _between(start: Joints, end: Joints, share: float) -> Joints:
    return [a + (b - a) * share for a, b in zip(start, end, strict=True)]
