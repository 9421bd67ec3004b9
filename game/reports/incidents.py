"""The worst moment of each hazard, and pictures of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.recording.playback import Playback
from game.reports.figures import data_address
from game.safety.events import Event, Gap, Hazard
from game.view.engine import NoDisplayError
from game.view.markers import route
from game.view.replay.filming import photographs

_LOOKS = 25


@dataclass(frozen=True, eq=False)
class Incident:
    event: Event
    snapshot: Snapshot
    hazard: Hazard
    """As it was in the snapshot."""

    @classmethod
    def at_its_worst(cls, event: Event, playback: Playback) -> "Incident":
        begin = event.time or 0.0
        moments = [
            playback.snapshot(time) for time in np.unique(np.linspace(begin, event.until or begin, _LOOKS)).tolist()
        ]
        seen = [
            cls(event, moment, each) for moment in moments for each in moment.hazards if each.key == event.hazard.key
        ]
        return max(seen, key=lambda incident: incident.hazard.rank, default=cls(event, moments[0], event.hazard))

    @property
    def gaps(self) -> tuple[Gap, ...]:
        return self.hazard.path

    @property
    def route(self) -> Floats:
        return np.reshape(list(route(self.snapshot, self.hazard)) if self.gaps else [], (-1, 3))


def pictures_of(incidents: Sequence[Incident]) -> list[str | None]:
    """Each is None where there is no OpenGL."""
    try:
        moments = [(incident.snapshot, incident.route) for incident in incidents]
        return [data_address(image, "jpeg") for image in photographs(moments)] if moments else []
    except NoDisplayError:
        return [None] * len(incidents)
