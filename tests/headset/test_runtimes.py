"""The real program in a headset. The same tests run on Monado and on the stand-in for SteamVR."""

from pathlib import Path

import numpy as np
import pytest
from mcap.reader import make_reader
from scipy.spatial.transform import Rotation

from tests.headset.body import HALF_IPD, Body
from tests.headset.monado import Monado
from tests.headset.wearer import HEADSET, StandInSteamVR, wearing

BENCH = Path(__file__).with_name("bench.yaml")
MARKER, PAINT = np.array([0.4, 0.12, 1.1]), (200, 40, 160)

pytestmark = pytest.mark.xdist_group("real_time")


@pytest.fixture(scope="module", params=[Monado, StandInSteamVR])
def worn(request, display, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    with (
        request.param(display) as runtime,
        wearing(runtime, folder, "open", BENCH, "--runtime", runtime.name) as wearer,
    ):
        yield wearer


@pytest.fixture
def wearer(worn):
    worn.body = Body()
    worn.show()
    worn.tap(worn.body.left, stick=(0, -1))
    worn.rest()
    return worn


def tip(wearer, arm):
    return np.array(wearer.ask(f"snapshot.site.tip_pose({arm}, snapshot.q)[:3, 3]"))


def eye_in_world(wearer):
    return np.array(wearer.ask("screen.operator.world_T_head"))


def projected(head, side, field, shape):
    """Where the marker belongs in an eye, from the scenario's own account of the operator's place."""
    ahead, left, up = MARKER - (-0.9, 0, 1.0)
    in_room = Body().head.at + np.array([-left, up, -ahead])
    x, y, z = head.turn.inv().apply(in_room - head.at) - ((2 * side - 1) * HALF_IPD, 0, 0)
    low_x, high_x, low_y, high_y = field
    return (x / -z - low_x) / (high_x - low_x) * shape[1], (high_y - y / -z) / (high_y - low_y) * shape[0]


def found(picture):
    """Return the marker's centre, weighing each pixel at its edge by how much of it is covered."""
    red, green, _ = picture.astype(float).transpose(2, 0, 1)
    weight = np.clip((red - green) / (PAINT[0] - PAINT[1]), 0, 1)
    rows, columns = np.nonzero(np.abs(picture.astype(int) - PAINT).max(axis=-1) <= 2)
    assert len(rows) > 20, "the marker is missing, or has the wrong colour"
    near = np.s_[rows.min() - 3 : rows.max() + 4, columns.min() - 3 : columns.max() + 4]
    return [np.average(axis[near] + 0.5, weights=weight[near]) for axis in np.indices(weight.shape)[::-1]]


def test_a_marker_is_in_its_place_and_colour_in_both_eyes(wearer):
    wearer.ask(f"add_marker(scene, {MARKER.tolist()}, {PAINT})")
    head = wearer.body.head
    for shift, turn in (((0, 0, 0), (0, 0, 0)), ((0.2, -0.1, -0.3), (20, 8, 0)), ((-0.15, 0.1, 0.1), (-12, -10, 25))):
        wearer.set(head, at=Body().head.at + shift, turn=Rotation.from_euler("YXZ", turn, degrees=True))
        for side, picture in enumerate(wearer.eyes()):
            expected = projected(head, side, wearer.runtime.shown_fields[side], picture.shape)
            assert np.hypot(*np.subtract(found(picture), expected)) < 1


def test_each_hand_moves_its_own_arm_and_only_while_it_grips(wearer):
    for arm, hand in enumerate((wearer.body.left, wearer.body.right)):
        before, other = tip(wearer, arm), tip(wearer, 1 - arm)
        wearer.move(hand, (0, 0.03, 0))
        assert (tip(wearer, arm) == before).all()
        wearer.take_hold(hand, arm)
        wearer.move(hand, (0.02, 0.04, 0.03))
        wearer.rest()
        wearer.set(hand, grip=0.0)
        assert tip(wearer, arm) - before == pytest.approx((-0.03, -0.02, 0.04), abs=1e-3)
        assert (tip(wearer, 1 - arm) == other).all()


def test_the_head_and_the_viewpoint_move_no_arm(wearer):
    body = wearer.body
    wearer.take_hold(body.right, 1)
    before, eye = wearer.joints(), eye_in_world(wearer)
    wearer.set(body.head, at=body.head.at + np.array([0.2, -0.1, 0]), turn=Rotation.from_euler("x", 0.4))
    wearer.set(body.head, turn=Rotation.identity())
    leaning = eye_in_world(wearer)
    assert leaning[:3, 3] - eye[:3, 3] == pytest.approx((0, -0.2, -0.1), abs=1e-4)
    wearer.set(body.left, turn=Rotation.from_euler("x", 1.3))
    wearer.tap(body.left, stick=(1, 0))
    turned = eye_in_world(wearer)
    assert turned[:3, 3] == pytest.approx(leaning[:3, 3], abs=1e-4)
    assert turned[:3, 1] == pytest.approx((np.cos(np.pi / 6), -0.5, 0), abs=1e-4)
    wearer.tap(body.left, stick=(0, 1))
    assert np.linalg.norm(eye_in_world(wearer)[:3, 3] - turned[:3, 3]) == pytest.approx(1, abs=1e-4)
    wearer.tap(body.left, stick=(0, -1))
    assert eye_in_world(wearer) == pytest.approx(eye, abs=1e-4)
    wearer.rest()
    assert wearer.joints() == pytest.approx(before, abs=1e-6)


def test_a_lost_hand_holds_its_arm_until_it_grips_again(wearer):
    hand = wearer.body.right
    wearer.take_hold(hand, 1)
    before = wearer.joints()
    wearer.set(hand, tracked=False)
    wearer.wait_to_read("not tracked")
    wearer.set(hand, tracked=True)
    wearer.move(hand, (0, 0.03, 0))
    assert not wearer.ask("snapshot.feedback[1].engaged")
    assert wearer.joints() == pytest.approx(before, abs=1e-6)


def test_the_stop_button_ends_the_hold_and_the_trigger_grips_only_with_the_clutch(wearer):
    hand, opening = wearer.body.right, wearer.ask("snapshot.openings[1]")
    wearer.set(hand, turn=Rotation.from_euler("x", 1.3))
    wearer.tap(hand, trigger=1.0)
    wearer.rest()
    assert wearer.ask("snapshot.openings[1]") == opening
    wearer.take_hold(hand, 1)
    wearer.tap(hand, trigger=1.0)
    wearer.wait(f"snapshot.openings[1] == {1 - opening}")
    wearer.take_hold(hand, 1)
    wearer.tap(wearer.body.left, upper_button=True)
    assert not wearer.ask("snapshot.feedback[1].engaged")


def test_panels_are_pressed_with_a_ray_and_a_target_is_planned_shown_and_confirmed(wearer):
    before = wearer.joints()
    wearer.choose("Ground")
    assert eye_in_world(wearer)[2, 3] == pytest.approx(1.65)
    wearer.choose("Platform")
    wearer.choose("left")
    wearer.choose("Pick a target")
    wearer.point_at(wearer.body.left, np.array([1.15, 0.3, 0.7]))
    wearer.tap(wearer.body.left, trigger=1.0)
    wearer.wait_to_read("Please confirm")
    assert (wearer.joints() == before).all()
    wearer.choose("Confirm")
    wearer.rest()
    assert np.linalg.norm(tip(wearer, 0) - (1.15, 0.3, 0.7)) < 0.6
    assert (wearer.joints() != before).any() and not wearer.ask("snapshot.hazards")


def test_when_the_runtime_ends_the_arms_stop_and_the_desktop_and_the_recording_go_on(wearer):
    user = wearer.user
    user.ask("frame._source.advance(time.monotonic(), [commands.MoveJoint(1, 5, 6.0)]) and 0")
    user.wait("snapshot.moving")
    wearer.runtime.end(user)
    user.wait(f"{HEADSET}.ended and not snapshot.moving")
    stopped = user.joints()
    assert stopped[11] < 5
    user.xdotool("windowsize", user.window, 900, 600)
    user.wait_to_read("Going on at the desktop")
    user.press("3")
    assert user.ask("desktop.rig.view") == "top" and (user.joints() == stopped).all()
    user.ask("setattr(screen, 'closed', True)")
    assert user.process.wait(60) == 0
    with next(user.folder.glob("runs/*/run.mcap")).open("rb") as file:
        assert make_reader(file).get_summary().statistics.message_count > 100
