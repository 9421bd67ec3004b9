"""How numbers and names read on the screen."""

from game.kinematics.arm import LINK_NAMES


def length(metres: float) -> str:
    return f"{max(metres, 0) * 1000:.0f} mm" if metres < 1 else f"{metres:.2f} m"


def signed(value: float, decimals: int) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def spoken(name: str) -> str:
    return name.replace("_", " ").lower()


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def limb_name(arm: str | None, link: str) -> str:
    """A tool or a held part has a name of its own."""
    return f"{arm} {spoken(link)}" if link in LINK_NAMES else link
