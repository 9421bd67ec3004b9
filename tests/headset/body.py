"""A head and two hands, in a runtime's own axes: X right, Y up, and looking along -Z."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

HALF_IPD = 0.032
FIELDS = (-1.1, 0.95, -1.15, 1.05), (-0.95, 1.1, -1.15, 1.05)
"""Each eye's left, right, lower and upper tangent. None is symmetric."""


@dataclass
class Limb:
    at: np.ndarray
    turn: Rotation = field(default_factory=Rotation.identity)
    tracked: bool = True
    grip: float = 0.0
    trigger: float = 0.0
    stick: tuple = (0.0, 0.0)
    lower_button: bool = False
    upper_button: bool = False

    def matrix(self):
        return np.column_stack([self.turn.as_matrix(), self.at])


@dataclass
class Body:
    head: Limb = field(default_factory=lambda: Limb(np.array([0, 1.6, 0])))
    left: Limb = field(default_factory=lambda: Limb(np.array([-0.25, 1.2, -0.3])))
    right: Limb = field(default_factory=lambda: Limb(np.array([0.25, 1.2, -0.3])))
