import pytest

from tests.recording.runs import record_incident, two_wires
from tests.view.conftest import display

__all__ = ["display"]


@pytest.fixture(scope="session")
def incident(tmp_path_factory):
    folder = tmp_path_factory.mktemp("incident")
    return record_incident(two_wires(folder), folder / "run.mcap")
