"""The verdict on a motion that comes as rows of joints."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from game.arrays import Floats
from game.kinematics.trajectory import linear, standing
from game.safety.events import Event
from game.safety.monitor import Monitor
from game.safety.worksite import Worksite

ROWS_AT_ONCE = 4000

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Stretch:
    """Rows during which the site stays as it is. Joints move linearly between them."""

    site: Worksite
    times: Floats
    q: Floats
    continues: bool
    """The first row repeats the last one of the stretch before."""


@dataclass(frozen=True)
class Verdict:
    events: Sequence[Event]
    least_gap: float
    unjudged: Sequence[Span] = ()
    """Times at which a recording is damaged, or an arm was silent. What cannot be proved clear is not clear."""

    @property
    def hazards(self) -> list[Event]:
        return [event for event in self.events if not event.hazard.permitted]

    @property
    def clear(self) -> bool:
        return not self.hazards and not self.unjudged

    def as_json(self) -> dict[str, object]:
        return {
            "verdict": "clear" if self.clear else "hazard",
            "min_gap_m": float(self.least_gap) if math.isfinite(self.least_gap) else None,
            "events": [event.as_json() for event in self.events],
        }

    def without_times(self) -> "Verdict":
        return replace(self, events=[replace(event, time=None, until=None) for event in self.events])


def judge(stretches: Iterable[Stretch], with_speeds: bool = True) -> Verdict:
    monitor: Monitor | None = None
    for stretch in stretches:
        if monitor is None:
            monitor = Monitor(stretch.site)
        elif stretch.site is not monitor.site or not stretch.continues:
            monitor.change_site(stretch.site)
        start = float(stretch.times[0])
        motion = linear(stretch.q, stretch.times - start) if len(stretch.q) > 1 else standing(stretch.q[0])
        monitor.follow(motion, start, with_speeds)
    if monitor is None:
        return Verdict([], math.inf)
    return Verdict(sorted(monitor.events, key=lambda event: event.time or 0.0), monitor.least_gap)
