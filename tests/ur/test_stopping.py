import numpy as np
import pytest

from game.kinematics.frames import pose
from game.ur import setpoints
from game.ur.limits import Limits
from game.ur.protocol import RefusedError, RobotMode, RuntimeState, SafetyMode
from tests.ur.rig import SERIES, Rig, assert_on_path, assert_stays, distance_to_path, swing, under_way


@SERIES
@pytest.mark.parametrize("order", ["stop", "disengage", "close"])
def test_an_ordered_stop_keeps_to_the_path_and_rests_within_the_stated_time_and_distance(models, order):
    rig, trajectory = under_way(models)
    limits, speed, q, ordered = Limits(), np.abs(rig.trace()[2][-1]).max(), rig.q, rig.now
    getattr(rig.link, order)()
    rig.run(0.5)
    assert_on_path(rig, trajectory)
    assert np.abs(rig.trace(ordered + speed / 4 + 0.15)[2]).max() < 0.001
    assert np.abs(rig.q - q).max() < speed * (limits.servo_lag + 0.01) + speed**2 / 8
    reading = rig.read()
    assert (reading.in_control, reading.progress, reading.arrived) == (order == "stop", None, False)
    assert not reading.stop_reason
    assert_stays(rig)


def push(controller):
    controller.arm.push = (60, 0, 60, 0, 0, 0)


def deflect(controller):
    controller.arm.deflection = (0, 0.02, 0, 0, 0, 0)


def twist(controller):
    controller.arm.deflection = (0, 0, 0, 0, 0, 0.08)


@pytest.mark.parametrize(
    "fault, words",
    [
        (push, "feels 85 N at the tool"),
        (deflect, "strayed"),
        (twist, "strayed"),
        (lambda controller: controller.safety_stop(SafetyMode.ROBOT_EMERGENCY_STOP), "ROBOT_EMERGENCY_STOP"),
        (lambda controller: controller.safety_stop(21), "UNKNOWN_21"),
        (lambda controller: controller.pause_program(), "no longer runs our program"),
        (lambda controller: controller.stop_program(), "no longer runs our program"),
        (lambda controller: controller.set_remote(False), "Local mode"),
    ],
)
def test_trouble_on_one_arm_stops_both_until_the_operator_engages_again(fault, words):
    rig, trajectory = under_way(("ur5", "ur5e"))
    troubled = rig.controllers[1]
    fault(troubled)
    reading = rig.until(lambda reading: not reading.in_control, 0.02)
    assert "arm 'right'" in reading.stop_reason and words in reading.stop_reason
    rig.until_at_rest()
    assert distance_to_path(trajectory.of_arm(0), rig.trace()[1][::8, :6])[0].max() < 5e-4
    troubled.arm.push, troubled.arm.deflection, troubled.safety_mode = (0,) * 6, None, SafetyMode.NORMAL
    troubled.set_remote(True)
    troubled.resume_program()
    assert_stays(rig)
    with pytest.raises(RefusedError, match=words):
        rig.link.follow(swing(rig.q))

    # Somebody jogs the arm from the pendant. Engaging starts from there, not from the old target.
    troubled.run("movej(get_actual_joint_positions() + 0.1)")
    rig.run(1)
    rest = rig.q
    assert rig.engage().in_control and not rig.read().stop_reason
    rig.run(0.3)
    assert rig.q == pytest.approx(rest, abs=1e-6)
    rig.link.follow(swing(rest))
    assert rig.until_at_rest().arrived


def test_straying_is_measured_at_the_tip_of_the_tool():
    rig = Rig(["ur5"]).engaged()
    rig.controllers[0].arm.deflection = (0, 0, 0, 0, 0.01, 0)
    rig.run(0.1)
    assert rig.read().in_control
    rig.link.set_tool("left", pose((0, 0, 0.9)), 1.0, (0, 0, 0.3))
    assert "strayed 9.8 mm" in rig.until(lambda reading: reading.stop_reason, 0.02).stop_reason


def test_an_arm_that_falls_behind_on_its_own_path_has_strayed():
    rig, _ = under_way(["ur5"])
    arm, stuck = rig.controllers[0].arm, rig.q
    rig.network.observers.append(lambda: setattr(arm, "deflection", stuck - arm.drives.q))
    assert "strayed" in rig.until(lambda reading: reading.stop_reason, 0.08).stop_reason


def test_a_paused_program_cannot_resume_on_an_old_setpoint():
    rig, _ = under_way(["ur5"])
    rig.controllers[0].safety_stop(SafetyMode.SAFEGUARD_STOP)
    rig.cables[0].cut = True
    rig.run(1.2)
    rig.controllers[0].safety_mode = SafetyMode.NORMAL
    assert not rig.controllers[0].resume_program()


def test_a_frozen_core_stops_the_arms_along_the_path():
    rig, trajectory = under_way(seconds=0.2)
    rig.run(0.29, core=False)
    assert rig.read().in_control
    rig.run(0.32, core=False)
    assert "has not stepped" in rig.until_at_rest().stop_reason
    assert_on_path(rig, trajectory)
    assert_stays(rig)


@SERIES
@pytest.mark.parametrize("slider", [0.5, 0.1, 0.0])
def test_one_pendants_slider_slows_both_arms_on_the_path_and_nothing_catches_up(models, slider):
    rig, trajectory = under_way(models, seconds=0.35)
    rig.controllers[1].slider = slider
    rig.run(0.3)
    before = rig.read().progress
    rig.run(0.5)
    reading = rig.read()
    assert reading.progress - before == pytest.approx(0.5 * slider, abs=0.01)
    assert reading.progress - distance_to_path(trajectory.of_arm(1), rig.q[6:])[1][0] < 0.05
    rig.controllers[1].slider = 1.0
    assert rig.until_at_rest().arrived
    _, q, qd = rig.trace()
    assert np.abs(qd).max() < 1.01 * trajectory.peak(1).max()
    misses, reached = zip(
        *(distance_to_path(trajectory.of_arm(arm), q[::8, 6 * arm : 6 * arm + 6]) for arm in (0, 1)), strict=True
    )
    assert np.max(misses) < 0.001
    assert np.abs(reached[0] - reached[1]).max() < Limits().servo_lag


def test_a_stop_with_the_slider_at_zero_leaves_nothing_to_resume():
    rig, _ = under_way()
    rig.controllers[0].slider = 0.0
    rig.run(0.4)
    rig.link.stop()
    assert "slider" in rig.until_at_rest().stop_reason
    rig.controllers[0].slider = 1.0
    assert_stays(rig)


@pytest.mark.parametrize(
    "version, prepare, words",
    [
        (None, lambda c: c.set_remote(False), "is in Local mode"),
        ((5, 4, 0, 0), lambda c: c.set_remote(False), "does not start our program"),
        (None, lambda c: c.owners.update(input_int_register_26="fieldbus"), "input_int_register_26 is in use"),
        (None, lambda c: setattr(c, "robot_mode", RobotMode.POWER_OFF), "not ready to move: POWER_OFF"),
        (None, lambda c: c.run("speedj([0.1, 0, 0, 0, 0, 0], 10, 9)"), "is moving"),
    ],
)
def test_control_shows_only_once_every_arm_answers_and_mirroring_works_regardless(version, prepare, words):
    rig = Rig(("ur5e", "ur5e"), version=version)
    prepare(rig.controllers[1])
    reading = rig.opened().engage()
    assert not reading.in_control and "arm 'right'" in reading.stop_reason and words in reading.stop_reason
    rig.run(1.1)
    assert not any(arm.stale for arm in rig.read().arms)
    assert rig.controllers[0].runtime_state == RuntimeState.STOPPED


def test_registers_that_another_client_has_given_up_can_be_claimed():
    rig = Rig(["ur5"])
    rig.controllers[0].owners["input_int_register_24"] = "a connection that has died"
    rig.opened().controllers[0].owners.clear()
    assert "in use" in rig.engage().stop_reason
    rig.run(0.2)
    assert rig.engage().in_control


@SERIES
def test_a_program_that_resumes_at_once_after_a_pause_does_not_race_to_its_setpoint(models):
    rig, _ = under_way(models)
    rig.controllers[0].pause_program()
    rig.run(0.07)
    paused_until = rig.now
    rig.controllers[0].resume_program()
    rig.run(0.5)
    assert not rig.trace(paused_until)[2][:, :6].any()


def test_a_script_error_on_the_controller_is_passed_on(monkeypatch):
    monkeypatch.setattr(setpoints, "follower_program", lambda *_: "def broken():\n  nonsense()\nend\n")
    assert "script error: the emulator has no function 'nonsense'" in Rig().opened().engage().stop_reason
