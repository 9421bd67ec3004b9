import numpy as np
import pytest

import game
from game.errors import InputError
from game.ur.emulator.controller import HOME
from game.ur.endpoint import Endpoint
from game.ur.protocol import Ports, RefusedError, RobotMode, SafetyMode
from game.ur.rtde import FRAMING, Packet
from tests.ur.rig import Rig, swing

SWAY = "while True: speedj([0.1, 0, 0, 0, 0, 0], 1, 1) end"


def mirror(models=("ur5", "ur5e"), **options):
    rig = Rig(models, commanding=False, **options)
    for controller in rig.controllers:
        controller.run(SWAY)
    return rig


def test_it_shows_joints_force_and_modes_of_each_arm():
    rig = mirror().opened()
    rig.controllers[1].arm.push = (1, 2, 3, 0.1, 0.2, 0.3)
    rig.controllers[1].safety_mode = SafetyMode.REDUCED
    rig.run(0.5)
    reading = rig.read()
    assert np.concatenate([arm.q for arm in reading.arms]) == pytest.approx(rig.q)
    assert reading.arms[0].qd == pytest.approx([0.1, 0, 0, 0, 0, 0])
    assert reading.arms[1].force == pytest.approx([1, 2, 3, 0.1, 0.2, 0.3])
    assert [(arm.robot_mode, arm.safety_mode, arm.stale) for arm in reading.arms] == [
        ("RUNNING", "NORMAL", False),
        ("RUNNING", "REDUCED", False),
    ]
    assert not reading.in_control and not rig.link.simulated


def test_a_core_that_trails_the_clock_gets_the_state_of_its_own_time():
    rig = mirror().opened()
    rig.run(0.3)
    then, q = rig.now, rig.q
    rig.run(0.2)
    arm = rig.link.read(then + 0.001).arms[1]
    assert arm.q == pytest.approx(q[6:]) and not arm.stale


def test_an_arm_with_no_host_stands_where_it_is_told():
    rig = mirror(["ur5"])
    rig.link = rig.new_link([Endpoint("idle", game.arm_model("ur5e"), standing=np.ones(6)), *rig.endpoints])
    idle, left = rig.opened().read().arms
    assert (idle.q == 1).all() and not idle.stale and left.robot_mode == "RUNNING"


def silence(rig):
    rig.cables[0].from_arm.stalled_until = np.inf


def frozen_timestamp(rig):
    controller, timestamp = rig.controllers[0], rig.controllers[0].timestamp - rig.controllers[0].period
    rig.network.observers.append(lambda: setattr(controller, "timestamp", timestamp))
    controller.timestamp = timestamp


def backlog(rig):
    cable = rig.cables[0].from_arm
    rig.network.observers.append(lambda: setattr(cable, "delay", cable.delay + 0.02))


@pytest.mark.parametrize("fault", [silence, frozen_timestamp, backlog])
def test_stale_data_looks_stale_within_100_ms_and_the_other_arm_goes_on(fault):
    rig = mirror().opened()
    fault(rig)
    rig.run(0.1)
    for _ in range(40):
        assert [arm.stale for arm in rig.read().arms] == [True, False]
        rig.run(0.05)


@pytest.mark.parametrize("seconds", [2, 11])
def test_after_our_own_stall_the_next_pose_is_fresh_or_marked_stale(seconds):
    rig = mirror(["ur5"]).opened()
    rig.network.pause(seconds)
    assert rig.read().arms[0].stale
    rig.link.cycle()
    assert rig.read().arms[0].q == pytest.approx(rig.q) and not rig.read().arms[0].stale


def test_it_reconnects_by_itself_across_a_reset_of_the_controllers_clock():
    rig = mirror().opened()
    rig.controllers[0].restart(2.0)
    rig.until(lambda reading: reading.arms[0].stale, 0.1)
    left, right = rig.until(lambda reading: not reading.arms[0].stale, 3).arms
    assert left.robot_mode == "POWER_OFF" and not right.stale


def test_old_software_with_protocol_1_and_fewer_fields_is_mirrored():
    rig = mirror(["ur5"], version=(3, 3, 4, 310))
    rig.controllers[0].protocols = (1,)
    rig.controllers[0].safety_stop(SafetyMode.SAFEGUARD_STOP)
    arm = rig.opened().read().arms[0]
    assert arm.q == pytest.approx(HOME) and arm.safety_mode == "SAFEGUARD_STOP"


def test_modes_of_newer_software_are_named_by_number():
    rig = mirror(["ur5e"])
    rig.controllers[0].robot_mode, rig.controllers[0].safety_mode = max(RobotMode) + 1, 22
    arm = rig.opened().read().arms[0]
    assert (arm.robot_mode, arm.safety_mode) == ("UNKNOWN_9", "UNKNOWN_22")


def test_a_mirror_sends_nothing_but_the_handshake():
    rig = Rig(["ur5e"], commanding=False)
    sent = bytearray()
    rig.cables[0].to_arm.garble = lambda data: sent.extend(data) or data
    link = rig.opened().link
    orders = [link.engage, lambda: link.follow(swing(HOME)), lambda: link.grip("left", 0)]
    orders += [lambda: link.set_tool("left", np.eye(4), 1, (0, 0, 0))]
    orders += [
        lambda ask=ask: ask("left") for ask in (link.power_on, link.release_brakes, link.release_protective_stop)
    ]
    for order in orders:
        with pytest.raises(RefusedError, match="only mirrors"):
            order()
    link.stop()
    rig.run(0.1)
    link.close()
    handshake = {Packet.PROTOCOL_VERSION, Packet.CONTROLLER_VERSION, Packet.OUTPUT_RECIPE, Packet.START}
    assert {kind for kind, _ in FRAMING.take(sent)} == handshake and not sent


@pytest.mark.parametrize(
    "ports, stalled, words",
    [
        (Ports(rtde=1), False, "port 1: connection refused"),
        (Ports(rtde=29999), False, "a frame claims to be"),
        (Ports(), True, "nothing came within 1 s"),
    ],
)
def test_open_says_why_an_arm_does_not_answer(ports, stalled, words):
    rig = Rig(["ur5"])
    if stalled:
        silence(rig)
    with pytest.raises(InputError, match=f"arm 'left' at left does not answer.*{words}"):
        rig.new_link([Endpoint("left", game.arm_model("ur5"), "left", ports=ports)]).open(1)
