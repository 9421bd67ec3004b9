"""Paths from a phase, through the robot, to a second potential: closed ones, and ones that an arc could close."""

import heapq
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from game.safety.events import Hazard, Kind
from game.safety.instant import Instant
from game.safety.potentials import is_fault
from game.safety.solids import Conductor, Role
from game.safety.worksite import Worksite
from game.scenario.layout import Standing
from game.scenario.parts import Potential

Node = Potential | Conductor
"""All metal at a fixed potential is one node. Each floating net is a node of its own."""
_PHASES = [potential for potential in Potential if potential.is_live]


class _Hop(NamedTuple):
    start: int
    end: int
    """Both are solids."""
    gap: float
    air: float
    """What is left of the gap once the margin is taken off."""


_Hops = dict[Node, tuple[_Hop, ...]]


def fault_paths(instant: Instant, tolerance: float) -> Iterator[Hazard]:
    """Yield the shortest path between each two potentials, if it is shorter than their flashover distance."""
    site, rules = instant.site, instant.site.scenario.rules
    hops = []
    for pair in instant.pairs_within(site.requirements.arc_range, tolerance):
        gap = float(instant.gaps[pair])
        hops.append(_Hop(*pair, gap, max(gap - site.requirements.margins[pair] - tolerance, 0.0)))
    onward = _by_node(site, hops, _installed_hops(site))
    for phase in [phase for phase in _PHASES if phase in onward]:
        for end, air, path in _shortest_paths(site, onward, phase):
            distance = rules.flashover_to_phase if end.is_live else rules.flashover_to_earth
            # A single open gap is already reported as that pair's own hazard.
            if (air == 0 or (air < distance and len(path) > 1)) and not (end.is_live and end < phase):
                yield _as_hazard(instant, path, end, air, distance)


@lru_cache(maxsize=4)
def _installed_hops(site: Worksite) -> _Hops:
    return _by_node(site, [_Hop(one, other, gap, gap) for one, other, gap in site.circuit.air_gaps], {})


def _by_node(site: Worksite, hops: list[_Hop], known: _Hops) -> _Hops:
    """Return the hops that leave each node: the known ones, and these, which go both ways."""
    onward = dict(known)
    for hop in hops:
        for way in (hop, _Hop(hop.end, hop.start, hop.gap, hop.air)):
            node = _node(site, way.start)
            onward[node] = (*onward.get(node, ()), way)
    return onward


def _node(site: Worksite, solid: int) -> Node:
    potential = site.circuit.potentials[solid]
    return site.circuit.nets[solid] if potential is Potential.FLOATING else potential


def _shortest_paths(
    site: Worksite, onward: _Hops, phase: Potential
) -> Iterator[tuple[Potential, float, tuple[_Hop, ...]]]:
    """Search outwards from a phase. A path counts only once it has crossed a gap to the robot."""
    limbs, order = len(site.geometry.limbs), count(1)
    waiting: list[tuple[float, float, int, Node, bool, tuple[_Hop, ...]]] = [(0.0, 0.0, 0, phase, False, ())]
    reached = set()
    while waiting:
        air, gaps, _, node, by_robot, path = heapq.heappop(waiting)
        if (node, by_robot) in reached:
            continue
        reached.add((node, by_robot))
        if path and isinstance(node, Potential):
            if by_robot and is_fault(phase, node):
                yield node, air, path
            continue
        visited = {_node(site, hop.start) for hop in path} | {node}
        for hop in onward[node]:
            if (after := _node(site, hop.end)) not in visited:
                crossed = by_robot or min(hop.start, hop.end) < limbs
                heapq.heappush(waiting, (air + hop.air, gaps + hop.gap, next(order), after, crossed, (*path, hop)))


def _as_hazard(instant: Instant, path: tuple[_Hop, ...], end: Potential, air: float, distance: float) -> Hazard:
    site = instant.site
    pairs = [sorted(hop[:2]) for hop in path if min(hop[:2]) < len(instant.gaps)]
    pairs = [pair[::-1] if pair[1] < len(instant.gaps) else pair for pair in pairs]
    gaps = tuple(instant.gap(limb, target, site.requirements.margins[limb, target]) for limb, target in pairs)
    first = gaps[0]
    ends = " and ".join(_described(site, solid) for solid in (path[0].start, path[-1].end))
    if air > 0:
        total = sum(max(hop.gap, 0.0) for hop in path)
        required = distance + sum(gap.required for gap in gaps)
        cause = f"{_bridge(site, pairs)} lies between {ends}, with gaps in series"
        return Hazard(Kind.FLASHOVER_RISK, first.arm, first.link, first.part, total, required, cause, gaps)
    kind = Kind.EARTH_FAULT if end is Potential.EARTH else Kind.PHASE_FAULT
    cause = f"{_bridge(site, pairs)} bridges {ends}"
    return Hazard(kind, first.arm, first.link, first.part, first.metres, first.required, cause, gaps)


def _described(site: Worksite, solid: int) -> str:
    potential = site.circuit.potentials[solid]
    names = {Potential.EARTH: "earth", Potential.LIVE: "taken as live"}
    label = names.get(potential, f"phase {potential}" if potential.is_live else "switched off")
    is_site = site.solids[solid].role is Role.INSTALLED
    return f"{site.solids[solid].part} ({label})" if is_site else label


def _bridge(site: Worksite, pairs: list[list[int]]) -> str:
    """Say what carries the current."""
    solids = [site.solids[index] for pair in pairs for index in pair if index < len(site.geometry.limbs)]
    arms = sorted({site.arms[solid.arm].name for solid in solids if solid.arm is not None})
    parts = {solid.part for solid in solids}
    if len(arms) > 1:
        return f"the robot, from its {arms[0]} arm to its {arms[1]} arm,"
    if len(parts) == 1 and solids[0].standing in (Standing.HELD, Standing.LOOSE):
        return f"the {solids[0].standing.name.lower()} {solids[0].part}"
    return f"the {arms[0]} arm" if arms else f"the {solids[0].part}"
