"""The physically based materials that the models are made of."""

from dataclasses import dataclass

import numpy as np

from game.arrays import Floats

GAMMA = 2.2


@dataclass(frozen=True)
class Material:
    name: str
    srgb: str
    metallic: float = 0.0
    roughness: float = 0.6

    @property
    def linear(self) -> Floats:
        """The base colour as glTF states it."""
        return np.power(rgb(self.srgb), GAMMA, dtype=np.float64)


def rgb(colour: str) -> Floats:
    """Turn "#rrggbb" into three numbers from 0 to 1."""
    return np.array([level / 255 for level in bytes.fromhex(colour.removeprefix("#"))])


ALUMINIUM = Material("aluminium", "#d9dce0", 0.75, 0.35)
GALVANISED = Material("galvanised steel", "#a9b0b6", 0.6, 0.5)
DARK_STEEL = Material("dark steel", "#4a4f56", 0.6, 0.45)
COPPER = Material("copper", "#d08a5c", 1.0, 0.35)
BRASS = Material("brass", "#c9ad68", 1.0, 0.4)
CONCRETE = Material("concrete", "#b7b3aa", 0.0, 0.95)
BROWN_PORCELAIN = Material("brown porcelain", "#743d29", 0.0, 0.2)
WHITE_PORCELAIN = Material("white porcelain", "#e8e6df", 0.0, 0.2)
RED_SILICONE = Material("red silicone", "#a2483c", 0.0, 0.6)
GREY_SILICONE = Material("grey silicone", "#8c949c", 0.0, 0.6)
RUBBER = Material("rubber", "#26282b", 0.0, 0.8)
FIBREGLASS = Material("fibreglass", "#ebdfb8", 0.0, 0.35)
ORANGE_PLASTIC = Material("orange plastic", "#ee7d2a", 0.0, 0.45)
EARTH_SHEATH = Material("earth sheath", "#7c9a3c", 0.0, 0.6)
UR_GREY = Material("grey housing", "#8d9298", 0.2, 0.45)
UR_BLUE = Material("blue cap", "#86bbe0", 0.0, 0.4)
WHITE_PAINT = Material("white paint", "#eceeee", 0.0, 0.35)
YELLOW_PAINT = Material("yellow paint", "#eeb422", 0.0, 0.4)
RED_PAINT = Material("red paint", "#c0362c", 0.0, 0.4)
BLUE_PAINT = Material("blue paint", "#2c5784", 0.0, 0.4)
SLATE_PAINT = Material("slate paint", "#59626c", 0.0, 0.7)
GLASS = Material("glass", "#2b3f52", 0.0, 0.1)
