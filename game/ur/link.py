"""The link between the core and real arms. One thread turns its loop; any other may read and give orders."""

import math
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager

from numpy.typing import ArrayLike

from game.arrays import finite
from game.control.arms import Grip, Reading
from game.errors import InputError, unknown_name
from game.kinematics.arm import ArmModel
from game.kinematics.trajectory import Trajectory
from game.ur import setpoints
from game.ur.admission import check_arms, check_motion, check_starts_at_rest
from game.ur.arm import ConnectedArm, Tool
from game.ur.dashboard import ask_dashboard
from game.ur.endpoint import Endpoint
from game.ur.gripper import Gripper
from game.ur.limits import Limits
from game.ur.network import Clock, Network, TcpNetwork, cause, within
from game.ur.pilot import Pilot
from game.ur.protocol import NoAnswerError, ProtocolError, RefusedError
from game.ur.readings import Readings
from game.ur.requests import Requests

COARSEST_CLOCK = 0.001
"""Seconds. On Windows before Python 3.13 the clock ticks every 16 ms, which is two cycles of a CB3."""
SWITCH_INTERVAL = 0.0001
"""Seconds that busy Python code may keep the loop waiting for the interpreter. The default is over two cycles."""


class Link:
    simulated = False

    def __init__(
        self,
        endpoints: Sequence[Endpoint],
        *,
        commanding: bool = False,
        limits: Limits | None = None,
        clock: Clock = time.monotonic,
        network: Network | None = None,
    ) -> None:
        """Without `commanding`, the link claims no register, opens no dashboard or gripper, and sends no script."""
        if commanding and clock is time.monotonic and time.get_clock_info("monotonic").resolution > COARSEST_CLOCK:
            raise InputError("this Python's clock is too coarse to command arms; use Python 3.13 or later")
        self.endpoints, self.commanding, self.limits = tuple(endpoints), commanding, limits or Limits()
        self.warnings: list[str] = []
        """What `open` could do without, for the operator."""
        self._clock, self._network = clock, network or TcpNetwork()
        registers = (setpoints.WRITTEN, setpoints.READ) if commanding else (0, 0)
        self._arms = {
            place: ConnectedArm(endpoint, self._network, clock, self.limits, registers)
            for place, endpoint in enumerate(endpoints)
            if endpoint.host is not None
        }
        if not self._arms:
            raise InputError("no arm has a host to connect to")
        self._pilot = Pilot(self.endpoints, self._arms, self.limits)
        self._lock = threading.RLock()  # A future's callback runs in the loop, and may give an order.
        self._readings = Readings(self.endpoints, stale_after=self.limits.watchdog_wait)
        self._requests = Requests(clock)
        self._grippers = {arm.endpoint.name: Gripper(arm) for arm in self._arms.values() if commanding}
        self._heartbeat = self._next_cycle = -math.inf

    @property
    def models(self) -> tuple[ArmModel, ...]:
        """One for each endpoint; after `open`, with the arms' calibrations."""
        return tuple(self._arms.get(place, endpoint).model for place, endpoint in enumerate(self.endpoints))

    @property
    def period(self) -> float:
        return min(arm.stream.period for arm in self._arms.values())

    def is_connected(self, arm: str) -> bool:
        return any(endpoint.name == arm and endpoint.host for endpoint in self.endpoints)

    def open(self, timeout: float = 5.0) -> None:
        """Connect to every arm and read its calibration, or raise InputError."""
        sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_INTERVAL))
        try:
            for arm in self._arms.values():
                self._wait_for_state(arm, timeout)
                self._read_calibration(arm, timeout)
                arm.check_pose()
            for arm in self._arms.values():
                self._wait_for_state(arm, timeout)
        except BaseException:
            self.close()
            raise

    def cycle(self) -> None:
        """Take the newest state, apply the stop conditions and send setpoints. Waits at most one controller period."""
        now = self._clock()
        self._next_cycle = min(max(self._next_cycle + self.period, now), now + self.period)
        self._network.pause(self._next_cycle - now)
        self._turn()

    def close(self) -> None:
        """Bring the arms to rest along the path, if they move, and disconnect."""
        with self._order():
            self._pilot.disengage()
        while self._pilot.active:
            self.cycle()
        with self._lock:
            self._requests.close()
            for gripper in self._grippers.values():
                gripper.close()
            for arm in self._arms.values():
                arm.stream.close()

    def read(self, now: float) -> Reading:
        """Return the newest state that had arrived by `now`. This is also the core's heartbeat."""
        self._heartbeat = self._clock()
        return self._readings.at(now)

    def engage(self) -> None:
        """Take control from where the arms are. `read` shows the outcome: `in_control`, or a `stop_reason`."""
        self._require_commanding()
        with self._order():
            self._pilot.engage(self._clock())

    def disengage(self) -> None:
        """Slow to rest along the path, and end our program on the controllers."""
        with self._order():
            self._pilot.disengage()

    def follow(self, trajectory: Trajectory) -> None:
        """Start a trajectory from where the arms rest, or raise RefusedError."""
        self._require_commanding()
        check_starts_at_rest(trajectory)
        check_motion(trajectory, self.limits)
        check_arms(trajectory, self.endpoints, self.limits)
        with self._order():
            self._heartbeat = self._clock()
            self._pilot.follow(trajectory)

    def splice(self, at: float, onward: Trajectory) -> bool:
        """Replace the running trajectory from its time `at`. False if that is too late; RefusedError if it jerks."""
        self._require_commanding()
        check_motion(onward, self.limits)
        check_arms(onward, self.endpoints, self.limits)
        with self._order():
            return self._pilot.splice(at, onward)

    def stop(self) -> None:
        """Slow to rest along the path and forget the rest of it, staying engaged."""
        with self._order():
            self._pilot.stop()

    def power_on(self, arm: str) -> Future[str]:
        return self._ask(arm, "power on", "Powering on")

    def release_brakes(self, arm: str) -> Future[str]:
        return self._ask(arm, "brake release", "Brake releasing")

    def release_protective_stop(self, arm: str) -> Future[str]:
        return self._ask(arm, "unlock protective stop", "Protective stop releasing")

    def grip(self, arm: str, opening: float) -> Future[Grip]:
        """Move the fingers, from 0 (closed) to 1 (open). The future is done once they have stopped."""
        connected = self._commanded(arm)
        if not 0 <= opening <= 1:
            raise InputError(f"a gripper's opening is between 0 and 1, not {opening}")
        with self._lock:
            self._pilot.require_control()
            order = self._grippers[arm].move(opening, self._pilot.require_control)
            return self._requests.begin(f"the gripper of {connected}", order)

    def grip_of(self, arm: str) -> Grip | None:
        """Return what an arm's gripper said last, if it has one that answers and whose fingers are at rest."""
        return self._grippers[arm].grip if arm in self._grippers else None

    def set_tool(self, arm: str, flange_T_tip: ArrayLike, mass: float, centre_of_mass: ArrayLike) -> None:
        """Tell the controller its tool offset and payload: at once if engaged, and at every engagement."""
        connected = self._commanded(arm)
        tool = Tool(finite(flange_T_tip, "a tool's pose").copy(), mass, finite(centre_of_mass, "a centre of mass"))
        if tool.flange_T_tip.shape != (4, 4) or tool.centre_of_mass.shape != (3,):
            raise InputError("a tool needs a 4 x 4 pose and a centre of mass of three numbers")
        if not 0 <= mass <= connected.model.payload:
            raise InputError(f"{connected} carries between 0 and {connected.model.payload:g} kg, not {mass:g} kg")
        connected.tool = tool

    def _turn(self) -> None:
        with self._lock:
            for arm in self._arms.values():
                arm.stream.poll()
            now = self._clock()
            self._pilot.step(now, self._heartbeat)
            samples = {place: arm.stream.sample for place, arm in self._arms.items() if arm.stream.sample}
            if len(samples) == len(self._arms):
                self._readings.add_cycle(now, samples, self._pilot.status)
            self._requests.poll()
            for gripper in self._grippers.values():
                gripper.poll()

    @contextmanager
    def _order(self) -> Iterator[None]:
        with self._lock:
            yield
            self._readings.add_order(self._clock(), self._pilot.status)

    def _wait_for_state(self, arm: ConnectedArm, timeout: float) -> None:
        deadline = self._clock() + timeout
        self.cycle()
        while not arm.is_fresh(self._clock()):
            if self._clock() > deadline:
                problem = arm.stream.problem or f"nothing came within {timeout:g} s"
                raise NoAnswerError(f"{arm} does not answer on port {arm.endpoint.ports.rtde}: {problem}")
            self.cycle()

    def _read_calibration(self, arm: ConnectedArm, timeout: float) -> None:
        try:
            for _ in within(timeout, self._clock, arm.read_calibration()):
                self.cycle()
        except (OSError, ProtocolError) as error:
            problem = f"{arm} gives no calibration on port {arm.endpoint.ports.primary}: {cause(error)}"
            if self.commanding and not arm.model.is_calibrated:
                raise InputError(problem) from None
            self.warnings.append(problem)

    def _require_commanding(self) -> None:
        if not self.commanding:
            raise RefusedError("this link only mirrors the arms; connect with --command to move them")

    def _commanded(self, name: str) -> ConnectedArm:
        self._require_commanding()
        arms = {arm.endpoint.name: arm for arm in self._arms.values()}
        if name not in arms:
            raise InputError(unknown_name("connected arm", name, arms))
        return arms[name]

    def _ask(self, arm: str, request: str, accepted: str) -> Future[str]:
        connected = self._commanded(arm)
        with self._lock:
            return self._requests.begin(f"the dashboard of {connected}", ask_dashboard(connected, request, accepted))
