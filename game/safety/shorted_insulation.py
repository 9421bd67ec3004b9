"""Metal that lies against a rod or the boom, and so shortens its insulation."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from game.safety.events import Hazard, Kind
from game.safety.instant import Instant
from game.safety.measuring import capsule_gaps
from game.safety.potentials import differ
from game.safety.solids import ROBOT, Role, Solid, arm_conductor
from game.safety.worksite import Worksite
from game.scenario.catalogue import HEAD
from game.scenario.parts import Potential
from game.scenario.shapes import Capsule

_STATIONS = 400


def shorted_insulation(instant: Instant, pairs: list[tuple[int, int]], tolerance: float) -> Iterator[Hazard]:
    """Yield a breach for each rod or boom that the touching pairs leave too little insulation."""
    site = instant.site
    touches: dict[int, list[tuple[int, int]]] = {}
    for pair in pairs:
        for insulation, other in (pair, pair[::-1]):
            is_insulation = site.solids[insulation].role in (Role.ROD, Role.INSULATED_BOOM)
            touching = instant.gaps[pair] < site.requirements.touch[pair] + tolerance
            if is_insulation and touching and site.solids[other].is_metal and not site.requirements.permitted[pair]:
                touches.setdefault(insulation, []).append(pair)
    for insulation, its_pairs in touches.items():
        solid, rules = site.solids[insulation], site.scenario.rules
        required = rules.rod_insulation if solid.role is Role.ROD else rules.boom_insulation
        left = _effective_length(instant, insulation, its_pairs, tolerance)
        if left < required:
            gaps = tuple(instant.gap(*pair, site.requirements.touch[pair]) for pair in its_pairs)
            metal = site.solids[sum(its_pairs[0]) - insulation].part
            arm = None if solid.arm is None else site.arms[solid.arm].name
            cause = f"{metal} shorts out insulation of the {solid.part}"
            yield Hazard(Kind.BREACH, arm, solid.link, metal, left, required, cause, gaps)


def _effective_length(instant: Instant, insulation: int, pairs: list[tuple[int, int]], tolerance: float) -> float:
    """Return the least untouched length between two potentials along it, or else between its two ends."""
    site = instant.site
    shape = site.geometry.limb_at(insulation, instant.limb_ends)
    stations = np.linspace(shape.start, shape.end, _STATIONS)
    others = [sum(pair) - insulation for pair in pairs]
    gaps = capsule_gaps(
        [Capsule(point, point, shape.radius) for point in stations],
        [site.geometry.shape_at(other, instant.limb_ends) for other in others],
    )
    reach = np.array([site.requirements.touch[pair] for pair in pairs]) + tolerance
    touched = gaps <= np.maximum(reach, gaps.min(axis=0))
    clear_up_to = np.cumsum(~touched.any(axis=1)) * np.linalg.norm(shape.end - shape.start) / _STATIONS
    inner, outer = _end_potentials(site, site.solids[insulation])
    terminals = [(0.0, inner), (clear_up_to[-1], outer)]
    terminals += [
        (clear_up_to[touched[:, k].argmax()], site.requirements.assumed[other]) for k, other in enumerate(others)
    ]
    spans = [abs(at - other_at) for (at, one), (other_at, other) in combinations(terminals, 2) if differ(one, other)]
    return float(min([clear_up_to[-1], *spans]))


def _end_potentials(site: Worksite, insulation: Solid) -> tuple[Potential, Potential]:
    assumed = {
        solid.conductor: potential
        for solid, potential in zip(site.solids, site.requirements.assumed, strict=True)
        if solid.is_metal
    }
    if insulation.arm is None:
        return Potential.EARTH, assumed[ROBOT]
    return assumed[arm_conductor(site.scenario, insulation.arm)], assumed[insulation.part, HEAD]
