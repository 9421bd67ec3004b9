"""Where the dashboard lies in a desktop window."""

import time
from collections.abc import Sequence
from dataclasses import replace

from game.view import theme
from game.view.canvas import Font, Rect
from game.view.convert import Node
from game.view.layers import Layer, Painter
from game.view.panels import Dashboard, Notice, Panel
from game.view.sheet import GAP, PADDING, Hotspot, Sheet, height_of, notice_size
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
    def __init__(self, parent: Node, painter: Painter | None = None) -> None:
        self._bar, self._clearance, self._page, self._strip = (Layer(parent, painter) for _ in range(4))
        self._notices, self._help = Layer(parent), Layer(parent, painter)
        self._layers = self._bar, self._clearance, self._page, self._strip, self._notices, self._help
        self._tabs: object = None

    def hotspot_at(self, x: float, y: float) -> Hotspot | None:
        sheet = self._sheet_at(x, y)
        return next((spot for spot in sheet.hotspots if spot.rect.holds(x, y)), None) if sheet else None

    def hotspots(self) -> list[Hotspot]:
        return [spot for layer in self._layers for spot in layer.sheet.hotspots]

    def covers(self, x: float, y: float) -> bool:
        return self._sheet_at(x, y) is not None

    def scroll(self, entries: int) -> None:
        self._page.sheet.scroll += entries

    def draw(self, board: Dashboard, window: Rect, site: Rect, hovered: Hotspot | None, flash: bool) -> None:
        bar = replace(window, height=BAR_HEIGHT)
        upper = Rect(0, BAR_HEIGHT, SIDE_WIDTH, height_of(board.clearance, SIDE_WIDTH - 2 * PADDING) + 3 * GAP)
        lower = Rect(0, upper.bottom, SIDE_WIDTH, window.bottom - upper.bottom)
        clearance, page = (None, board.start) if board.start else (board.clearance, board.page)
        if board.start:
            lower = Rect(0, BAR_HEIGHT, START_WIDTH, window.bottom - BAR_HEIGHT)
        if self._tabs != page.rows[0]:
            self._tabs, self._page.sheet.scroll = page.rows[0], 0
        alarm = flash and any(notice.is_alarm for notice in board.alarms)
        self._bar.show((board.bar, bar), hovered, lambda sheet: sheet.status_bar(board.bar, bar))
        self._clearance.show((clearance, upper), None, lambda sheet: _side(sheet, clearance, upper))
        self._page.show((page, lower), hovered, lambda sheet: _side(sheet, page, lower))
        strip = Rect(site.x, window.bottom - _strip_height(board, site.width), site.width, 0)
        strip = replace(strip, height=window.bottom - strip.y)
        self._strip.show((board.strip, strip), hovered, lambda sheet: _side(sheet, board.strip, strip))
        content = board.alarms, board.notices, site, alarm
        self._notices.show(content, hovered, lambda sheet: _notices(sheet, board, site, alarm))
        below = replace(site, height=window.bottom - site.y)
        self._help.show((board.help, below), None, lambda sheet: _help(sheet, board.help, below))

    def _sheet_at(self, x: float, y: float) -> Sheet | None:
        sheets = (layer.sheet for layer in reversed(self._layers))
        return next((sheet for sheet in sheets if any(rect.holds(x, y) for rect in sheet.covered)), None)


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
    sheet.canvas.box(replace(rect, height=1), theme.RULE)
    sheet.panel(panel, rect.inset(PADDING, GAP + 2))


def _notices(sheet: Sheet, board: Dashboard, site: Rect, framed: bool) -> None:
    if framed:
        thick = 8
        for x, y in ((site.x, site.y), (site.right - thick, site.bottom - thick)):
            sheet.canvas.box(replace(site, x=x, width=thick), theme.ALARM)
            sheet.canvas.box(replace(site, y=y, height=thick), theme.ALARM)

    def stack(notices: Sequence[Notice], y: float, downwards: bool) -> None:
        for notice in notices:
            width, height = notice_size(notice, min(NOTICE_WIDTH, site.width - 2 * PADDING))
            sheet.notice(notice, Rect(round(site.centre[0] - width / 2), y - height * (not downwards), width, height))
            y += (height + GAP) * (1 if downwards else -1)

    stack(board.alarms, site.y + PADDING, True)
    stack(board.notices[::-1], site.bottom - PADDING, False)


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
        sheet.panel(panel, replace(place, x=title.x + place.x, y=title.bottom + GAP + place.y))
