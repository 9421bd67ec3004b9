"""The standard pole: three phases in a triangle, with arresters on its -Y side and disconnectors on its +Y side.

The pole stands at the origin, the line runs along Y, and phase A is on the +X side.
"""

import math
from dataclasses import dataclass

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along, transformed, unit
from game.scenario import dimensions as size
from game.scenario import equipment
from game.scenario.catalogue import KINDS, METAL
from game.scenario.inventory import Inventory
from game.scenario.movables import Lead, Seat, Seated, Switch
from game.scenario.parts import Finish, Potential
from game.scenario.schema import PoleSpec

_CROSSARM_AT, _ARRESTERS_AT, _DISCONNECTORS_AT, _CABLE_AT = 9.5, 9.15, 8.45, 7.2
_PHASE_X = {"A": 0.7, "B": 0.0, "C": -0.7}
_TO_TOP = size.Crossarm.FLANGE / 2
_STIRRUP_Y, _TAP_Y = -1.4, 0.7
_STANDOFFS_AT = {"inner": 0.78, "outer": 0.97}
_UP = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class _Conductor:
    """A parabola on each side of its insulator, in straight pieces. They are short near the pole, where it matters."""

    support: Floats
    spec: PoleSpec

    def points(self) -> list[Floats]:
        span = self.spec.span
        out = np.r_[0:6:2, np.linspace(6, span, 9)]
        along = np.r_[-out[:0:-1], out]
        drop = 4 * self.spec.sag * np.abs(along) / span * (1 - np.abs(along) / span)
        return list(self.support + np.column_stack([0 * along, along, -drop]))

    def pose_at(self, y: float) -> Floats:
        _, along, height = np.transpose(self.points())
        z, ahead = np.interp([y, y + 1e-3], along, height)
        return pose((self.support[0], y, z), (math.atan2(ahead - z, 1e-3), 0, 0))


def add_pole(site: Inventory, spec: PoleSpec) -> None:
    for prefix, y in (("previous-", -spec.span), ("next-", spec.span)):
        _add_support(site, prefix, y)
    supports = _add_support(site, "", 0.0)
    standoff = size.Crossarm.STANDOFF
    site.parts += [
        equipment.crossarm("arrester-crossarm").moved(pose((0, -standoff, _ARRESTERS_AT))),
        equipment.crossarm("disconnector-crossarm").moved(pose((0, standoff, _DISCONNECTORS_AT), (0, 0, math.pi))),
    ]
    down_the_pole = [(0, size.Pole.radius(z) + 0.035, z) for z in np.linspace(_CABLE_AT - 0.4, 0, 5)]
    site.parts.append(equipment.strand("cable", down_the_pole, 0.035, Potential.EARTH, Finish.CABLE))
    down_the_pole = [(0, -size.Pole.radius(z) - 0.008, z) for z in np.linspace(_ARRESTERS_AT, 0, 6)]
    site.parts.append(equipment.strand("earth-wire", down_the_pole, 0.006, Potential.EARTH, Finish.EARTH_CABLE))
    for phase, support in supports.items():
        conductor, letter = _Conductor(support, spec), phase.lower()
        site.parts.append(
            equipment.strand(
                f"wire-{letter}", conductor.points(), size.Conductor.RADIUS, Potential(phase), Finish.ALUMINIUM
            )
        )
        _add_arrester(site, letter, conductor)
        _add_disconnector(site, letter, conductor)
    site.open_switches |= {f"blade-{phase.lower()}" for phase in spec.open_disconnectors}


def _add_support(site: Inventory, prefix: str, y: float) -> dict[str, Floats]:
    """Add a pole with its crossarm and insulators, and return where each conductor rests."""
    crossarm_y = y - size.Crossarm.STANDOFF
    site.parts += [
        equipment.pole(f"{prefix}pole").moved(pose((0, y, 0))),
        equipment.crossarm(f"{prefix}crossarm").moved(pose((0, crossarm_y, _CROSSARM_AT))),
        equipment.top_bracket(f"{prefix}top-bracket").moved(pose((0, y, size.Pole.HEIGHT))),
    ]
    supports = {}
    for phase, x in _PHASE_X.items():
        foot = (x, crossarm_y, _CROSSARM_AT + _TO_TOP) if x else (0, y, size.Pole.HEIGHT + size.TopBracket.HEIGHT)
        site.parts.append(equipment.insulator(f"{prefix}insulator-{phase.lower()}").moved(pose(foot)))
        supports[phase] = np.array(foot) + size.Insulator.HEIGHT * _UP
    return supports


def _add_arrester(site: Inventory, letter: str, conductor: _Conductor) -> None:
    """Add an arrester with its two leads, and every seat that changing it needs."""
    x = conductor.support[0]
    arrester, outrigger, stirrup = f"arrester-{letter}", f"outrigger-{letter}", f"stirrup-{letter}"
    mount = f"mount-{letter}"
    # Each phase is worked from its own side of the pole.
    yaw = math.pi if x < 0 else 0.0
    outward = pose(rpy=(0, 0, yaw))[:3, 0]
    root = np.array([x, -size.Crossarm.STANDOFF - _TO_TOP, _ARRESTERS_AT + _TO_TOP])
    foot = root - (0, size.Outrigger.ARRESTER_AT, 0)
    bail = conductor.pose_at(_STIRRUP_Y)
    site.parts += [equipment.outrigger(outrigger).moved(pose(root)), equipment.stirrup(stirrup).moved(bail)]

    def clamp_seat(name: str, point: Floats, rests_on: str, lift: Floats = outward) -> None:
        site.seats[name] = Seat(name, pose_along(point, -lift), rests_on, unit(lift))

    nut = pose_along(foot - (size.Outrigger.HEIGHT + 0.036) * _UP, _UP, -outward)
    site.seats[mount] = Seat(mount, pose(foot, (0, 0, yaw)), outrigger, _UP, nut)
    cover = conductor.pose_at(foot[1]) @ pose(rpy=(0, 0, yaw)) @ pose(rpy=(0, math.radians(15), 0))
    site.seats[f"cover-{letter}"] = Seat(f"cover-{letter}", cover, f"wire-{letter}", cover[:3, 0])
    clamp_seat(f"line-{letter}", transformed(bail, (0, 0, -size.Stirrup.DROP)), stirrup, 0.3 * outward - (0, 0.4, 0.87))
    clamp_seat(f"top-{letter}", foot + size.Arrester.HEIGHT * _UP, mount)
    clamp_seat(f"lug-{letter}", foot + size.Arrester.LUG_LENGTH * outward + size.Arrester.CAP_HEIGHT / 2 * _UP, mount)
    side = root + size.Outrigger.WIDTH / 2 * outward - size.Outrigger.HEIGHT / 2 * _UP
    clamp_seat(f"earth-{letter}", side - (0, 0.16, 0), outrigger)
    clamp_seat(f"earth-park-{letter}", side - (0, 0.36, 0), outrigger)
    for which, at in _STANDOFFS_AT.items():
        standoff, base = f"{which}-standoff-{letter}", root - (0, at, 0)
        site.parts.append(equipment.standoff(standoff).moved(pose(base)))
        lift = 0.35 * outward - (0, 0.7, 0.55) if which == "outer" else outward
        clamp_seat(f"{which}-park-{letter}", base + size.Standoff.HEIGHT * _UP + 0.02 * outward, standoff, lift)

    site.items[arrester] = KINDS["arrester"](arrester)
    site.places[arrester] = Seated(mount)
    for name, finish, ends in (
        (f"lead-{letter}", Finish.CABLE, {"line": f"line-{letter}", "arrester": f"top-{letter}"}),
        (f"earth-lead-{letter}", Finish.EARTH_CABLE, {"earth": f"earth-{letter}", "arrester": f"lug-{letter}"}),
    ):
        first, second = (site.seats[seat].pose[:3, 3] for seat in ends.values())
        near, far = (f"{name}.{end}" for end in ends)
        site.leads.append(Lead(name, (near, far), math.dist(first, second) + 0.15, math.radians(45), finish))
        site.places |= {f"{name}.{end}": Seated(seat) for end, seat in ends.items()}


def _add_disconnector(site: Inventory, letter: str, conductor: _Conductor) -> None:
    """Add a disconnector that feeds one core of the cable."""
    x, blade = conductor.support[0], f"blade-{letter}"
    base = pose((x, size.Crossarm.STANDOFF - _TO_TOP, _DISCONNECTORS_AT + _TO_TOP))
    site.switches[blade] = Switch(*(equipment.blade(blade, is_open).moved(base) for is_open in (False, True)))
    jaw, hinge = transformed(
        base, [(0, at, size.Disconnector.BLADE_AT) for at in (size.Disconnector.JAW_AT, size.Disconnector.HINGE_AT)]
    )
    crotch = np.array([0, size.Pole.radius(_CABLE_AT) + 0.035, _CABLE_AT - 0.4])
    tail = pose_along((0.35 * x, 0.4, _CABLE_AT), (0.7 * x, 0.5, 1))
    lug = transformed(tail, (0, 0, size.Termination.LENGTH))
    supply = [conductor.pose_at(_TAP_Y)[:3, 3], jaw + np.array([0, 0.02, 0.5]), jaw]
    load = [hinge, *(hinge + np.array([(0, 0.2, -0.02), (0, 0.32, -0.2), (0, 0.28, -0.55)])), lug]
    site.parts += [
        equipment.disconnector(f"disconnector-{letter}").moved(base),
        equipment.strand(f"supply-lead-{letter}", supply, 0.008, METAL, Finish.CABLE),
        equipment.strand(f"load-lead-{letter}", load, 0.008, Potential.LOAD, Finish.CABLE),
        equipment.termination(f"termination-{letter}").moved(tail),
        equipment.strand(f"cable-core-{letter}", [tail[:3, 3], crotch], 0.018, Potential.EARTH, Finish.CABLE),
    ]
