import pytest

from game.training.lesson import Lesson
from tests.training.trainees import WIRES


@pytest.fixture(scope="session")
def wires():
    return Lesson.load(WIRES)


@pytest.fixture(scope="session")
def controls():
    return Lesson.load("drill-controls")
