"""`liveline plan` and `liveline place`, as a user types them."""

import json
from importlib.resources import files

import numpy as np
import pytest
import yaml

from tests.sites import REACHING, bar, write_scenario
from tests.ur.processes import liveline

LEFT, RIGHT = (",".join(map(str, REACHING + turn * np.eye(6)[0])) for turn in (1.3, -1.3))


@pytest.fixture
def post(tmp_path):
    return write_scenario(tmp_path, [bar("post", "A", (-0.85, 0, -1), (-0.85, 0, 2))])


def test_a_planned_table_is_judged_clear(post, tmp_path):
    assert (
        "Proved clear under cn-10kv"
        in liveline("plan", post, "--from", LEFT, "--to", RIGHT, "--out", tmp_path / "plan.csv").stdout
    )
    verdict = json.loads(liveline("check", post, tmp_path / "plan.csv", "--json").stdout)
    assert (verdict["verdict"], verdict["events"]) == ("clear", [])
    assert verdict["min_gap_m"] >= 0.42
    rows = np.loadtxt(tmp_path / "plan.csv", delimiter=",", skiprows=1, encoding="utf-8-sig")
    assert rows[[0, -1], 1] == pytest.approx([1.3, -1.3])


def test_a_plan_to_a_pose_is_written_as_a_program(post, tmp_path):
    done = liveline(
        "plan", post, "--from", LEFT, "--to-pose", "0.1,0.5,0.5,-1.57,0,0", "--out", tmp_path / "plan.script"
    )
    assert done.returncode == 0, done.stderr
    program = (tmp_path / "plan.script").read_text()
    assert "servoj" in program
    assert "site" in program.split("\ndef ")[0] + program[:600]


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (["--to", RIGHT], 1, "the start is not clear: breach"),
        (["--from", LEFT, "--to-pose", "3,0,0,0,0,0"], 1, "out of the left arm's reach"),
        (["--from", LEFT, "--to", "0,nan,0,0,0,0"], 2, "--to must be finite"),
        (["--from", LEFT, "--to", "0,0,0"], 2, "6 numbers, not 3"),
        (["--from", LEFT, "--to", "0,-90,90,0,0,0"], 2, "can only be degrees"),
        (["--from", LEFT], 2, "either as --to Q or as --to-pose"),
    ],
)
def test_a_refusal_is_one_line_and_writes_nothing(post, tmp_path, arguments, status, complaint):
    done = liveline("plan", post, *arguments, "--out", tmp_path / "plan.csv")
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
    assert complaint in done.stderr
    assert not (tmp_path / "plan.csv").exists()


def test_the_platform_is_moved_to_where_the_job_can_be_done(tmp_path):
    scenario, path = (
        yaml.safe_load((files("game.config") / "scenarios" / "circle.yaml").read_text()),
        tmp_path / "far.yaml",
    )
    scenario["platform"]["xyz"][0] += 0.4
    path.write_text(yaml.safe_dump(scenario))
    assert liveline("place", path, "--within", 0, "--tries", 1).returncode == 1
    scenario["platform"] |= yaml.safe_load(liveline("place", path).stdout)["platform"]
    path.write_text(yaml.safe_dump(scenario))
    assert liveline("place", path, "--within", 0, "--tries", 1).returncode == 0
