"""The site changes under the arms: a vision feed moves parts, or someone throws a switch."""

import numpy as np
import pytest

from game.control import commands as ask
from game.kinematics.frames import pose
from game.scenario.moving import movable_poses
from tests.control.desk import Desk, Hand, Operator
from tests.sites import arm, ball, make_site, wire

TURN = ask.Jog(0, ask.JogFrame.JOINTS, (1, 0, 0, 0, 0, 0))
SWING = {"name": "Swing", "arm": "left", "move": {"joints_deg": [90, -90, 90, -180, -90, 0]}, "seconds": 6}


def shifted(desk, name, by):
    site = desk.core.snapshot.site
    return ask.MoveParts({name: pose(by) @ movable_poses(site.scenario, site.state)[name]})


def running(site, real=False):
    desk = Operator(site).in_control() if real else Desk(site)
    desk.send(ask.RunJob())
    desk.run(1.5)
    return desk


@pytest.fixture(scope="module")
def site():
    return make_site([ball("tail", "A", (0, -1.3, 0.5))], job=[SWING])


@pytest.mark.parametrize("real", [False, True], ids=["simulated", "real"])
def test_a_motion_goes_on_while_it_is_still_proved_and_stops_once_it_is_not(site, real):
    desk = running(site, real)
    desk.send(shifted(desk, "tail", (0, 0.05, 0)))
    assert desk.run(0.3).job.running
    desk.send(shifted(desk, "tail", (0, 0.5, 0)))
    assert desk.settle().q[0] < 0.7 and not desk.run(0.1).job.done
    assert "tail" in desk.said and not desk.unpermitted


def test_a_job_that_goes_on_keeps_the_new_poses_to_its_end(site):
    desk = running(site)
    desk.send(shifted(desk, "tail", (0, 0.05, 0)))
    end = desk.settle()
    assert end.job.done == 1 and end.site.gap(end.q) < site.gap(end.q) - 0.04


def test_a_hand_is_held_back_by_where_a_part_is_now(site):
    desk = Desk(site)
    hand = Hand(desk).squeeze()
    hand.move(0.5, (0, -0.05, 0))
    hand.hold(0, shifted(desk, "tail", (-0.45, 0.5, 0)))
    hand.carry(pose((0, -0.4, 0)) @ desk.tip())
    assert "tail" in hand.hold(1).feedback[0].held_back and not desk.unpermitted


def test_a_target_that_moves_leads_to_a_new_plan_that_waits_for_confirmation():
    desk = running(
        make_site(
            [ball("post", "floating", (-0.3, -0.7, 0.33), 0.02)],
            arms=[arm(tool="gripper")],
            seats=[{"name": "stand", "rests_on": "post", "xyz": [-0.3, -0.7, 0.35], "rpy_deg": [0, 0, 60]}],
            items=[{"name": "unit", "kind": "arrester", "seat": "stand"}],
            job=[{"name": "Take it", "arm": "left", "take": "unit"}],
        )
    )
    desk.send(shifted(desk, "post", (0, -0.06, -0.03)))
    asked = desk.until(lambda snapshot: snapshot.question, 3)
    assert asked.preview and np.array_equal(desk.run(1).q, asked.q)
    desk.send(ask.Confirm())
    assert desk.settle().job.done == 1 and not desk.unpermitted


def test_a_faulty_feed_stops_the_arms_and_they_stay_stopped_when_it_is_back(site):
    desk = running(site)
    desk.send(ask.FeedFault("the feed is stale"))
    rest = desk.settle().q
    desk.send(ask.RunJob())
    assert np.array_equal(desk.run(0.5, TURN).q, rest) and "stale" in desk.said
    desk.send(TURN, ask.FeedFault(None))
    assert np.array_equal(desk.run(0.5, TURN).q, rest)
    desk.send(ask.RunJob())
    assert desk.settle().job.done == 1


def test_poses_that_cannot_be_used_stop_the_arms(site):
    desk = running(site)
    desk.send(ask.MoveParts({"tale": np.eye(4)}))
    assert not desk.settle().job.done and "did you mean 'tail'" in desk.said


def test_going_on_with_a_job_does_not_undo_a_switch_that_was_closed_meanwhile():
    blade = {"name": "blade", "hinge": [2, 2, 0.6], "closed_tip": [3, 2, 0.6], "open_tip": [2, 2, 3], "open": True}
    parts = [wire("line", "A", (3, 0, 0.6)), wire("branch", "load", (2, 0, 0.6))]
    desk = running(make_site(parts, switches=[blade], job=[SWING]))
    desk.send(ask.SetSwitch("blade", False))
    desk.settle()
    desk.send(ask.RunJob())
    end = desk.settle()
    assert end.job.done == 1 and not end.site.state.open_switches
