"""The equipment that one phase of a pole can carry: an arrester on the -Y side, and a disconnector on the +Y side."""

import math

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import pose, pose_along, transformed, unit
from game.scenario import dimensions as size
from game.scenario import equipment
from game.scenario.catalogue import KINDS, METAL
from game.scenario.conductors import Conductor
from game.scenario.inventory import Inventory
from game.scenario.movables import LEAD_END, Lead, Seat, Seated
from game.scenario.parts import Finish, Potential

_TO_TOP = size.Crossarm.FLANGE / 2
_STIRRUP_Y, _TAP_Y = -1.4, 0.7
_STANDOFFS_AT = {"inner": 0.78, "outer": 0.97}
_UP = np.array([0.0, 0.0, 1.0])


def add_arrester(site: Inventory, letter: str, conductor: Conductor, height: float) -> None:
    """Add an arrester with its two leads, and every seat that changing it needs."""
    x = conductor.described[0]
    arrester, outrigger, stirrup = f"arrester-{letter}", f"outrigger-{letter}", f"stirrup-{letter}"
    mount = f"mount-{letter}"
    # Each phase is worked from its own side of the pole.
    yaw = math.pi if x < 0 else 0.0
    outward = pose(rpy=(0, 0, yaw))[:3, 0]
    root = np.array([x, -size.Crossarm.STANDOFF - _TO_TOP, height + _TO_TOP])
    foot = root - (0, size.Outrigger.ARRESTER_AT, 0)
    bail = conductor.pose_at(_STIRRUP_Y)
    site.parts += [equipment.outrigger(outrigger).moved(pose(root)), equipment.stirrup(stirrup).moved(bail)]

    def clamp_seat(name: str, point: Floats, rests_on: str, lift: Floats = outward) -> None:
        site.seats[name] = Seat(name, pose_along(point, -lift), rests_on, unit(lift), fits=LEAD_END)

    nut = pose_along(foot - (size.Outrigger.HEIGHT + 0.036) * _UP, _UP, -outward)
    site.seats[mount] = Seat(mount, pose(foot, (0, 0, yaw)), outrigger, _UP, nut, fits="arrester")
    cover = conductor.pose_at(foot[1]) @ pose(rpy=(0, 0, yaw)) @ pose(rpy=(0, math.radians(15), 0))
    site.seats[f"cover-{letter}"] = Seat(f"cover-{letter}", cover, f"wire-{letter}", cover[:3, 0], fits="line-cover")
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


def add_disconnector(site: Inventory, letter: str, conductor: Conductor, height: float, crotch: Floats) -> None:
    """Add a disconnector that feeds one core of the cable."""
    x, blade = conductor.described[0], f"blade-{letter}"
    base = pose((x, size.Crossarm.STANDOFF - _TO_TOP, height + _TO_TOP))
    site.switches[blade] = equipment.switch(blade).moved(base)
    jaw, hinge = transformed(
        base, [(0, at, size.Disconnector.BLADE_AT) for at in (size.Disconnector.JAW_AT, size.Disconnector.HINGE_AT)]
    )
    tail = pose_along((0.35 * x, 0.4, crotch[2] + 0.4), (0.7 * x, 0.5, 1))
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
