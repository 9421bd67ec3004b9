"""What only the stand-in for SteamVR can show: other controllers, vibration, and a headset that is taken off."""

from pathlib import Path

import numpy as np
import pytest

from tests.headset.body import Body
from tests.headset.wearer import StandInSteamVR, wearing
from tests.view.films import write_film

BENCH = Path(__file__).with_name("bench.yaml")
FILM = (250, 120, 10)

pytestmark = pytest.mark.xdist_group("real_time")


@pytest.fixture(scope="module")
def worn(display, tmp_path_factory):
    folder, runtime = tmp_path_factory.mktemp("run"), StandInSteamVR(display)
    film = write_film(folder / "film.mp4", [FILM] * 3)
    with wearing(runtime, folder, "open", BENCH, "--runtime", "openvr", "--camera", film) as wearer:
        yield wearer


@pytest.fixture
def wearer(worn):
    worn.body, worn.runtime.make = Body(), "knuckles"
    worn.show()
    return worn


@pytest.mark.parametrize("make", ["knuckles", "vive_controller", "oculus_touch"])
def test_every_make_of_controller_has_every_control(wearer, make):
    wearer.runtime.make = make
    for arm, hand in enumerate((wearer.body.left, wearer.body.right)):
        wearer.take_hold(hand, arm)
        wearer.tap(hand, lower_button=True)
        wearer.tap(hand, stick=(1 - 2 * arm, 0))
        chosen = wearer.ask("frame.presenters[0].wearer.choices.fine, screen.console.lock.name")
        assert chosen == ([True, "POSITION"], [False, "NONE"])[arm]
        wearer.tap(hand, upper_button=True)
        assert not wearer.ask(f"snapshot.feedback[{arm}].engaged")
        wearer.set(hand, grip=0.0)


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        ("setattr(steamvr, 'focused', False)", "setattr(steamvr, 'focused', True)"),
        ("setattr(steamvr, 'result', 201)", "setattr(steamvr, 'result', 200)"),  # Out of range, and only guessed at.
        ("steamvr.inputs.update({'/user/head/proximity/click': False})", "0"),
        ("steamvr.events.append('StandingZeroPoseReset')", "0"),
    ],
    ids=["lost focus", "guessed pose", "taken off", "recentred"],
)
def test_a_hand_that_cannot_be_trusted_lets_go_and_stays_so(wearer, fault, cure):
    wearer.take_hold(wearer.body.right, 1)
    before = wearer.joints()
    wearer.ask(fault)
    wearer.wait("not snapshot.feedback[1].engaged")
    wearer.ask(cure)
    wearer.move(wearer.body.right, (0, 0.03, 0))
    assert not wearer.ask("snapshot.feedback[1].engaged")
    assert wearer.joints() == pytest.approx(before, abs=1e-6)


def test_a_push_at_the_wire_is_held_back_shown_and_felt_in_that_hand_only(wearer):
    hand = wearer.body.right
    while wearer.ask("snapshot.feedback[1].asked is None or snapshot.feedback[1].closeness < 0.8"):
        wearer.take_hold(hand, 1)
        wearer.move(hand, (0, 0, -0.03))
    wearer.wait_to_read("The right arm is held back")
    paths, levels = zip(*wearer.ask("steamvr.vibrations"), strict=True)
    assert set(paths) == {"/user/hand/right/output/haptic"}
    assert levels[0] < 0.5 < 0.8 < max(levels) <= 1
    assert not wearer.ask("snapshot.hazards")


def test_both_eyes_see_the_real_camera_and_how_old_its_picture_is(wearer):
    wearer.wait_to_read("s old")
    wearer.wait("time.monotonic() - screen.camera.picture.arrived > 1")
    for picture in wearer.eyes():
        dimmed = np.abs(picture - 0.45 * np.array(FILM)).max(axis=-1) < 6
        assert dimmed.sum() > 1000
