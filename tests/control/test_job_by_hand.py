"""The job's steps, done with nothing but an operator's controls."""

import time
from contextlib import closing

import numpy as np
import pytest

from game.control import commands as ask
from game.control.snapshot import Control
from game.control.warm_up import warm_up
from game.kinematics.frames import pose
from game.safety.worksite import Worksite
from game.scenario.movables import Held, Seated
from game.ur.endpoint import Endpoint
from game.ur.link import Link
from tests.control.desk import Desk, Hand, Operator, do_by_hand
from tests.sites import arm, ball, make_site
from tests.ur.processes import emulator


@pytest.fixture(scope="module")
def bench():
    """An arrester on a stand in front of a gripper, and a second stand beside it."""
    stands = [("first", -0.11), ("second", 0.15)]
    return make_site(
        [ball(f"{name}-post", "floating", (-0.82, y, 0.33), 0.02) for name, y in stands],
        arms=[arm(tool="gripper")],
        seats=[{"name": name, "rests_on": f"{name}-post", "xyz": [-0.82, y, 0.35]} for name, y in stands],
        items=[{"name": "unit", "kind": "arrester", "seat": "first"}],
        job=[{"name": "Take it", "arm": "left", "take": "unit"}, {"name": "Stow it", "arm": "left", "put": "second"}],
    )


def reach(hand, mark):
    hand.carry(mark, speed=0.1)
    return hand.hold(1.5)


def pull_trigger(hand):
    hand.hold(0, ask.PullTrigger(hand.arm))
    for _ in range(500):
        if not hand.hold(0).moving:
            break
    return hand.desk.core.snapshot


@pytest.mark.parametrize("real", [False, True], ids=["simulated", "real"])
def test_an_arrester_is_picked_up_and_put_down_by_hand_and_trigger(bench, real):
    desk = Operator(bench, frame=0.02).in_control() if real else Desk(bench)
    hand, task = Hand(desk), desk.core.snapshot.task
    assert not task.ready and not desk.core.snapshot.site.permits
    there = reach(hand, pose((0.004, 0.003, 0.005)) @ task.mark)
    assert there.task.ready and [permit.part for permit in there.site.permits] == ["unit"]
    held = pull_trigger(hand)
    assert isinstance(held.site.state.places["unit"], Held) and held.job.done == 0, held.messages
    if real:
        assert desk.rig.controllers[0].gripper.position > 100
    hand.move(1.5, (0, 0, 0.08))
    lifted = hand.hold(0.5)
    assert lifted.job.done == 1 and not lifted.site.permits
    reach(hand, pose((0, 0, 0.08)) @ lifted.task.mark)
    assert reach(hand, pose((0, 0, 0.01)) @ lifted.task.mark).task.ready
    assert pull_trigger(hand).site.state.places["unit"] == Seated("second")
    hand.move(3, -0.18 * desk.tip()[:3, 2])
    end = hand.hold(0.5)
    assert end.job.done == 2 and end.task is None and not end.site.permits
    assert end.control is not Control.READY and not desk.unpermitted


class OverTcp(Desk):
    def __init__(self, site, link):
        self.link = link
        super().__init__(site, 0.02, link)

    @property
    def now(self):
        return time.monotonic()

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            self.link.cycle()


@pytest.mark.xdist_group("real_time")
def test_an_arrester_is_picked_up_over_tcp_from_an_emulator_in_another_process(bench):
    warm_up(bench, real_arms=True)
    with (
        emulator("ur5", "--start=" + ",".join(map(str, bench.start))) as host,
        closing(Link([Endpoint("left", bench.arms[0].model, host)], commanding=True)) as link,
    ):
        link.open(30)
        desk = OverTcp(bench, link)
        hand, deadline = Hand(desk), desk.now + 200
        while not (snapshot := hand.hold(0.1)).job.done:
            assert desk.now < deadline, snapshot.messages
            if snapshot.control is not Control.IN_CONTROL:  # A busy machine can trip the watchdog, as it should.
                hand.hold(0.3, ask.Confirm() if snapshot.question else ask.TakeControl())
            elif snapshot.task.ready:
                pull_trigger(hand)
            else:
                hand.carry(pose((0, 0, 0.06)) @ desk.tip() if snapshot.task.mark is None else snapshot.task.mark)
                hand.hold(0.5)
    assert isinstance(snapshot.site.state.places["unit"], Held) and not desk.unpermitted


def test_a_lunge_at_the_permitted_part_arrives_slowly_and_backing_off_ends_the_permit(bench):
    desk = Desk(bench, 0.011)
    hand = Hand(desk)
    hand.carry(desk.core.snapshot.task.mark, speed=1.5)
    assert hand.hold(3).task.ready
    ticks = [tick for tick in desk.ticks if tick.site.permits]
    tips = bench.tip_pose(0, np.array([tick.setpoint for tick in ticks]))[:, :3, 3]
    assert 0.04 < np.linalg.norm(np.diff(tips, axis=0), axis=1).max() / 0.008 < 0.08
    hand.carry(bench.tip_pose(0, bench.start))
    back = hand.hold(2)
    assert not back.site.permits and back.job.done == 0 and not desk.unpermitted


@pytest.mark.parametrize("done", [1, 2])
def test_a_part_that_the_present_step_does_not_name_cannot_be_touched(bench, done):
    mark, desk = Desk(bench).core.snapshot.task.mark, Desk(bench, steps_done=done)
    hand = Hand(desk)
    assert "unit" in reach(hand, mark).feedback[0].held_back
    assert pull_trigger(hand).site.state.places["unit"] == Seated("first")
    assert not desk.core.events


def test_away_from_the_mark_the_trigger_works_the_fingers_and_never_drops_a_load(bench):
    desk = Desk(bench)
    hand = Hand(desk)
    assert pull_trigger(hand).openings == (0.0,)
    reach(hand, desk.core.snapshot.task.mark)
    pull_trigger(hand)
    hand.move(1.5, (0, 0, 0.08))
    assert isinstance(pull_trigger(hand).site.state.places["unit"], Held) and "would drop" in desk.said


def test_the_planner_finishes_a_job_that_was_begun_by_hand(bench):
    desk = Desk(bench)
    hand = Hand(desk)
    reach(hand, desk.core.snapshot.task.mark)
    pull_trigger(hand)
    hand.move(1.5, (0, 0, 0.08))
    hand.hold(1)
    desk.settle()
    desk.send(ask.RunJob())
    assert desk.settle().job.done == 2 and not desk.unpermitted


@pytest.mark.parametrize("name", ["arrester", "disconnector", "branch-lead"])
def test_a_whole_job_is_done_with_sliders_and_the_trigger(name):
    desk = Desk(Worksite.load(name), 0.08)
    scenario = desk.core.snapshot.site.scenario
    for index, step in enumerate(scenario.spec.job):
        assert do_by_hand(desk, index).job.done == index + 1, (step.name, desk.core.snapshot.task, desk.said)
    end = desk.core.snapshot
    assert end.job.completed == tuple(range(len(scenario.spec.job)))
    assert not (end.site.state.unbolted or end.site.permits or desk.unpermitted)
