"""Attempts in a results folder: kept, repeatable, shared, and safe for any name."""

import csv
import shutil
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest
from mcap.reader import make_reader
from typer.testing import CliRunner

from game.cli import app
from game.errors import InputError
from game.training.assessment import Bar, assess_file
from game.training.exercise import trainee_name
from game.training.modes import Ending, Mode
from game.training.results import read_results
from tests.training.trainees import bridge, sitting

NAMES = ["张伟", "../../a/b\\c", "CON", "=1+1", "<script>alert(1)</script>", "[red]{0} %s $x$", "..", "长" * 100]


def results(*arguments):
    ran = CliRunner().invoke(app, ["results", *map(str, arguments)], catch_exceptions=False)
    assert ran.exit_code == 0
    return ran.output


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_a_recording_alone_gives_the_same_marks_in_another_place_and_process(wires, tmp_path):
    lenient = replace(wires, marking=wires.marking.model_copy(update={"pass_mark": 33}))
    with sitting(lenient, tmp_path / "here") as trainee:
        trainee.wait(25)
        trainee.do(0)
        bridge(trainee)
    copy = shutil.copy(trainee.session.recorder.path, tmp_path / "copy.mcap")
    script = "import pathlib, sys, game.training.assessment as a; print(a.assess_file(pathlib.Path(sys.argv[1])))"
    elsewhere = subprocess.run([sys.executable, "-c", script, copy], capture_output=True, text=True, check=True)
    assert elsewhere.stdout.strip() == str(trainee.result)
    assert trainee.result.pass_mark == 33 and len(trainee.result.deductions) > 2
    assert [read_results(tmp_path / "here").attempts[0].assessment for _ in range(2)] == [trainee.result] * 2


def test_quitting_and_being_killed_both_keep_the_attempt(wires, tmp_path):
    with sitting(wires, tmp_path, name="Quits") as trainee:
        trainee.do(0)
    script = """
import pathlib, sys, time
from game.training.results import read_results
from tests.training.trainees import WIRES, Lesson, sitting
with sitting(Lesson.load(WIRES), pathlib.Path(sys.argv[1]), name="Killed") as trainee:
    trainee.do(0)
    while [each.assessment.steps_done for each in read_results(pathlib.Path(sys.argv[1])).attempts] != [1, 1]:
        time.sleep(0.1)
    print(flush=True)
    time.sleep(200)
"""
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=-1, cwd=Path(__file__).parents[2]) as child:
        assert child.stdout.readline()
        child.kill()
    kept = [attempt.assessment for attempt in read_results(tmp_path, again=True).attempts]
    assert [(each.trainee, each.ending, each.score, each.passed) for each in kept] == [
        ("Quits", Ending.QUIT, 50, False),
        ("Killed", Ending.CUT_OFF, 50, False),
    ]
    assert results(tmp_path).count("Not finished") == 2


def test_trainees_of_one_name_write_to_one_folder_at_once(wires, tmp_path):
    with sitting(wires, tmp_path) as one, sitting(wires, tmp_path) as other:
        one.do(0)
        other.do(0)
        one.do(1)
    found = read_results(tmp_path)
    assert [attempt.assessment.steps_done for attempt in found.attempts] == [2, 1] and not found.unreadable


def test_any_name_stays_inside_the_folder_and_stays_text(wires, tmp_path):
    folder, page, table = tmp_path / "a" / "b", tmp_path / "results.html", tmp_path / "results.csv"
    for name in NAMES:
        with sitting(wires, folder, Mode.PRACTISE, name) as trainee:
            trainee.wait(0.2)
    assert {path.parent.parent for path in tmp_path.rglob("*.mcap")} == {folder}
    printed = results(folder, "--csv", table)
    assert all(name in printed for name in NAMES)
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert [row["trainee"] for row in csv.DictReader(file)] == [name.replace("=", "'=") for name in NAMES]
    results(folder, "--html", page)
    read = Page(page)
    assert set(NAMES) <= set(read.texts) and "script" not in read.tags and read.tags.count("img") == len(NAMES)


def test_a_name_is_the_same_however_it_is_typed():
    assert trainee_name(" Jose\u0301\u3000 Li\n") == trainee_name("José\x1bLi\udcff") == "José Li"
    for name in (" ", "x" * 101):
        with pytest.raises(InputError, match="from 1 to 100"):
            trainee_name(name)


def test_the_tables_show_progress_and_the_csv_adds_up(wires, tmp_path):
    for name, steps in (("new hire", [0]), ("Other", []), ("New Hire", [0, 1])):
        with sitting(wires, tmp_path, name=name) as trainee:
            trainee.do(*steps)
            trainee.hand_in()
    (tmp_path / "stray.mcap").write_bytes(b"not a recording")
    printed = results(tmp_path, "--trainee", "NEW HIRE", "--csv", tmp_path / "out.csv")
    assert "New Hire wires 2 50.0 100.0 100.0 1 of 2 passed" in " ".join(printed.split())
    assert "Other" not in printed and "stray.mcap" in printed
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["score"], row["lost_steps"], row["passed"]) for row in csv.DictReader(file)]
    assert rows == [("50.0", "50.0", "no"), ("100.0", "0.0", "yes")]
    with pytest.raises(InputError, match="did you mean 'Other'"):
        results(tmp_path, "--trainee", "Otter")


def test_a_damaged_recording_cannot_pass(wires, tmp_path):
    with sitting(wires, tmp_path) as trainee:
        trainee.wait(8)
        trainee.do_all()
    path = trainee.session.recorder.path
    assert read_results(path).attempts[0].assessment.passed
    with path.open("rb") as file:
        chunk = make_reader(file).get_summary().chunk_indexes[2]
    content = bytearray(path.read_bytes())
    content[chunk.chunk_start_offset + chunk.chunk_length - 9] ^= 0xFF
    path.write_bytes(content)
    assert read_results(path).attempts[0].assessment.bar is assess_file(path).bar is Bar.DAMAGED
