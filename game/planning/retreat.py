"""The way out from inside a required distance."""

import numpy as np

from game.arrays import Floats
from game.errors import PlanningError
from game.kinematics.trajectory import Trajectory, joined, linear
from game.planning.timing import JointLimits, slowed_to, stopping_at_each
from game.safety.geometry import IGNORED
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.limits import limit_events
from game.safety.monitor import Monitor
from game.safety.proof import SPARE, first_approach
from game.safety.sweep_kernel import TOLERANCE
from game.safety.worksite import Worksite

OUTSIDE = 0.005
"""A retreat ends this far beyond every required distance, in metres."""
SLIP = 2 * TOLERANCE
"""The proof's resolution: the most that a gap which is too small may lose against its best so far."""
_STRIDE = 0.005
_MOST_STRIDES = 600
_LONGEST_LEG = 30
_NUDGE = 1e-6


def plan_retreat(site: Worksite, q: Floats, movable: Floats | None = None) -> Trajectory:
    """Return a slow motion that shrinks no gap which is already too small and adds no hazard, or raise PlanningError.

    It goes as far as such a motion was found, which is normally all the way out. `movable` is 0 for joints that
    must stay still.
    """
    weights = (1.0 if movable is None else movable) / np.maximum(site.geometry.levers.max(axis=0), 0.15)
    corners, strides = [q], 0
    while strides < _MOST_STRIDES and (stride := _way_out(site, corners[-1], weights)) is not None:
        leg = 0
        while leg < _LONGEST_LEG and _helps(site, corners[-1] + leg * stride, stride):
            leg += 1
        if not leg:
            break
        corners.append(corners[-1] + leg * stride)
        strides += leg
    if len(corners) == 1:
        hazards = hazards_at(Instant(site, q), SPARE + 2 * TOLERANCE)
        if not any(not hazard.permitted for hazard in hazards):
            raise PlanningError("the arms are already clear of every required distance")
        raise PlanningError(f"no retreat was found that shrinks no other gap; there is {hazards[0]}")
    limits, speed = JointLimits.of(site), site.scenario.rules.contact_speed
    legs = (stopping_at_each(np.array(corners[k : k + 2]), limits) for k in range(len(corners) - 1))
    retreat = joined([slowed_to(site, leg, site.arm_limbs, speed) for leg in legs])
    _require_nothing_new(site, retreat)
    return retreat


def _excess(site: Worksite, q: Floats) -> Floats:
    return site.geometry.gaps(q) - site.requirements.floors


def _way_out(site: Worksite, q: Floats, weights: Floats) -> Floats | None:
    """Return a stride that widens every tight gap as much as it can widen them all, or None if none needs it."""
    excess = _excess(site, q)
    tight = np.nonzero(excess < 2 * OUTSIDE)
    nudged = q + _NUDGE * np.diag(weights)
    slopes = np.transpose([(_excess(site, row)[tight] - excess[tight]) / _NUDGE for row in nudged])
    sizes = np.linalg.norm(slopes, axis=1)
    changeable = sizes > 1e-4
    if not (excess[tight][changeable] < OUTSIDE).any():
        return None
    directions = slopes[changeable] / sizes[changeable, None]
    # The point of the directions' convex hull that is nearest to zero gains on all of them (Frank-Wolfe).
    best = directions.mean(axis=0)
    for _ in range(300):
        towards = directions[(directions @ best).argmin()] - best
        best = best + np.clip(-(best @ towards) / (towards @ towards + 1e-18), 0, 1) * towards
    stride = best * weights
    travel = float((site.geometry.levers @ np.abs(stride)).max())
    return stride * _STRIDE / travel if travel > 1e-9 else None


def _helps(site: Worksite, q: Floats, stride: Floats) -> bool:
    """Prove one stride. A gap that is too small must end no smaller, and every other must stay clear."""
    before, after = _excess(site, q), _excess(site, q + stride)
    small = before < SPARE + 2 * TOLERANCE
    tight = before < OUTSIDE
    if (after[small] < before[small] - 1e-12).any() or not (after[tight] > before[tight] + 1e-7).any():
        return False
    floors = site.requirements.floors
    held = np.where(small & (floors > IGNORED), floors + before - SLIP, floors + SPARE)
    low, high = site.joint_limits.T
    inside = np.all((q + stride >= np.minimum(low, q)) & (q + stride <= np.maximum(high, q)))
    return (
        bool(inside)
        and first_approach(site, linear([q, q + stride], [0, 1]), 0.0, site.checks._replace(floors=held)) is None
    )


def _require_nothing_new(site: Worksite, retreat: Trajectory) -> None:
    """Gaps that do not shrink can still combine anew, as when a wire slides along a rod. Limits are judged too."""
    events = Monitor(site).follow(retreat) + limit_events(site, retreat)
    present = {(event.hazard.kind, event.hazard.arm) for event in events if not event.time}
    for event in events:
        hazard = event.hazard
        eases = hazard.kind.value == "flashover_risk" and any(kind.is_fault for kind, _ in present)
        if event.time and not hazard.permitted and (hazard.kind, hazard.arm) not in present and not eases:
            raise PlanningError(f"no retreat was found that adds no hazard; it would have {hazard}")
