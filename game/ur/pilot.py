"""Who moves the arms: engaging, following one trajectory with all of them, and every stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.kinematics.arm import JOINT_NAMES
from game.kinematics.trajectory import Trajectory
from game.ur.admission import check_join
from game.ur.arm import ConnectedArm
from game.ur.endpoint import Endpoint
from game.ur.follower import STILL, Follower
from game.ur.limits import Limits
from game.ur.motion import SETTLING, Motion
from game.ur.protocol import RefusedError

CRAWL = 0.05
"""The speed fraction below which the servos would creep on for seconds after a stop."""


@dataclass(frozen=True)
class Status:
    in_control: bool = False
    progress: float | None = None
    arrived: bool = False
    stop_reason: str = ""


class Pilot:
    def __init__(self, endpoints: Sequence[Endpoint], arms: dict[int, ConnectedArm], limits: Limits) -> None:
        """`arms` holds the connected ones, by their place in `endpoints`."""
        self._endpoints, self._arms, self._limits = endpoints, arms, limits
        self._followers: list[tuple[slice, Follower]] = []
        self._setpoint = np.concatenate([np.asarray(endpoint.standing, dtype=float) for endpoint in endpoints])
        self._motion: Motion | None = None
        self._leaving = self._arrived = False
        self._stop_reason = ""
        self._stepped = 0.0

    @property
    def active(self) -> bool:
        """Setpoints are being sent."""
        return bool(self._followers)

    @property
    def status(self) -> Status:
        in_control = self.active and not self._leaving and all(follower.answered for _, follower in self._followers)
        progress = self._motion.pace.progress if self._motion else None
        return Status(in_control, progress, self._arrived, self._stop_reason)

    def engage(self, now: float) -> None:
        if self._leaving:
            raise RefusedError("the arms are still stopping; engage once they are at rest")
        if not self.active:
            followers = [(slice(6 * place, 6 * place + 6), Follower(arm)) for place, arm in self._arms.items()]
            for joints, follower in followers:
                self._setpoint[joints] = follower.arm.sample.fields["actual_q"]
            self._followers, self._arrived, self._stop_reason, self._stepped = followers, False, "", now

    def disengage(self, reason: str = "") -> None:
        """Slow to rest along the path, then end the programs. The first reason stands, as others follow from it."""
        if self.active and not self._leaving:
            self._leaving, self._stop_reason = True, reason
            self.stop()

    def require_control(self) -> None:
        if not self.status.in_control:
            raise RefusedError("the arms are not engaged" + (f": {self._stop_reason}" if self._stop_reason else ""))

    def follow(self, trajectory: Trajectory) -> None:
        self.require_control()
        if self._motion:
            raise RefusedError("the arms are still moving")
        miss = np.abs(trajectory.start - self._setpoint)
        if not miss.max() <= self._limits.start_tolerance:
            place, joint = divmod(int(miss.argmax()), 6)
            where = f"the {JOINT_NAMES[joint]} of {self._endpoints[place]}"
            raise RefusedError(f"the trajectory starts {miss.max():.4f} rad from where {where} is")
        self._motion, self._arrived = Motion(trajectory, self._setpoint, self._speed_fraction()), False

    def splice(self, at: float, onward: Trajectory) -> bool:
        motion = self._motion
        if motion is None or motion.stopping or motion.pace.progress > at:
            return False
        check_join(motion.pace.trajectory, at, onward)
        return motion.pace.splice(at, onward)

    def stop(self) -> None:
        if self._motion:
            self._motion.stopping = True

    def step(self, now: float, heartbeat: float) -> None:
        """Apply the stop conditions, then send the setpoint for `now`. `heartbeat` is when the core last stepped."""
        if not self.active:
            return
        elapsed, self._stepped = now - self._stepped, now
        if elapsed > self._limits.watchdog_wait:  # The arms have braked by themselves, so the path is behind them.
            self.disengage(f"the link was held up for {elapsed * 1000:.0f} ms, so the arms braked by themselves")
            self._let_go()
            return
        if not self._leaving and (reason := self._problem(now, heartbeat)):
            self.disengage(reason)
        speed = self._advance(self._motion, now, elapsed) if self._motion else np.zeros_like(self._setpoint)
        for joints, follower in self._followers:
            follower.send(now, self._setpoint[joints], speed[joints])
        if self._leaving and (self._motion is None or self._has_come_to_rest(self._motion, now)):
            self._let_go()

    def _advance(self, motion: Motion, now: float, seconds: float) -> Floats:
        fraction = self._speed_fraction()
        motion.advance(seconds, fraction, hesitate=self._age(now) > self._limits.hesitation)
        self._setpoint[:], speed = motion.setpoint()
        if motion.stopping and fraction < CRAWL:
            self.disengage("the arms were stopped with the speed slider near zero")
        if motion.settled and not self._leaving:
            self._motion, self._arrived = None, motion.pace.arrived
        return speed

    def _has_come_to_rest(self, motion: Motion, now: float) -> bool:
        """An arm that brakes by itself can take longer than the setpoint, so wait for it while it can be seen."""
        speeds = [
            abs(speed) for arm in self._arms.values() if arm.is_fresh(now) for speed in arm.sample.fields["actual_qd"]
        ]
        return motion.rested >= (SETTLING if max(speeds, default=0) < STILL else 3 * SETTLING)

    def _let_go(self) -> None:
        for _, follower in self._followers:
            follower.dismiss()
        self._followers, self._motion, self._leaving = [], None, False

    def _speed_fraction(self) -> float:
        """All arms keep the slowest one's pace, so they stay in step."""
        return min(arm.sample.speed_fraction for arm in self._arms.values())

    def _age(self, now: float) -> float:
        return now - min(arm.sample.measured for arm in self._arms.values())

    def _problem(self, now: float, heartbeat: float) -> str:
        for _, follower in self._followers:
            if problem := follower.problem(now):
                return problem
        if self._motion and now - heartbeat > self._limits.core_silence:
            return f"the twin has not stepped for {(now - heartbeat) * 1000:.0f} ms"
        stretch = self._stretch(now)
        for joints, follower in self._followers:
            if (distance := follower.straying(stretch[:, joints])) > self._limits.straying:
                limit = self._limits.straying * 1000
                return (
                    f"{follower.arm} strayed {distance * 1000:.1f} mm from its setpoint, and the limit is {limit:g} mm"
                )
        return ""

    def _stretch(self, now: float) -> Floats:
        if self._motion is None:
            return self._setpoint[None]
        # A cycle passes before the controller reports a position, and up to another before we poll for it.
        lag = self._limits.servo_lag + 2 * max(arm.stream.period for arm in self._arms.values())
        return self._motion.stretch(lag + self._age(now), lag + self._limits.watchdog_wait)
