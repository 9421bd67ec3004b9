import numpy as np
import pytest

from game.errors import InputError
from game.kinematics.frames import pose
from game.ur.emulator.controller import HOME
from game.ur.protocol import RefusedError, RobotMode
from tests.ur.rig import Rig, assert_stays, swing


def test_power_brakes_and_protective_stop_go_through_the_dashboard():
    rig = Rig(["ur5e"])
    controller, link = rig.controllers[0], rig.link
    controller.robot_mode = RobotMode.POWER_OFF
    rig.opened().result(link.power_on("left"))
    rig.until(lambda reading: reading.arms[0].robot_mode == "IDLE")
    rig.result(link.release_brakes("left"))
    rig.until(lambda reading: reading.arms[0].robot_mode == "RUNNING")
    controller.safety_stop()
    with pytest.raises(RefusedError, match="Cannot unlock"):
        rig.result(link.release_protective_stop("left"))
    rig.run(5)
    rig.result(link.release_protective_stop("left"))
    assert not rig.until(lambda reading: reading.arms[0].safety_mode == "NORMAL").in_control
    controller.set_remote(False)
    with pytest.raises(RefusedError, match="Remote Control"):
        rig.result(link.power_on("left"))
    with pytest.raises(InputError, match="did you mean 'left'"):
        link.power_on("lfet")


def test_the_gripper_reports_what_it_met_and_keeps_its_grip_through_a_dropout():
    rig = Rig(["ur5"]).engaged()
    gripper = rig.controllers[0].gripper
    grip = rig.result(rig.link.grip("left", 0.6))
    assert (grip.opening, grip.holding) == (0.6, False)
    gripper.obstacle = 204
    grip = rig.result(rig.link.grip("left", 0.0))
    assert (grip.opening, grip.holding) == (0.0, True)
    unanswered = rig.link.grip("left", 1.0)
    rig.cables[0].cut = True
    with pytest.raises(RefusedError, match=r"the gripper of arm 'left' at left failed"):
        rig.result(unanswered)
    assert_stays(rig)
    assert gripper.position == 204
    with pytest.raises(RefusedError, match="not engaged"):
        rig.link.grip("left", 1.0)


def test_tool_and_payload_reach_the_controller_without_ending_the_motion():
    rig = Rig(["ur5e"])
    arm = rig.controllers[0].arm
    rig.link.set_tool("left", pose((0, 0, 0.15), (0, 0, 0.5)), 1.0, (0, 0, 0.06))
    rig.engaged().link.follow(swing(HOME))
    assert arm.tcp_offset == pytest.approx((0, 0, 0.15, 0, 0, 0.5)) and arm.payload == 1.0
    arm.carried = 3.5
    rig.run(0.1)
    assert rig.read().arms[0].force[2] == pytest.approx(-2.5 * 9.81)
    rig.link.set_tool("left", pose((0, 0, 0.15)), 3.5, (0, 0, 0.2))
    reading = rig.until_at_rest()
    assert reading.arrived and reading.arms[0].force[2] == 0 and arm.payload_cog == (0, 0, 0.2)
    with pytest.raises(InputError, match="between 0 and 5 kg, not 6 kg"):
        rig.link.set_tool("left", np.eye(4), 6, (0, 0, 0))


def test_a_gripper_order_that_a_fault_held_up_is_not_carried_out_afterwards():
    rig = Rig(["ur5"]).engaged()
    rig.result(rig.link.grip("left", 0.0))
    late = rig.link.grip("left", 1.0)
    rig.cables[0].to_arm.stalled_until = rig.now + 3
    rig.run(6)
    assert not rig.read().in_control and rig.controllers[0].gripper.position == 255
    assert isinstance(late.exception(), RefusedError)
