"""The worst moment of each hazard, and pictures of it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.recording.playback import Playback
from game.reports.diagram import diagram
from game.reports.figures import data_address, embedded
from game.safety.events import Event, Gap, Hazard
from game.view.engine import NoDisplayError
from game.view.markers import route
from game.view.replay.filming import photographs

MOST_PICTURED = 30
_LOOKS = 25


@dataclass(eq=False)
class Incident:
    event: Event
    snapshot: Snapshot
    hazard: Hazard
    """As it was in the snapshot."""
    others: list[Event] = field(default_factory=list)
    """Milder ones that hold at the same moment."""
    picture: str | None = None
    """None where there is no OpenGL."""

    @property
    def gaps(self) -> tuple[Gap, ...]:
        return self.hazard.path

    @property
    def route(self) -> Floats:
        return np.reshape(list(route(self.snapshot, self.hazard)) if self.gaps else [], (-1, 3))

    @property
    def diagram(self) -> str:
        return embedded(diagram(self.snapshot, self.gaps, self.route))


def pictured(hazards: Sequence[Event], playback: Playback) -> list[Incident]:
    """Return the worst first. A hazard shares the picture of a worse one that it is in, unless it is another fault."""
    incidents: list[Incident] = []
    for event in sorted(hazards, key=lambda event: event.hazard.rank, reverse=True):
        if shared := next((incident for incident in incidents if _shows(incident, event)), None):
            shared.others.append(event)
        elif len(incidents) < MOST_PICTURED:
            incidents.append(_at_its_worst(event, playback))
    with suppress(NoDisplayError):
        images = photographs([(incident.snapshot, incident.route) for incident in incidents])
        for incident, image in zip(incidents, images, strict=True):
            incident.picture = data_address(image, "jpeg")
    return incidents


def _shows(incident: Incident, event: Event) -> bool:
    holds = (event.time or 0.0) <= incident.snapshot.time <= (event.until or 0.0)
    return holds and not (event.hazard.kind.is_fault and event.hazard.cause != incident.hazard.cause)


def _at_its_worst(event: Event, playback: Playback) -> Incident:
    times = np.unique(np.linspace(event.time or 0.0, event.until or 0.0, _LOOKS))
    moments = [playback.snapshot(time) for time in times.tolist()]
    seen = [(moment, hazard) for moment in moments for hazard in moment.hazards if hazard.key == event.hazard.key]
    return Incident(event, *max(seen, key=lambda pair: pair[1].rank, default=(moments[0], event.hazard)))
