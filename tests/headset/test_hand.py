import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from game.headset.hand import Hand, Press
from game.headset.runtime import Controller
from game.headset.stance import Stance, landing
from tests.view.test_window import WIRES, liveline

SEEN = np.eye(4)


def presses(*controllers):
    hand, seen = Hand(), []
    for controller in (Controller(SEEN), *controllers):
        hand.take(controller, usable=True)
        seen += hand.pressed
    return seen


def test_a_trembling_trigger_is_one_press():
    assert presses(*(Controller(SEEN, trigger=pull) for pull in (0.6, 0.75, 0.6, 0.8, 0.5, 0.9))) == [Press.TRIGGER]


def test_out_of_sight_only_the_stop_counts():
    assert presses(Controller(None, trigger=1, stop=True), Controller(SEEN, trigger=1)) == [Press.STOP]


def test_a_stick_that_is_rolled_round_its_rim_is_one_push():
    sticks = (0, 1), (0.7, 0.7), (1, 0), (0, 0), (-1, 0)
    assert presses(*(Controller(SEEN, stick=stick) for stick in sticks)) == [Press.FORWARD, Press.LEFT]


def test_a_trackpad_counts_only_when_pressed():
    resting, edge = Controller(SEEN, stick=(1, 0), pad=True), Controller(SEEN, stick=(1, 0), pad=True, thumb=True)
    assert presses(resting, edge, resting, Controller(SEEN, pad=True, thumb=True)) == [Press.RIGHT, Press.THUMB]


def test_however_the_head_is_held_the_room_stays_level_and_at_true_scale():
    random, stance = np.random.default_rng(5), Stance()
    for _ in range(100):
        head, place = np.eye(4), np.eye(4)
        for pose in (head, place):
            pose[:3] = np.column_stack([Rotation.random(rng=random).as_matrix(), random.normal(size=3)])
        stance.stand(place, head)
        stance.turn(int(random.integers(-3, 4)), head)
        turn = stance.world_T_room[:3, :3]
        assert turn @ turn.T == pytest.approx(np.eye(3)) and turn[2, 2] == pytest.approx(1)
        assert (stance.world_T_room @ head)[:3, 3] == pytest.approx(place[:3, 3])


def test_a_teleport_stops_short_of_a_part_and_keeps_above_the_ground():
    eye, ahead, down = np.array([0, 0, 1.65]), np.array([1.0, 0, 0]), np.array([0.8, 0, -0.6])
    assert landing(eye, eye, ahead, np.array([5, 0, 1.65]), 0) == pytest.approx((4.3, 0, 1.65))
    assert landing(eye, eye, down, None, 0) == pytest.approx((2.2, 0, 1.65))
    assert landing(eye, eye, down, np.array([2.2, 0, -0.5]), 0)[2] == pytest.approx(0.3)


def test_with_no_runtime_it_says_what_is_missing_and_goes_on(display, tmp_path, monkeypatch):
    for name in ("XR_RUNTIME_JSON", "VR_PATHREG_OVERRIDE"):
        monkeypatch.setenv(name, str(tmp_path / "absent.json"))
    result = liveline("open", WIRES, "--headset", "--seconds", 0.1, folder=tmp_path, display=display)
    assert result.returncode == 0 and "Traceback" not in result.stderr
    assert "No OpenXR runtime is installed and running. SteamVR is not installed. Going on at the" in result.stderr
