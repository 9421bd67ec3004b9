import re
import shlex
from pathlib import Path

from tests.planning.test_commands import liveline

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_python_example_runs():
    names = {}
    exec(block("python"), names)
    assert names["motion"].duration > 1


def test_the_commands_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in block("sh").splitlines():
        done = liveline(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr
