"""Flat sheets that stand in the headset's room."""

import math

import numpy as np

from game.arrays import Floats
from game.kinematics.frames import inverted, pose, transformed
from game.view.canvas import Rect
from game.view.convert import Node, matrix
from game.view.layers import Layer, Painter

DISTANCE = 1.1
PIXEL = math.radians(0.085)
"""The angle of one of a panel's pixels. Text is then about 1.1° high, which is 13 display pixels on an Index."""


class Plate:
    """It faces its parent's origin. The sheet's own origin lies in the given direction."""

    def __init__(self, parent: Node, painter: Painter, left_deg: float, up_deg: float, shrink: float = 1.0) -> None:
        self._scale = DISTANCE * PIXEL * shrink
        self._parent_T_plate = pose(rpy=(math.radians(up_deg), 0, math.radians(left_deg))) @ pose((0, DISTANCE, 0))
        self._plate_T_parent = inverted(self._parent_T_plate)
        placed = parent.attach_new_node("plate")
        placed.set_mat(matrix(self._parent_T_plate @ np.diag([self._scale] * 3 + [1])))
        self.node = placed.attach_new_node("pixels")
        self.layer = Layer(self.node, painter)

    def crossing(self, parent_T_hand: Floats) -> tuple[float, float, float] | None:
        """Return the pixel at which a hand's ray meets the sheet's plane, and how far along the ray that is."""
        (_, right, _, x), (_, ahead, _, y), (_, up, _, z), _ = (self._plate_T_parent @ parent_T_hand).tolist()
        if y >= 0 or ahead < 1e-3:
            return None
        along = -y / ahead
        return (x + along * right) / self._scale, -(z + along * up) / self._scale, along

    def point_of(self, x: float, y: float) -> Floats:
        return transformed(self._parent_T_plate, (x * self._scale, 0, -y * self._scale))

    def outline_of(self, points: Floats) -> Rect | None:
        """Return the pixels that lie in front of these points, seen from the parent's origin."""
        x, y, z = transformed(self._plate_T_parent, points).T
        if y.min() < 0.1 - DISTANCE:
            return None
        pixels = np.array([x, -z]) * DISTANCE / (y + DISTANCE) / self._scale
        return Rect(*pixels.min(axis=1).tolist(), *np.ptp(pixels, axis=1).tolist())
