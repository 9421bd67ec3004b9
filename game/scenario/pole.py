"""A pole by its dimensions. It stands at the origin, and its line runs along Y."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from game.kinematics.frames import pose
from game.scenario import dimensions as size
from game.scenario import equipment
from game.scenario.bays import add_arrester, add_disconnector
from game.scenario.conductors import Conductor, conductors_of
from game.scenario.files import PlacedError
from game.scenario.inventory import Inventory
from game.scenario.parts import Finish, Part, Potential
from game.scenario.pole_schema import PoleSpec

_ARRESTERS_DOWN, _DISCONNECTORS_DOWN, _CROTCH_DOWN = 0.35, 1.05, 2.7
"""From the lowest crossarm that carries a conductor."""
_OVERHANG = 0.05
_LEAST_AIR = 0.12


def add_pole(site: Inventory, spec: PoleSpec) -> None:
    conductors = conductors_of(spec)
    lowest = min(each.crossarm_at or math.inf for each in conductors)
    _check_room(spec, conductors, lowest)
    for prefix, y in (("previous-", -spec.span), ("next-", spec.span), ("", 0.0)):
        site.parts += [part.moved(pose((0, y, 0))) for part in _support(prefix, spec, conductors)]
    arresters, disconnectors = (
        [each for each in conductors if each.phase in spec.fitted_with(kind)] for kind in ("arresters", "disconnectors")
    )
    arresters_at, disconnectors_at = lowest - _ARRESTERS_DOWN, lowest - _DISCONNECTORS_DOWN
    standoff = size.Crossarm.STANDOFF

    def down_the_pole(top: float, side: int, clear: float, count: int) -> list[tuple[float, float, float]]:
        rise = spec.height - size.Pole.HEIGHT
        return [(0, side * (size.Pole.radius(z - rise) + clear), z) for z in np.linspace(top, 0, count)]

    cable = down_the_pole(lowest - _CROTCH_DOWN, 1, 0.035, 5)
    crotch = np.subtract(down_the_pole(cable[0][2] + 0.4, 1, 0.035, 1)[0], (0, 0, 0.4))
    if arresters:
        wire = down_the_pole(arresters_at, -1, 0.008, 6)
        site.parts += [
            equipment.crossarm("arrester-crossarm", _ends(arresters)).moved(pose((0, -standoff, arresters_at))),
            equipment.strand("earth-wire", wire, 0.006, Potential.EARTH, Finish.EARTH_CABLE),
        ]
    if disconnectors:
        (low, high), turned = _ends(disconnectors), pose((0, standoff, disconnectors_at), (0, 0, math.pi))
        site.parts += [
            equipment.crossarm("disconnector-crossarm", (-high, -low)).moved(turned),
            equipment.strand("cable", cable, 0.035, Potential.EARTH, Finish.CABLE),
        ]
    for each in conductors:
        finish = Finish.CABLE if spec.sheathed else Finish.ALUMINIUM
        line = equipment.strand(each.name, each.points(), spec.conductor_radius, Potential(each.phase), finish)
        site.parts.append(replace(line, origin=pose(each.support)))
        if each in arresters:
            add_arrester(site, each.phase.lower(), each, arresters_at)
        if each in disconnectors:
            add_disconnector(site, each.phase.lower(), each, disconnectors_at, crotch)
    site.open_switches |= {f"blade-{phase.lower()}" for phase in spec.open_disconnectors}


def _ends(conductors: Sequence[Conductor]) -> tuple[float, float]:
    across = [each.described[0] for each in conductors]
    return min(across) - _OVERHANG, max(across) + _OVERHANG


def _support(prefix: str, spec: PoleSpec, conductors: Sequence[Conductor]) -> list[Part]:
    """Return a pole with its crossarms and insulators."""
    parts = [equipment.pole(f"{prefix}pole", spec.height)]
    levels = sorted({each.crossarm_at for each in conductors if each.crossarm_at}, reverse=True)
    for number, level in enumerate(levels, start=1):
        name = f"{prefix}crossarm" + (f"-{number}" if number > 1 else "")
        ends = _ends([each for each in conductors if each.crossarm_at == level])
        parts.append(equipment.crossarm(name, ends).moved(pose((0, -size.Crossarm.STANDOFF, level))))
    if any(each.crossarm_at is None for each in conductors):
        parts.append(equipment.top_bracket(f"{prefix}top-bracket").moved(pose((0, 0, spec.height))))
    for each in conductors:
        foot = pose(each.support - (0, 0, size.Insulator.HEIGHT))
        parts.append(equipment.insulator(f"{prefix}insulator-{each.phase.lower()}").moved(foot))
    return parts


def _check_room(spec: PoleSpec, conductors: Sequence[Conductor], lowest: float) -> None:
    """Refuse dimensions that would run a conductor or a lead through something else."""
    if lowest - _CROTCH_DOWN < 1:
        raise PlacedError(("pole", "height"), f"leaves the lowest crossarm only {lowest:.1f} m above the ground")
    for each in conductors:
        if abs(each.described[0]) < 0.2 and each.described[2] < spec.height + _LEAST_AIR:
            raise PlacedError(("pole", "crossarm_drop"), f"puts phase {each.phase} against the pole")
    for upper, lower in permutations(conductors, 2):
        if abs(upper.described[0] - lower.described[0]) > 0.2 or upper.described[2] < lower.described[2]:
            continue
        if upper.described[2] - lower.described[2] < size.Insulator.HEIGHT + size.Crossarm.FLANGE + _LEAST_AIR:
            raise PlacedError(("pole", "spacing"), f"puts phase {lower.phase} against the crossarm above it")
        for kind in ("arresters", "disconnectors"):
            if upper.phase in spec.fitted_with(kind):
                problem = f"the lead from phase {upper.phase} would cross phase {lower.phase}, which runs below it"
                raise PlacedError(("pole", kind), f"{problem}; place this one under 'equipment'")
