"""A trainee's work: any order, mistakes with their consequences, and the drills."""

from contextlib import suppress

import numpy as np
import pytest

from game.control import commands as ask
from game.errors import InputError, PlanningError
from game.kinematics.frames import pose
from game.planning.by_hand import next_visit
from game.planning.free_work import possible_steps
from game.planning.steps import plan_job
from game.planning.visit import with_holds
from game.recording.bundle import site_from, site_text
from game.safety.events import Kind
from game.safety.worksite import Worksite
from game.scenario.falling import let_fall
from game.scenario.movables import Dropped, Held, Loose, Seated
from game.scenario.progress import Progress
from tests.control.desk import Desk, Hand, Operator, do_by_hand
from tests.sites import arm, ball, make_site


@pytest.fixture(scope="module")
def arrester():
    """The stages of each step."""
    site = Worksite.load("arrester")
    return list(plan_job(site, site.start))


def trainee(site, guard=False):
    desk = Desk(Worksite.load(site) if isinstance(site, str) else site, 0.08)
    desk.send(ask.SetFreeWork(True), ask.SetGuard(guard))
    return desk


def trainee_after(steps, done):
    desk, last = trainee(steps[0][0].site), steps[done - 1][-1]
    desk.send(ask.Restore(last.site.state, last.trajectory.end, done))
    return desk


def trigger(desk, arm):
    desk.next_frame(ask.PullTrigger(arm))
    return desk.settle()


def put_at_work(desk, stages):
    """Skip the way there: jump to where a planned step does its work."""
    state = desk.core.snapshot.site.state
    work = next(stage for stage in stages if stage.trajectory.duration and not stage.trajectory.peak(1).any())
    arm = work.site.permits[-1].arm
    q = desk.core.snapshot.q.copy()
    q[6 * arm : 6 * arm + 6] = work.trajectory.end[6 * arm : 6 * arm + 6]
    desk.send(ask.Restore(state, q, desk.core.snapshot.job.done))
    return arm


def kinds(desk):
    return {event.hazard.kind for event in desk.core.events if not event.hazard.permitted}


def test_blades_open_in_any_order_and_the_record_shows_which():
    desk = trainee("disconnector", guard=True)
    first = do_by_hand(desk, 1)
    assert first.site.state.open_switches == {"blade-c"} and first.job.completed == (1,) and first.job.done == 0
    assert do_by_hand(desk, 0).job.done == 2 and desk.core.snapshot.job.completed == (1, 0)
    assert not desk.unpermitted


def test_without_free_work_only_the_present_step_can_be_done():
    desk = Desk(Worksite.load("disconnector"), 0.08)
    assert not do_by_hand(desk, 1).site.state.open_switches


def test_the_cover_can_be_skipped(arrester):
    desk = trainee(arrester[0][0].site)
    taken = do_by_hand(desk, 2)
    assert isinstance(taken.site.state.places["lead-a.line"], Held) and taken.job.completed == (2,)


def test_taking_the_live_leads_other_end_first_makes_the_robot_live(arrester):
    desk = trainee_after(arrester, 2)
    taken = trigger(desk, put_at_work(desk, arrester[5]))
    assert taken.job.completed == (0, 1, 5) and taken.site.circuit.potentials[0].is_live
    assert Kind.BREACH in {hazard.kind for hazard in taken.hazards}


def test_an_arrester_that_is_let_go_in_mid_air_falls_and_the_step_can_be_tried_again(arrester):
    desk = trainee_after(arrester, 12)
    before = desk.core.snapshot
    after = trigger(desk, 1)
    assert isinstance(after.site.state.places["arrester-a"], Dropped) and "dropped arrester-a" in desk.said
    assert max(solid.shape.end[2] for solid in after.site.solids if solid.part == "arrester-a") < 0.1
    assert after.job.done == 13 and after.openings[1] == 1
    again = desk.send(ask.Restore(before.site.state, before.q, 12))
    assert again.job.done == 12 and not again.guard and desk.ticks[-1].jumped
    assert do_by_hand(desk, 12).site.state.places["arrester-a"] == Seated("old-stand")


def test_undoing_the_nut_of_an_arrester_that_nobody_holds_drops_it(arrester):
    desk = trainee_after(arrester, 9)
    after = trigger(desk, put_at_work(desk, arrester[10]))
    assert isinstance(after.site.state.places["arrester-a"], Dropped)


def test_a_dropped_lead_hangs_loose_and_a_live_one_makes_an_earth_fault(arrester):
    desk = trainee_after(arrester, 2)
    trigger(desk, put_at_work(desk, arrester[5]))
    Hand(desk, 1).carry(pose((0.2, 0, 0)) @ desk.tip(1))
    assert trigger(desk, 1).site.state.places["lead-a.arrester"] == Loose()
    assert Kind.EARTH_FAULT in kinds(desk)


@pytest.mark.parametrize("name", ["drill-controls", "drill-distance"])
def test_a_drill_is_done_with_a_tracked_hand(name):
    desk = trainee(name, guard=True)
    hand, back = Hand(desk), pose((0, 0, -0.15))
    for _ in range(40):
        if (task := desk.core.snapshot.task) is None:
            break
        if task.ready:
            hand.hold(0, ask.PullTrigger(0))
            desk.settle()
        elif task.mark is None:
            holds = desk.core.snapshot.site.state.held_by(0)
            hand.carry(pose((0, 0, 0.08)) @ desk.tip() if holds else desk.tip() @ back)
        else:
            hand.carry(task.mark)
        hand.hold(1)
    job = desk.core.snapshot.job
    assert job.completed == tuple(range(len(job.steps))) and not desk.unpermitted


def test_the_straight_way_round_the_conductor_is_too_close():
    desk = trainee("drill-distance")
    do_by_hand(desk, 0)
    Hand(desk).carry(desk.core.snapshot.task.mark)
    assert kinds(desk) == {Kind.BREACH}


def test_the_singular_start_is_left_by_jogging_joints():
    desk = trainee("drill-singularity", guard=True)
    for joint, angle in ((2, 50), (4, -60)):
        desk.next_frame(ask.MoveJoint(0, joint, np.radians(angle)))
        desk.settle()
        trigger(desk, 0)
    hand = Hand(desk)
    hand.carry(desk.core.snapshot.task.mark)
    assert hand.hold(2).task.ready and trigger(desk, 0).job.completed == (0, 1, 2)


@pytest.mark.parametrize("reaction", [2.0, None])
def test_a_runaway_arm_has_to_be_stopped(reaction):
    desk = trainee("drill-stop")
    assert desk.until(lambda snapshot: snapshot.runaway, 3).time >= 2
    if reaction:
        desk.run(reaction)
        desk.send(ask.Stop())
    desk.settle()
    end = desk.run(3)
    assert not (end.runaway or end.moving)
    assert end.job.completed == ((0,) if reaction else ()) and bool(desk.unpermitted) == (reaction is None)


def test_outside_training_no_arm_sets_off_by_itself():
    desk = Desk(Worksite.load("drill-stop"), 0.08)
    assert np.array_equal(desk.run(5).q, desk.core.snapshot.site.start)


def test_real_arms_refuse_every_instruction():
    site = Worksite.load("drill-stop")
    desk = Operator(site, commanding=False)
    for command in (
        ask.SetFreeWork(True),
        ask.Restore(site.state, site.start, 1),
        ask.SetWind(5),
        ask.SetLink(0.3),
        ask.SeizeBolt(),
        ask.Misalign((0.1, 0, 0)),
    ):
        after = desk.next_frame(command)
        assert after.site is site and (after.messages[-1].time, desk.said) == (
            after.time,
            "Training works only with simulated arms",
        )


@pytest.mark.parametrize("name", ["arrester", "branch-lead"])
def test_any_run_of_possible_work_leaves_a_site_that_can_be_judged_and_recorded(name):
    site, random = Worksite.load(name), np.random.default_rng(7)
    scenario, progress = site.scenario, Progress.of(site.scenario)
    for _ in range(40):
        arm = int(random.integers(2))
        visits = []
        for step in possible_steps(scenario, site.state, arm):
            with suppress(PlanningError):
                visits.append(next_visit(site, site.start, step, careless=True))
        states = [visit.options[0][1] for visit in visits if visit]
        if (held := site.state.held_by(arm)) and not site.state.places[held].seat:
            states.append(let_fall(scenario, site.state, held, np.ones(3)))
        try:
            site = with_holds(site, states[random.integers(len(states))]) if states else site
        except InputError as error:
            assert "short circuit" in str(error)
        progress = progress.after(site.state)
        assert len(progress.done) == len(progress.order) and progress.next not in progress.done
        stored = site_from(site_text(site, "").encode(), lambda _: scenario)
        assert site_text(stored, "") == site_text(site, "") and stored.gap(site.start) == site.gap(site.start)


def test_running_into_something_shows_as_a_force_that_pushes_back():
    desk = trainee(make_site([ball("post", "floating", (-0.9, -0.11, 0.5), 0.1)], arms=[arm(tool="gripper")]))
    hand, towards = Hand(desk).squeeze(), np.subtract((-0.82, -0.11, 0.5), desk.tip()[:3, 3])
    hand.move(3, towards)
    assert hand.hold(1).arms[0].force[0] > 100 and Kind.COLLISION in kinds(desk)
    hand.move(3, -towards)
    assert not hand.hold(1).arms[0].force.any()
