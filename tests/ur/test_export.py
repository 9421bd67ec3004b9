import numpy as np
import pytest

import game
from game.kinematics.frames import pose
from game.kinematics.trajectory import joined
from game.ur.arm import Tool
from game.ur.emulator.controller import HOME
from game.ur.export import export_script
from game.ur.protocol import RefusedError, RuntimeState
from tests.ur.rig import Rig, distance_to_path, swing


def play(rig, script):
    """Send the program as a user would, and wait for its end."""
    controller = rig.controllers[0]
    rig.network.connect("left", 30002).send(script.encode())
    rig.network.pause(0.01)
    while controller.runtime_state == RuntimeState.PLAYING:
        assert rig.now < 30
        rig.network.pause(0.01)
    return controller


def exported(trajectory, **options):
    return export_script(trajectory, **{"scenario": "arrester", "arm": "left", "others": {}} | options)


@pytest.mark.parametrize("model, slider", [("ur5", 1.0), ("ur5e", 1.0), ("ur5e", 0.3)])
def test_the_program_servos_along_the_curve(model, slider):
    first = swing(HOME)
    trajectory = joined([first, swing(first.end, 2.345, -1.5)])
    rig = Rig([model])
    rig.controllers[0].slider = rig.controllers[0].drives.scale = slider
    controller = play(rig, exported(trajectory, tool=Tool(pose((0, 0, 0.2)), 1.5, np.zeros(3))))
    assert not controller.log and controller.arm.payload == 1.5
    assert rig.q == pytest.approx(trajectory.end, abs=1e-5)
    assert rig.now == pytest.approx((trajectory.duration + 0.15) / slider, rel=0.02)
    assert distance_to_path(trajectory, rig.trace()[1][::8])[0].max() < 6e-4


@pytest.mark.parametrize("offset", [0.002, 2 * np.pi])
def test_it_refuses_to_start_from_any_other_position(offset):
    rig = Rig(["ur5"], np.add(HOME, [0, 0, 0, 0, offset, 0]))
    controller = play(rig, exported(swing(HOME)))
    assert "not at rest at the start" in controller.log[0] and (rig.q == rig.start).all()


def test_the_header_states_the_conditions_and_a_users_text_stays_text():
    name = 'pole 7\nend\nmovej([0,0,0,0,0,0])\r $pieces "杆"\u2028halt'
    script = exported(swing(HOME), scenario=name, others={"right": np.arange(6) / 10})
    header = " ".join(line.strip("# ") for line in script.splitlines()[1:12] if line.startswith("  #"))
    assert script.isascii() and "pole 7" in header and "stops do not apply" in header
    assert "Arm 'right' must stand still at these joint angles (rad): 0.00000,0.10000,0.20000" in header
    rig = Rig(["ur5"])
    assert not play(rig, script).log and rig.q == pytest.approx(swing(HOME).end, abs=1e-5)


def test_only_a_motion_of_one_arm_from_rest_to_rest_is_exported():
    with pytest.raises(game.InputError, match="one arm"):
        exported(swing(np.tile(HOME, 2)))
    with pytest.raises(RefusedError, match="does not end at rest"):
        exported(game.quintic([HOME, HOME], [0, 1], [[0] * 6, [0.1] * 6]))
