"""Live plots of one arm's joint angles and speeds."""

import math
from collections import deque

import numpy as np

from game.arrays import Floats
from game.control.snapshot import Snapshot
from game.kinematics.arm import JOINT_NAMES
from game.language.phrases import language
from game.modelling.materials import rgb
from game.view import theme
from game.view.canvas import Canvas, Rect
from game.view.convert import Node, polylines
from game.view.fonts import Font
from game.view.lettering import width_of
from game.view.theme import Tone
from game.view.wording import say, spoken

SPAN = 12.0
PERIOD = 0.05
_LIMITS = (5, 10, 20, 45, 90, 135, 180, 270, 360, 720)
_COLOURS = np.array([[(*rgb(colour), 1)] for colour in theme.JOINTS])


class History:
    """The last seconds of all joints, in degrees."""

    def __init__(self) -> None:
        self.times: deque[float] = deque(maxlen=round(SPAN / PERIOD) + 1)
        self._states: deque[Floats] = deque(maxlen=self.times.maxlen)

    def add(self, snapshot: Snapshot) -> None:
        if self.times and len(self._states[-1][0]) != len(snapshot.q):
            self.show(*np.empty((3, 0)))
        while self.times and self.times[-1] > snapshot.time:
            self.times.pop()
            self._states.pop()
        if not self.times or snapshot.time >= self.times[-1] + PERIOD:
            self.times.append(snapshot.time)
            self._states.append(np.degrees([snapshot.q, np.concatenate([arm.qd for arm in snapshot.arms])]))

    def show(self, times: Floats, q: Floats, qd: Floats) -> None:
        """Replace the history with samples, about `PERIOD` apart, that end at the present."""
        self.times.clear()
        self._states.clear()
        self.times.extend(times.tolist())
        self._states.extend(np.degrees(np.stack([q, qd], axis=1)))

    def of_arm(self, arm: int) -> tuple[Floats, Floats]:
        """Return how long ago each sample was taken, and angles and speeds shaped (2, 6, samples)."""
        ages = self.times[-1] - np.array(self.times)
        return ages[ages <= SPAN], np.array(self._states)[ages <= SPAN, :, 6 * arm : 6 * arm + 6].transpose(1, 2, 0)


class Plots:
    def __init__(self, parent: Node) -> None:
        self.root = parent.attach_new_node("plots")
        self._frame = self.root.attach_new_node("frame")
        self._curves = self.root.attach_new_node("curves")
        self._framed: object = None
        self._plotted: object = None

    def draw(self, history: History, arm: int, arm_name: str, rect: Rect) -> None:
        self.root.show() if rect.height else self.root.hide()
        if not (rect.height and history.times) or self._plotted == (history.times[-1], arm, rect):
            return
        self._plotted = history.times[-1], arm, rect
        ages, values = history.of_arm(arm)
        limits = [next((top for top in _LIMITS if top >= peak), math.ceil(peak)) for peak in np.abs(values).max((1, 2))]
        width = rect.width / 2
        areas = [Rect(rect.x + side * width + 52, rect.y + 32, width - 70, rect.height - 58) for side in range(2)]
        if self._framed != (limits, arm_name, rect, language()):
            self._framed = limits, arm_name, rect, language()
            self._frame.get_children().detach()
            _frame(rect, areas, limits, arm_name).reparent_to(self._frame)
        self._curves.get_children().detach()
        if len(ages) > 1:
            lines = np.zeros((2, 6, len(ages), 3))
            for side, (area, limit) in enumerate(zip(areas, limits, strict=True)):
                lines[side, ..., 0] = area.right - ages / SPAN * area.width
                lines[side, ..., 2] = values[side] / limit * area.height / 2 - area.centre[1]
            curves = polylines(lines.reshape(12, -1, 3), np.tile(_COLOURS, (2, 1, 1)))
            curves.set_render_mode_thickness(1.6)
            curves.reparent_to(self._curves)


def _frame(rect: Rect, areas: list[Rect], limits: list[int], arm_name: str) -> Node:
    canvas, dim = Canvas(), Tone.DIM.value
    canvas.box(rect, theme.BAR)
    for area, limit, title in zip(areas, limits, (say("Joint angle, °"), say("Joint speed, °/s")), strict=True):
        heading = Rect(area.x, area.y - 26, area.width, 20)
        canvas.text(title, heading, Tone.PLAIN.value, Font.STRONG)
        canvas.text(say("{arm}, last {seconds:g} s", arm=arm_name, seconds=SPAN), heading, dim, align=1)
        for level, y in ((limit, area.y), (0, round(area.centre[1])), (-limit, area.bottom)):
            canvas.box(Rect(area.x, y, area.width, 1), theme.RULE)
            canvas.text(f"{level}".replace("-", "−"), Rect(area.x - 50, y - 8, 43, 16), dim, align=1)
    x = areas[0].x
    for name, colour in zip(map(spoken, JOINT_NAMES), theme.JOINTS, strict=True):
        canvas.box(Rect(x, rect.bottom - 14, 12, 3), colour)
        canvas.text(name, Rect(x + 17, rect.bottom - 23, 90, 20), dim)
        x += width_of(name) + 36
    return canvas.node()
