"""How phrases, numbers and names read on the screen."""

from game.kinematics.arm import LINK_NAMES
from game.language.phrases import Verbatim, say, translated

__all__ = ["Verbatim", "length", "limb_name", "say", "sentence", "signed", "spoken", "translated"]


def length(metres: float) -> str:
    return Verbatim(f"{max(metres, 0) * 1000:.0f} mm" if metres < 1 else f"{metres:.2f} m")


def signed(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def spoken(name: str) -> str:
    """Word a name from a fixed set, such as a link's, a view's or a controller's mode."""
    return translated(name.replace("_", " ").lower())


def sentence(text: str) -> str:
    """Word a message that stands by itself."""
    own = translated(text)
    return own[:1].upper() + own[1:]


def limb_name(arm: str | None, link: str) -> str:
    """A tool or a held part has a name of its own."""
    return say("{arm} {link}", arm=arm, link=spoken(link)) if link in LINK_NAMES else translated(link)
