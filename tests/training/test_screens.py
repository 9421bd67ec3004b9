"""A trainee in the real window, and in the headset."""

import numpy as np

from game.training.modes import Ending, Mode
from game.training.results import read_results
from tests.headset.wearer import StandInSteamVR, wearing
from tests.training.trainees import WIRES
from tests.view.conftest import display  # noqa: F401
from tests.view.user import User


def brightness(user):
    return np.asarray(user.screen())[150:500, 400:1200].mean()


def test_practise_a_fault_its_debrief_and_on_to_an_exam(display, tmp_path):  # noqa: F811
    with User(display, tmp_path, "train", WIRES, "--mode", "practise", "--trainee", "a/b", "--instructor") as user:
        user.wait_to_read("What comes next?")
        user.press("F2")
        user.wait_to_read("It is {clear} <b>there</b>.")
        assert user.ask("screen.ghost.figure.arms[0].is_hidden()")
        user.press("F2", "u")
        assert not user.ask("screen.ghost.figure.arms[0].is_hidden() or snapshot.guard")
        daylight = brightness(user)
        user.press("F11")
        assert brightness(user) < 0.5 * daylight
        # A held key would overshoot the wires on a busy machine.
        sliders = "[commands.MoveJoint(arm, 1, -1.15) for arm in (0, 1)]"
        user.ask(f"screen.session.advance(time.monotonic(), {sliders}).time")
        user.wait_to_read("You caused a fault")
        user.click("Try the step again")
        user.wait("not snapshot.hazards")
        user.press("F4")
        user.xdotool("key", "Return")
        user.wait_to_read("Phase-to-phase fault between")
        assert user.ask("[event.hazard.kind for event in snapshot.new_events]").count("phase_fault")
        user.xdotool("key", "Down")
        user.wait("snapshot.time == screen.result.deductions[screen.chosen].time and not snapshot.new_events")
        x, y, *_ = user.find("Exam")
        user.point(x + 9, y + 9)
        user.xdotool("click", 1)
        user.wait_to_read("Time left")
        user.press("F2")
        assert not any("Lean back" in line for line in user.ask("words"))
        user.settle(1)
    first, second = (attempt.assessment for attempt in read_results(tmp_path / "results").attempts)
    assert (first.trainee, first.ending, first.hints, first.retries) == ("a/b", Ending.HANDED_IN, 2, 1)
    assert (second.mode, second.ending, second.hints) == (Mode.EXAM, Ending.CUT_OFF, 0)


def test_the_headset_has_the_lesson_and_the_debrief(display, tmp_path):  # noqa: F811
    with wearing(StandInSteamVR(display), tmp_path, "train", WIRES, "--trainee", "Li", "--runtime", "openvr") as wearer:
        wearer.wait_to_read("Step 1, left arm: Lean back")
        wearer.choose("End the attempt")
        wearer.choose("Confirm")
        wearer.wait_to_read("2 steps were not done")
        wearer.choose("To practise")
        wearer.wait_to_read("Go through the job in Learn")
