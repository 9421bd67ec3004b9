import importlib
import os
from pathlib import Path

import pytest

from game.control.warm_up import warm_up
from game.safety.worksite import Worksite

os.environ["LIVELINE_LANGUAGE"] = "en"

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_sessionstart(session):
    """Compile once, before the workers and the programs that tests start would each do it against their timeouts."""
    if not hasattr(session.config, "workerinput"):
        warm_up(Worksite.load("arrester"), real_arms=True)


def missing(reason):
    """Skip for want of an oracle or a tool, except in CI, where that is a failure."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        missing("the reference data in ../shared/data is absent")
    return SHARED_DATA


@pytest.fixture(scope="session")
def oracle():
    """Import a library that we did not write."""

    def load(name):
        try:
            return importlib.import_module(name)
        except ImportError as error:
            missing(f"{name} cannot be imported: {error}")

    return load
