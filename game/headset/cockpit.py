"""The dashboard inside the headset: the desktop's panels, on plates that stand around the operator."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.arrays import Floats
from game.headset.menu import Choices, help_panel
from game.headset.stance import heading_of, levelled
from game.kinematics.frames import inverted, pose, transformed
from game.language.phrases import language
from game.view import theme
from game.view.actions import Do, View
from game.view.canvas import Rect
from game.view.convert import Node, matrix
from game.view.hud import BAR_HEIGHT, SIDE_WIDTH, START_WIDTH
from game.view.layers import Layer, Painter
from game.view.panels import Button, Dashboard, Notice, Panel, StatusBar
from game.view.sheet import GAP, PADDING, Hotspot, Sheet, height_of, notice_size

DISTANCE = 1.1
PIXEL = math.radians(0.085)
"""The angle of one of a panel's pixels. Text is then about 1.1° high, which is 13 display pixels on an Index."""
WIDE, PAGE_HEIGHT, HELP_WIDTH = 2 * SIDE_WIDTH, 520, 430
LEFT_BEHIND, TURNED_AWAY = 0.6, math.radians(85)
"""How far the head moves or turns before the plates come after it."""
_DESKTOP_ONLY = (*View, Do.PLOTS, Do.HELP, Do.LANGUAGE)


class Plate:
    """A flat sheet that faces its parent's origin. The sheet's own origin lies in the given direction."""

    def __init__(
        self, parent: Node, left_deg: float, up_deg: float, painter: Painter | None = None, shrink: float = 1.0
    ) -> None:
        self._scale = DISTANCE * PIXEL * shrink
        self._parent_T_plate = pose(rpy=(math.radians(up_deg), 0, math.radians(left_deg))) @ pose((0, DISTANCE, 0))
        self.node = parent.attach_new_node("plate")
        self.node.set_mat(matrix(self._parent_T_plate @ np.diag([self._scale] * 3 + [1])))
        self.layer = Layer(self.node, painter)

    def crossing(self, parent_T_hand: Floats) -> tuple[float, float, float] | None:
        """Return the pixel at which a hand's ray meets the sheet's plane, and how far along the ray that is."""
        plate_T_hand = inverted(self._parent_T_plate) @ parent_T_hand
        origin, direction = plate_T_hand[:3, 3], plate_T_hand[:3, 1]
        if origin[1] >= 0 or direction[1] < 1e-3:
            return None
        along = -origin[1] / direction[1]
        x, _, z = (origin + along * direction) / self._scale
        return x, -z, along

    def point_of(self, x: float, y: float) -> Floats:
        return transformed(self._parent_T_plate, (x * self._scale, 0, -y * self._scale))


@dataclass(frozen=True, eq=False)
class Pointing:
    plate: Plate
    x: float
    distance: float
    hotspot: Hotspot | None


class Cockpit:
    def __init__(self, room: Node, painter: Painter) -> None:
        self.root, self._head = room.attach_new_node("cockpit"), room.attach_new_node("head")
        self.room_T_cockpit = np.eye(4)
        self.wrist_picture, self.camera_picture = (
            Plate(self.root, side * 21, 31, shrink=0.8).node.attach_new_node("picture") for side in (1, -1)
        )
        self._page, self._menu = Plate(self.root, 50, -8, painter), Plate(self.root, -50, 0, painter)
        self._start = Plate(self.root, 0, -4, painter)
        self._status, self._notices = Plate(self.root, 0, -42, painter), Plate(self.root, 0, -32)
        self._help = Plate(self.root, 0, 0, painter)
        self.plates = [self._page, self._menu, self._status, self._start, self._notices, self._help]
        self._alarms = Plate(self._head, 0, 20, shrink=1.15)  # These stay in sight wherever the head turns.

    def summon(self, room_T_head: Floats) -> None:
        self.room_T_cockpit = levelled(room_T_head)
        self.root.set_mat(matrix(self.room_T_cockpit))

    def follow(self, room_T_head: Floats) -> None:
        self._head.set_mat(matrix(room_T_head))
        cockpit_T_head = inverted(self.room_T_cockpit) @ room_T_head
        if math.hypot(*cockpit_T_head[:3, 3]) > LEFT_BEHIND or abs(heading_of(cockpit_T_head)) > TURNED_AWAY:
            self.summon(room_T_head)

    def pointing(self, room_T_hand: Floats) -> Pointing | None:
        cockpit_T_hand = inverted(self.room_T_cockpit) @ room_T_hand
        for plate in reversed(self.plates):
            sheet, crossing = plate.layer.sheet, plate.crossing(cockpit_T_hand)
            if crossing and any(rect.holds(*crossing[:2]) for rect in sheet.covered):
                x, y, distance = crossing
                return Pointing(plate, x, distance, next((s for s in sheet.hotspots if s.rect.holds(x, y)), None))
        return None

    def draw(
        self, board: Dashboard, menu: Panel, hands: Panel, choices: Choices, hovered: Pointing | None, steering: bool
    ) -> None:
        """While an arm is being steered, the menus are out of the way."""
        start = None if steering or choices.help else board.start
        menus = choices.menus and not steering

        def show(plate: Plate, content: object, paint: Callable[[Sheet], None], shown: bool = True) -> None:
            own = hovered.hotspot if hovered and hovered.plate is plate else None
            plate.layer.show((content, shown), own, paint if shown else lambda _: None)

        notices = [replace(notice, buttons=_keyless(notice.buttons)) for notice in board.notices]
        buttons = [button for button in board.bar.buttons if button.action not in _DESKTOP_ONLY]
        status = replace(board.bar, buttons=_keyless(buttons)), board.clearance, hands, board.strip
        show(
            self._page, board.page, lambda sheet: _card(sheet, board.page, SIDE_WIDTH, PAGE_HEIGHT), menus and not start
        )
        show(self._start, start, lambda sheet: _card(sheet, start or menu, START_WIDTH, PAGE_HEIGHT), bool(start))
        show(self._menu, menu, lambda sheet: _card(sheet, menu, SIDE_WIDTH), menus)
        show(self._status, status, lambda sheet: _status(sheet, *status))
        show(self._notices, notices, lambda sheet: _stack(sheet, notices[::-1], downwards=False))
        show(
            self._help, language(), lambda sheet: _card(sheet, help_panel(), HELP_WIDTH), choices.help and not steering
        )
        show(self._alarms, board.alarms, lambda sheet: _stack(sheet, board.alarms[:2], downwards=True))


def _keyless(buttons: Sequence[Button]) -> tuple[Button, ...]:
    return tuple(replace(button, key="") for button in buttons)


def _fitted_height(panel: Panel, width: float) -> float:
    return height_of(panel, width - 2 * PADDING) + 2 * PADDING


def _card(sheet: Sheet, panel: Panel, width: float, height: float | None = None) -> None:
    height = height or _fitted_height(panel, width)
    rect = Rect(-width / 2, round(-height / 2), width, height)
    sheet.backing(rect, theme.SURFACE, 8)
    sheet.panel(panel, rect.inset(PADDING, PADDING))


def _status(sheet: Sheet, bar: StatusBar, clearance: Panel, hands: Panel, strip: Panel | None) -> None:
    top = Rect(-WIDE / 2, -100, WIDE, BAR_HEIGHT)
    height = max(_fitted_height(panel, SIDE_WIDTH) for panel in (clearance, hands)) - PADDING
    sheet.status_bar(bar, top)
    sheet.backing(Rect(top.x, top.bottom, WIDE, height), theme.SURFACE)
    for column, panel in enumerate((clearance, hands)):
        sheet.panel(panel, Rect(top.x + column * SIDE_WIDTH, top.bottom, SIDE_WIDTH, height).inset(PADDING, 2))
    if strip:
        below = Rect(top.x, top.bottom + height, WIDE, _fitted_height(strip, WIDE))
        sheet.backing(below, theme.BAR)
        sheet.panel(strip, below.inset(PADDING, PADDING))


def _stack(sheet: Sheet, notices: Sequence[Notice], downwards: bool) -> None:
    y = 0.0
    for notice in notices:
        width, height = notice_size(notice, 0.7 * WIDE)
        sheet.notice(notice, Rect(round(-width / 2), y - height * (not downwards), width, height))
        y += (height + GAP) * (1 if downwards else -1)
