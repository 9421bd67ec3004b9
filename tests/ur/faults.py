"""Seeded faults during a motion, in simulated time.

`outcome = run_fault(seed, trajectory)` takes any trajectory that the link accepts; `assert_safe_stop(outcome)` checks
how the arms stopped, and `outcome.times` and `outcome.q` are the joint trace, to be judged for hazards.
"""

import random
from dataclasses import dataclass

import numpy as np

from game.ur.emulator.controller import E_SERIES
from game.ur.protocol import RobotMode, SafetyMode
from tests.ur.rig import Rig, distance_to_path

BRAKING_DEADLINE = 0.1
WATCH = 0.5
"""Seconds for which the arms are watched once the fault has been repaired."""


def directions(cable, rng):
    return rng.choice([[cable.to_arm], [cable.from_arm], [cable.to_arm, cable.from_arm]])


def cut(rig, arm, rng):
    rig.cables[arm].cut = True


def stall(rig, arm, rng):
    for direction in directions(rig.cables[arm], rng):
        direction.stalled_until = np.inf


def delay_and_burst(rig, arm, rng):
    until = rig.now + rng.uniform(0.1, 0.5)
    for direction in directions(rig.cables[arm], rng):
        direction.stalled_until = until


def garble(rig, arm, rng):
    def noise(data):
        return rng.randbytes(len(data))

    def noise_behind_header(data):
        return data[:4] + rng.randbytes(len(data[4:]))

    def lost_byte(data):
        return data[1:]

    def flipped_bit(data):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        return bytes(damaged)

    # Only setpoints have a checksum, so only there does every flipped bit show.
    direction = rng.choice([rig.cables[arm].to_arm, rig.cables[arm].from_arm])
    checked = [flipped_bit] if direction is rig.cables[arm].to_arm else []
    direction.garble = rng.choice([noise, noise_behind_header, lost_byte, *checked])


def restart(rig, arm, rng):
    rig.controllers[arm].restart(rng.uniform(0.1, 0.5))


def protective_stop(rig, arm, rng):
    rig.controllers[arm].safety_stop()


def local_mode(rig, arm, rng):
    rig.controllers[arm].set_remote(False)


def frozen(rig, arm, rng):
    rig.network.pause(rng.uniform(0.1, 0.6))


def killed(rig, arm, rng):
    """The system closes a dead process's sockets. Later, the twin is started again."""
    for cable in rig.cables:
        cable.cut = True
    rig.network.pause(0.5)
    repair(rig)
    rig.link = rig.new_link(commanding=True)
    rig.link.open()


FAULTS = (cut, stall, delay_and_burst, garble, restart, protective_stop, local_mode, frozen, killed)


def repair(rig):
    """Undo every fault, and press Play on each pendant."""
    for cable, controller in zip(rig.cables, rig.controllers, strict=True):
        cable.cut = False
        for direction in (cable.to_arm, cable.from_arm):
            direction.stalled_until, direction.garble = 0.0, None
        controller.safety_mode, controller.robot_mode = SafetyMode.NORMAL, RobotMode.RUNNING
        controller.set_remote(True)
        controller.resume_program()


@dataclass
class Outcome:
    fault: object
    arm: int
    trajectory: object
    began: float
    onset: float
    repaired: float
    times: np.ndarray
    q: np.ndarray
    qd: np.ndarray
    reading: object
    limits: object


def run_fault(seed, trajectory, models=None, fault=None):
    """Any model can run on an e-Series controller: Local mode needs one, and a fifth of the other seeds get one."""
    rng = random.Random(seed)
    fault = fault or FAULTS[seed % len(FAULTS)]
    count = trajectory.joints // 6
    models = models or [rng.choice(["ur5", "ur5", "ur5e"]) for _ in range(count)]
    series = {"version": E_SERIES} if fault is local_mode or seed % 5 == 0 else {}
    rig = Rig(models, trajectory.start, epoch=rng.uniform(0, 5000), **series).engaged()
    began = rig.now
    rig.link.follow(trajectory)
    rig.run(rng.uniform(0.15, 0.7) * trajectory.duration)
    assert rig.read().in_control, rig.read().stop_reason
    arm, onset = rng.randrange(count), rig.now
    fault(rig, arm, rng)
    rig.run(onset + 0.7 - rig.now)
    repaired = rig.now
    repair(rig)
    rig.run(WATCH)
    return Outcome(fault, arm, trajectory, began, onset, repaired, *rig.trace(began), rig.read(), rig.link.limits)


def braking_delay(outcome, arm):
    """Seconds from the onset until an arm is braking; None if its plan has it nearly at rest anyway.

    Braking means that its speed falls from then on, and is below what both the plan and coasting would give.
    """
    joints = slice(6 * arm, 6 * arm + 6)
    after = outcome.times >= outcome.onset
    times, speed = outcome.times[after], np.abs(outcome.qd[after, joints]).max(axis=1)

    def planned(at):
        return np.abs(outcome.trajectory.velocity(at - outcome.began)[..., joints]).max(axis=-1)

    if planned(outcome.onset + np.linspace(-0.05, 0.2, 11)).min() < 0.1:
        return None
    lagging = planned(times - outcome.limits.servo_lookahead)
    highest_from_then_on = np.maximum.accumulate(speed[::-1])[::-1]
    falling = np.r_[False, np.diff(speed) < -1e-3] & (speed >= highest_from_then_on - 1e-3)
    unbraked = np.minimum(lagging, planned(outcome.onset))
    braking = falling & ((speed < unbraked - 1e-3) | _falls_at(speed, 0.9 * outcome.limits.stop_deceleration))
    return times[braking][0] - outcome.onset


def _falls_at(speed, deceleration):
    """Whether each speed is that much lower than 8 ms before, which is a whole number of cycles on either series."""
    return np.r_[[False] * 4, speed[:-4] - speed[4:] >= deceleration * 0.008]


def assert_safe_stop(outcome):
    limits, reading = outcome.limits, outcome.reading
    assert not reading.in_control and not reading.arrived and reading.progress is None
    assert reading.stop_reason or outcome.fault is killed
    assert not outcome.qd[outcome.times >= outcome.repaired - 0.02].any(), "it did not come to rest, or moved again"
    top_speed = outcome.trajectory.peak(1).max()
    assert np.abs(outcome.qd).max() <= top_speed * 1.1, "it raced"
    for arm in range(outcome.trajectory.joints // 6):
        joints = slice(6 * arm, 6 * arm + 6)
        allowed = BRAKING_DEADLINE if arm == outcome.arm or outcome.fault in (frozen, killed) else 2 * BRAKING_DEADLINE
        delay = braking_delay(outcome, arm)
        assert delay is None or delay <= allowed + 1e-9, f"arm {arm} began to brake after {delay:.3f} s"
        coast = top_speed * limits.watchdog_wait + top_speed**2 / (2 * limits.stop_deceleration)
        assert distance_to_path(outcome.trajectory.of_arm(arm), outcome.q[-1, joints])[0].max() <= coast + 1e-3
