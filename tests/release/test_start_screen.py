"""From the start screen to each use and back, by keys and mouse."""

import shutil
from pathlib import Path

import pytest

from tests.conftest import missing
from tests.release.test_language import english_in
from tests.ur.processes import emulator
from tests.view.user import User

KEY_CAPS = {"Liveline", "EN", "English", "Enter"}


@pytest.fixture
def user(display, tmp_path):
    if not shutil.which("xdotool"):
        missing("xdotool is not installed")
    wires = (Path(__file__).parents[1] / "view" / "wires.yaml").read_text(encoding="utf-8")
    (tmp_path / "wires.yaml").write_text(wires, encoding="utf-8")
    (tmp_path / "broken.yaml").write_text(wires + "\nmargn: 1\n", encoding="utf-8")
    (tmp_path / "notes.yaml").write_text("not: a scenario\n", encoding="utf-8")
    with User(display, tmp_path, "open", "wires.yaml", "--start-screen") as user:
        yield user


def go(user, screen, key="Return"):
    """Press a key that leads to another screen, whose frames are counted afresh."""
    user.xdotool("key", key)
    user.wait(f"type(screen).__name__ == {screen!r} and frames > 2")


def type_into(user, label, text):
    user.click(label)
    user.press(*["BackSpace"] * len(user.ask("screen._choices.trainee") * (label == "学员姓名")))
    user.xdotool("type", "--delay", 60, text)
    user.wait_to_read(text + "|")


def test_it_leads_to_operating_replay_training_and_results_and_back(user, tmp_path):
    words, at_start = user.ask("words"), user.joints()
    assert {"wires.yaml", "broken.yaml", "Keeping distance"} <= set(words)
    assert "notes.yaml" not in words
    user.press("Return", "k")
    user.wait_to_read("Taught P1")
    user.press("F10", "F12")
    user.wait_to_read("已示教 P1")

    user.click("培训")
    user.click("紧急停止")
    type_into(user, "学员姓名", "q/w e")
    assert (user.joints() == at_start).all()
    go(user, "TrainingScreen")
    user.press("F10")
    user.wait_to_read("是否返回主菜单")
    assert english_in(" ".join(user.ask("words"))) <= KEY_CAPS
    go(user, "StartScreen")
    user.wait_to_read("q/w e · 紧急停止")
    go(user, "DebriefScreen")
    go(user, "StartScreen", "F10")

    user.click("回放")
    user.press("Down")
    assert user.ask("len(screen._folder.runs)") == 1
    go(user, "ReplayScreen")
    assert user.ask("[waypoint.name for waypoint in screen.player.playback.snapshot(1e9).waypoints]") == ["P1"]
    go(user, "StartScreen", "F10")
    user.click("操作")
    user.click("broken.yaml")
    user.xdotool("key", "Return")
    user.wait_to_read("margn")
    x, y, width, height = user.find("退出")
    user.point(x + width / 2, y + height / 2)
    user.xdotool("click", 1)
    assert user.process.wait(60) == 0
    assert len(list(tmp_path.glob("runs/*"))) == 1, "merely passing through the start screen leaves no recording"


@pytest.mark.xdist_group("real_time")
def test_real_arms_are_mirrored_unless_commanding_is_chosen_each_time(user):
    with emulator("ur5") as host:
        user.click("The controls")
        user.click("Real")
        type_into(user, "Address, right arm", host)
        for chosen, control in (("Allow commanding", "READY"), ("Real", "MIRRORING")):
            user.click(chosen)
            go(user, "Screen")
            assert user.ask("snapshot.control.name") == control
            user.press("F10")
            go(user, "StartScreen")
