"""The core with simulated arms, driven only by an operator's commands."""

import numpy as np
import pytest

from game.control import commands as ask
from game.control.core import Core
from game.control.snapshot import Control
from game.safety.worksite import Worksite
from tests.control.desk import Desk
from tests.sites import make_site, wire

AHEAD = ask.Jog(0, ask.JogFrame.WORLD, (-1, 0, 0, 0, 0, 0))
BACK = ask.Jog(0, ask.JogFrame.WORLD, (1, 0, 0, 0, 0, 0))
TURN = ask.Jog(0, ask.JogFrame.JOINTS, (1, 0, 0, 0, 0, 0))


@pytest.fixture(scope="module")
def site():
    return make_site([wire("wire-a", "A", (-1.05, 0, 0.6))])


@pytest.fixture(scope="module")
def arrester():
    return Worksite.load("arrester")


def test_nothing_moves_unasked(site):
    snapshot = Desk(site).run(2)
    assert snapshot.control is Control.SIMULATED and snapshot.guard
    assert np.array_equal(snapshot.q, site.start)


@pytest.mark.parametrize("frame", [0.004, 0.05, 0.5])
def test_the_frame_rate_changes_nothing(frame):
    site, traces = Worksite.load("fetch-arrester"), []
    for period in (0.02, frame):
        desk = Desk(site, period)
        desk.send(ask.RunJob())
        assert desk.run(11).job.done == 3
        traces.append(np.array([tick.reading.q for tick in desk.ticks]))
    assert np.array_equal(*traces)


def test_a_tool_jog_is_straight_and_ends_just_outside_the_required_distance(site):
    desk = Desk(site)
    snapshot = desk.run(6, AHEAD)
    moved = (site.tip_pose(0, snapshot.q) - site.tip_pose(0, site.start))[:3]
    assert moved[0, 3] < -0.05
    assert 0.42 < site.gap(snapshot.q) < 0.44
    assert np.abs(moved[:, :3]).max() < 0.02 and abs(moved[1, 3]) < 0.02
    assert "wire-a" in desk.said
    assert not desk.unpermitted


def test_pressing_again_never_gets_into_the_distance_and_the_arm_can_back_out(site):
    desk = Desk(site)
    for _ in range(25):
        desk.run(0.6, AHEAD)
        desk.settle()
    assert not desk.unpermitted
    assert site.gap(desk.run(1, BACK).q) > 0.47


def test_letting_go_stops_a_jog(site):
    desk = Desk(site)
    released = desk.run(1, TURN).q
    rest = desk.run(0.5).q
    assert 0 < rest[0] - released[0] < 0.1
    assert np.array_equal(desk.run(1).q, rest)


def test_a_jog_ends_by_itself_when_frames_stop(site):
    desk = Desk(site)
    before = desk.run(1, TURN).q
    desk.wait(5)
    assert desk.send().q[0] - before[0] < 0.25


def test_after_a_stop_a_held_jog_does_nothing_until_pressed_anew(site):
    desk = Desk(site)
    desk.run(1, TURN)
    desk.send(TURN, ask.Stop())
    rest = desk.run(0.6, TURN).q
    assert np.array_equal(desk.run(1, TURN).q, rest)
    desk.run(0.1)
    assert desk.run(1, TURN).q[0] > rest[0] + 0.1


def test_a_jog_crosses_half_a_turn_and_stops_short_of_the_limit_without_wrapping():
    desk = Desk(make_site(), 0.1)
    assert 6.1 < desk.run(25, TURN).q[0] < 2 * np.pi
    assert np.diff([tick.reading.q[0] for tick in desk.ticks]).min() >= -1e-6
    assert "limit" in desk.said
    assert not desk.unpermitted


def test_a_slider_ends_where_it_was_left(site):
    desk = Desk(site)
    for angle in np.r_[np.linspace(0, 1, 20), np.linspace(1, 0.3, 10)]:
        desk.send(ask.MoveJoint(0, 5, angle))
        desk.run(0.04)
    desk.settle()
    assert desk.settle().q[5] == pytest.approx(0.3, abs=1e-3)


def test_with_the_guard_off_the_mistake_happens_and_only_a_retreat_leads_out(site):
    desk = Desk(site)
    desk.send(ask.SetGuard(False))
    desk.run(2.5, AHEAD)
    inside = desk.settle()
    assert inside.hazards[0].kind == "breach"
    desk.send(ask.SetGuard(True))
    assert np.array_equal(desk.run(1, BACK).q, inside.q)
    assert "not clear" in desk.said or "retreat" in desk.said
    desk.run(0.1)
    desk.send(ask.Retreat())
    assert not desk.settle().hazards


def test_a_picked_target_is_shown_first_and_moves_only_once_confirmed(site):
    desk, pick = Desk(site), ask.PickTarget(0, np.array([-1.05, 0.3, 0.6]), np.array([1.0, 0, 0]))
    proposal = desk.send(pick)
    assert proposal.question and proposal.preview.clearance.min() > 0
    assert np.array_equal(desk.run(1).q, site.start)
    desk.send(ask.Cancel())
    desk.send(ask.Confirm())
    assert np.array_equal(desk.settle().q, site.start)
    goal = desk.send(pick).preview.trajectory.end
    desk.send(ask.Confirm())
    assert desk.settle().q == pytest.approx(goal)
    assert not desk.unpermitted


def test_a_confirmation_in_the_same_frame_as_the_proposal_does_not_count(site):
    desk = Desk(site)
    desk.send(ask.PickTarget(0, np.array([-1.05, 0.3, 0.6]), np.array([1.0, 0, 0])), ask.Confirm())
    assert np.array_equal(desk.settle().q, site.start)


def test_waypoints_are_taught_edited_saved_and_played(site, tmp_path):
    file = tmp_path / "points.yaml"
    desk = Desk(site, waypoints_file=file)
    desk.send(ask.Teach())
    desk.run(1.5, TURN)
    turned = desk.settle().q
    desk.send(ask.Teach(), ask.Teach(), ask.DeleteWaypoint(2), ask.EditWaypoint(1, name="yes: 1", seconds=2.0))
    assert not desk.core.snapshot.waypoints_saved
    desk.send(ask.SaveWaypoints())
    assert desk.core.close() is None

    again = Desk(site, waypoints_file=file)
    assert [(point.name, point.seconds) for point in again.core.snapshot.waypoints] == [("P1", 3.0), ("yes: 1", 2.0)]
    again.send(ask.PlayWaypoints())
    assert again.settle().q == pytest.approx(turned, abs=1e-6)


def test_unsaved_waypoints_are_kept_beside_the_saved_ones(site, tmp_path):
    file = tmp_path / "points.yaml"
    desk = Desk(site, waypoints_file=file)
    desk.send(ask.Teach(), ask.SaveWaypoints(), ask.Teach())
    saved = file.read_text()
    assert len(Core(site, waypoints_file=desk.core.close()).snapshot.waypoints) == 2
    assert file.read_text() == saved


def test_waypoints_whose_quintic_crosses_a_required_distance_are_refused():
    site = make_site([wire("wire-a", "A", (0, -0.8, 0.6), half=0.05)])
    desk = Desk(site)
    desk.send(ask.Teach(), ask.UseGhost(True), ask.SetGuard(False), ask.MoveJoint(0, 0, 3.0))
    assert np.array_equal(desk.settle().q, site.start)
    desk.send(ask.Teach(), ask.UseGhost(False), ask.PlayWaypoints())
    assert np.array_equal(desk.settle().q, site.start)
    assert "P2" in desk.said and "wire-a" in desk.said


@pytest.mark.parametrize(
    "command",
    [
        ask.Jog(0, ask.JogFrame.WORLD, (np.nan, 0, 0, 0, 0, 0)),
        ask.Jog(3, ask.JogFrame.JOINTS, (1, 0, 0, 0, 0, 0)),
        ask.MoveJoint(0, 6, 1.0),
        ask.MoveJoint(0, 0, np.inf),
        ask.PickTarget(0, np.array([9.0, 9, 9]), np.array([0, 0, 1.0])),
        ask.PickTarget(0, np.array([np.nan, 0, 0]), np.zeros(3)),
        ask.DeleteWaypoint(0),
        ask.PlayWaypoints(),
        ask.RunJob(),
        ask.Retreat(),
        ask.TakeControl(),
        ask.SetSwitch("none", True),
    ],
    ids=repr,
)
def test_a_command_that_makes_no_sense_is_refused_in_words(site, command):
    desk = Desk(site)
    desk.send(command)
    assert np.array_equal(desk.settle().q, site.start)
    assert desk.core.snapshot.messages[-1].refusal


def test_the_arrester_job_changes_the_unit_with_no_hazard_but_its_permitted_contacts(arrester):
    desk = Desk(arrester, 0.2)
    desk.send(ask.RunJob())
    end = desk.settle()
    assert end.job.done == len(end.job.steps), desk.core.job_failure
    assert not desk.unpermitted
    assert {"wire-a", "stirrup-a", "outrigger-a"} <= {event.hazard.part for event in desk.core.events}
    changed = {
        thing: place.seat for thing, place in end.site.state.places.items() if place != arrester.state.places[thing]
    }
    assert changed == {"new-arrester": "mount-a", "arrester-a": "old-stand"}
    assert not end.site.state.unbolted and not end.site.permits


def test_a_job_that_is_stopped_at_any_moment_goes_on_to_its_end(arrester):
    desk, rng = Desk(arrester, 0.2), np.random.default_rng(3)
    while desk.core.snapshot.job.done < len(arrester.scenario.spec.job):
        desk.send(ask.RunJob())
        desk.run(rng.uniform(3, 9))
        assert desk.core.job_failure is None
        desk.send(ask.Stop())
        rest = desk.settle().q
        assert np.array_equal(desk.run(0.4).q, rest)
    assert not desk.unpermitted


def test_a_motion_that_is_paused_again_and_again_gets_no_slower(arrester):
    def seconds_for_first_step(pauses):
        desk = Desk(arrester, 0.1)
        for _ in range(pauses):
            desk.send(ask.RunJob())
            desk.run(0.3)
            desk.send(ask.Stop())
            desk.settle()
        began = desk.send(ask.RunJob()).time
        while not desk.next_frame().job.done:
            pass
        return desk.core.snapshot.time - began

    assert seconds_for_first_step(5) <= seconds_for_first_step(1) + 0.2


def test_closing_a_switch_counts_at_once():
    site = make_site(
        [wire("line", "A", (3, 0, 0.6)), wire("branch", "load", (-0.8, 0, 0.6))],
        switches=[
            {
                "name": "blade",
                "hinge": [-0.8, 2, 0.6],
                "closed_tip": [3, 2, 0.6],
                "open_tip": [-0.8, 2, 3],
                "open": True,
            }
        ],
    )
    desk = Desk(site)
    assert not desk.core.snapshot.hazards
    assert desk.send(ask.SetSwitch("blade", False)).hazards[0].part == "branch"
