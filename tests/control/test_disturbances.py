"""What an instructor can do to a simulated job."""

import math
from dataclasses import replace

import numpy as np
import pytest

from game.control import commands as ask
from game.kinematics.frames import inverted, pose, transformed
from game.planning.steps import plan_job
from game.planning.variation import varied
from game.safety.measuring import capsule_gaps
from game.safety.proof import is_clear
from game.safety.worksite import Worksite
from game.scenario.animation import drawn_motions
from game.scenario.movables import Loose
from game.scenario.shapes import capsule
from game.scenario.wind import swing_angle
from tests.control.desk import Desk, Hand, do_by_hand


@pytest.fixture(scope="module")
def drill():
    return Worksite.load("drill-distance")


def assert_drawn_within_judged(site, name, part, motions):
    judged = [solid.shape for solid in site.solids if solid.part == name]
    for piece in part.pieces:
        shape = piece.shape
        along = np.linspace(shape.start, shape.end, 5)
        points = np.vstack([transformed(motion, along) for motion in motions])
        gaps = capsule_gaps([capsule(point, point, 0.0) for point in points], judged)
        assert gaps.min(axis=1).max() <= 1e-6 - shape.radius


@pytest.mark.parametrize("speed", [4, 10, 15])
def test_a_conductor_never_swings_out_of_the_room_that_is_judged(drill, speed):
    site = Desk(drill).send(ask.SetWind(speed)).site
    motions = [drawn_motions(site.scenario, site.state, site.placements, None, t)["wire-a"] for t in range(30)]
    wire = next(part for part in site.scenario.inventory.parts if part.name == "wire-a")
    assert np.ptp([transformed(motion, (0.7, 25, 9.3))[0] for motion in motions]) > 0.0015 * speed**2
    assert_drawn_within_judged(site, "wire-a", wire, motions)


@pytest.mark.parametrize("speed", [0, 6, 15])
def test_a_loose_lead_is_judged_wherever_the_wind_can_swing_it_but_not_far_above_its_clamp(speed):
    site = Worksite.load("arrester")
    site = site.changed(replace(site.state.with_place("lead-a.line", Loose()), wind=speed))
    hanging = next(placed for placed in site.placements if placed.sweep)
    anchor, random = pose(hanging.part.pieces[0].shape.start), np.random.default_rng(3)
    leans = random.uniform(-1, 1, (200, 3)) * (swing_angle(speed), math.pi, hanging.lead.swing)
    turns = [pose(rpy=(0, lean, 0)) @ pose(rpy=(0, own, heading)) for lean, heading, own in leans]
    assert_drawn_within_judged(site, "lead-a", hanging.part, [anchor @ turn @ inverted(anchor) for turn in turns])
    assert max(shape.start[2] + shape.radius for shape in hanging.sweep) < anchor[2, 3] + 0.25


def test_wind_takes_room_away_and_calm_gives_it_back_without_stopping_a_clear_motion(drill):
    desk = Desk(drill, 0.08)
    desk.send(ask.RunJob())
    desk.run(0.5)
    windy = desk.send(ask.SetWind(8))
    assert windy.site.gap(windy.q) < drill.gap(windy.q) - 0.01
    end = desk.settle()
    assert end.job.done == 4 and end.site.state.wind == 8 and not desk.unpermitted
    assert desk.send(ask.SetWind(0)).site.gap(end.q) == drill.gap(end.q)


def test_a_late_link_moves_the_arm_as_far_but_later(drill):
    ends = []
    for delay in (0.0, 0.6):
        desk = Desk(drill)
        desk.send(ask.SetLink(delay))
        hand = Hand(desk).squeeze()
        early = hand.move(0.5, (0, 0.05, 0))[-1]
        assert np.array_equal(early.q, drill.start) == bool(delay)
        hand.hold(2)
        ends.append(desk.tip()[:3, 3] - drill.tip_pose(0, drill.start)[:3, 3])
    assert np.allclose(ends, (0, 0.05, 0), atol=0.002)


def test_a_stop_overtakes_what_a_late_link_still_carries(drill):
    desk = Desk(drill)
    desk.send(ask.SetLink(1.0))
    desk.next_frame(ask.MoveJoint(0, 0, 3.0))
    desk.run(0.5)
    desk.send(ask.Stop())
    assert np.array_equal(desk.run(2).q, drill.start)


def test_a_dropout_stops_the_arm_and_it_stays_until_the_clutch_is_taken_again(drill):
    desk = Desk(drill)
    hand = Hand(desk).squeeze()
    hand.move(0.5, (0, 0.05, 0))
    hand.hold(0.5, ask.SetLink(down=True))
    rest = desk.core.snapshot.q
    assert hand.move(0.5, (0, 0.05, 0))[-1].arms[0].stale
    hand.hold(0, ask.SetLink())
    back = hand.move(0.5, (0, 0.05, 0))[-1]
    assert np.array_equal(back.q, rest) and not back.arms[0].stale
    assert not np.array_equal(hand.squeeze().move(0.5, (0, 0.05, 0))[-1].q, rest)


def test_a_jog_key_that_is_held_through_a_dropout_moves_nothing_afterwards(drill):
    desk, jog = Desk(drill), ask.Jog(0, ask.JogFrame.JOINTS, (1, 0, 0, 0, 0, 0))
    desk.run(0.3, jog)
    desk.next_frame(jog, ask.SetLink(down=True))
    rest = desk.run(1, jog).q
    desk.next_frame(jog, ask.SetLink())
    assert rest[0] > drill.start[0] and np.array_equal(desk.run(0.5, jog).q, rest)


def test_a_seized_nut_takes_more_tries_and_shows_as_force():
    site = Worksite.load("arrester")
    last = next(stages for index, stages in enumerate(plan_job(site, site.start)) if index == 9)[-1]
    desk = Desk(site, 0.08)
    desk.send(ask.Restore(last.site.state, last.trajectory.end, 10), ask.SeizeBolt("mount-a", 2))
    assert do_by_hand(desk, 10).job.done == 11 and not desk.unpermitted
    forces = np.array([np.linalg.norm(tick.reading.arms[0].force[:3]) for tick in desk.ticks])
    assert np.count_nonzero(np.diff(forces > 40)) == 4 and forces[-1] == 0


def test_a_misaligned_mark_is_not_where_the_work_is():
    desk = Desk(Worksite.load("disconnector"))
    true = desk.core.snapshot.task.mark
    assert np.allclose((desk.send(ask.Misalign((0.05, 0, -0.02))).task.mark - true)[:3, 3], (0.05, 0, -0.02))
    assert np.array_equal(desk.send(ask.Misalign()).task.mark, true)


@pytest.mark.parametrize(
    "command",
    [
        ask.SetWind(-1),
        ask.SetWind(math.nan),
        ask.SetLink(60),
        ask.SeizeBolt("nowhere"),
        ask.SeizeBolt(tries=10**9),
        ask.Misalign((math.inf, 0, 0)),
    ],
)
def test_a_disturbance_out_of_range_is_refused(drill, command):
    after = Desk(drill).send(command)
    assert after.site is drill and after.messages[-1].refusal


def test_a_seed_gives_its_own_layout_every_time_and_the_job_can_be_done_in_it():
    scenario = Worksite.load("disconnector").scenario
    one, same, other = (varied(scenario, seed) for seed in (1, 1, 2))
    assert one.spec == same.spec and len({each.spec.platform.xyz for each in (scenario, one, other)}) == 3
    site = Worksite(other)
    assert all(is_clear(stage.site, stage.trajectory) for step in plan_job(site, site.start) for stage in step)


@pytest.mark.parametrize("stopped_after", [0.5, 4.0])
def test_a_blade_counts_as_closed_and_fills_its_arc_until_a_stopped_stroke_is_finished(stopped_after):
    desk = Desk(Worksite.load("disconnector"), 0.1)
    desk.send(ask.RunJob())
    desk.until(lambda snapshot: snapshot.site.state.swinging)
    desk.run(stopped_after)
    desk.send(ask.Stop())
    site = desk.settle().site
    switch = site.scenario.inventory.switches["blade-b"]
    arc = [switch.turned(angle) for angle in np.linspace(0, switch.angle, 50)]
    assert_drawn_within_judged(site, "blade-b", switch.closed, arc)

    def load_is_live(site):
        return site.circuit.potentials[[solid.part for solid in site.solids].index("load-lead-b")].is_live

    assert load_is_live(site) and desk.core.snapshot.task.ready
    desk.send(ask.PullTrigger(0))
    assert not load_is_live(desk.settle().site) and not desk.unpermitted


def test_no_planned_work_on_a_blade_winds_a_joint_to_the_end_of_its_range():
    site = Worksite.load("disconnector")
    ends = np.array([stage.trajectory.end for step in plan_job(site, site.start) for stage in step])
    assert np.abs(ends).max() < math.radians(350)
