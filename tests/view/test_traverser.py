import numpy as np
import pytest

from game.kinematics.frames import pose, unit
from game.safety.events import Kind
from game.safety.geometry import IGNORED
from game.safety.hazards import hazards_at
from game.safety.instant import Instant
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario, with_platform_at
from game.scenario.movables import Held
from game.view.traverser import Traverser

SINGLE_PRECISION = 3e-4

LONG_WIRES = """
format: 1
rules: contact-only
arms: [{name: left, model: ur5e, base: {xyz: [40, -30, 9]}}]
parts:
  - {name: wire, potential: A, capsule: {from: [40.4, -55, 9.5], to: [40.4, -5, 9.6], radius: 0.004}}
  - {name: ball, potential: B, capsule: {from: [39.6, -30, 9.5], to: [39.6, -30, 9.5], radius: 0.05}}
  - {name: crate, potential: earth, box: {centre: [40, -29.4, 9.3], size: [0.5, 0.3, 0.4], rpy_deg: [20, 30, 40]}}
"""


def site_named(name, folder):
    if name == "long wires":
        (folder / "site.yaml").write_text(LONG_WIRES)
        return Worksite.load(folder / "site.yaml")
    site = Worksite(with_platform_at(load_scenario("arrester"), (1.25, -0.6, 8.9), 180))
    if name == "held lead":
        return site.changed(site.state.with_place("lead-a.line", Held(0, pose())))
    return site


@pytest.mark.parametrize("name", ["arrester", "held lead", "long wires"])
def test_the_traverser_and_safety_find_the_same_contacts(name, tmp_path):
    site = site_named(name, tmp_path)
    traverser, shown_everything, touch = Traverser(site), Traverser(site, near=1e3), site.requirements.touch
    judged = (site.gap_floors > IGNORED) & (touch > IGNORED)
    contacts = 0
    for number, q in enumerate(np.random.default_rng(0).uniform(-np.pi, np.pi, (400, len(site.start)))):
        instant = Instant(site, q)
        found = set(traverser.touches(q))
        surely = set(instant.pairs_within(np.where(judged, touch - SINGLE_PRECISION, IGNORED)))
        perhaps = set(instant.pairs_within(np.where(judged, touch + SINGLE_PRECISION, IGNORED)))
        assert surely <= found <= perhaps
        if number % 8 == 0:  # This owes nothing to the distances of `safety`, and is slow.
            assert found == set(shown_everything.touches(q))
        if surely and surely == perhaps:
            touching = [each for each in hazards_at(instant) if each.kind in (Kind.CONTACT, Kind.COLLISION)]
            assert {(site.solids[limb].link, site.solids[part].part) for limb, part in found} <= {
                (hazard.link, hazard.part) for hazard in touching
            }
        contacts += len(surely)
    assert contacts > 100


def test_a_ray_picks_the_first_surface_that_it_meets(tmp_path):
    traverser = Traverser(site_named("long wires", tmp_path))
    point, normal = traverser.pick(np.array([37.0, -30, 9.5]), np.array([1.0, 0, 0]))
    assert point == pytest.approx((39.55, -30, 9.5), abs=1e-3)
    assert normal == pytest.approx((-1, 0, 0), abs=1e-3)
    crate = next(solid.shape for solid in traverser.site.solids if solid.part == "crate")
    centre, up = crate.pose[:3, 3], crate.pose[:3, 2]
    point, normal = traverser.pick(centre + 2 * up, -up)
    assert point == pytest.approx(centre + 0.2 * up, abs=1e-3)
    assert normal == pytest.approx(up, abs=1e-3)
    assert traverser.pick(np.array([37.0, -30, 9.5]), unit((1, 0, 1))) is None
