"""Which arms and parts light up, in which colour, and with which words."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.kinematics.arm import LINK_NAMES
from game.safety.events import Hazard, Kind
from game.safety.solids import arm_conductor
from game.safety.worksite import Worksite
from game.scenario.parts import Potential
from game.view import theme
from game.view.labels import Label
from game.view.wording import limb_name, say

LINGER = 2.0
"""Seconds for which a hazard is shown from its beginning, however soon it ends."""
_TOUCHING = (Kind.CONTACT, Kind.COLLISION, Kind.EARTH_FAULT, Kind.PHASE_FAULT)


@dataclass(frozen=True, eq=False)
class Touch:
    arm: str | None
    link: str
    part: str
    potential: Potential
    point: Floats
    permitted: bool


@dataclass
class Highlight:
    parts: dict[str, str] = field(default_factory=dict)
    arms: dict[int, str] = field(default_factory=dict)
    labels: list[Label] = field(default_factory=list)


class RecentHazards:
    """Keeps a touch between two frames in sight for long enough to be noticed."""

    def __init__(self) -> None:
        self._begun: dict[object, tuple[float, Hazard]] = {}

    def update(self, snapshot: Snapshot) -> list[Hazard]:
        """Return the present and the recent hazards, the worst first."""
        self._begun = {key: entry for key, entry in self._begun.items() if 0 <= snapshot.time - entry[0] < LINGER}
        self._begun |= {event.hazard.key: (snapshot.time, event.hazard) for event in snapshot.new_events}
        hazards = {key: hazard for key, (_, hazard) in self._begun.items()}
        hazards |= {hazard.key: hazard for hazard in snapshot.hazards}
        return sorted(hazards.values(), key=lambda hazard: hazard.rank, reverse=True)


def traversed(site: Worksite, pairs: Mapping[tuple[int, int], Floats]) -> list[Touch]:
    return [
        Touch(
            site.arms[site.solids[limb].arm or 0].name,
            site.solids[limb].link,
            site.solids[target].part,
            site.circuit.potentials[target],
            point,
            bool(site.requirements.permitted[limb, target]),
        )
        for (limb, target), point in pairs.items()
    ]


def reported(hazards: Iterable[Hazard]) -> list[Touch]:
    return [
        Touch(gap.arm, gap.link, gap.part, gap.potential, gap.on_part, hazard.permitted)
        for hazard in hazards
        if hazard.kind in _TOUCHING
        for gap in hazard.path
    ]


def highlight(site: Worksite, touches: Iterable[Touch]) -> Highlight:
    """A phase's colour wins over any other. A permitted touch of something dead gets only its label."""
    result, labelled = Highlight(), set()
    for touch in sorted(touches, key=lambda touch: (not touch.potential.is_live, touch.permitted, touch.potential)):
        live, colour = touch.potential.is_live, theme.colour_of(touch.potential)
        limb = f"{touch.arm}.{touch.link}" if touch.link in LINK_NAMES else touch.link
        if live or not touch.permitted:
            result.parts.setdefault(touch.part, colour)
            result.parts.setdefault(limb, colour)
        if live and touch.arm is not None and _is_bonded(site, arm := site.scenario.arm_index(touch.arm), limb):
            result.arms.setdefault(arm, colour)
        if (touch.arm, touch.part) not in labelled:
            labelled.add((touch.arm, touch.part))
            result.labels.append(Label(_words(touch), touch.point, colour, live or not touch.permitted))
    return result


def _is_bonded(site: Worksite, arm: int, part: str) -> bool:
    """A rod keeps the arm behind it dead, and so unlit."""
    limbs = (limb for limb in site.geometry.limbs if limb.part == part)
    return all(limb.conductor == arm_conductor(site.scenario, arm) for limb in limbs)


def _words(touch: Touch) -> str:
    if touch.potential is Potential.LIVE:
        what = say("LIVE")
    elif touch.potential.is_live:
        what = say("PHASE {phase}", phase=touch.potential)
    elif touch.potential is Potential.EARTH:
        what = say("EARTH")
    else:
        what = say("TOUCH") if touch.permitted else say("COLLISION")
    names = {"what": what, "limb": limb_name(touch.arm, touch.link), "part": touch.part}
    if touch.permitted:
        return say("{what}: {limb} on {part}, permitted", **names)
    return say("{what}: {limb} on {part}", **names)
