"""Judging what the arms really did, step by step."""

from game.arrays import Floats
from game.kinematics.trajectory import linear, standing
from game.safety.events import Event
from game.safety.monitor import Monitor
from game.safety.worksite import Worksite


class Watch:
    """Collects the core's steps and hands them to a monitor in batches."""

    def __init__(self, site: Worksite, q: Floats, judge_speeds: bool) -> None:
        self.monitor = Monitor(site)
        self._judge_speeds = judge_speeds
        self._times, self._rows = [0.0], [q]
        self._reported = 0

    def add(self, time: float, q: Floats) -> None:
        self._times.append(time)
        self._rows.append(q)

    def change_site(self, site: Worksite) -> None:
        self._judge()
        self.monitor.change_site(site)

    def jump(self, site: Worksite, q: Floats) -> None:
        """Go on from somewhere else, with no motion in between."""
        self.change_site(site)
        self._rows = [q]

    def new_events(self) -> list[Event]:
        """Judge the steps so far, and return the events that began since the last call."""
        self._judge()
        events, self._reported = self.monitor.events[self._reported :], len(self.monitor.events)
        return events

    def _judge(self) -> None:
        motion = linear(self._rows, self._times) if len(self._rows) > 1 else standing(self._rows[0])
        self.monitor.follow(motion, self._times[0], self._judge_speeds)
        self._times, self._rows = self._times[-1:], self._rows[-1:]
