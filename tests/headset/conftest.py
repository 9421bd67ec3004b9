from tests.view.conftest import display

__all__ = ["display"]
