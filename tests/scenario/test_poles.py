import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from game.errors import InputError
from game.safety.measuring import shape_gaps
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario
from game.scenario.parts import Potential
from tests.sites import arm, bar, kinds, make_site, wire, write_scenario

FAR_AWAY = [arm(xyz=(6, 0, 0))]


def pole(**keys):
    return make_site(arms=FAR_AWAY, pole=keys)


def parts_of(site):
    return {part.name: part for part in site.scenario.inventory.parts}


def shapes(part):
    return [piece.shape for piece in part.pieces]


def potentials(site, part):
    return {site.circuit.potentials[k] for k, solid in enumerate(site.solids) if solid.part == part and solid.is_metal}


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, {"a": (0.7, 9.8115), "b": (0, 10.48), "c": (-0.7, 9.8115)}),
        ({"layout": "horizontal", "spacing": 0.9, "height": 12}, {"a": (0.9, 12.2315), "b": (0, 12.2315)}),
        ({"layout": "vertical", "order": ["c", "b", "a"]}, {"c": (0.6, 10.3315), "a": (0.6, 8.9315)}),
        ({"layout": "vertical", "circuits": 2, "offset": 0.8}, {"b": (0.8, 9.6315), "b2": (-0.8, 9.6315)}),
        ({"conductors": {"A": {"shift": [0.05, -0.02]}}}, {"a": (0.75, 9.7915)}),
    ],
)
def test_conductors_rest_where_the_dimensions_say(keys, expected):
    parts = parts_of(pole(**keys))
    for phase, place in expected.items():
        assert parts[f"wire-{phase}"].origin[[0, 2], 3] == pytest.approx(place)


@pytest.mark.parametrize("height", [8, 14])
@pytest.mark.parametrize("circuits", [1, 2])
@pytest.mark.parametrize("layout", ["triangular", "horizontal", "vertical"])
def test_every_layout_carries_its_wires_clear_of_earth_and_of_each_other(layout, circuits, height):
    site = pole(layout=layout, circuits=circuits, height=height, spacing=0.9)
    parts = parts_of(site)
    wires = {name: shapes(part) for name, part in parts.items() if name.startswith("wire-")}
    earth = [solid.shape for solid in site.solids if solid.declared is Potential.EARTH]
    steel = [shape for name, part in parts.items() if name.startswith(("crossarm", "top-")) for shape in shapes(part)]
    assert len(set().union(*(potentials(site, name) for name in wires))) == len(wires) == 3 * circuits
    for name, line in wires.items():
        insulator = shapes(parts[name.replace("wire", "insulator")])
        assert shape_gaps(line, earth).min() > 0.15
        assert shape_gaps(line, insulator).min() < 0
        assert shape_gaps(insulator, steel).min() < 0
    assert min(shape_gaps(one, other).min() for one, other in combinations(wires.values(), 2)) > 0.85


@pytest.mark.parametrize(("span", "sag"), [(50, 0.5), (20, 3), (200, 0)])
def test_a_conductor_follows_its_parabola_near_the_pole(span, sag):
    line = parts_of(pole(span=span, sag=sag, arresters=[]))["wire-b"]
    corners = np.array([shape.start for shape in shapes(line)])
    along = np.linspace(-6, 6, 200)
    parabola = 10.48 - 4 * sag * abs(along) / span * (1 - abs(along) / span)
    assert np.abs(np.interp(along, corners[:, 1], corners[:, 2]) - parabola).max() <= 0.001


def test_two_circuits_are_different_sources():
    tip = make_site().tip_pose(0, make_site().start)[:3, 3]

    def touching(*names):
        wires = [wire(f"w{k}", name, np.add(tip, (0.05 * k, 0, 0))) for k, name in enumerate(names)]
        return kinds(make_site(wires, rules="contact-only"))

    assert "phase_fault" not in touching("A", "A")
    assert "phase_fault" in touching("A", "A2")
    assert "phase_fault" in touching("A", "live")


def test_what_hangs_on_a_shifted_conductor_stays_live():
    site = pole(conductors={"A": {"shift": [0.1, 0.1], "sag": [1.5, 0.1]}})
    for part in ("stirrup-a", "lead-a", "supply-lead-a", "load-lead-a"):
        assert potentials(site, part) == {Potential.A}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"arresters": ["A2"]}, "has one circuit"),
        ({"order": ["A", "A", "B"]}, "once each"),
        ({"layout": "vertical", "arresters": ["A"]}, "would cross phase B"),
        ({"layout": "vertical", "spacing": 0.3}, "against the crossarm above"),
        ({"layout": "horizontal", "crossarm_drop": 0.6}, "phase B against the pole"),
        ({"disconnectors": [], "open_disconnectors": ["A"]}, "has no disconnector"),
    ],
)
def test_impossible_dimensions_are_refused(tmp_path, keys, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario(write_scenario(tmp_path, pole=keys))


def test_a_library_disconnector_feeds_its_load_only_while_closed():
    site = make_site(equipment=[{"name": "spur", "kind": "disconnector", "potential": "B", "xyz": [3, 0, 0]}])
    opened = Worksite(site.scenario, replace(site.state, open_switches=frozenset({"spur-blade"})))
    assert potentials(site, "spur") == {Potential.EARTH, Potential.B}
    assert potentials(opened, "spur") == {Potential.EARTH, Potential.B, Potential.LOAD}


@pytest.mark.parametrize("length", [0.01, 0.2, 3])
def test_a_cylinder_is_enclosed(length):
    end = np.array([3, 0, 0]) + length * np.array([0.6, 0, 0.8])
    cylinder = {"from": [3, 0, 0], "to": end.tolist(), "radius": 0.2}
    angles = np.linspace(0, math.tau, 20)[:, None]
    ring = 0.199 * (np.cos(angles) * (0, 1, 0) + np.sin(angles) * (0.8, 0, -0.6))
    rim = [bar(f"p{k}", "earth", at, at, 1e-6) for k, at in enumerate([*(ring + end), *np.add(ring, (3, 0, 0))])]
    drum, *points = make_site(
        [{"name": "drum", "potential": "earth", "cylinder": cylinder}, *rim]
    ).scenario.inventory.parts
    assert shape_gaps([shapes(point)[0] for point in points], shapes(drum)).max() <= 0
