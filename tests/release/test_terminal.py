"""The questions that `connect` asks with no window."""

import os
import sys
import time
from types import SimpleNamespace

import pytest

from game.cli.terminal import Questions
from game.control.commands import Cancel, Confirm
from tests.ur.processes import turn_until


def asked(text):
    return SimpleNamespace(question=text)


def answer_to(questions, text):
    return turn_until(lambda: time.sleep(0.01), lambda: questions.answers(asked(text)))


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_at_a_keyboard_no_line_answers_a_question_before_it_is_asked(monkeypatch):
    keys, terminal = os.openpty()
    with os.fdopen(terminal) as stdin, os.fdopen(keys, "wb", buffering=0) as keyboard:
        monkeypatch.setattr(sys, "stdin", stdin)
        questions = Questions()
        for text, typed, expected in [("First?", b"no", Cancel), ("Next?", b"", Cancel), ("Last?", b"Yes", Confirm)]:
            keyboard.write(b"yes\nyes\n" if expected is Cancel else b"no\nno\n")
            if text != "First?":
                turn_until(lambda: time.sleep(0.01), lambda: questions._lines.qsize() == 2)
            assert questions.answers(asked(text)) == []
            keyboard.write(typed + b"\n")
            assert answer_to(questions, text) == [expected()]


def test_piped_lines_answer_in_turn_however_they_were_saved_and_their_end_is_no(monkeypatch, tmp_path):
    (tmp_path / "answers").write_bytes(b"\xef\xbb\xbfyes\r\nyes please\r\n Y \r\n")
    with (tmp_path / "answers").open() as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        questions = Questions()
        answers = [answer_to(questions, text) for text in "abcd"]
    assert answers == [[Confirm()], [Cancel()], [Confirm()], [Cancel()]]
