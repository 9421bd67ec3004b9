from importlib.resources import files
from types import SimpleNamespace

import pytest
from panda3d.core import InputDevice

from game.errors import InputError
from game.view.actions import Do
from game.view.bindings import load_bindings
from game.view.controls import FINE, Controls
from game.view.panels import Value

TABLE = (files("game.config") / "bindings.yaml").read_text()


class FakePad:
    def __init__(self):
        self.connected, self.held, self.sticks = True, set(), {}

    def poll(self):
        pass

    def get_button_events(self):
        pass

    def find_button(self, handle):
        return SimpleNamespace(pressed=handle.name in self.held)

    def find_axis(self, axis):
        return SimpleNamespace(value=self.sticks.get(axis, 0.0))

    def push(self, stick, value):
        self.sticks[getattr(InputDevice.Axis, stick)] = value


@pytest.fixture
def pad():
    return FakePad()


@pytest.fixture
def controls(pad):
    controls = Controls(load_bindings(), lambda: [pad])
    assert jog(controls) == [0] * 6
    return controls


def jog(controls, focused=True):
    controls.poll(focused)
    return controls.jog().tolist()


def test_the_fake_pad_has_only_what_a_real_one_has():
    assert all(hasattr(InputDevice, name) for name in ("connected", "poll", "get_button_events", "find_button"))
    assert hasattr(InputDevice, "find_axis")


def test_keys_jog_while_held(controls):
    controls.key("q", True)
    controls.key("h", True)
    assert jog(controls) == [1, 0, 0, 0, 0, -1]
    controls.key("shift", True)
    controls.key("h", False)
    assert jog(controls) == [FINE, 0, 0, 0, 0, 0]
    controls.key("q", False)
    assert jog(controls) == [0] * 6


def test_a_shortcut_from_another_program_does_nothing_but_stop(controls):
    controls.key("control", True)
    assert [controls.key(name, True) for name in ("s", "p", "space")] == [[], [], [Do.STOP]]
    assert jog(controls) == [0] * 6


def test_a_stick_jogs_only_with_the_enable_button_and_beyond_its_dead_zone(controls, pad):
    pad.push("left_y", 1.0)
    pad.push("right_x", 0.15)
    pad.push("right_y", float("nan"))
    pad.held = {"dpad_down"}
    assert jog(controls) == [0] * 6
    pad.held.add("lshoulder")
    assert jog(controls) == [1, 0, 0, 0, -1, 0]
    pad.push("left_y", -0.6)
    assert jog(controls)[0] == pytest.approx(-0.5)


def test_a_pad_button_acts_once_for_each_press(controls, pad):
    pad.held = {"face_x"}
    assert [controls.poll(True), controls.poll(True)] == [[Do.TEACH], []]


@pytest.mark.parametrize("loss", ["focus", "pad", "stop"])
def test_an_interrupted_jog_waits_until_the_stick_is_let_go(controls, pad, loss):
    pad.held = {"lshoulder"}
    pad.push("left_y", 1.0)
    assert jog(controls)[0] == 1
    pad.connected = loss != "pad"
    if loss == "stop":
        controls.interrupt()
    assert jog(controls, focused=loss != "focus") == [0] * 6
    pad.connected = True
    assert jog(controls) == jog(controls) == [0] * 6
    pad.push("left_y", 0.0)
    assert jog(controls) == [0] * 6
    pad.push("left_y", 1.0)
    assert jog(controls)[0] == 1


def test_a_key_that_was_held_when_the_focus_went_is_forgotten(controls):
    controls.key("q", True)
    assert jog(controls)[0] == 1
    assert jog(controls, focused=False) == jog(controls) == jog(controls) == [0] * 6


def test_without_the_focus_a_pad_can_only_stop(controls, pad):
    pad.held = {"face_a", "face_b"}
    assert controls.poll(False) == [Do.STOP]


def test_every_action_is_bound_and_in_the_help():
    bindings = load_bindings()
    assert set(bindings.by_name().values()) == set(Do)
    shown = {row.label: row.text for panel in bindings.help() for row in panel.rows if isinstance(row, Value)}
    assert all(shown[row.help] for row in bindings.table())
    assert shown["Stop both arms"] == "Space / Esc  ·  pad B"


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("[backspace]", "[bakspace]", r"line \d+.*no key or button 'bakspace'"),
        ("[backspace]", "[q]", "'q' is bound twice"),
        ("[space, escape]", "[]", "'stop' must have a key"),
        ("do: retreat", "do: dance", r"line \d+.*dance"),
    ],
)
def test_a_broken_table_is_refused(tmp_path, old, new, complaint):
    (tmp_path / "bindings.yaml").write_text(TABLE.replace(old, new))
    with pytest.raises(InputError, match=complaint):
        load_bindings(tmp_path / "bindings.yaml")
