import pytest

from game.language.choice import Language
from game.language.phrases import language, use_language
from tests.view.conftest import display  # noqa: F401


@pytest.fixture
def chinese():
    before = language()
    use_language(Language.CHINESE)
    yield
    use_language(before)
