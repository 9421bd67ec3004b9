"""The guard: each frame it replaces the arms' trajectory with one that heads for the hands and is proved to its rest.

If no new one is proved, the old one runs on to its own rest.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from game.arrays import Floats
from game.control import gate
from game.control.driver import Driver
from game.kinematics.trajectory import Trajectory
from game.planning.splicing import eased, onward, spliced
from game.planning.steering import Aim, Steering, Timing
from game.planning.timing import JointLimits
from game.planning.visit import Stage
from game.safety.limits import limit_events
from game.safety.proof import SPARE, first_approach, first_hazard

SIMULATED_TOP_SPEED = 0.5
"""Of any point of a simulated arm, in m/s."""
SHORTEST_FRAME, LONGEST_FRAME = 0.008, 0.12
"""A motion lasts for two frames before it brakes, so a frozen window moves an arm for at most twice the longest."""
LEAST_LEAD, MOST_LEAD = 0.024, 0.2
"""How far ahead of a real arm's setpoint a new motion begins. It grows while motions come too late."""
_KEPT = 0.2
"""Seconds of a real arm's past that stay in its trajectory, as its servos may still be there."""
_ROOM = 0.002
_STILL = 2e-4
_SAME_REST = 5e-4


class Guard:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._steering: Steering | None = None
        self._stage: Stage | None = None
        self._interval, self._time = SHORTEST_FRAME, -np.inf
        self._lead = LEAST_LEAD if driver.real else 0.0
        self.refusal = ""
        """Why arms that are at rest could not be set in motion in the last frame."""

    @property
    def driving(self) -> bool:
        """The motion under way is the guard's own."""
        return self._stage is not None and self._driver.is_following(self._stage)

    @property
    def steering(self) -> Steering:
        site, real = self._driver.site, self._driver.real
        if self._steering is None or self._steering.site is not site:
            limits = JointLimits.of(site)
            if real:
                limits = gate.within_real_limits(limits, real.limits)
            self._steering = Steering(site, limits, gate.TOP_SPEED if real else SIMULATED_TOP_SPEED)
        return self._steering

    def steer(self, time: float, late: float, aims_at: Callable[[Floats], Sequence[Aim | None]], proving: bool) -> bool:
        """Take a frame that comes `late` seconds after the arms were read. Returns whether there were aims to take.

        `aims_at` is given the joints from which the new motion starts. Real arms are proved whatever `proving` says.
        """
        driver, steering = self._driver, self.steering
        frame, self._time = time - self._time, time
        if frame < 4 * LONGEST_FRAME:
            self._interval = min(max(frame, 0.8 * self._interval, SHORTEST_FRAME), LONGEST_FRAME)
        if driver.busy and not (self.driving and driver.can_splice):
            return False
        at, q, v = self._splice_point()
        aims, interval, acceleration = aims_at(q), self._interval, 0.999 * steering.limits.acceleration
        braking = 2 * interval + float(np.abs(v).max()) / (2 * acceleration)
        braking += driver.real.limits.watchdog_wait if driver.real else 0.0
        proving = proving or driver.real is not None
        wanted = steering.velocity(q, aims, Timing(interval, self._lead * driver.busy - late, braking), proving)
        if np.abs(wanted).max() < _STILL:
            wanted[:], self.refusal = 0.0, ""
            if not v.any():
                return True
        for choice in _choices(wanted):
            motion = onward(q, v, eased(v, choice, acceleration * interval), interval, interval, acceleration)
            if self._offer(motion, at, proving):
                self.refusal = ""
                return True
        if not driver.busy and not self.refusal:
            event = first_hazard(driver.site, motion, 2 * _ROOM) if proving else None
            self.refusal = str(event.hazard) if event else "no way on, and of stopping there, is proved clear"
        return True

    def _splice_point(self) -> tuple[float, Floats, Floats]:
        driver = self._driver
        if driver.stage and driver.reading.progress is not None:
            running = driver.stage.trajectory
            at = min(driver.reading.progress + self._lead, running.duration)
            return at, running.position(at), running.velocity(at) * (at < running.duration)
        # A real arm's readings wander, and it must not be sent after them.
        rest = self._stage.trajectory.end if self._stage else driver.q
        return 0.0, rest if np.abs(rest - driver.q).max() < _SAME_REST else driver.q, np.zeros(len(rest))

    def _offer(self, motion: Trajectory, at: float, proving: bool) -> bool:
        """Pass a motion through the gate, and on to the arms. False if it is refused."""
        driver, site = self._driver, self._driver.site
        if proving:
            # Keeping half of what room is left means that the arms can always move away again.
            spare = min(max(self.steering.least_room() / 2, SPARE), _ROOM)
            if first_approach(site, motion, spare) is not None or limit_events(site, motion):
                return False
        running, progress = driver.stage, driver.reading.progress or 0.0
        whole, shift = motion, 0.0
        if running:
            whole, shift = spliced(running.trajectory, progress - _KEPT * bool(driver.real), at, motion)
        if driver.real and not gate.lets_real_arms_go_on(site, whole, motion, driver.real.limits):
            return False
        stage = Stage(site, whole)
        if not running:
            driver.run([stage])
        elif driver.splice(stage, shift):
            self._lead = max(0.99 * self._lead, LEAST_LEAD) if driver.real else 0.0
        else:
            self._lead = min(1.5 * self._lead, MOST_LEAD)
            return True
        self._stage = stage
        return True


def _choices(wanted: Floats) -> Iterator[Floats]:
    """Yield what to try, so that an arm which is held up does not hold up the other."""
    yield wanted
    arms = wanted.reshape(-1, 6)
    moving = np.flatnonzero(arms.any(axis=1))
    if len(moving) > 1:
        yield from (wanted * (np.arange(len(wanted)) // 6 == arm) for arm in moving)
    elif len(moving):
        yield wanted / 4
