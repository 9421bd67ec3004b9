"""Where the dashboard lies in a desktop window."""

import time
from collections.abc import Sequence

from game.view import theme
from game.view.canvas import Rect
from game.view.convert import Node
from game.view.fonts import Font
from game.view.hotspots import Hotspot
from game.view.layers import Layer, Painter
from game.view.panels import Dashboard, Notice, Panel
from game.view.sheet import GAP, PADDING, Sheet, height_of
from game.view.theme import Tone
from game.view.wording import say

BAR_HEIGHT = 46
SIDE_WIDTH = 320
START_WIDTH = 460
PLOTS_HEIGHT = 168
NOTICE_WIDTH = 660
HELP_COLUMN = 420
FLASH_PERIOD = 0.8


class Hud:
    def __init__(self, parent: Node, painter: Painter) -> None:
        self._layers = [Layer(parent, painter) for _ in range(7)]
        self._bar, self._clearance, self._page, self._strip, self._alarms, self._notices, self._help = self._layers
        self._tabs: object = None

    def hotspot_at(self, x: float, y: float) -> Hotspot | None:
        sheet = self._sheet_at(x, y)
        return sheet.hotspot_at(x, y) if sheet else None

    def hotspots(self) -> list[Hotspot]:
        return [spot for layer in self._layers for spot in layer.sheet.hotspots]

    def covers(self, x: float, y: float) -> bool:
        return self._sheet_at(x, y) is not None

    def scroll(self, entries: int) -> None:
        self._page.sheet.scroll += entries

    def draw(self, board: Dashboard, window: Rect, site: Rect, hovered: Hotspot | None, flash: bool) -> None:
        bar = window._replace(height=BAR_HEIGHT)
        upper = Rect(0, BAR_HEIGHT, SIDE_WIDTH, height_of(board.clearance, SIDE_WIDTH - 2 * PADDING) + 3 * GAP)
        lower = Rect(0, upper.bottom, SIDE_WIDTH, window.bottom - upper.bottom)
        clearance, page = (None, board.start) if board.start else (board.clearance, board.page)
        if board.start:
            lower = Rect(0, BAR_HEIGHT, START_WIDTH, window.bottom - BAR_HEIGHT)
        if self._tabs != page.rows[0]:
            self._tabs, self._page.sheet.scroll = page.rows[0], 0
        alarm = flash and any(notice.is_alarm for notice in board.alarms)
        alarms, notices = board.alarms, board.notices[::-1]
        self._alarms.show((alarms, site, alarm), None, lambda sheet: _alarms(sheet, alarms, site, alarm), at_once=True)
        self._clearance.show((clearance, upper), None, lambda sheet: _side(sheet, clearance, upper))
        self._notices.show((notices, site), hovered, lambda sheet: _stack(sheet, notices, site, False), board.asks)
        self._bar.show((board.bar, bar), hovered, lambda sheet: sheet.status_bar(board.bar, bar))
        self._page.show((page, lower), hovered, lambda sheet: _side(sheet, page, lower))
        strip = Rect(site.x, window.bottom - _strip_height(board, site.width), site.width, 0)
        strip = strip._replace(height=window.bottom - strip.y)
        self._strip.show((board.strip, strip), hovered, lambda sheet: _side(sheet, board.strip, strip))
        below = site._replace(height=window.bottom - site.y)
        self._help.show((board.help, below), None, lambda sheet: _help(sheet, board.help, below))

    def _sheet_at(self, x: float, y: float) -> Sheet | None:
        for layer in reversed(self._layers):
            for rect in layer.sheet.covered:
                if rect.holds(x, y):
                    return layer.sheet
        return None


def is_flash_lit() -> bool:
    return time.monotonic() % FLASH_PERIOD < 0.7 * FLASH_PERIOD


def areas(window: Rect, board: Dashboard, with_plots: bool) -> tuple[Rect, Rect]:
    """Return the areas of the site and of the plots."""
    side = START_WIDTH if board.start else SIDE_WIDTH
    width, plots = window.width - side, PLOTS_HEIGHT * with_plots
    site = Rect(side, BAR_HEIGHT, width, window.height - BAR_HEIGHT - plots - _strip_height(board, width))
    return site, Rect(side, site.bottom, width, plots)


def _strip_height(board: Dashboard, width: float) -> float:
    return height_of(board.strip, width - 2 * PADDING) + 3 * GAP if board.strip else 0


def _side(sheet: Sheet, panel: Panel | None, rect: Rect) -> None:
    if panel is None:
        return
    sheet.backing(rect, theme.SURFACE)
    sheet.canvas.box(rect._replace(height=1), theme.RULE)
    sheet.panel(panel, rect.inset(PADDING, GAP + 2))


def _alarms(sheet: Sheet, alarms: Sequence[Notice], site: Rect, framed: bool) -> None:
    if framed:
        thick = 8
        for x, y in ((site.x, site.y), (site.right - thick, site.bottom - thick)):
            sheet.canvas.box(site._replace(x=x, width=thick), theme.ALARM)
            sheet.canvas.box(site._replace(y=y, height=thick), theme.ALARM)
    _stack(sheet, alarms, site, downwards=True)


def _stack(sheet: Sheet, notices: Sequence[Notice], site: Rect, downwards: bool) -> None:
    start = site.centre[0], site.y + PADDING if downwards else site.bottom - PADDING
    sheet.notices(notices, start, min(NOTICE_WIDTH, site.width - 2 * PADDING), downwards)


def _help(sheet: Sheet, panels: Sequence[Panel], site: Rect) -> None:
    """Two columns, each filled with the next panel while it is the shorter."""
    if not panels:
        return
    width = min(HELP_COLUMN, (site.width - 8 * PADDING) / 2)
    heights, places = [0.0, 0.0], []
    for panel in panels:
        column = heights.index(min(heights))
        places.append(Rect(column * (width + 2 * PADDING), heights[column], width, height_of(panel, width)))
        heights[column] += places[-1].height + GAP
    size = 2 * width + 6 * PADDING, max(heights) + 5 * PADDING
    card = Rect(round(site.centre[0] - size[0] / 2), max(round(site.centre[1] - size[1] / 2), site.y), *size)
    sheet.backing(card, theme.SURFACE, 8)
    title = Rect(card.x + 2 * PADDING, card.y + PADDING, card.width, 30)
    sheet.canvas.text(say("Controls"), title, Tone.PLAIN.value, Font.LARGE)
    for panel, place in zip(panels, places, strict=True):
        sheet.panel(panel, place._replace(x=title.x + place.x, y=title.bottom + GAP + place.y))
