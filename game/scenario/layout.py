"""Where every part is in a given state of the site."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose
from game.scenario import dimensions as size
from game.scenario.catalogue import METAL, coupler, lead_clamp
from game.scenario.movables import Dropped, Held, Lead, Mounted, Seated, SiteState, Switch
from game.scenario.parts import Look, Part, Piece
from game.scenario.scenario import Scenario
from game.scenario.shapes import Capsule, capsule
from game.scenario.wind import swept_conductors, swing_angle

COUPLER = "coupler"
_FLANGE_T_COUPLER = pose((0, 0, size.Coupler.LENGTH))
_LEAST_FALL = 2.0
"""Arms with no height under them still lose what they drop."""
_FAN = 8


class Standing(Enum):
    """How a part belongs to the site."""

    INSTALLED = auto()
    PLATFORM = auto()
    """The platform, the boom, and what is stowed on them."""
    TOOL = auto()
    HELD = auto()
    LOOSE = auto()


@dataclass(frozen=True, eq=False)
class Placement:
    """A part, or some of it. A lead that is held at one end has two placements."""

    part: Part
    standing: Standing
    carrier: int | None = None
    """The arm in whose flange frame `part` is given; None for the world."""
    tether: tuple[Floats, Floats] | None = None
    """A held lead runs from the first point, in the world, to the second, in the flange frame."""
    sweep: tuple[Capsule, ...] = ()
    """All the room that a loose lead can swing through."""
    lead: Lead | None = None


def flange_T_tip(scenario: Scenario, state: SiteState, arm: int) -> Floats:
    """Return the tool's tip; with no tool, the coupler's face; with no coupler, the flange."""
    if not scenario.arms[arm].has_coupler:
        return np.eye(4)
    tool = state.tool_of(arm)
    tip = scenario.inventory.items[tool].tip if tool else None
    return _FLANGE_T_COUPLER if tip is None else _FLANGE_T_COUPLER @ tip


def frame_of(scenario: Scenario, state: SiteState, thing: str) -> tuple[Floats, Standing, int | None]:
    """Return the pose of an item or a clamp, how it stands, and the arm whose flange that pose is relative to."""
    match state.places[thing]:
        case Seated(name):
            seat = scenario.inventory.seats[name]
            return seat.pose, Standing.PLATFORM if seat.on_platform else Standing.INSTALLED, None
        case Mounted(arm):
            return _FLANGE_T_COUPLER, Standing.TOOL, arm
        case Held(arm, tip_T_thing):
            return flange_T_tip(scenario, state, arm) @ tip_T_thing, Standing.HELD, arm
        case Dropped(x, y):
            ground = min(0.0, *(arm.world_T_base[2, 3] - _LEAST_FALL for arm in scenario.arms))
            return pose((x, y, ground + 0.05), (0, math.pi / 2, 0)), Standing.INSTALLED, None
    return np.eye(4), Standing.LOOSE, None


def lay_out(scenario: Scenario, state: SiteState) -> list[Placement]:
    """Place everything but the arms' own links."""
    site, swept = scenario.inventory, swept_conductors(scenario, state.wind) if state.wind else {}
    placements = [Placement(swept.get(part.name, part), Standing.INSTALLED) for part in site.parts]
    placements += [Placement(part, Standing.PLATFORM) for part in site.platform]
    for name, switch in site.switches.items():
        at_rest = switch.open if name in state.open_switches else switch.closed
        placements.append(Placement(_fanned(switch) if name in state.swinging else at_rest, Standing.INSTALLED))
    for name in sorted(state.stripped & site.seats.keys()):
        bared = Part(f"{name}.bared", (), (Look("bared-conductor", site.seats[name].pose),))
        placements.append(Placement(bared, Standing.INSTALLED))
    for index, arm in enumerate(scenario.arms):
        if arm.has_coupler:
            placements.append(Placement(coupler(f"{arm.name}-{COUPLER}"), Standing.TOOL, index))
    for name, item in site.items.items():
        frame, standing, carrier = frame_of(scenario, state, name)
        placements.append(Placement(item.part.moved(frame), standing, carrier))
    for lead in site.leads:
        placements += _lay_out_lead(scenario, state, lead)
    return placements


def _fanned(switch: Switch) -> Part:
    """Return a closed blade that also fills its whole arc."""
    pieces, pitch = list(switch.closed.pieces), switch.angle / _FAN
    for piece in switch.closed.pieces:
        start, end, radius = piece.shape.axis()
        grown = Capsule(start, end, radius + math.dist(end, switch.hinge[:3, 3]) * 2 * math.sin(pitch / 4))
        turns = (switch.turned((place + 0.5) * pitch) for place in range(_FAN))
        pieces += [replace(piece, shape=grown.moved(turn), finish=None) for turn in turns]
    return replace(switch.closed, pieces=tuple(pieces))


def _lay_out_lead(scenario: Scenario, state: SiteState, lead: Lead) -> Iterator[Placement]:
    clamp = Part(lead.name, (lead_clamp(),), (Look("lead-clamp"),))
    ends = sorted((frame_of(scenario, state, end) for end in lead.ends), key=lambda end: end[1].value)
    (fixed, anchored, _), (other, standing, carrier) = ends
    anchor = fixed[:3, 3]

    def wire_to(point: Floats) -> Part:
        return Part(lead.name, (Piece(capsule(anchor, point, size.Lead.RADIUS), METAL, finish=lead.finish),))

    yield Placement(clamp.moved(fixed), anchored, lead=lead)
    if standing is Standing.LOOSE:
        hanging = wire_to(anchor - (0, 0, lead.length))
        yield Placement(hanging, standing, sweep=_swing(anchor, lead, state.wind), lead=lead)
    elif standing is Standing.HELD:
        yield Placement(clamp.moved(other), standing, carrier, (anchor, other[:3, 3]), lead=lead)
    else:
        yield Placement(clamp.moved(other), standing, lead=lead)
        yield Placement(wire_to(other[:3, 3]), standing, lead=lead)


def _swing(anchor: Floats, lead: Lead, wind: float) -> tuple[Capsule, ...]:
    """Enclose a cone with a round bottom. Each ball holds every point at one distance from the anchor."""
    down = np.array([0, 0, -math.cos(lead.swing)])
    still = [
        capsule(near * down, far * down, far * math.sin(lead.swing) + size.Lead.CLAMP_RADIUS)
        for near, far in pairwise(np.linspace(0, lead.length, 9))
    ]
    return tuple((_leaning(shape, swing_angle(wind)) if wind else shape).moved(pose(anchor)) for shape in still)


def _leaning(shape: Capsule, angle: float) -> Capsule:
    """Enclose a capsule that hangs beneath the origin, as the wind leans it either way across the line."""
    depth, half = -(shape.start[2] + shape.end[2]) / 2, (shape.start[2] - shape.end[2]) / 2
    out, bulge = depth * math.sin(angle), depth * (1 - math.cos(angle)) / 2
    return capsule((-out, 0, bulge - depth), (out, 0, bulge - depth), shape.radius + half + bulge)
