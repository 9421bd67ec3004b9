"""The guard: each frame it replaces the arms' trajectory with one that heads for the hands and is proved to its rest.

If no new one is proved, the old one runs on to its own rest.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from game.arrays import Floats
from game.control import gate
from game.control.driver import Driver
from game.control.pace import PAST
from game.kinematics.trajectory import Trajectory, standing
from game.planning.splicing import eased, onward, spliced
from game.planning.steering import Aim, Steering, Timing
from game.planning.timing import JointLimits
from game.planning.visit import Stage
from game.safety.limits import limit_events
from game.safety.proof import SPARE, first_approach, first_hazard, is_clear
from game.safety.worksite import Worksite

SIMULATED_TOP_SPEED = 0.5
"""Of any point of a simulated arm, in m/s."""
STANDOFF = 0.01
"""How far before a required distance the arms come to rest, in metres."""
SHORTEST_FRAME, LONGEST_FRAME = 0.008, 0.12
"""A motion lasts for two frames before it brakes, so a frozen window moves an arm for at most twice the longest."""
LEAST_LEAD, MOST_LEAD = 0.024, 0.2
"""How far ahead of a real arm's setpoint a new motion begins. It grows while motions come too late."""
_ROOM = 0.001
_STILL = 5e-4
_SAME_REST = 5e-4


def steering_for(site: Worksite, driver: Driver) -> Steering:
    limits = JointLimits.of(site)
    if not driver.real:
        return Steering(site, limits, SIMULATED_TOP_SPEED, STANDOFF)
    most = gate.real_joint_limits(driver.real.limits)
    limits = JointLimits(min(limits.speed, 0.999 * most.speed), min(limits.acceleration, most.acceleration))
    return Steering(site, limits, gate.TOP_SPEED, STANDOFF)


class Guard:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.steering = steering_for(driver.site, driver)
        self._sent: Stage | None = None
        self._interval, self._time = SHORTEST_FRAME, -np.inf
        self._lead = LEAST_LEAD if driver.real else 0.0
        self.refusal = ""
        """Why arms that are at rest could not be set in motion in the last frame."""
        self._speeds = np.zeros(len(driver.q))

    def speed(self, arm: int) -> float:
        """Return the speed that the last frame set out for, of an arm's leading joint."""
        return _fastest(self._speeds)[arm]

    def is_moving(self, arm: int) -> bool:
        stage, progress = self._driver.stage, self._driver.reading.progress
        return bool(stage and progress is not None and stage.trajectory.velocity(progress)[6 * arm : 6 * arm + 6].any())

    def count_frame(self, time: float) -> float:
        """Return the seconds since the last frame."""
        frame, self._time = time - self._time, time
        if frame < 4 * LONGEST_FRAME:
            self._interval = min(max(frame, 0.9 * self._interval, SHORTEST_FRAME), LONGEST_FRAME)
        return frame

    def steer(self, late: float, aims_for: Callable[[Steering], Sequence[Aim | None]], proving: bool) -> None:
        """Take a frame that comes `late` seconds after the arms were read, at rest or in the guard's own motion.

        `aims_for` may ask where the tools are as the new motion starts. Real arms are proved whatever `proving` says.
        """
        driver, interval = self._driver, self._interval
        if self.steering.site is not driver.site:
            self.steering = steering_for(driver.site, driver)
        steering, proving = self.steering, proving or driver.real is not None
        at, q, v = self._splice_point()
        steering.stand_at(q)
        acceleration = 0.999 * steering.limits.acceleration
        fastest_now = max(_fastest(v))
        braking = 2 * interval + fastest_now / (2 * acceleration)
        braking += driver.real.limits.watchdog_wait if driver.real else 0.0
        timing = Timing(interval, self._lead * driver.busy - late, braking)
        self._speeds = wanted = steering.velocity(aims_for(steering), timing, proving)
        for arm, fastest in enumerate(_fastest(wanted)):
            if fastest < _STILL:
                wanted[6 * arm : 6 * arm + 6] = 0.0
        self.refusal = ""
        if not (fastest_now or any(wanted.tolist())):
            return
        for choice in _choices(wanted):
            motion = onward(q, v, eased(v, choice, acceleration * interval), interval, interval, acceleration)
            if self._admits(motion, at, proving):
                self._send(motion, at)
                return
        self._speeds = np.zeros(len(q))
        if not driver.busy:
            event = first_hazard(driver.site, motion, _ROOM)
            self.refusal = str(event.hazard) if event else "no way on, and of stopping there, is proved clear"
            self.refusal += "; ask for a retreat" * (not is_clear(driver.site, standing(q)))

    def _splice_point(self) -> tuple[float, Floats, Floats]:
        driver = self._driver
        if driver.stage and driver.reading.progress is not None:
            running = driver.stage.trajectory
            at = min(driver.reading.progress + self._lead, running.duration)
            return at, running.position(at), running.velocity(at) * (at < running.duration)
        # A real arm's readings wander, and it must not be sent after them.
        q, rest = driver.q, self._sent.trajectory.end if self._sent and driver.real else driver.q
        same = np.abs(rest - q).reshape(-1, 6).max(axis=1).repeat(6) < _SAME_REST
        return 0.0, np.where(same, rest, q), np.zeros(len(q))

    def _admits(self, motion: Trajectory, at: float, proving: bool) -> bool:
        driver, site = self._driver, self._driver.site
        if not proving:
            return True
        # Keeping half of what room is left means that the arms can always move away again.
        spare = min(max(self.steering.least_room() / 2, SPARE), _ROOM)
        if first_approach(site, motion, spare) is not None or limit_events(site, motion):
            return False
        if not driver.real:
            return True
        whole = spliced(driver.stage.trajectory, at, motion, at - PAST) if driver.stage else motion
        return gate.lets_real_arms_go_on(site, whole, at, motion, driver.real.limits)

    def _send(self, motion: Trajectory, at: float) -> None:
        driver = self._driver
        if not driver.stage:
            driver.begin(Stage(driver.site, motion))
        elif not driver.splice(at, motion):
            self._lead = min(1.5 * self._lead, MOST_LEAD)
        elif driver.real:
            self._lead = max(0.995 * self._lead, LEAST_LEAD)
        self._sent = driver.stage


def _fastest(speeds: Floats) -> list[float]:
    """Return the speed of each arm's leading joint."""
    return [max(map(abs, arm)) for arm in speeds.reshape(-1, 6).tolist()]


def _choices(wanted: Floats) -> Iterator[Floats]:
    """Yield what to try, so that an arm which is held up does not hold up the other."""
    yield wanted
    moving = np.flatnonzero(wanted.reshape(-1, 6).any(axis=1))
    if len(moving) > 1:
        yield from (wanted * (np.arange(len(wanted)) // 6 == arm) for arm in moving)
    elif len(moving):
        yield wanted / 4
