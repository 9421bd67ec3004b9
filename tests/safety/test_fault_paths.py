"""Each way of bridging two potentials, with a twin that differs in one thing and must not fire."""

import numpy as np
import pytest

from game.safety.events import Kind
from game.safety.potentials import Permit
from game.scenario.movables import Loose
from tests.sites import REACHING_DEG, arm, ball, bar, beside, from_tip, hazards, kinds, make_site, plain, wire

UP, DOWN, AHEAD, BEHIND = (0, 0, 1), (0, 0, -1), (-1, 0, 0), (1, 0, 0)
TOUCH, NEAR = -0.002, 0.03
"""Gaps either side of the margin of 20 mm, within which contact cannot be ruled out."""
FAULTS = {"phase_fault", "earth_fault"}


def touched_by(*balls, rules="cn-10kv", **more):
    """A site with a ball at a gap from each of some of the robot's parts."""
    empty = make_site(rules=rules, **more)
    parts = [ball(f"{potential}-{k}", potential, beside(empty, *where)) for k, (potential, *where) in enumerate(balls)]
    return make_site(parts, rules, **more)


def fault_of(site):
    (fault,) = [hazard for hazard in hazards(site) if hazard.kind.is_fault]
    return fault


def test_touching_one_phase_is_a_contact_and_no_fault():
    site = touched_by(("A", "left.wrist_3", TOUCH, AHEAD), ("A", "left.upper_arm", TOUCH, UP))
    assert kinds(site) == {"contact", "flashover_risk", "breach"}
    contact = next(hazard for hazard in hazards(site) if hazard.part == "A-0")
    assert (contact.kind, contact.arm, contact.link) == (Kind.CONTACT, "left", "wrist_3")
    assert contact.gap == pytest.approx(TOUCH)


@pytest.mark.parametrize("rules", ["cn-10kv", "contact-only"])
def test_a_one_arm_across_two_phases_with_its_elbow(rules):
    def site(gap):
        return touched_by(("A", "left.wrist_3", TOUCH, AHEAD), ("B", "left.upper_arm", gap, UP), rules=rules)

    fault = fault_of(site(TOUCH))
    assert fault.kind is Kind.PHASE_FAULT
    assert [gap.part for gap in fault.path] == ["A-0", "B-1"]
    assert "the left arm bridges A-0 (phase A) and B-1 (phase B)" in str(fault)
    assert not kinds(site(NEAR)) & FAULTS


def test_b_two_arms_on_two_phases_through_their_base():
    def site(potential="B", **right):
        arms = [arm(), arm("right", (0, -1.5, 0), **right)]
        return touched_by(("A", "left.wrist_3", TOUCH, AHEAD), (potential, "right.wrist_3", TOUCH, AHEAD), arms=arms)

    fault = fault_of(site())
    assert fault.kind is Kind.PHASE_FAULT
    assert [gap.arm for gap in fault.path] == ["left", "right"]
    assert not kinds(site(insulated=True)) & FAULTS
    assert not kinds(site("A")) & FAULTS


def test_c_from_a_phase_to_earth():
    def site(potential):
        return touched_by(("C", "left.wrist_3", TOUCH, AHEAD), (potential, "left.upper_arm", TOUCH, UP))

    assert fault_of(site("earth")).kind is Kind.EARTH_FAULT
    assert not kinds(site("insulating")) & FAULTS
    assert "collision" in kinds(site("insulating"))


def test_c_an_arm_on_an_earthed_mount_needs_only_one_touch():
    def site(potential):
        table = {"name": "table", "potential": potential, "box": {"centre": [0, 0, -0.05], "size": [0.3, 0.3, 0.1]}}
        return make_site([table, ball("wire", "A", beside(make_site(), "left.wrist_3", TOUCH, AHEAD))])

    assert fault_of(site("earth")).kind is Kind.EARTH_FAULT
    assert not kinds(site("insulating")) & FAULTS


@pytest.mark.parametrize("tool", ["gripper", "clamp-rod"])
def test_d_a_held_wrench_closes_a_gap(tool):
    def site(insulating=False, half=0.3):
        shape = {"from": [0, -half, 0.03], "to": [0, half, 0.03], "radius": 0.01}
        wrench = {"name": "wrench", "held_by": "left", "capsule": shape, "mass_kg": 0.5, "insulating": insulating}
        arms = [arm(tool=tool)]
        ends = [from_tip(make_site(arms=arms), (0, y, 0.03)) for y in (-0.31, 0.31)]
        return make_site([ball("a", "A", ends[0]), ball("b", "B", ends[1])], arms=arms, items=[wrench])

    assert "the held wrench bridges a (phase A) and b (phase B)" in str(fault_of(site()))
    assert not kinds(site(insulating=True)) & FAULTS
    assert not kinds(site(half=0.26)) & FAULTS


def lead_site(earth_at, line="A"):
    """A lead of 0.6 m from a line to a post, far from the arm."""
    parts = [
        wire("line", line, (3, 0, 2)),
        ball("post", "insulating", (3, 0.55, 1.95)),
        ball("bracket", "earth", earth_at),
    ]
    seats = [
        {"name": "on-line", "rests_on": "line", "xyz": [3, 0, 1.99]},
        {"name": "on-post", "rests_on": "post", "xyz": [3, 0.55, 1.94]},
    ]
    leads = [{"name": "lead", "ends": {"top": "on-line", "foot": "on-post"}, "length": 0.6}]
    return make_site(parts, seats=seats, leads=leads)


def let_go(site, end):
    return site.changed(site.state.with_place(f"lead.{end}", Loose()))


def test_e_a_loose_lead_can_swing_onto_earth():
    within_swing, beyond_it = (3.3, 0, 1.6), (3.8, 0, 1.6)
    assert "the loose lead" in str(fault_of(let_go(lead_site(within_swing), "foot")))
    assert not kinds(lead_site(within_swing))
    assert not kinds(let_go(lead_site(beyond_it), "foot"))


def test_a_lead_is_live_while_either_end_is():
    def potentials(site):
        return {p.value for solid, p in zip(site.solids, site.circuit.potentials, strict=True) if solid.part == "lead"}

    site = lead_site((5, 0, 0))
    assert potentials(site) == potentials(let_go(site, "foot")) == {"A"}
    assert potentials(let_go(site, "top")) == {"floating"}


def test_f_the_robot_across_an_open_switch():
    def site(is_open, supply_gap=TOUCH):
        supply = beside(make_site(), "left.wrist_3", supply_gap, AHEAD)
        load = beside(make_site(), "left.upper_arm", TOUCH, UP)
        hinge, jaw = supply + np.array([-0.3, 0, 1]), load + np.array([0, 0, 1])
        blade = {"hinge": plain(hinge), "closed_tip": plain(jaw), "open_tip": plain(hinge + UP), "open": is_open}
        parts = [bar("supply", "A", supply, hinge, 0.01), bar("feeder", "load", load, jaw, 0.01)]
        return make_site(parts, switches=[{"name": "blade", **blade}])

    assert "supply (phase A) and feeder (switched off)" in str(fault_of(site(is_open=True)))
    assert not kinds(site(is_open=False)) & FAULTS
    assert not kinds(site(is_open=True, supply_gap=0.06)) & FAULTS


def rod_site(*parts):
    arms = [arm(tool="clamp-rod")]
    empty = make_site(arms=arms)
    return make_site(
        [bar(name, potential, *(from_tip(empty, end) for end in ends)) for name, potential, *ends in parts], arms=arms
    )


def test_g_metal_shorts_out_part_of_a_rod():
    def shorted(gap, potential="floating"):
        site = rod_site(("strap", potential, (0, 0.024 + gap, -0.25), (0, 0.024 + gap, -0.55)))
        return [hazard for hazard in hazards(site) if "shorts out" in hazard.cause]

    (breach,) = shorted(TOUCH)
    assert (breach.kind, breach.part, breach.required) == (Kind.BREACH, "strap", 0.7)
    assert 0.3 < breach.gap < 0.5
    assert not shorted(NEAR)
    assert not shorted(TOUCH, "insulating")


def test_g_metal_shorts_out_the_boom():
    platform = {"xyz": [0, 0, 9], "truck": {"xy": [-4, 0]}}
    arms = [{"name": "left", "model": "ur5", "start_deg": REACHING_DEG}]
    boom = next(
        solid.shape for solid in make_site(arms=arms, platform=platform).solids if solid.part == "insulated-boom"
    )

    def shorted(share):
        along = boom.slice(0.5 - share / 2, 0.5 + share / 2)
        aside = np.array([0, boom.radius, 0])
        site = make_site([bar("guy", "floating", along.start + aside, along.end + aside)], arms=arms, platform=platform)
        return [hazard for hazard in hazards(site) if "shorts out" in hazard.cause]

    assert [hazard.required for hazard in shorted(0.7)] == [1.0]
    assert not shorted(0.02)


def test_a_rod_splits_the_robot_into_two_bodies():
    def site(tool):
        arms = [arm(tool=tool)]
        return touched_by(("A", f"left-{tool}", TOUCH, AHEAD), ("B", "left.upper_arm", TOUCH, UP), arms=arms)

    assert fault_of(site("gripper")).kind is Kind.PHASE_FAULT
    assert not kinds(site("clamp-rod")) & FAULTS


def test_two_gaps_in_series_are_added_up():
    def in_series(gap):
        site = touched_by(("A", "left.wrist_3", gap, AHEAD), ("earth", "left.upper_arm", gap, UP))
        return [hazard for hazard in hazards(site) if "in series" in hazard.cause]

    (risk,) = in_series(0.078)
    assert (risk.kind, risk.gap, risk.required) == (
        Kind.FLASHOVER_RISK,
        pytest.approx(0.156, abs=0.002),
        pytest.approx(0.16),
    )
    assert not in_series(0.083)


def test_floating_metal_is_a_stepping_stone_for_a_live_tool():
    def site(earth_gap):
        plate = ("plate", "floating", (0, 0.08, -0.02), (0, 0.6, -0.02))
        earth = ("bracket", "earth", *[(0, 0.616 + earth_gap, -0.02)] * 2)
        made = rod_site(("line", "A", (-1, 0, 0.028), (1, 0, 0.028)), plate, earth)
        return made.changed(permits=[Permit(0, "left-clamp-rod", "line")])

    assert {(h.kind.value, h.part) for h in hazards(site(0.03)) if not h.cause and not h.permitted} == {
        ("flashover_risk", "plate")
    }
    assert not kinds(site(0.13))
