import contextlib
import random

import numpy as np
import pytest

import game
from game.ur import primary, rtde
from game.ur.emulator.controller import Controller
from game.ur.emulator.services import SERVICES, admit, deliver
from game.ur.protocol import ProtocolError


def test_a_data_packet_has_the_documented_bytes():
    recipe = rtde.Recipe(1, {"timestamp": "DOUBLE", "robot_mode": "INT32", "cog": "VECTOR3D"})
    packet = bytes.fromhex("0028 55 01 3ff0000000000000 ffffffff 4000000000000000 0000000000000000 c000000000000000")
    assert recipe.pack([1.0, -1, (2.0, 0.0, -2.0)]) == packet
    assert recipe.unpack(packet[3:]) == {"timestamp": 1.0, "robot_mode": -1, "cog": (2.0, 0.0, -2.0)}
    for damaged in (packet[3:-1], b"\x02" + packet[4:]):
        with pytest.raises(ProtocolError):
            recipe.unpack(damaged)


@pytest.mark.parametrize("seed", range(10))
def test_frames_survive_any_splitting(seed):
    rng = random.Random(seed)
    frames = [(rng.randrange(256), rng.randbytes(rng.randrange(40))) for _ in range(30)]
    stream, buffer, taken = b"".join(rtde.FRAMING.pack(*frame) for frame in frames), bytearray(), []
    while stream:
        count = rng.randrange(1, 60)
        buffer, stream = buffer + stream[:count], stream[count:]
        taken += rtde.FRAMING.take(buffer)
    assert taken == frames


@pytest.fixture
def ursim_state(shared_data):
    ((kind, payload),) = primary.FRAMING.take(bytearray((shared_data / "ursim58_ur5e_primary_state.bin").read_bytes()))
    assert kind == primary.STATE
    return payload


def test_a_state_message_of_urs_own_simulator_gives_the_ur5e_table(ursim_state):
    setup = primary.read_setup(ursim_state)
    assert setup.dh == pytest.approx(game.arm_model("ur5e").dh, abs=1e-9)
    assert setup.flange_T_tcp == pytest.approx(np.eye(4))


def test_the_emulators_sections_match_those_of_urs_own_simulator(ursim_state):
    theirs = dict(primary.FRAMING.take(bytearray(ursim_state)))
    q = [np.frombuffer(theirs[primary.Section.JOINTS], ">f8", 1, 41 * joint)[0] for joint in range(6)]
    controller = Controller(game.arm_model("ur5e"), q)
    session = admit(controller, "secondary")
    controller.step()
    ours = dict(primary.FRAMING.take(bytearray(dict(primary.FRAMING.take(session.outbox))[primary.STATE])))
    assert {kind: len(section) for kind, section in ours.items()} == {kind: len(theirs[kind]) for kind in (0, 1, 4, 5)}
    poses = [primary.CARTESIAN.unpack(sections[primary.Section.CARTESIAN]) for sections in (ours, theirs)]
    assert poses[0] == pytest.approx(poses[1], abs=1e-6)


def test_a_damaged_state_message_raises_only_protocol_errors(ursim_state):
    rng, read = random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(ursim_state[: rng.randrange(500, 1400)])
        for _ in range(4):
            damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        with contextlib.suppress(ProtocolError):
            dh = primary.read_setup(bytes(damaged)).dh
            assert dh is None or np.isfinite(dh).all()
            read += 1
    assert 0 < read < 300


@pytest.mark.parametrize("service", SERVICES)
def test_noise_on_any_port_leaves_the_emulator_running_and_still(service):
    rng, controller = random.Random(1), Controller(game.arm_model("ur5"))
    q = list(controller.drives.q)
    for _ in range(200):
        controller.sessions.clear()
        noise = rng.randbytes(rng.randrange(30))
        deliver(admit(controller, service), rtde.FRAMING.pack(rng.choice(list(rtde.Packet)), noise) + b"\n")
        controller.step()
    assert controller.drives.q == q and controller.may_move
