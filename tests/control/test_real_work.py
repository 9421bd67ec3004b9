"""Gripping and confirming on real arms, where the twin and the site could part ways."""

from dataclasses import replace

import pytest

from game.cli.emulate import PART
from game.control import commands as ask
from game.control.site_change import safer_in
from game.kinematics.trajectory import linear
from game.planning.steps import plan_step
from game.safety.worksite import Worksite
from game.scenario.movables import Held, Seated
from tests.control.desk import Operator, slide_along
from tests.control.test_job_by_hand import bench  # noqa: F401
from tests.sites import ball, make_site, wire

BACK = ask.Jog(0, ask.JogFrame.TOOL, (0, 0, -1, 0, 0, 0))


@pytest.fixture
def operator(bench):  # noqa: F811
    return Operator(bench).in_control()


def fingers(operator):
    return operator.rig.controllers[0].gripper.position


def stop_and_engage(operator):
    operator.send(ask.Stop())
    operator.run(2)
    operator.in_control().run(0.1)


def test_a_second_pull_does_not_close_the_fingers_on_what_was_just_put_down(operator):
    operator.send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.site.state.places["unit"] == Seated("second"))
    stop_and_engage(operator)
    for command in (ask.PullTrigger(0), ask.SetGripper(0, 0.0)):
        operator.send(command)
        operator.run(1.5)
        assert fingers(operator) == 0 and "could close on" in operator.said
    assert not operator.stays(BACK)


@pytest.mark.parametrize("opening", [0.0, 1.0], ids=["taking", "putting"])
def test_an_arm_that_was_stopped_while_its_fingers_moved_stays_until_that_is_settled(operator, opening):
    operator.send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.job.done == opening and 50 < fingers(operator) < 200)
    stop_and_engage(operator)
    assert fingers(operator) == PART * (1 - opening)
    assert isinstance(operator.core.snapshot.site.state.places["unit"], Held) == bool(opening)
    assert operator.stays(BACK) and "fingers" in operator.said
    operator.next_frame(ask.Retreat())
    assert operator.stays() and "fingers" in operator.said
    operator.send(ask.SetGripper(0, 1 - opening))
    operator.run(1.5)
    assert fingers(operator) == PART * opening
    assert not operator.stays(ask.Jog(0, ask.JogFrame.WORLD, (0, 0, 1, 0, 0, 0)) if opening else BACK)


@pytest.mark.parametrize("opening", [0.0, 1.0], ids=["taking", "putting"])
def test_the_job_goes_on_from_a_stop_while_the_fingers_moved(operator, opening):
    operator.send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.job.done == opening and 50 < fingers(operator) < 200)
    stop_and_engage(operator)
    operator.send(ask.RunJob())
    assert operator.settle().job.done == 2 and not operator.unpermitted


@pytest.mark.parametrize("known", [True, False], ids=["closed by the operator", "closed before connecting"])
def test_the_job_opens_closed_fingers_before_it_reaches_for_a_part(operator, known):
    if known:
        operator.send(ask.SetGripper(0, 0.0))
    else:
        operator.rig.link.grip("left", 0.0)
    operator.run(2)
    assert fingers(operator) == 255
    operator.send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.site.permits)
    assert fingers(operator) == 0


def test_real_arms_rest_during_a_frame_in_which_the_job_changes_the_site(operator):
    site = operator.send(ask.RunJob()).site
    while operator.core.snapshot.job.running:
        if (snapshot := operator.next_frame()).site is not site:
            site = snapshot.site
            operator.wait(0.4)
    assert operator.core.job_failure is None and operator.core.snapshot.job.done == 2


def test_a_yes_does_not_pass_to_a_new_question_in_the_same_words(operator):
    operator.send(ask.UseGhost(True))
    for angle in (0.1, -0.1):
        operator.next_frame(ask.MoveJoint(0, 0, angle))
        operator.settle()
        operator.send(ask.Teach())
    shown = operator.send(ask.UseGhost(False), ask.PlayWaypoints(0)).question
    assert operator.send(ask.PlayWaypoints(1), ask.Confirm()).question == shown
    assert operator.stays()


def test_a_job_that_is_refused_on_taking_control_says_so_to_whoever_waits_for_it(bench):  # noqa: F811
    operator = Operator(bench)
    operator.send(ask.FeedFault("no vision feed yet"), ask.TakeControl(then_run_job=True))
    operator.send(ask.Confirm())
    assert operator.stays() and "no vision feed yet" in operator.core.job_failure


def test_the_question_names_the_cover_that_was_fitted():
    places = [("on-a", "wire-a", -2), ("on-b", "wire-b", -3), ("stowed", "rack", 3)]
    site = make_site(
        [wire("wire-a", "A", (-2, 0, 0.6)), wire("wire-b", "B", (-3, 0, 0.6)), ball("rack", "insulating", (3, 0, 0))],
        seats=[{"name": name, "rests_on": part, "xyz": [x, 0, 0.6]} for name, part, x in places],
        items=[{"name": name, "kind": "line-cover", "seat": on} for name, on in [("old", "on-b"), ("spare", "stowed")]],
    )
    fitted = site.changed(site.state.with_place("spare", Seated("on-a")))
    assert safer_in(site, fitted) == "spare is fitted over wire-a" and safer_in(fitted, site) is None


def test_an_opened_switch_is_asked_about_even_if_both_sides_stay_live():
    blade = {"name": "tie", "hinge": [-2, 2, 0.6], "closed_tip": [3, 2, 0.6], "open_tip": [-2, 2, 3]}
    site = make_site([wire("east", "A", (3, 0, 0.6)), wire("west", "A", (-2, 0, 0.6))], switches=[blade])
    opened = site.changed(replace(site.state, open_switches=frozenset({"tie"})))
    assert safer_in(site, opened) == "tie is open" and safer_in(opened, site) is None


def before_the_work(done):
    """Return real arms that stand where one of the arrester job's steps begins to close in, and its ways in and out."""
    site = Worksite.load("arrester")
    q = site.start
    for index in range(done + 1):
        stages = plan_step(site, q, index)
        site, q = stages[-1].site, stages[-1].trajectory.end
    travel, way_in, *_, way_out, _ = stages
    operator = Operator(travel.site, start=travel.trajectory.end, steps_done=done).in_control()
    operator.rig.network.observers.clear()
    return operator, way_in.trajectory, way_out.trajectory


def at_the_work_by_hand(done):
    operator, way_in, way_out = before_the_work(done)
    slide_along(operator, 0, way_in)
    assert operator.core.snapshot.task.ready, operator.core.snapshot.messages
    operator.send(ask.PullTrigger(0))
    return operator, way_out


def test_a_cover_that_is_fitted_by_hand_counts_only_once_confirmed():
    operator, way_out = at_the_work_by_hand(1)
    assert "line-cover is fitted over wire-a" in operator.until(lambda snapshot: snapshot.question, 10).question
    assert operator.stays(BACK)
    operator.send(ask.Cancel())
    operator.run(1)
    operator.in_control().run(0.1)
    assert operator.stays(BACK) and not any(solid.covered for solid in operator.core.snapshot.site.solids)
    operator.send(ask.PullTrigger(0))
    operator.until(lambda snapshot: snapshot.question, 10)
    operator.send(ask.Confirm())
    assert any(solid.covered for solid in operator.settle().site.solids)
    slide_along(operator, 0, way_out)
    assert operator.core.snapshot.job.done == 2 and not operator.unpermitted


def test_a_lead_that_is_taken_off_by_hand_is_live_until_confirmed():
    operator, way_out = at_the_work_by_hand(2)
    assert operator.settle().site.state.held_by(0) == "lead-a.line"
    goal = [ask.MoveJoint(0, joint, way_out.end[joint]) for joint in range(6)]
    for _ in range(300):
        if operator.next_frame(*goal).question:
            break
    assert "lead-a" in operator.core.snapshot.question
    assert operator.stays(*goal) and operator.core.snapshot.site.permits and operator.core.snapshot.job.done == 2
    operator.send(ask.Confirm())
    end = operator.settle()
    assert end.job.done == 3 and not end.site.permits and not operator.unpermitted


def test_a_job_does_not_draw_back_with_fingers_that_were_closed_again():
    operator, _, _ = before_the_work(1)
    operator.send(ask.RunJob())
    operator.until(lambda snapshot: snapshot.question, 60)
    stop_and_engage(operator)
    operator.send(ask.SetGripper(0, 0.0))
    operator.run(2)
    assert fingers(operator) == PART
    operator.send(ask.RunJob())
    assert operator.until(lambda snapshot: snapshot.question, 10) and fingers(operator) == 0


def test_a_retreat_from_under_a_permit_is_no_hazard_and_ends_the_permit():
    operator, way_in, _ = before_the_work(2)
    slide_along(operator, 0, way_in)
    assert operator.core.snapshot.site.permits and operator.core.snapshot.task.ready
    operator.send(ask.Retreat())
    end = operator.settle()
    assert not (operator.unpermitted or end.site.permits or end.hazards), operator.core.snapshot.messages


def test_a_lead_that_a_retreat_takes_off_is_live_until_the_arm_is_out_and_that_is_confirmed():
    operator, way_out = at_the_work_by_hand(2)
    operator.settle()
    slide_along(operator, 0, linear([way_out.start, way_out.position(0.4 * way_out.duration)], [0, 2]))
    start = operator.core.snapshot.q
    operator.send(ask.Retreat())
    asking = operator.until(lambda snapshot: snapshot.question, 60)
    assert "lead-a" in asking.question and asking.site.permits and abs(asking.q - start).max() > 0.01
    operator.send(ask.Confirm())
    assert not (operator.settle().site.permits or operator.unpermitted)
