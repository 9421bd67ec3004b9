"""The dashboard inside the headset: the desktop's panels, on plates that stand around the operator."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from game.arrays import Floats
from game.headset.menu import help_panel
from game.headset.plate import Plate
from game.headset.stance import heading_of, levelled
from game.kinematics.frames import inverted, transformed
from game.view import theme
from game.view.actions import Do, View
from game.view.canvas import Rect
from game.view.convert import Node, matrix
from game.view.hotspots import Hotspot
from game.view.hud import BAR_HEIGHT, SIDE_WIDTH, START_WIDTH
from game.view.layers import Painter
from game.view.panels import Button, Dashboard, Notice, Panel, StatusBar
from game.view.sheet import BUTTON, GAP, PADDING, Sheet, height_of

WIDE, PAGE_HEIGHT, HELP_WIDTH = 2 * SIDE_WIDTH, 520, 430
LEFT_BEHIND, TURNED_AWAY = 0.6, math.radians(85)
"""How far the head moves or turns before the plates come after it."""
_NOTICE_WIDTH, _TABS_HEIGHT = 0.7 * WIDE, PADDING + BUTTON + GAP
_MOST_RAISED = 110
"""Pixels, beyond which an alarm would be at the edge of sight."""
_DESKTOP_ONLY = (*View, Do.PLOTS, Do.HELP, Do.LANGUAGE)


@dataclass(frozen=True, eq=False)
class Pointing:
    plate: Plate
    x: float
    distance: float
    hotspot: Hotspot | None


class Cockpit:
    def __init__(self, room: Node, painter: Painter) -> None:
        self.root, self._head = room.attach_new_node("cockpit"), room.attach_new_node("head")
        self.room_T_cockpit = self.cockpit_T_room = np.eye(4)
        self.wrist_picture, self.camera_picture = (
            Plate(self.root, painter, side * 21, 31, shrink=0.8).node.attach_new_node("picture") for side in (1, -1)
        )
        directions = (50, -8), (-50, 0), (0, -42), (0, -4), (0, -32), (0, 0)
        self.plates = [Plate(self.root, painter, *direction) for direction in directions]
        self._page, self._menu, self._status, self._start, self._notices, self._help = self.plates
        self.alarms = Plate(self._head, painter, 0, 20, shrink=1.15)
        """These stay in sight wherever the head turns."""
        self._alarms_go_above = True

    def summon(self, room_T_head: Floats) -> None:
        self.room_T_cockpit = levelled(room_T_head)
        self.cockpit_T_room = inverted(self.room_T_cockpit)
        self.root.set_mat(matrix(self.room_T_cockpit))

    def follow(self, room_T_head: Floats) -> None:
        self._head.set_mat(matrix(room_T_head))
        cockpit_T_head = self.cockpit_T_room @ room_T_head
        if math.hypot(*cockpit_T_head[:3, 3].tolist()) > LEFT_BEHIND or abs(heading_of(cockpit_T_head)) > TURNED_AWAY:
            self.summon(room_T_head)

    def keep_alarms_off_tabs(self, room_T_head: Floats) -> None:
        """Slide the alarms past a page's tabs. They keep to the side that they came from, so they do not flicker."""
        if not (covered := self.alarms.layer.sheet.covered):
            return
        tabs, shift = self._tabs_behind_alarms(room_T_head), 0.0
        if tabs and tabs.x < _NOTICE_WIDTH / 2 and tabs.right > -_NOTICE_WIDTH / 2:
            up, down = covered[-1].bottom - tabs.y, tabs.bottom - covered[0].y
            self._alarms_go_above = up <= 0 or (self._alarms_go_above and down > 0 and up < _MOST_RAISED)
            shift = max(up, 0) if self._alarms_go_above else -max(down, 0)
        else:
            self._alarms_go_above = True
        self.alarms.node.set_z(shift)

    def _tabs_behind_alarms(self, room_T_head: Floats) -> Rect | None:
        for plate in (self._page, self._start):
            for card in plate.layer.sheet.covered:
                corners = [plate.point_of(x, card.y + y) for x in (card.x, card.right) for y in (0, _TABS_HEIGHT)]
                return self.alarms.outline_of(transformed(inverted(room_T_head) @ self.room_T_cockpit, corners))
        return None

    def pointing(self, room_T_hand: Floats) -> Pointing | None:
        cockpit_T_hand = self.cockpit_T_room @ room_T_hand
        for plate in reversed(self.plates):
            sheet = plate.layer.sheet
            if sheet.covered and (crossing := plate.crossing(cockpit_T_hand)):
                x, y, distance = crossing
                if any(rect.holds(x, y) for rect in sheet.covered):
                    return Pointing(plate, x, distance, sheet.hotspot_at(x, y))
        return None

    def draw(
        self,
        board: Dashboard,
        hands: Panel,
        menu: Panel | None,
        with_help: bool,
        hovered: Pointing | None,
        steering: bool,
    ) -> None:
        """The page comes and goes with the `menu`. While an arm is being steered, the help is out of the way too."""

        def show(plate: Plate, content: object, paint: Callable[[Sheet], None], at_once: bool = False) -> None:
            plate.layer.show(content, hovered.hotspot if hovered and hovered.plate is plate else None, paint, at_once)

        def show_card(plate: Plate, panel: Panel | None, width: float, height: float | None = None) -> None:
            show(plate, panel, lambda sheet: _card(sheet, panel, width, height))

        alarms, notices = board.alarms[:2], [_keyless_notice(notice) for notice in reversed(board.notices)]
        buttons = [button for button in board.bar.buttons if button.action not in _DESKTOP_ONLY]
        status = replace(board.bar, buttons=_keyless(buttons)), board.clearance, hands, board.strip
        start = None if steering or with_help else board.start
        show(self.alarms, alarms, lambda sheet: sheet.notices(alarms, (0, 0), _NOTICE_WIDTH, True), at_once=True)
        show(self._status, status, lambda sheet: _status(sheet, *status))
        show(self._notices, notices, lambda sheet: sheet.notices(notices, (0, 0), _NOTICE_WIDTH, False), board.asks)
        show_card(self._page, board.page if menu and not start else None, SIDE_WIDTH, PAGE_HEIGHT)
        show_card(self._start, start, START_WIDTH, PAGE_HEIGHT)
        show_card(self._menu, menu, SIDE_WIDTH)
        show_card(self._help, help_panel() if with_help and not steering else None, HELP_WIDTH)


def _keyless_notice(notice: Notice) -> Notice:
    return replace(notice, buttons=_keyless(notice.buttons)) if notice.buttons else notice


def _keyless(buttons: Sequence[Button]) -> tuple[Button, ...]:
    return tuple(replace(button, key="") for button in buttons)


def _fitted_height(panel: Panel, width: float) -> float:
    return height_of(panel, width - 2 * PADDING) + 2 * PADDING


def _card(sheet: Sheet, panel: Panel | None, width: float, height: float | None) -> None:
    if panel is None:
        return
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
