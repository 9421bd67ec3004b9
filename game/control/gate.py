"""The gate that every motion passes on its way to the arms."""

import math

import numpy as np

from game.control.arms import StopLimits
from game.control.pace import BRAKING, QUICKEST_RAMP
from game.errors import InputError, PlanningError
from game.kinematics.trajectory import Trajectory
from game.planning.direct import proved
from game.planning.retreat import SLIP
from game.planning.splicing import from_time
from game.planning.timing import JointLimits, slowed_to
from game.safety.proof import SPARE
from game.safety.stopping import Stopping, stops_are_plainly_clear, unsafe_stop
from game.safety.sweep_kernel import TOLERANCE, Checks
from game.safety.worksite import Worksite

TOP_SPEED = 0.25
"""Of any point of a commanded arm, its tool or its load, in m/s."""
TOP_ACCELERATION = 2.0
"""In rad/s^2. An arm that is speeding up harder than this is not yet slowing 100 ms after a fault."""
OTHER_ARM_LATER = 0.1
_SLOWDOWNS = (1.0, 1.5, 2.5, 4.0)


def real_joint_limits(limits: StopLimits) -> JointLimits:
    return JointLimits(0.99 * limits.joint_speed, TOP_ACCELERATION)


def paced_for_real_arms(site: Worksite, trajectory: Trajectory, limits: StopLimits) -> Trajectory:
    """Return the same path, slowed if need be to the speeds that a commanded arm keeps to."""
    strain = real_joint_limits(limits).strain(trajectory)
    return slowed_to(site, trajectory.stretched(max(strain, 1.0)), site.arm_limbs, TOP_SPEED)


def stopping_of(trajectory: Trajectory, limits: StopLimits) -> Stopping:
    # The arm that still hears us slows along the path, which carries it on by half of its ramp.
    ramp = max(float(trajectory.peak(1).max()) / BRAKING, QUICKEST_RAMP)
    return Stopping(limits.watchdog_wait, limits.stop_deceleration, OTHER_ARM_LATER + ramp / 2)


def admitted_for_real_arms(site: Worksite, trajectory: Trajectory, limits: StopLimits) -> Trajectory:
    """Return the motion, slowed until it and every way of stopping it are proved clear, or raise PlanningError."""
    return _stoppable(site, proved(site, paced_for_real_arms(site, trajectory, limits)), limits, site.checks)


def lets_real_arms_go_on(site: Worksite, whole: Trajectory, at: float, onward: Trajectory, limits: StopLimits) -> bool:
    """Tell whether `onward`, which is proved clear and is the end of `whole` from the time `at`, may be sent.

    An arm that stops on the new stretch is judged with the other anywhere that it could have stopped shortly before.
    """
    if real_joint_limits(limits).strain(onward) > 1 or slowed_to(site, onward, site.arm_limbs, TOP_SPEED) is not onward:
        return False
    stopping = stopping_of(whole, limits)
    return stops_are_plainly_clear(site, from_time(whole, at - stopping.skew), stopping)


def retreat_for_real_arms(site: Worksite, retreat: Trajectory, limits: StopLimits) -> Trajectory:
    """Like `admitted_for_real_arms`, for a retreat. No stop may leave a gap that is too small any smaller than now."""
    floors = np.minimum(site.requirements.floors, site.geometry.gaps(retreat.start) - SLIP - SPARE - 2 * TOLERANCE)
    return _stoppable(site, paced_for_real_arms(site, retreat, limits), limits, site.checks._replace(floors=floors))


def _stoppable(site: Worksite, trajectory: Trajectory, limits: StopLimits, checks: Checks) -> Trajectory:
    for slowdown in _SLOWDOWNS:
        slower = trajectory.stretched(slowdown)
        if (refusal := unsafe_stop(site, slower, stopping_of(slower, limits), checks)) is None:
            return slower
        hazard = refusal.hazard
    raise PlanningError(f"even at a quarter of the speed, a stop could end in {hazard}")


def require_fit_for_commanding(site: Worksite, limits: StopLimits) -> None:
    """Raise InputError unless the rules and the margin are enough for real arms beside what is live."""
    scenario, rules = site.scenario, site.scenario.rules
    if not any(potential.is_live for potential in site.circuit.potentials):
        return
    if not (rules.flashover_to_earth and rules.flashover_to_phase):
        raise InputError(
            f"{scenario.path}: rules: '{rules.name}' has no flashover distance, so it cannot command arms beside live "
            "parts; name other rules, or set 'dead: true' if the line is switched off and earthed"
        )
    lag = limits.servo_lag * TOP_SPEED
    needed = lag + limits.straying + limits.calibration_error
    if scenario.margin < needed and not math.isclose(scenario.margin, needed):
        raise InputError(
            f"{scenario.path}: margin: {scenario.margin * 1000:g} mm is less than the {needed * 1000:g} mm that "
            f"commanding needs: {lag * 1000:g} for servo lag, {limits.straying * 1000:g} for straying and "
            f"{limits.calibration_error * 1000:g} for calibration"
        )
