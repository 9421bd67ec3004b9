import html
import re
from types import SimpleNamespace

import pytest

from game.cli.checkups import Grade, findings
from game.scenario.loading import load_scenario
from tests.release.test_language import english_in
from tests.ur.processes import emulator, liveline, loopback


def test_help_cuts_no_summary_off_and_imports_nothing_slow(tmp_path):
    done = liveline("--help", folder=tmp_path, PYTHONPROFILEIMPORTTIME="1")
    summaries = done.stdout.partition("Commands:\n")[2].splitlines()
    assert len(summaries) > 12
    assert all(re.fullmatch(r"  \w+ +[A-Z].*[^.]\.", line) for line in summaries), summaries
    assert not re.search(r"\| +(numpy|numba|panda3d|pydantic|yaml|rich)$", done.stderr, re.MULTILINE)


def test_with_no_display_the_doctor_fails_and_chinese_survives_a_western_code_page(tmp_path):
    done = liveline("doctor", "--language", "zh", folder=tmp_path, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (1, "")
    assert "失败      图形".encode("cp1252", "backslashreplace").decode() in done.stdout


@pytest.mark.xdist_group("real_time")
def test_the_doctor_tells_an_arm_that_answers_from_one_that_does_not(tmp_path, display):
    with emulator("ur5") as host:
        arms = ["--arm", f"left={host}", "--arm", f"right={loopback()}"]
        done = liveline("doctor", *arms, folder=tmp_path, display=display)
    assert re.search(rf"^ok +The left arm: A ur5 at {host}, 125 Hz", done.stdout, re.MULTILINE), done.stdout
    assert re.search(r"^FAILED +The right arm: .* port 30004.*\n +Check the address", done.stdout, re.MULTILINE)
    assert re.search(r"^ok +Fonts", done.stdout, re.MULTILINE)
    assert (done.stdout.count("FAILED"), done.returncode) == (1, 1)


@pytest.mark.xdist_group("real_time")
def test_the_doctor_tells_a_wrong_model_from_a_wrong_address():
    with emulator("ur10e") as host:
        printed = liveline("doctor", "--arm", f"left={host}", "--arm", f"right={host}:30004").stdout
    assert re.search(r"^FAILED +The left arm: .* does not fit a ur5.*\n +Name the scenario", printed, re.MULTILINE)
    assert re.search(r"^FAILED +The right arm: .* with no port\n +Check the address", printed, re.MULTILINE)


@pytest.mark.parametrize("needs_headset, grade", [(False, Grade.WARNING), (True, Grade.FAILED)])
def test_a_coarse_clock_fails_only_a_computer_that_needs_a_fine_one(monkeypatch, needs_headset, grade):
    monkeypatch.setattr("time.get_clock_info", lambda _: SimpleNamespace(resolution=0.015625))
    finding = next(findings(load_scenario("circle"), {}, needs_headset))
    assert finding.grade is grade and "Python 3.13" in finding.remedy


@pytest.mark.xdist_group("real_time")
def test_an_emulator_stands_in_for_an_arm_of_a_scenario(tmp_path):
    with emulator("ur5", "--scenario", "arrester", "--arm", "right") as host:
        done = liveline("connect", "arrester", "--arm", f"right={host}", "--no-window", "--seconds", 0, folder=tmp_path)
    assert done.returncode == 0 and re.search(r"right: +0.0° +-25.0° +-125.0° .* (RUNNING|STALE)", done.stdout)


def test_a_recording_is_in_english_and_its_report_in_the_readers_language(tmp_path):
    assert liveline("--language", "zh", "run", "circle", "--out", "run", folder=tmp_path).returncode == 0
    (page,) = (tmp_path / "run").glob("*.html")
    text = html.unescape(re.sub("<[^>]*>", " ", page.read_text(encoding="utf-8").partition("<body>")[2]))
    assert "沿圆周运动" in text
    assert english_in(text.partition("对地安全距离")[0]) <= {"Liveline", "run", "mcap", "UTC", "circle", "ur"}
    assert liveline("report", "run/run.mcap", "--out", "english.html", folder=tmp_path).returncode == 0
    english = (tmp_path / "english.html").read_text(encoding="utf-8")
    assert "Draw the circle" in english
    assert not re.search("[\u4e00-\u9fff]", english)
