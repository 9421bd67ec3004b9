"""The distances that are asked for: by the rules, the margin, covers and permits."""

from dataclasses import replace

import numpy as np
import pytest

import game
from game.kinematics.frames import pose
from game.kinematics.trajectory import linear
from game.safety.limits import limit_events
from game.safety.potentials import Permit
from game.safety.proof import first_hazard
from tests.sites import REACHING, arm, ball, bar, beside, from_tip, hazards, kinds, make_site, plain, wire

AHEAD = (-1, 0, 0)
ROD = [arm(tool="clamp-rod")]


def ahead_of(part, gap, potential="A", **more):
    return make_site([ball("it", potential, beside(make_site(**more), part, gap, AHEAD))], **more)


@pytest.mark.parametrize(
    ("kind", "distance", "part", "more"),
    [
        ("breach", 0.42, "left.wrist_3", {}),
        ("breach", 0.42, "left-gripper", {"arms": [arm(tool="gripper")]}),
        ("flashover_risk", 0.14, "left.wrist_3", {}),
        ("flashover_risk", 0.14, "left-clamp-rod", {"arms": ROD}),
        ("contact", 0.02, "left.wrist_3", {}),
        ("breach", 0.67, "left.wrist_3", {"rules": "osha-10kv"}),
        ("breach", 0.678, "left.wrist_3", {"rules": "osha-10kv", "altitude_m": 3000}),
        ("flashover_risk", 0.06, "left.wrist_3", {"rules": "osha-10kv"}),
        ("breach", 0.45, "left.wrist_3", {"margin": {"tracking": 0.02, "calibration": 0.03}}),
        ("contact", 0.02, "left.wrist_3", {"rules": "contact-only"}),
        ("collision", 0.02, "left.wrist_3", {"potential": "earth"}),
        ("collision", 0.02, "left.wrist_3", {"dead": True}),
    ],
)
def test_each_hazard_begins_at_its_distance_plus_the_margin(kind, distance, part, more):
    assert kind in kinds(ahead_of(part, distance - 0.001, **more))
    assert kind not in kinds(ahead_of(part, distance + 0.001, **more))


def test_a_rods_head_keeps_only_the_flashover_distance():
    assert not kinds(ahead_of("left-clamp-rod", 0.141, arms=ROD))


def test_an_arm_collides_with_itself_and_with_the_other():
    folded = np.radians([0, -90, 168, -90, 0, 0])
    assert {(h.kind.value, h.part.split(".")[0]) for h in hazards(make_site(), folded)} == {("collision", "left")}
    assert not kinds(make_site(), np.radians([0, -90, 140, -90, 0, 0]))
    facing = make_site(arms=[arm(), arm("right", (-0.52, 0, 0))])
    assert any(hazard.arm == "right" and hazard.part.startswith("left.") for hazard in hazards(facing))
    assert not kinds(make_site(arms=[arm(), arm("right", (-0.9, 0, 0))]))


def covered_line(*spans, gap=0.1, potential="A"):
    """A long line ahead of the flange, with covers between the given distances along it."""
    through = beside(make_site(), "left.wrist_3", gap, AHEAD, radius=0.008)
    covers = [
        bar(
            f"cover-{k}",
            "insulating",
            through + np.array([0, low, 0]),
            through + np.array([0, high, 0]),
            0.04,
            cover=True,
        )
        for k, (low, high) in enumerate(spans)
    ]
    return make_site([wire("line", potential, through, half=5), *covers])


def test_a_covered_part_needs_only_the_margin():
    assert kinds(covered_line()) == {"breach", "flashover_risk"}
    assert not kinds(covered_line((-1, 1)))
    assert kinds(covered_line((-1, 1), gap=0.045)) == {"collision"}


def test_a_covers_open_end_counts_as_bare():
    assert kinds(covered_line((-0.3, 1))) == {"breach"}


@pytest.mark.parametrize(("overlap", "expected"), [(0.16, set()), (0.14, {"breach", "flashover_risk"})])
def test_covers_must_overlap(overlap, expected):
    assert kinds(covered_line((-1, overlap / 2), (-overlap / 2, 1))) == expected


def rod_on_line(*others, permit="line"):
    """The rod's head touches phase A. `others` are balls, placed from the tip."""
    empty = make_site(arms=ROD)
    parts = [bar("line", "A", *(from_tip(empty, (x, 0, 0.026)) for x in (-0.2, 0.2)))]
    parts += [ball(name, potential, from_tip(empty, offset)) for name, potential, offset in others]
    return make_site(parts, arms=ROD).changed(permits=[Permit(0, "left-clamp-rod", permit)] if permit else [])


def test_a_permit_allows_just_that_contact():
    (contact,) = hazards(rod_on_line())
    assert (contact.kind.value, contact.part, contact.permitted) == ("contact", "line", True)
    assert "contact" in kinds(rod_on_line(permit=None))
    assert "contact" in kinds(rod_on_line(("stirrup", "A", (0, 0.03, -0.02))))


def test_a_permitted_tool_is_judged_at_the_parts_potential_before_it_touches():
    bracket = ("bracket", "earth", (0, 0.13, -0.3))
    site = rod_on_line(bracket)
    drawn_back = site.arms[0].model.best_solution(site.arms[0].model.forward(REACHING) @ pose((0, 0, -0.3)), REACHING)
    assert not kinds(site.changed(), drawn_back)
    assert [(h.kind.value, h.part) for h in hazards(site, drawn_back)] == [("flashover_risk", "bracket")]


@pytest.mark.parametrize(("potential", "fault"), [("B", "phase_fault"), ("earth", "earth_fault")])
def test_a_fault_can_never_be_permitted(potential, fault):
    site = rod_on_line(("other", potential, (0, 0.028, -0.02)))
    both = site.changed(permits=[Permit(0, "left-clamp-rod", "line"), Permit(0, "left-clamp-rod", "other")])
    assert fault in kinds(both)
    assert first_hazard(both, linear([REACHING, REACHING], [0, 1])).hazard.kind.value == fault


def test_a_permitted_gripper_makes_the_whole_robot_live():
    def site(potential, gap):
        arms = [arm(tool="gripper")]
        empty = make_site(arms=arms)
        parts = [
            ball("line", "A", beside(empty, "left-gripper", 0, AHEAD)),
            ball("it", potential, beside(empty, "left.upper_arm", gap, (0, 0, 1))),
        ]
        return make_site(parts, arms=arms).changed(permits=[Permit(0, "left-gripper", "line")])

    for potential, distance in (("earth", 0.42), ("B", 0.62)):
        assert kinds(site(potential, distance - 0.002)) == {"breach"}
        assert not kinds(site(potential, distance + 0.002))


def causes(site, *rows, seconds=1.0):
    return [event.hazard.cause for event in limit_events(site, linear(rows, [0, seconds]))]


def test_permitted_contact_must_be_slow():
    site, turned = rod_on_line(), REACHING + np.array([0.02, 0, 0, 0, 0, 0])
    assert not causes(site, REACHING, turned, seconds=0.5)
    assert "faster than the 0.08 m/s" in causes(site, REACHING, turned, seconds=0.3)[0]


def test_joint_range_and_speed_are_limits_with_their_times():
    site, far = make_site(), REACHING + np.array([8, 0, 0, 0, 0, 0])
    (event,) = limit_events(site, linear([REACHING, far], [0, 8]))
    assert event.time == pytest.approx(2 * np.pi, abs=0.01)
    assert event.hazard.cause == "the left arm's base joint is beyond ±360°"
    assert "turns faster than 180°/s" in causes(site, REACHING, REACHING + np.eye(6)[5] * 3.2)[0]
    assert not causes(site, REACHING, REACHING + np.eye(6)[5] * 3.1)


def holding(mass, out):
    shape = {"from": plain((0, 0, out)), "to": plain((0, 0, out)), "radius": 0.02}
    return make_site(items=[{"name": "load", "held_by": "left", "capsule": shape, "mass_kg": mass}])


def test_payload_and_wrist_moment_are_limits():
    assert not causes(holding(4.9, 0.1), REACHING, REACHING)
    assert "5.1 kg, more than its payload of 5 kg" in causes(holding(5.1, 0.1), REACHING, REACHING)[0]
    # 3 kg at 0.0823 m + `out` from the first wrist joint's axis, level, is 28 N m at 0.869 m.
    assert "more than 28 N m" in causes(holding(3, 0.88), REACHING, REACHING)[0]
    assert not causes(holding(3, 0.84), REACHING, REACHING)
    hanging = np.radians([0, -90, 90, -90, -90, 0])
    assert not causes(holding(3, 0.88), hanging, hanging)


def test_a_site_that_is_a_short_circuit_as_it_stands_is_refused():
    parts = [wire("a", "A", (2, 0, 0)), wire("b", "B", (3, 0, 0)), bar("strap", "floating", (2, 0, 0), (3, 0, 0))]
    with pytest.raises(game.InputError, match="short circuit as it stands: strap touches"):
        make_site(parts)


def test_opening_a_switch_makes_its_feeder_dead():
    through = beside(make_site(), "left.wrist_3", 0.2, AHEAD)
    blade = {
        "name": "blade",
        "hinge": plain(through + np.array([0, 2.5, 0])),
        "closed_tip": plain(through + np.array([0, 2, 0])),
        "open_tip": [0, 3, 3],
    }
    site = make_site([wire("feeder", "load", through), ball("supply", "A", blade["hinge"])], switches=[blade])
    assert kinds(site) == {"breach"}
    assert not kinds(site.changed(replace(site.state, open_switches=frozenset(["blade"]))))
