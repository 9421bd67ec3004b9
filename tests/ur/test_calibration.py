import numpy as np
import pytest
import yaml

import game
from game.errors import InputError
from game.kinematics.arm import dh_chain
from game.kinematics.frames import rotation_matrix, rotation_vector
from game.ur.calibration import ROS_JOINTS, calibrate, origins_from_file
from game.ur.emulator.controller import Controller
from game.ur.emulator.fields import output_field
from game.ur.endpoint import Endpoint
from game.ur.protocol import Ports
from tests.ur.rig import Rig, swing

POSES = np.random.default_rng(3).uniform(-np.pi, np.pi, (200, 6))


@pytest.fixture
def ros_file(shared_data):
    return shared_data / "ur5_cb3_calibration.yaml"


def factory_table():
    """As controllers state it: the nearly parallel axes meet a hundred metres away, and those offsets cancel."""
    dh = game.arm_model("ur5").dh.copy()
    dh[1] = 0.2, -0.425 * np.cos(0.2), 0.425 * np.sin(0.2) / 0.001, 0.001
    dh[2, 0], dh[2, 2] = -0.2, -dh[1, 2]
    dh[0, 2] += 0.002
    return dh


def test_a_ros_file_gives_the_poses_that_scipy_composes_from_it(ros_file, oracle):
    rotation = oracle("scipy.spatial.transform").Rotation
    nominal, entries = game.arm_model("ur5"), yaml.safe_load(ros_file.read_text())["kinematics"]
    arm = calibrate(nominal, origins_from_file(ros_file), "the file")
    for q in POSES[:20]:
        position, turn = np.zeros(3), rotation.identity()
        for joint, angle in zip((entries[name] for name in ROS_JOINTS), q, strict=True):
            position = position + turn.apply([joint["x"], joint["y"], joint["z"]])
            turn = turn * rotation.from_euler("xyz", [joint["roll"], joint["pitch"], joint["yaw"]])
            turn = turn * rotation.from_rotvec([0, 0, angle])
        assert arm.forward(q)[:3] == pytest.approx(np.c_[turn.as_matrix(), position], abs=1e-9)
    assert 0.005 < np.linalg.norm((arm.forward(POSES) - nominal.forward(POSES))[:, :3, 3], axis=1).max() < 0.008


def test_a_file_of_another_model_is_refused_with_the_size_of_the_mismatch(ros_file):
    with pytest.raises(InputError, match=r"does not fit a ur5e: it moves the flange by up to \d{2,3} mm"):
        calibrate(game.arm_model("ur5e"), origins_from_file(ros_file), "the file")


@pytest.mark.parametrize(
    "text, words",
    [
        (None, "No such file"),
        ("a: [", "not YAML"),
        ("- 1", "shoulder.x"),
        ("kinematics: {shoulder: {x: .nan}}", "shoulder.x"),
    ],
)
def test_a_broken_file_gets_one_message(tmp_path, text, words):
    if text:
        (tmp_path / "arm.yaml").write_text(text)
    with pytest.raises(InputError, match=f"arm.yaml: .*{words}"):
        origins_from_file(tmp_path / "arm.yaml")


def test_the_controllers_calibration_is_read_and_used():
    rig = Rig(["ur5"], dh=factory_table()).engaged()
    (arm,), nominal = rig.link.models, game.arm_model("ur5")
    for q in POSES[:20]:
        expected = np.eye(4)
        for link, angle in zip(dh_chain(factory_table())[1:], q, strict=True):
            expected = expected @ dh_chain(np.array([[angle, 0, 0, 0]]))[1] @ link
        assert arm.forward(q) == pytest.approx(expected, abs=1e-9)
        assert 0 < np.abs(arm.frames(q) - nominal.frames(q))[:, :3, 3].max() < 0.1
    rig.link.follow(swing(rig.start))
    assert rig.until_at_rest().arrived


def test_a_controller_of_another_model_is_refused():
    rig = Rig(["ur5e"])
    with pytest.raises(InputError, match=r"arm 'left' at left: the controller's calibration does not fit a ur5: .* mm"):
        rig.new_link([Endpoint("left", game.arm_model("ur5"), "left")]).open()


def test_the_file_of_another_arm_is_refused_by_the_reported_pose(ros_file):
    rig = Rig(["ur5"])
    with pytest.raises(InputError, match=r"the pose that it reports is \d\.\d mm from that of our ur5"):
        rig.new_link([Endpoint("left", game.arm_model("ur5"), "left", calibration=ros_file)]).open()


@pytest.mark.parametrize("version", [(5, 11, 0, 0), (5, 20, 0, 0)])
def test_a_tool_offset_is_no_mismatch(version):
    rig = Rig(["ur5e"], version=version)
    rig.controllers[0].arm.tcp_offset = (0.01, 0, 0.15, 0, 1, 0)
    assert rig.opened().engage().in_control


def test_without_the_primary_port_an_arm_is_mirrored_but_not_commanded():
    rig = Rig(["ur5"])
    endpoints = [Endpoint("left", game.arm_model("ur5"), "left", ports=Ports(primary=1))]
    with pytest.raises(InputError, match="gives no calibration on port 1"):
        rig.new_link(endpoints, commanding=True).open()
    rig.link = rig.new_link(endpoints)
    assert not rig.opened().read().arms[0].stale and "no calibration" in rig.link.warnings[0]


def test_the_emulators_pose_agrees_with_a_real_log_in_sign_and_frame(shared_data):
    log = np.genfromtxt(shared_data / "ur5_cb3_still.csv", names=True, max_rows=1)
    controller = Controller(game.arm_model("ur5"), [log[f"actual_q_{joint}"] for joint in range(6)])
    _, read = output_field(controller, "actual_TCP_pose")
    logged = [float(log[f"actual_TCP_pose_{axis}"]) for axis in range(6)]
    assert read(controller)[:3] == pytest.approx(logged[:3], abs=0.004)
    turns = rotation_matrix([read(controller)[3:], logged[3:]])
    assert np.linalg.norm(rotation_vector(turns[0].T @ turns[1])) < np.radians(1)  # That arm's own calibration.
