"""Tracked hands, through the guard, on simulated arms and on emulated controllers."""

import numpy as np
import pytest

from game.control import commands as ask
from game.control.core import STEP
from game.control.gate import TOP_ACCELERATION, TOP_SPEED
from game.control.snapshot import Control
from game.kinematics.frames import pose, rotation_vector
from tests.control.desk import Desk, Hand, Operator
from tests.sites import arm, make_site, wire

HEADSET = 1 / 90
REQUIRED = 0.42
BOTH = pytest.mark.parametrize("real", [False, True], ids=["simulated", "real"])


def desk_at(site, real=False, frame=HEADSET):
    return Operator(site, frame=frame).in_control() if real else Desk(site, frame)


def standing_at(*degrees, **more):
    return make_site(arms=[arm(start_deg=list(map(float, degrees)), **more)])


def setpoints(desk):
    return np.array([tick.setpoint for tick in desk.ticks])


def turn_between(one, other):
    return np.linalg.norm(rotation_vector(one[:3, :3] @ other[:3, :3].T))


@pytest.fixture(scope="module")
def free():
    return make_site()


@pytest.fixture(scope="module")
def site():
    return make_site([wire("wire-a", "A", (-1.1, 0, 0.45))])


@BOTH
@pytest.mark.parametrize("way", [(0, 1, 0), (0, 0, -1), (0.6, -0.8, 0)])
def test_the_setpoint_trails_a_steady_hand_by_under_50_ms_and_rests_within_a_millimetre(free, real, way):
    desk = desk_at(free, real)
    hand, start, way = Hand(desk).squeeze(), desk.tip()[:3, 3], np.array(way)
    began, origin, lags = desk.core.snapshot.time, hand.pose[:3, 3].copy(), []
    for frame in range(150):
        before = desk.now
        desk.wait(HEADSET)
        hand.pose[:3, 3] += 0.15 * (desk.now - before) * way
        desk.send(hand.command())
        tick = desk.ticks[-1]
        if frame > 75:
            lags.append(tick.time - began - (free.tip_pose(0, tick.setpoint)[:3, 3] - start) @ way / 0.15)
    assert np.abs(lags).max() < 0.05
    assert not hand.hold(2).moving
    assert np.linalg.norm(desk.tip()[:3, 3] - start - hand.pose[:3, 3] + origin) < 0.001


@BOTH
def test_a_slow_push_ends_within_20_mm_of_the_boundary_and_then_slides_along_it(site, real):
    desk = desk_at(site, real)
    hand = Hand(desk).squeeze()
    pushed = [*hand.move(3, (-0.25, 0, 0)), hand.hold(0.5)]
    stopped, felt = desk.tip(), [snapshot.feedback[0] for snapshot in pushed]
    assert 0 < site.gap(pushed[-1].q) - REQUIRED < 0.02
    assert "wire-a" in felt[-1].held_back and felt[-1].asked[0, 3] < stopped[0, 3] - 0.05
    assert felt[0].asked is None and felt[0].alarm == 0 and 0 < felt[100].alarm < felt[-1].alarm > 0.9
    slid = [*hand.move(2, (0, 0.2, 0)), hand.hold(1.5)]
    assert desk.tip()[1, 3] - stopped[1, 3] > 0.18
    gaps = site.gap(np.array([snapshot.q for snapshot in slid])) - REQUIRED
    assert gaps.min() > 0 and gaps.max() < 0.02
    assert not desk.unpermitted


def test_a_real_arm_is_spliced_smoothly_and_keeps_to_the_gate_s_speeds_however_the_hand_flails(site):
    desk, rng = desk_at(site, real=True), np.random.default_rng(1)
    hand = Hand(desk).squeeze()
    for _ in range(12):
        desk.frame = rng.choice([HEADSET, 0.03, 0.08])
        hand.move(0.4, rng.normal(0, 0.2, 3) - (0.05, 0, 0), rng.normal(0, 0.5, 3))
    assert desk.core.snapshot.control is Control.IN_CONTROL, desk.said
    times, q, qd = (rows[::20] for rows in desk.rig.trace())
    speeds = np.linalg.norm(np.diff(site.geometry.limb_ends(q), axis=0), axis=-1).max(axis=(1, 2)) / np.diff(times)
    assert 0.15 < speeds.max() < TOP_SPEED
    assert np.abs(np.diff(qd, axis=0) / np.diff(times)[:, None]).max() < TOP_ACCELERATION
    assert not desk.unpermitted


@BOTH
def test_letting_go_stops_the_tool_within_half_a_second_and_30_mm(free, real):
    desk = desk_at(free, real)
    hand = Hand(desk).squeeze()
    hand.move(1.2, (0, 0.18, 0))
    hand.clutch, released = False, desk.tip()
    assert not hand.move(0.5, (0, 0.1, 0))[-1].moving
    assert np.linalg.norm((desk.tip() - released)[:3, 3]) < 0.03


@BOTH
def test_taking_hold_again_starts_from_where_the_arm_is(site, real):
    desk = desk_at(site, real)
    hand = Hand(desk).squeeze()
    hand.move(0.3, (0, 0.5, 0))
    hand.clutch = False
    hand.move(1, (0.3, -0.9, 0.2), (1, 0, 0))
    rest = desk.tip()
    assert hand.squeeze().hold(1).feedback[0].engaged
    assert desk.tip() == pytest.approx(rest, abs=2e-4)


def _at_origin(hand):
    return [ask.MoveHand(0, np.eye(4), True)]


LOSSES = {
    "no pose": lambda hand: [ask.MoveHand(0, None, True)],
    "no command": lambda hand: [],
    "the origin": _at_origin,
    "zeros": lambda hand: [ask.MoveHand(0, np.zeros((4, 4)), True)],
    "NaN": lambda hand: [ask.MoveHand(0, hand.pose * np.nan, True)],
    "NaN heading": lambda hand: [ask.MoveHand(0, hand.pose, True, heading=np.nan)],
    "a mirror image": lambda hand: [ask.MoveHand(0, hand.pose @ np.diag([1.0, 1, -1, 1]), True)],
    "a jump": lambda hand: [ask.MoveHand(0, pose((0, 0.15, 0)) @ hand.pose, True)],
    "a flip": lambda hand: [ask.MoveHand(0, hand.pose @ pose(rpy=(0, 0, 1.5)), True)],
    "a pause": lambda hand: hand.desk.wait(0.6) or [hand.command()],
    "the stop key": lambda hand: [hand.command(), ask.Stop()],
}


@pytest.mark.parametrize("loss", LOSSES)
def test_a_lost_hand_holds_the_arm_and_its_grip_until_the_clutch_is_taken_anew(free, loss):
    desk = Desk(free, HEADSET)
    hand = Hand(desk).squeeze()
    hand.hold(0, ask.PullTrigger(0))
    hand.move(0.6, (0, 0.06, 0))
    lost = desk.tip()
    assert not desk.next_frame(*LOSSES[loss](hand)).feedback[0].engaged
    assert hand.move(1, (0, 0.2, 0))[-1].openings == (0.0,)
    assert np.linalg.norm((desk.tip() - lost)[:3, 3]) < 0.02
    hand.squeeze().move(1, (0, 0, 0.1))
    assert desk.tip()[2, 3] > lost[2, 3] + 0.08


def test_a_clutch_that_is_already_held_at_the_start_moves_nothing(free):
    desk = Desk(free, HEADSET)
    for frame in range(40):
        desk.next_frame(ask.MoveHand(0, pose((0, 0.002 * frame, 1)), True))
    assert np.array_equal(desk.core.snapshot.q, free.start)


def test_a_clutch_that_is_held_through_a_fault_does_not_resume(free):
    desk = desk_at(free, real=True)
    hand = Hand(desk).squeeze()
    hand.move(0.5, (0, 0.05, 0))
    desk.rig.cables[0].cut = True
    hand.move(0.3, (0, 0.03, 0))
    desk.rig.cables[0].cut = False
    hand.hold(2.5)
    assert hand.hold(1, ask.TakeControl()).control is Control.IN_CONTROL
    rest = desk.rig.q
    hand.move(0.5, (0, 0.05, 0))
    assert desk.rig.q == pytest.approx(rest, abs=1e-5)


def test_a_real_arm_does_not_go_on_to_a_slider_s_angle_after_a_frozen_window(free):
    desk = desk_at(free, real=True)
    desk.next_frame(ask.MoveJoint(0, 0, 1.0))
    desk.wait(2)
    assert desk.stays() and desk.rig.q[0] < 0.01


def test_a_frozen_window_stops_a_real_arm_that_follows_a_hand(free):
    desk = desk_at(free, real=True)
    hand = Hand(desk).squeeze()
    hand.move(1, (0, 0.15, 0))
    frozen = desk.tip()
    desk.wait(2)
    hand.move(1, (0, 0.15, 0))
    assert np.linalg.norm((desk.tip() - frozen)[:3, 3]) < 0.04


def test_tool_force_is_felt_before_it_stops_the_arms(free):
    desk = desk_at(free, real=True)
    hand = Hand(desk).squeeze()
    desk.rig.controllers[0].arm.push = (40.0, 0, 0, 0, 0, 0)
    assert hand.hold(0.1).feedback[0].alarm == pytest.approx(0.5, abs=0.02)


def test_with_the_speed_slider_down_the_setpoint_stays_with_the_arm(free):
    desk = desk_at(free, real=True)
    desk.rig.controllers[0].slider = 0.1
    desk.run(1)
    hand = Hand(desk).squeeze()
    snapshot = hand.move(2, (0, 0.3, 0))[-1]
    assert snapshot.control is Control.IN_CONTROL and snapshot.feedback[0].asked is not None
    assert 0.01 < desk.tip()[1, 3] - free.tip_pose(0, free.start)[1, 3] < 0.05
    assert np.abs(desk.ticks[-1].setpoint - snapshot.q).max() < 0.03


def test_turning_the_viewpoint_moves_nothing_and_turns_what_the_hand_does_next(free):
    desk = Desk(free, HEADSET)
    hand = Hand(desk).squeeze()
    hand.move(0.5, (0, 0.05, 0))
    hand.hold(1.5)
    rest, hand.settings["heading"] = desk.tip(), np.pi / 2
    hand.hold(0.5)
    assert desk.tip() == pytest.approx(rest, abs=1e-4)
    hand.move(0.5, (0.05, 0, 0))
    hand.hold(1.5)
    assert (desk.tip() - rest)[:3, 3] == pytest.approx((0, 0.05, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "shift", "turn"),
    [
        ({}, (0.05, 0.06, -0.07), 0.3),
        ({"fine": True}, (0.01, 0.012, -0.014), 0.06),
        ({"lock": ask.Lock.POSITION}, (0.05, 0.06, -0.07), 0),
        ({"lock": ask.Lock.X}, (0.05, 0, 0), 0),
        ({"lock": ask.Lock.Y}, (0, 0.06, 0), 0),
        ({"lock": ask.Lock.Z}, (0, 0, -0.07), 0),
    ],
    ids=str,
)
def test_fine_mode_scales_and_locks_select_the_hand_s_motion(free, settings, shift, turn):
    desk = Desk(free, 0.02)
    start, hand = desk.tip(), Hand(desk, **settings).squeeze()
    hand.move(1, (0.05, 0.06, -0.07), (0, 0, 0.3))
    hand.hold(1.5)
    assert (desk.tip() - start)[:3, 3] == pytest.approx(shift, abs=5e-4)
    assert rotation_vector(desk.tip()[:3, :3] @ start[:3, :3].T) == pytest.approx((0, 0, turn), abs=2e-3)


def test_a_limit_does_not_push_a_locked_tool_off_its_axis():
    desk = Desk(make_site([wire("wire-a", "A", (-1.0, 0, 0.75))]), 0.02)
    start, hand = desk.tip(), Hand(desk, lock=ask.Lock.X).squeeze()
    hand.move(3, (-0.3, 0, 0))
    assert "wire-a" in hand.hold(2).feedback[0].held_back
    assert np.abs((desk.tip() - start)[1:3, 3]).max() < 0.002 and turn_between(desk.tip(), start) < 0.005


def test_tremor_is_cut_to_under_a_third(free):
    desk = Desk(free, HEADSET)
    hand, heights = Hand(desk).squeeze(), []
    for frame in range(200):
        hand.pose[2, 3] = 1.2 + 0.0005 * np.sin(2 * np.pi * 9 * frame * HEADSET)
        hand.hold(0)
        heights.append(desk.tip()[2, 3])
    assert np.ptp(heights[100:]) < 0.001 / 3


@pytest.mark.parametrize(("angle", "way"), [(5.4, 1), (-5.6, -1), (2.9, 1)])
def test_an_arm_beyond_half_a_turn_engages_follows_without_wrapping_and_stops_before_its_limit(angle, way):
    desk = Desk(standing_at(0, -90, 90, -180, -90, np.degrees(angle)), 0.02)
    hand = Hand(desk).squeeze()
    turned = hand.move(10, turn=way * 7.0 * desk.tip()[:3, 2])
    assert any("wrist 3 joint reaches its limit" in snapshot.feedback[0].held_back for snapshot in turned)
    assert "turned too far" in desk.said
    wrist = way * setpoints(desk)[:, 5]
    assert np.diff(wrist).min() > -1e-4 and 6.2 < wrist[-1] < 2 * np.pi
    assert not desk.unpermitted


@pytest.mark.parametrize(
    ("name", "start", "shift", "turn"),
    [
        ("elbow", (0, -90, 90, -180, -90, 0), (-0.7, 0, 0), (0, 0, 0)),
        ("wrist", (0, -90, 90, -180, -90, 0), (0, 0, 0), (0, 0, -2.2)),
        ("shoulder", (0, -110, 90, -160, -90, 0), (0.4, 0, 0), (0, 0, 0)),
    ],
)
def test_near_a_singularity_the_arm_slows_says_why_stays_on_its_branch_and_backs_out(name, start, shift, turn):
    desk = Desk(standing_at(*start), 0.02)
    began, hand = desk.tip(), Hand(desk).squeeze()
    pushed = hand.move(5, shift, turn)
    assert any(f"{name} singularity" in snapshot.feedback[0].held_back for snapshot in pushed)
    hand.move(5, np.negative(shift), np.negative(turn))
    assert hand.hold(3).q == pytest.approx(np.radians(start), abs=0.01)
    assert desk.tip() == pytest.approx(began, abs=1e-3)
    assert np.abs(np.diff(setpoints(desk), axis=0)).max() < np.radians(60) * STEP * 1.001


@pytest.mark.parametrize("start", [(0, -45, 0, -135, -90, 0), (0, -90, 90, -180, 0, 0), (0, -90, 0, -90, 0, 0)])
def test_an_arm_that_stands_exactly_in_a_singularity_is_drawn_out_of_it(start):
    desk = Desk(standing_at(*start), 0.02)
    began, hand = desk.tip()[:3, 3], Hand(desk).squeeze()
    assert np.array_equal(hand.hold(0.5).q, np.radians(start))
    inwards = -0.1 * began / np.linalg.norm(began)
    hand.move(2, inwards)
    hand.hold(3)
    assert desk.tip()[:3, 3] == pytest.approx(began + inwards, abs=0.03 if start[1] == -90 and not start[2] else 0.01)


def test_an_arm_that_is_held_up_does_not_hold_up_the_other():
    arms = [arm("left", (0, -0.5, 0)), arm("right", (0, 0.5, 0))]
    desk = Desk(make_site([wire("wire-a", "A", (-1.0, -0.6, 0.45), half=0.1)], arms=arms), 0.02)
    start = desk.tip(1)
    for frame in range(200):
        shifts = (-0.002 * min(frame, 150), 0, 0), (0, 0.001 * min(frame, 150), 0)
        snapshot = desk.next_frame(*(ask.MoveHand(k, pose(shift), frame > 0) for k, shift in enumerate(shifts)))
    assert snapshot.feedback[0].held_back and not snapshot.feedback[1].held_back
    assert (desk.tip(1) - start)[:3, 3] == pytest.approx((0, 0.149, 0), abs=1e-3)


def test_with_the_guard_off_a_simulated_arm_follows_the_hand_into_a_hazard(site):
    desk = Desk(site, 0.02)
    desk.send(ask.SetGuard(False))
    snapshot = Hand(desk).squeeze().move(2, (-0.3, 0, 0))[-1]
    assert snapshot.hazards[0].kind == "breach" and snapshot.feedback[0].alarm == 1


def test_a_hand_does_not_take_the_arms_from_a_planned_motion(site):
    desk = Desk(site, 0.02)
    goal = desk.send(ask.PickTarget(0, np.array([-1.1, 0.4, 0.45]), np.array([1.0, 0, 0]))).preview.trajectory.end
    desk.send(ask.Confirm())
    Hand(desk).squeeze().move(6, (0, 0, 0.3))
    assert "stop them first" in desk.said
    assert desk.settle().q == pytest.approx(goal)
