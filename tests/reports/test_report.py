"""The report of an incident."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from game.control.simulated import SimulatedArms
from game.control.snapshot import Tick
from game.recording.progress import quietly
from game.recording.reading import open_recording
from game.recording.recorder import recording
from game.recording.table_history import open_history
from game.recording.tables import write_joint_table
from game.reports.traces import Traces
from game.safety.worksite import Worksite
from tests.recording.runs import liveline, record_incident, two_wires
from tests.reports.pages import Page
from tests.sites import REACHING, make_site

NO_OPENGL = {"DISPLAY": "none", "__EGL_VENDOR_LIBRARY_FILENAMES": os.devnull}
HOSTILE = "<script>alert(1)</script> $\\frac$ & 线"


def report(path, out, **variables):
    command = [sys.executable, "-c", "import game.cli; game.cli.main()", "report", str(path), "--out", str(out)]
    subprocess.run(command, env={**os.environ, **variables}, check=True)
    return Page(out)


def test_a_fault_has_its_picture_and_its_path(incident, display, tmp_path):
    page = report(incident.path, tmp_path / "report.html", DISPLAY=display)
    words = " ".join(page.text.split())
    assert "1 x phase fault" in words
    assert re.search(r"wire-a, phase A → \d+ mm of air → left arm's forearm → .* → wire-b, phase B", words)
    assert "Too close" in words
    red, green, blue = np.asarray(Image.open(BytesIO(page.images("jpeg")[0])), dtype=int).transpose(2, 0, 1)
    assert ((red > 190) & (green > 150) & (blue < 70)).sum() > 1000, "the arm is lit in phase A's colour"
    assert ((red < 90) & (green > 170) & (blue < 120)).sum() > 300, "and wire B in its own"


@pytest.mark.skipif(sys.platform != "linux", reason="it takes OpenGL away as Linux has it")
def test_with_no_opengl_a_diagram_serves_and_users_text_stays_text(tmp_path):
    scenario = two_wires(tmp_path, "<b>arm", "<img src=x>$a$", title=HOSTILE)
    run = record_incident(scenario, tmp_path / "run.mcap", note=HOSTILE)
    page = report(run.path, tmp_path / "report.html", **NO_OPENGL)
    assert page.images("jpeg") == []
    assert "<img src=x>$a$: " in page.drawn
    assert page.text.count(HOSTILE) == 3
    assert "Joints of the <b>arm arm" in page.text
    assert not {"script", "link", "a", "iframe"} & {tag for tag, _ in page.tags}
    assert all(attributes["src"].startswith("data:") for _, attributes in page.tags if "src" in attributes)


def test_force_and_link_health_are_plotted_and_no_spike_is_lost(tmp_path):
    site = make_site()
    reading = SimulatedArms(site.start).read(0.0)
    with recording(site, tmp_path / "run.mcap") as recorder:
        for step in range(5000):
            force, stale = np.array([3, 4, 0, 0, 0, 0]) * (30.0 if step == 1234 else 1.0), 3000 <= step < 3100
            state = replace(reading.arms[0], force=force, age=0.002 + 0.2 * stale, stale=stale, robot_mode="RUNNING")
            recorder(Tick(step * 0.002, site, replace(reading, arms=(state,)), site.start))
    with open_recording(recorder.path) as recorded:
        assert Traces.of(recorded, quietly).force.high.max() == 150
    checked = liveline("check", recorder.path, "--json")
    assert (checked.status, checked.json["events"], checked.json["unjudged_s"]) == (1, [], [[6.0, 6.2]])
    assert liveline("report", recorder.path).status == 0
    page = Page(tmp_path / "run.html")
    assert all(words in page.drawn for words in ("Force at the tool, N", "Age of the newest state, ms"))
    assert "For 0.20 s an arm sent no fresh data" in page.text
    assert "6.00 slinkleft: no fresh data" in page.text


def test_the_gap_is_plotted_between_the_rows_of_a_table(incident, tmp_path):
    turn = 2.4 * np.eye(6)[0]
    write_joint_table(
        path := tmp_path / "turn.csv", ["left"], np.array([0.0, 2.0]), np.array([REACHING, REACHING + turn])
    )
    with open_history(path, str(incident.scenario)) as history:
        gaps = Traces.of(history, quietly).tightest[:, 2]
    assert gaps.min() < 0 < 0.05 < min(gaps[0], gaps[-1])
    assert liveline("report", path, "--out", path).is_refusal("never overwritten")


@pytest.mark.parametrize("stride", [1e-4, 0.01, 0.5])
def test_rows_of_a_motion_measure_as_each_does_alone(stride):
    """Among rows, a limb that cannot have become the tightest is not measured again."""
    site = Worksite.load("arrester")
    q = site.start + np.random.default_rng(0).normal(0, stride, (300, 12)).cumsum(axis=0)
    assert site.clearance(q).tolist() == [site.clearance(row[None])[0] for row in q]
    assert site.gap(q).tolist() == [site.gap(row) for row in q]
