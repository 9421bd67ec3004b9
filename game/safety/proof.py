"""Proving a whole continuous motion clear."""

import numpy as np

from game.arrays import Floats
from game.kinematics.trajectory import Trajectory, standing
from game.safety.events import Event, Hazard
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.limits import limit_events
from game.safety.sweep_kernel import CLEAR, TOLERANCE, Checks, Survey, walk
from game.safety.worksite import Worksite

SPARE = 2 * TOLERANCE
"""Kept beyond every requirement, so that a proved motion is still clear when it is judged from 125 Hz samples."""
NO_SURVEY = Survey(np.empty((0, 0)), np.empty((0, 0)))


def first_approach(
    site: Worksite, trajectory: Trajectory, spare: float = SPARE, checks: Checks | None = None
) -> float | None:
    """Return the time at which a gap first comes within `spare` of its requirement; None proves that none does."""
    time = walk(
        site.geometry.scene, checks or site.checks, NO_SURVEY, trajectory.times, trajectory.coefficients, 0.0, spare
    )
    return None if time == CLEAR else time


def first_hazard(site: Worksite, trajectory: Trajectory, spare: float = SPARE) -> Event | None:
    """Return the first thing that keeps a motion from being proved clear, or None, which is the proof."""
    events = limit_events(site, trajectory)[:1]
    time = first_approach(site, trajectory, spare)
    if time is not None:
        # The walk stopped here, so the slightly wider tolerance always finds what stopped it.
        events.append(Event(time, hazards_at(Instant(site, trajectory.position(time)), spare + 2 * TOLERANCE)[0]))
    return min(events, key=lambda event: event.time or 0.0, default=None)


def is_clear(site: Worksite, trajectory: Trajectory) -> bool:
    """Like `first_hazard`, without the cost of explaining a refusal."""
    return first_approach(site, trajectory) is None and not limit_events(site, trajectory)


def hazard_standing_at(site: Worksite, q: Floats) -> Hazard | None:
    """Return the worst reason why the arms may not stand at `q`."""
    event = first_hazard(site, standing(q))
    return event.hazard if event else None
