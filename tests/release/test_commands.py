import html
import os
import re
import subprocess
import sys

import pytest

from tests.release.test_language import english_in


def liveline(folder, *arguments, **variables):
    environment = {**os.environ, "DISPLAY": "", "PYTHONIOENCODING": "utf-8", **variables}
    command = [sys.executable, "-m", "game.cli", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", errors="replace")


def test_help_cuts_no_summary_off_and_imports_nothing_slow(tmp_path):
    done = liveline(tmp_path, "--help", PYTHONPROFILEIMPORTTIME="1")
    summaries = done.stdout.partition("Commands:\n")[2].splitlines()
    assert len(summaries) > 12
    assert all(re.fullmatch(r"  \w+ +[A-Z].*[^.]\.", line) for line in summaries), summaries
    assert not re.search(r"\| +(numpy|numba|panda3d|pydantic|yaml|rich)$", done.stderr, re.MULTILINE)


def test_with_no_display_the_doctor_fails_and_chinese_survives_a_western_code_page(tmp_path):
    done = liveline(tmp_path, "doctor", "--language", "zh", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (1, "")
    assert "失败      图形".encode("cp1252", "backslashreplace").decode() in done.stdout


@pytest.mark.xdist_group("real_time")
def test_the_doctor_tells_an_arm_that_answers_from_one_that_does_not(tmp_path, display):
    command = [sys.executable, "-m", "game.cli", "emulate", "--host", "127.0.17.11"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as emulator:
        try:
            assert b"ready" in emulator.stdout.readline()
            arms = ["--arm", "left=127.0.17.11", "--arm", "right=127.0.17.12"]
            done = liveline(tmp_path, "doctor", *arms, DISPLAY=display)
        finally:
            emulator.kill()
    assert re.search(r"^ok +The left arm: A ur5 at 127.0.17.11, 125 Hz", done.stdout, re.MULTILINE), done.stdout
    assert re.search(r"^FAILED +The right arm: .* port 30004.*\n +Check the address", done.stdout, re.MULTILINE)
    assert re.search(r"^ok +Fonts", done.stdout, re.MULTILINE)
    assert (done.stdout.count("FAILED"), done.returncode) == (1, 1)


def test_a_recording_is_in_english_and_its_report_in_the_readers_language(tmp_path):
    assert liveline(tmp_path, "--language", "zh", "run", "circle", "--out", "run").returncode == 0
    (page,) = (tmp_path / "run").glob("*.html")
    text = html.unescape(re.sub("<[^>]*>", " ", page.read_text(encoding="utf-8").partition("<body>")[2]))
    assert "沿圆周运动" in text
    assert english_in(text.partition("对地安全距离")[0]) <= {"Liveline", "run", "mcap", "UTC", "circle", "ur"}
    assert liveline(tmp_path, "report", "run/run.mcap", "--out", "english.html").returncode == 0
    english = (tmp_path / "english.html").read_text(encoding="utf-8")
    assert "Draw the circle" in english
    assert not re.search("[\u4e00-\u9fff]", english)
