"""The core, the gate, the link and the shipped program together, against emulated controllers in simulated time."""

from dataclasses import replace

import numpy as np
import pytest

import game
from game.control import commands as ask
from game.control.gate import TOP_SPEED, admitted_for_real_arms
from game.control.snapshot import Control
from game.errors import InputError
from game.kinematics.trajectory import linear
from game.safety.monitor import Monitor
from game.safety.worksite import Worksite
from game.ur.limits import Limits
from tests.control.desk import Operator
from tests.sites import arm, make_site, wire
from tests.ur.faults import assert_safe_stop, run_fault

TURN = ask.Jog(0, ask.JogFrame.JOINTS, (1, 0, 0, 0, 0, 0))
TWO_ARMS = [arm("left", (0, -0.5, 0)), arm("right", (0, 0.5, 0))]


@pytest.fixture(scope="module")
def site():
    return make_site([wire("wire-a", "A", (-1.1, 0, 0.6))], arms=TWO_ARMS)


def test_mirrored_arms_refuse_every_motion(site):
    operator = Operator(site, commanding=False)
    operator.send(ask.TakeControl(), ask.Teach())
    operator.send(ask.Confirm(), ask.PlayWaypoints(), ask.Retreat(), ask.SetGuard(False))
    assert operator.stays(TURN)
    assert operator.core.snapshot.control is Control.MIRRORING and operator.core.snapshot.guard


def test_control_needs_the_operator_to_confirm_the_site(site):
    operator = Operator(site)
    assert "matches the scenario" in operator.send(ask.TakeControl()).question
    assert operator.stays(TURN) and operator.core.snapshot.control is Control.READY
    operator.send(ask.Cancel())
    assert operator.run(1).control is Control.READY
    assert operator.in_control().stays()
    assert not operator.stays(TURN)


def test_the_guard_cannot_be_switched_off(site):
    operator = Operator(site).in_control()
    assert operator.send(ask.SetGuard(False)).guard
    operator.send(ask.UseGhost(True), ask.SetGuard(False), ask.UseGhost(False))
    operator.run(8, ask.Jog(0, ask.JogFrame.WORLD, (-1, 0, 0, 0, 0, 0)))
    assert 0.42 < site.gap(operator.rig.trace()[1]).min() < 0.47


def test_after_the_stop_key_nothing_moves_until_control_is_taken_again(site):
    operator = Operator(site).in_control()
    operator.run(1, TURN)
    operator.send(ask.Stop())
    operator.run(1)
    assert operator.stays(TURN) and operator.core.snapshot.control is Control.READY
    assert operator.in_control().stays()


def test_a_jog_that_is_held_through_a_fault_does_not_resume(site):
    operator = Operator(site).in_control()
    operator.run(1, TURN)
    operator.rig.cables[1].cut = True
    assert operator.run(0.2, TURN).arms[1].stale
    operator.rig.cables[1].cut = False
    operator.run(3, TURN)
    operator.send(TURN, ask.TakeControl())
    assert operator.run(1, TURN).control is Control.IN_CONTROL
    assert operator.stays(TURN)


def test_waypoints_are_rehearsed_on_the_ghost_and_sent_after_confirmation(site):
    operator = Operator(site).in_control()
    operator.send(ask.UseGhost(True))
    operator.run(1, TURN)
    taught = operator.run(1).ghost
    operator.send(ask.Teach(), ask.PlayWaypoints())
    assert operator.stays() and taught[0] > 0.2
    assert operator.send(ask.UseGhost(False), ask.PlayWaypoints()).preview
    assert operator.stays()
    operator.send(ask.Confirm())
    operator.until(lambda snapshot: not snapshot.moving)
    assert operator.rig.q == pytest.approx(taught, abs=1e-3)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rules": "contact-only"}, "no flashover distance"),
        ({"margin": {"tracking": 0.005, "calibration": 0.011}}, "17 mm"),
    ],
)
def test_commanding_beside_live_parts_refuses_weak_rules_and_margins(changes, cause):
    parts = [wire("wire-a", "A", (-1.1, 0, 0.6))]
    with pytest.raises(InputError, match=cause):
        Operator(make_site(parts, **changes))
    Operator(make_site(parts, **changes), commanding=False)
    Operator(make_site(parts, dead=True, **changes)).in_control()


def test_opening_a_switch_counts_once_confirmed_and_closing_it_at_once():
    blade = {"name": "blade", "hinge": [-1.1, 2, 0.6], "closed_tip": [3, 2, 0.6], "open_tip": [-1.1, 2, 3]}
    operator = Operator(
        make_site([wire("line", "A", (3, 0, 0.6)), wire("branch", "load", (-1.1, 0, 0.6))], switches=[blade])
    )
    operator.in_control()
    assert not operator.send(ask.SetSwitch("blade", True)).site.state.open_switches
    assert operator.send(ask.Confirm()).site.state.open_switches == {"blade"}
    operator.run(0.5, TURN)
    assert not operator.send(TURN, ask.SetSwitch("blade", False)).site.state.open_switches
    operator.run(1, TURN)
    assert operator.stays(TURN)


def test_a_real_arm_retreats_from_inside_a_required_distance():
    operator = Operator(make_site([wire("wire-a", "A", (-0.88, 0, 0.6))])).in_control()
    assert operator.stays(TURN) and operator.core.snapshot.hazards
    operator.send(ask.Retreat())
    assert not operator.until(lambda snapshot: not snapshot.moving).hazards, operator.core.snapshot.messages


@pytest.mark.timeout(900)
def test_the_arrester_job_runs_on_two_controllers_and_asks_before_it_counts_the_site_safer():
    site = Worksite.load("arrester")
    operator, questions, fastest = Operator(site, frame=0.1), [], 0.0
    operator.send(ask.TakeControl(then_run_job=True))
    operator.rig.network.observers.clear()
    snapshot = operator.core.snapshot
    while snapshot.job.done < len(snapshot.job.steps):
        if snapshot.question:
            questions.append(snapshot.question)
            assert operator.stays() and operator.core.snapshot.site is snapshot.site
            operator.send(ask.Confirm())
        before, snapshot = operator.core.snapshot, operator.run(operator.frame)
        assert operator.core.job_failure is None
        ends = snapshot.site.geometry.limb_ends(np.array([before.q, snapshot.q]))
        fastest = max(fastest, np.linalg.norm(ends[1] - ends[0], axis=-1).max() / operator.frame)
    assert [str(event) for event in operator.core.events if not event.hazard.permitted] == []
    assert len(questions) == 3 and "line-cover is fitted over wire-a" in questions[1] and "lead-a" in questions[2]
    assert 0.2 < fastest < TOP_SPEED * 1.1


@pytest.fixture(scope="module")
def grazing():
    """Both arms swing past wires that leave them 3 mm more than is required, on a curve that bends away."""
    start = np.tile(np.radians([0, -90, 90, -180, -90, 0]), 2)
    turn = np.tile([0.5, 0, 0, 0, 0, 0], 2)
    path = game.quintic([start, start + turn], [0, 1.0])
    open_site, wires = make_site(arms=TWO_ARMS), []
    for index, y in enumerate((-0.5, 0.5)):
        tip = open_site.tip_pose(index, start + 0.7 * turn)[:3, 3]
        outwards = np.array([tip[0], tip[1] - y, 0]) / np.hypot(tip[0], tip[1] - y)
        wires.append(tip + outwards * 0.6)

    def with_wires(pull):
        return make_site(
            [
                wire(f"wire-{name}", name, np.add(at, (pull, 0, 0)), half=0.05)
                for name, at in zip("AB", wires, strict=True)
            ],
            arms=TWO_ARMS,
        )

    rows, pull = path.position(np.linspace(0, 1, 500)), 0.0
    for _ in range(8):
        pull += with_wires(pull).gap(rows).min() - 0.423
    site = with_wires(pull)
    assert site.gap(rows).min() == pytest.approx(0.423, abs=1e-4)
    return site, admitted_for_real_arms(site, path, Limits())


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_200_faults_beside_live_wires_all_end_at_rest_with_no_hazard(grazing, first):
    site, trajectory = grazing
    for seed in range(first, first + 50):
        outcome = run_fault(seed, trajectory, ["ur5", "ur5"])
        assert_safe_stop(outcome)
        events = Monitor(site).follow(linear(outcome.q, outcome.times - outcome.times[0]))
        assert not events, (seed, str(events[0]))


def test_a_calibration_is_used_in_the_proof(site):
    model = site.arms[0].model
    origins = model.chain.copy()
    origins[0, 0, 3] = -0.006
    shifted = site.with_models([replace(model.calibrated(origins)), site.arms[1].model])
    assert shifted.gap(site.start) == pytest.approx(site.gap(site.start) - 0.006, abs=1e-4)
