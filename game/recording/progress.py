"""How long work tells of its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Is told the share of the work that is done."""


def quietly(share: float) -> None:
    """Progress that nobody watches."""
