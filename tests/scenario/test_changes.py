import json
import os

import numpy as np
import pytest
import yaml
from scipy.spatial.transform import Rotation
from typer.testing import CliRunner

from game.cli import app
from game.errors import InputError
from game.kinematics.frames import pose, shifted
from game.scenario.files import shipped
from game.scenario.geometry_schema import PoseSpec
from game.scenario.loading import build_scenario, load_scenario
from game.scenario.moving import movable_poses, targets_moved, with_poses
from game.scenario.saving import save_scenario
from game.scenario.schema import ScenarioSpec
from game.scenario.watching import Watcher
from game.scenario.waypoints import Waypoint, load_waypoints, save_waypoints
from tests.sites import wire, write_scenario


@pytest.mark.parametrize("name", [*shipped("scenarios"), None])
def test_a_scenario_survives_json_and_saving(name, tmp_path):
    scenario = load_scenario(name or write_scenario(tmp_path, [wire("no", "A", (2, 0, 1e-7))]))
    spec = ScenarioSpec.model_validate_json(scenario.spec.model_dump_json(by_alias=True))
    assert build_scenario(scenario.path, spec, scenario.rules, scenario.files).spec == scenario.spec
    save_scenario(tmp_path / "copy.yaml", scenario)
    assert load_scenario(tmp_path / "copy.yaml").spec == spec.model_copy(update={"title": scenario.title})


@pytest.mark.parametrize(("kind", "folder"), [("scenario", "scenarios"), ("rules", "rules")])
def test_an_editor_accepts_the_shipped_files(oracle, kind, folder):
    validator = oracle("jsonschema").Draft202012Validator
    schema = json.loads(CliRunner().invoke(app, ["schema", kind]).stdout)
    validator.check_schema(schema)
    for path in shipped(folder).values():
        validator(schema).validate(yaml.safe_load(path.read_bytes()))


@pytest.mark.parametrize(
    ("old", "new"), [("sag:", "sga:"), ("span: 50", "span: 5"), ("ur5", "ur6"), ("kind: arrester", "kind: fuse")]
)
def test_an_editor_marks_mistakes(oracle, old, new):
    schema = json.loads(CliRunner().invoke(app, ["schema"]).stdout)
    text = shipped("scenarios")["arrester"].read_text(encoding="utf-8")
    assert old in text
    assert not oracle("jsonschema").Draft202012Validator(schema).is_valid(yaml.safe_load(text.replace(old, new)))


def test_a_pose_is_written_as_it_is_read():
    turns = [
        *Rotation.random(50, np.random.default_rng(0)),
        *Rotation.from_euler("xyz", [[20, 90, 40], [20, -90, 40]], True),
    ]
    for turn in turns:
        a_T_b = pose((1, 2, 3))
        a_T_b[:3, :3] = turn.as_matrix()
        assert PoseSpec.of(a_T_b).build() == pytest.approx(a_T_b, abs=1e-6)


def test_a_moved_item_takes_its_seats_along_and_only_its_steps_notice():
    before = load_scenario("arrester")
    state = before.initial_state
    seen = shifted(movable_poses(before, state)["arrester-a"], (0.02, 0, 0))
    after = with_poses(before, state, {"arrester-a": seen})
    assert movable_poses(after, state)["arrester-a"] == pytest.approx(seen, abs=1e-6)
    seats = before.inventory.seats
    changed = {name for name, seat in after.inventory.seats.items() if not np.allclose(seat.pose, seats[name].pose)}
    assert changed == {"mount-a", "top-a", "lug-a"}
    assert after.inventory.seats["mount-a"].nut[0, 3] == pytest.approx(seats["mount-a"].nut[0, 3] + 0.02)
    steps = {step.take: step for step in before.spec.job}
    assert targets_moved(before, after, state, steps["arrester-a"])
    assert not targets_moved(before, after, state, steps["new-arrester"])


def test_a_moved_platform_carries_the_arms_and_changes_only_targets_off_it():
    before = load_scenario("arrester")
    state = before.initial_state
    motion = pose((0.03, 0, 0.01), (0.01, 0.02, 0.03))
    after = with_poses(before, state, {"platform": motion @ movable_poses(before, state)["platform"]})
    assert after.arms[1].world_T_base == pytest.approx(motion @ before.arms[1].world_T_base, abs=1e-5)
    steps = {step.take: step for step in before.spec.job}
    assert targets_moved(before, after, state, steps["arrester-a"])
    assert not targets_moved(before, after, state, steps["new-arrester"])


def test_each_save_is_loaded_once_and_a_broken_one_is_reported_once(tmp_path):
    path = write_scenario(tmp_path)
    watcher, good, clock = Watcher(load_scenario(path)), path.read_text(encoding="utf-8"), iter(range(100))

    def save(text):
        path.write_text(text, encoding="utf-8")
        os.utime(path, (next(clock),) * 2)
        assert watcher.poll(next(clock)) is None  # It may still be half written.

    assert watcher.poll(next(clock)) is None
    save(good + "titel: New\n")
    with pytest.raises(InputError, match="did you mean 'title'"):
        watcher.poll(next(clock))
    assert watcher.poll(next(clock)) is None
    save(good + "title: New\n")
    assert watcher.poll(next(clock)).title == "New"
    assert watcher.poll(next(clock)) is None


def test_waypoints_come_back_and_must_name_the_arms(tmp_path):
    scenario, path = load_scenario("arrester"), tmp_path / "taught.yaml"
    save_waypoints(path, scenario, [Waypoint("no: 避雷器", scenario.start + 1e-7, 2.5)])
    (waypoint,) = load_waypoints(path, scenario)
    assert (waypoint.name, waypoint.seconds) == ("no: 避雷器", 2.5)
    assert waypoint.q == pytest.approx(scenario.start + 1e-7, abs=1e-8)
    with pytest.raises(InputError, match=r"line 5: waypoints\[0\].joints_deg: should name the arms left$"):
        load_waypoints(path, load_scenario(write_scenario(tmp_path)))
