import json

import numpy as np
import pytest
import trimesh
from typer.testing import CliRunner

from game.cli import app
from game.errors import InputError
from game.kinematics.frames import inverted, pose, transformed
from game.safety.worksite import Worksite
from game.scenario.loading import load_scenario, revised
from game.scenario.parts import Potential
from game.scenario.platform import platform_pose
from game.scenario.saving import save_scenario
from game.survey.alignment import UndeterminedError, align_to_cloud, align_to_touches, reach_of
from game.survey.clouds import Touches
from game.survey.surface import near_any, robot_shapes
from tests.survey.scans import EYE, in_platform_frame, scan, touches, true_and_guessed, true_errors, tube


def errors(truth, scenario):
    return true_errors(truth, scenario, reach_of(truth))


def in_world(made):
    return transformed(platform_pose(made.truth.scenario.spec.platform), made.cloud)


@pytest.fixture(scope="module")
def plain():
    return scan(1, bushes=0)


@pytest.mark.parametrize("seed", range(200, 206))
def test_a_cluttered_partial_scan_places_the_conductors_and_covers_its_error(seed):
    made = scan(seed)
    found = align_to_cloud(made.guess, made.cloud, EYE)
    on_wires, elsewhere = errors(made.truth, found.scenario)
    assert on_wires < 0.01
    assert max(on_wires, elsewhere) < found.margin < 0.03
    assert found.residual == pytest.approx(0.005, abs=0.001)
    assert found.scenario.margin == pytest.approx(0.02 + found.margin)


def test_strays_and_the_robot_itself_are_no_obstacles(plain):
    rng, shapes = np.random.default_rng(0), robot_shapes(plain.truth, plain.truth.start)
    robot = np.vstack([rng.normal(shape.end, shape.radius / 4, (50, 3)) for shape in shapes])
    found = align_to_cloud(plain.guess, np.vstack([plain.cloud, in_platform_frame(plain.truth, robot)]), EYE)
    assert found.obstacles.shapes == []
    assert found.obstacles.strays > 100


def test_an_unknown_wire_becomes_a_live_obstacle_that_the_arms_keep_from():
    start, end = np.array([1.2, -2.2, 9.0]), np.array([1.0, -1.6, 9.9])
    made = scan(2, bushes=0, extra=[tube(start, end, 0.004)])
    found = align_to_cloud(made.guess, made.cloud, EYE)
    obstacles = [part.pieces[0] for part in found.scenario.inventory.parts if part.name.startswith("obstacle-")]
    assert {piece.potential for piece in obstacles} == {Potential.LIVE}
    assert near_any(np.linspace(start, end, 50), [piece.shape for piece in obstacles], found.margin).all()
    without = Worksite(revised(found.scenario, parts=()))
    poses = without.start + np.random.default_rng(0).uniform(-1.5, 1.5, (200, 12))
    assert ((Worksite(found.scenario).clearance(poses) < 0) & (without.clearance(poses) > 0)).any()


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        (lambda x, y, z: (np.hypot(x, y) < 0.2) & (z < 8.2), "pose open|do not look like"),
        (lambda x, y, z: abs(y) > 1.6, "pose open|do not look like"),
        (lambda x, y, z: (x < 0.5) | (z < 9.55), "leave wire-a open"),
        (lambda x, y, z: z > 50, "only 0 points"),
    ],
    ids=["the pole alone", "wires alone", "one wire hidden", "nothing"],
)
def test_a_scan_that_does_not_determine_the_fit_is_refused(plain, kept, cause):
    with pytest.raises(UndeterminedError, match=cause):
        align_to_cloud(plain.guess, plain.cloud[kept(*in_world(plain).T)], EYE)


def test_a_hidden_conductor_can_be_vouched_for_at_the_price_of_margin(plain):
    x, _, z = in_world(plain).T
    known = Worksite(revised(plain.guess.scenario, pole=plain.truth.scenario.spec.pole))
    found = align_to_cloud(known, plain.cloud[(x < 0.5) | (z < 9.55)], EYE, tolerance=0.02)
    assert found.margin > 0.02 + found.residual
    assert max(errors(plain.truth, found.scenario)) < found.margin


def test_noise_and_another_pole_are_refused(plain):
    with pytest.raises(UndeterminedError):
        align_to_cloud(plain.guess, np.random.default_rng(0).uniform(-3, 3, (20_000, 3)))
    other = plain.guess.scenario.spec.pole.model_copy(update={"spacing": 1.1})
    with pytest.raises(UndeterminedError):
        align_to_cloud(Worksite(revised(plain.guess.scenario, pole=other)), plain.cloud, EYE)


@pytest.mark.parametrize("seed", range(2))
def test_touched_points_give_a_fit_whose_margin_covers_its_error(seed):
    rng = np.random.default_rng(seed)
    truth, guess = true_and_guessed(rng)
    parts, points = touches(truth, rng)
    found = align_to_touches(guess, Touches(points, parts))
    assert max(errors(truth, found.scenario)) < 0.015 < found.margin < 0.05


@pytest.mark.parametrize("left_out", ["crossarm", "wire-a"])
def test_too_few_touched_points_are_refused(left_out):
    rng = np.random.default_rng(0)
    truth, guess = true_and_guessed(rng)
    parts, points = touches(truth, rng)
    kept = np.array(parts) != left_out
    with pytest.raises(UndeterminedError, match="open by"):
        align_to_touches(guess, Touches(points[kept], np.array(parts)[kept].tolist()))


def test_the_command_takes_a_sensors_frame_and_units_and_overwrites_nothing(plain, tmp_path):
    in_sensor = transformed(inverted(pose(EYE, np.radians([0, 20, 90]))), plain.cloud)
    trimesh.PointCloud(1000 * in_sensor).export(tmp_path / "scan.ply")
    save_scenario(tmp_path / "guess.yaml", plain.guess.scenario)
    arguments = ["align", str(tmp_path / "guess.yaml"), "--cloud", str(tmp_path / "scan.ply"), "--json"]
    arguments += ["--sensor=-0.3,0,0.3,0,20,90", "--units", "mm", "--out", str(tmp_path / "aligned.yaml")]
    report = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    aligned = load_scenario(tmp_path / "aligned.yaml")
    assert max(errors(plain.truth, aligned)) < report["added_margin_m"] == aligned.spec.margin.alignment
    with pytest.raises(InputError, match="exists"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
