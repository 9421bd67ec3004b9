from tests.recording.conftest import display, incident

__all__ = ["display", "incident"]
