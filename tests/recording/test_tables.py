"""UR logs and joint tables, through `liveline check`."""

import numpy as np
import pytest

from game.errors import InputError
from game.recording.columns import Columns
from game.recording.tables import read_table, write_joint_table
from tests.recording.runs import liveline
from tests.sites import REACHING, arm, bar, make_site, write_scenario

HEADER = "time_s," + ",".join(f"left_q_{joint}" for joint in range(6))
ROWS = ["0.0,-0.5,-1.5,1.5,-3.0,-1.5,0.0", "1.5,0.125,-1.5,1.5,-3.0,-1.5,0.25", "2.25,0.5,-1.5,1.5,-3.0,-1.5,0.5"]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


@pytest.fixture(scope="module")
def scenario():
    return make_site().scenario


def test_a_real_log_shows_the_calibration_that_it_lacks(shared_data, tmp_path):
    result = liveline("check", write_scenario(tmp_path), shared_data / "ur5_cb3_still.csv")
    assert "250 samples" in result.out
    assert "Pose error: 3.40 mm" in result.out
    assert "tool offset" not in result.out


@pytest.mark.parametrize("model", ["ur5e", "ur5"])
def test_a_tool_offset_is_named_and_is_no_hazard(shared_data, tmp_path, model):
    scenario = write_scenario(tmp_path, arms=[arm(model=model)])
    result = liveline("check", scenario, shared_data / "ur5e_still_rotvec_flip.csv", "--json")
    assert (result.status, result.json["verdict"]) == (0, "clear")
    assert "tool offset" in result.json["notes"][0]
    if model == "ur5e":
        assert result.json["pose_error_m"] == pytest.approx(0.150, abs=0.003)
    else:
        assert "fits a ur5e much better" in result.json["notes"][0]


@pytest.mark.parametrize("timed", [True, False])
def test_a_thin_wire_between_two_rows_is_found_with_its_time(tmp_path, timed):
    wire = bar("wire", "A", (-0.3, 0, 0.3), (-0.3, 0, 2), radius=0.004)
    site, turn = make_site([wire], "contact-only"), np.eye(6)[0]
    ends = np.array([REACHING - 1.2 * turn, REACHING + 1.2 * turn])
    dense = np.linspace(0, 4, 8001)
    gaps = site.gap(ends[0] + dense[:, None] / 4 * (ends[1] - ends[0]))
    assert min(gaps[[0, -1]]) > 0.05
    path = tmp_path / "motion.csv"
    if timed:
        write_joint_table(path, ["left"], np.array([10.0, 14.0]), ends)
    else:
        np.savetxt(path, ends, header=" ".join(f"actual_q_{joint}" for joint in range(6)), comments="")
    result = liveline("check", write_scenario(tmp_path, [wire], "contact-only"), path, "--json")
    first = result.json["events"][0]
    assert (result.status, result.json["samples"], first["kind"], first["part"]) == (1, 2, "contact", "wire")
    reached = 10 + dense[np.argmax(gaps < site.scenario.margin)]
    assert first["time_s"] == (pytest.approx(reached, abs=0.002) if timed else None)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", "),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,,,,\n"),
        "Pole 17, north side\n\n" + CLEAN.upper(),
        CLEAN.replace("\n1.5", "\n# a remark\n1.5"),
        "\n".join(f"{line},{line.split(',')[1]},note" for line in CLEAN.splitlines()),
        "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in CLEAN.splitlines()),
        "\n".join(f'"{line}"' for line in CLEAN.splitlines()),
        CLEAN.replace("-", "−"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, scenario, text):
    (path := tmp_path / "table.csv").write_bytes(text.encode())
    table = read_table(path, scenario)
    assert np.column_stack([table.times, table.q]).tolist() == [[*map(float, row.split(","))] for row in ROWS]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", ["no header"]),
        (HEADER, ["line 1", "no rows"]),
        (CLEAN.replace("0.125", "NaN"), ["line 3", "left_q_0"]),
        (CLEAN.replace("0.125", ""), ["line 3", "empty"]),
        (CLEAN.replace("\n1.5,", "\n#DIV/0!,"), ["line 3", "#DIV/0!"]),
        (CLEAN.replace("0.125", "90"), ["line 3", "degrees"]),
        (CLEAN.replace("2.25", "1.0"), ["line 4", "backwards"]),
        (CLEAN.replace("2.25", "1.5"), ["line 4", "same time"]),
        (CLEAN.replace("left_q_3", "left_q3"), ["left_q_3"]),
        (CLEAN[:-20], ["line 4", "cells"]),
        (CLEAN.replace(".", ","), ["line 2", "cells"]),
    ],
)
def test_a_bad_table_gets_one_message(tmp_path, text, words):
    (path := tmp_path / "table.csv").write_text(text)
    assert liveline("check", write_scenario(tmp_path), path, "--json").is_refusal("table.csv", *words)


def test_other_bad_input_gets_one_message(tmp_path):
    (path := tmp_path / "table.csv").write_text(CLEAN)
    site = write_scenario(tmp_path)
    assert liveline("check", site, tmp_path / "absent.csv").is_refusal("absent.csv", "cannot be read")
    assert liveline("check", "arester", path).is_refusal("did you mean 'arrester'")
    assert liveline("check", site, path, "--arm", "lefd").is_refusal("did you mean 'left'")
    assert liveline("check", site, path, "--rules", "none").is_refusal("rule set")
    assert liveline("check", site).is_refusal("SCENARIO MOTION")


def test_a_table_is_written_to_the_last_bit_and_a_name_stays_text(tmp_path):
    times, q = np.arange(50) / 7, np.random.default_rng(0).uniform(-6, 6, (50, 6))
    q[0] = 0, 1, 1e-5, -3e-17, 5e-324, 0.1 + 0.2
    write_joint_table(path := tmp_path / "table.csv", ["=cmd"], times, q)
    assert path.read_text().startswith("time_s,'=cmd_q_0,")
    table = read_table(path, make_site(arms=[arm("=cmd")]).scenario)
    assert (table.q == q).all()
    assert (table.times == times).all()


@pytest.mark.parametrize("text", ["1.5 -2 3e-1 9\n4 5 6 9\n", "Scan 3\n1,5;-2;0,3\n4;5;6\n", "Z,Y,X\n.3,-2,1.5\n6,5,4"])
def test_columns_may_go_unnamed(tmp_path, text):
    (path := tmp_path / "points.txt").write_text(text)
    columns = Columns(path, {*"xyz"}.__contains__, "x, y and z", unnamed="xyz")
    assert columns.read([*"xyz"])[0].tolist() == [[1.5, -2, 0.3], [4, 5, 6]]


def test_a_column_of_text_is_kept_as_written(tmp_path):
    (path := tmp_path / "points.txt").write_text('part;x\n"wire, A";1,5\n\nlead-a.line;2\n')
    assert Columns(path, {"part", "x"}.__contains__, "part and x").text("part") == ["wire, A", "lead-a.line"]
    with pytest.raises(InputError, match="no header"):
        Columns(path, {*"uv"}.__contains__, "u and v")
