"""`liveline run`, and the two experiments."""

from dataclasses import replace

import numpy as np
import pytest

from game.recording.playback import Playback
from game.recording.reading import open_recording
from tests.recording.runs import hazard_keys, liveline, two_wires
from tests.reports.pages import Page


def run(name, folder):
    result = liveline("run", name, "--out", folder, "--json")
    assert (result.status, result.json["completed"], result.json["verdict"]) == (0, True, "clear")
    return result.json, Page(folder / "report.html")


def motion(folder):
    with open_recording(folder / "run.mcap") as recorded:
        stretches = list(recorded.ticks())
    fields = ("times", "q", "qd")
    joined = {name: np.concatenate([getattr(each, name)[each.continues :] for each in stretches]) for name in fields}
    return replace(stretches[-1], **joined)


def test_the_fetch_rests_at_each_point(tmp_path):
    result, page = run("fetch-arrester", tmp_path)
    assert [step["end_s"] for step in result["steps"]] == pytest.approx([4, 7, 10], abs=0.12)
    ticks = motion(tmp_path)
    speeds = np.abs(ticks.qd).max(axis=1)
    assert [speeds[np.abs(ticks.times - at) < 0.06].min() for at in (0, 4, 7, 10)] == pytest.approx([0] * 4, abs=1e-9)
    assert ticks.site.tip_pose(1, ticks.q[-1])[:3, 3] == pytest.approx([0.815, -0.75, 9.325], abs=1e-9)
    assert all(words in page.text for words in ("CLEAR", "Near the arrester", "Joints of the right arm"))
    assert all(words in page.drawn for words in ("Gap, mm", "Angle, °", "Speed, °/s", "Acceleration, °/s²"))


def test_the_circle_is_true_and_smooth_and_leaves_a_trace(tmp_path):
    _, page = run("circle", tmp_path)
    ticks = motion(tmp_path)
    offsets = ticks.site.tip_pose(1, ticks.q[ticks.times > 3.02])[:, :3, 3] - (1.05, -0.7, 9.35)
    assert np.hypot(np.linalg.norm(offsets[:, 1:], axis=1) - 0.15, offsets[:, 0]).max() < 1e-4
    assert np.ptp(np.unwrap(np.arctan2(offsets[:, 1], offsets[:, 2]))) == pytest.approx(2 * np.pi, abs=1e-3)
    accelerations = np.diff(ticks.qd, axis=0) / 0.008
    assert np.abs(np.diff(accelerations, axis=0)).max() < 0.05 * np.abs(accelerations).max()
    assert "a circle of radius 150.00 mm" in page.text


def test_the_default_job_is_done_and_its_recording_is_judged_alike(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = liveline("run", "--json")
    assert (result.status, result.json["completed"]) == (0, True)
    (path,) = tmp_path.glob("runs/*-arrester/run.mcap")
    events = result.json["events"]
    assert events
    assert all(event["permitted"] for event in events)
    checked = liveline("check", "arrester", path, "--json").json
    assert (checked["verdict"], checked["notes"]) == ("clear", [])
    assert sorted(hazard_keys(checked["events"])) == sorted(hazard_keys(events))
    assert [event["time_s"] for event in checked["events"]] == pytest.approx([e["time_s"] for e in events], abs=0.02)
    with open_recording(path) as recorded:
        assert Playback(recorded).snapshot(recorded.end).site.state.occupant("mount-a") == "new-arrester"
    assert "Permitted contacts" in Page(path.with_name("report.html")).text


def test_a_job_that_cannot_be_done_fails_and_says_why(tmp_path):
    job = [{"name": "Into the wires", "arm": "left", "move": {"joints_deg": [54, -90, 90, -180, -90, 0]}}]
    result = liveline("run", two_wires(tmp_path, job=job), "--out", tmp_path, "--json")
    assert (result.status, result.json["completed"], result.json["events"]) == (1, False, [])
    assert "wire-" in result.err
    page = Page(tmp_path / "report.html")
    assert "The job was not completed" in page.text
    assert result.json["failure"][1:] in page.text


def test_bad_input_gets_one_message_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "broken.yaml").write_text("format: 1\narm: []\n")
    assert liveline("run", "absent.yaml").is_refusal("absent.yaml")
    assert liveline("run", "broken.yaml", "--json").is_refusal("line 2", "did you mean 'arms'")
    assert liveline("run", "circle", "--out", "broken.yaml").is_refusal("cannot be written")
    assert [path.name for path in tmp_path.iterdir()] == ["broken.yaml"]
