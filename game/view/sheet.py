"""Panels laid out on a flat sheet, with the places on it that can be pressed."""

from collections.abc import Callable, Sequence
from typing import TypeVar, assert_never

from game.view import theme
from game.view.actions import View
from game.view.canvas import Canvas, Rect
from game.view.fonts import Font
from game.view.hotspots import Hotspot
from game.view.lettering import width_of, wrapped
from game.view.panels import (
    Button,
    Buttons,
    Field,
    Heading,
    Listing,
    Notice,
    Panel,
    Row,
    Slider,
    StatusBar,
    Text,
    Timeline,
    Value,
)
from game.view.theme import Tone

PADDING = 14
GAP = 6
LINE = 19
BUTTON = 28
ENTRY = 24
SLIDER = 27
TIMELINE = 40
FIELD_LABEL = 140

Content = TypeVar("Content")
_Parts = dict[Rect, tuple[object, "Sheet"]]


class Sheet:
    def __init__(self, hovered: Rect | None = None, before: "Sheet | None" = None) -> None:
        """Rows that have not changed since the sheet `before` are taken from it as they are."""
        self.canvas = Canvas()
        self.hotspots: list[Hotspot] = []
        self.covered: list[Rect] = []
        self.scroll: int = before.scroll if before else 0
        """Entries by which a listing is scrolled from its chosen one. Drawing a listing holds this in range."""
        self._hovered: Rect | None = hovered
        self._parts: _Parts = {}
        self._parts_before: _Parts = before._parts if before and before._hovered == hovered else {}

    def hotspot_at(self, x: float, y: float) -> Hotspot | None:
        return next((spot for spot in self.hotspots if spot.rect.holds(x, y)), None)

    def backing(self, rect: Rect, colour: str, radius: float = 0) -> None:
        self.canvas.box(rect, colour, radius)
        self.covered.append(rect)

    def status_bar(self, bar: StatusBar, rect: Rect) -> None:
        self.backing(rect, theme.BAR)
        self._add_part(Sheet._status_bar, bar, rect)

    def _status_bar(self, bar: StatusBar, rect: Rect) -> None:
        line = rect.inset(PADDING, (rect.height - BUTTON) / 2)
        right = line.right
        left = line.x + width_of("Liveline", Font.LARGE) + 12
        chips = [width_of(state.text, Font.STRONG) + 20 for state in bar.states]
        shown, spare = list(bar.buttons), right - left - sum(chips) - GAP * len(chips) - 2 * PADDING - 40
        views = [button for button in shown if isinstance(button.action, View) and not button.chosen]
        while views and sum(_bar_width(button) + 4 for button in shown) > spare:  # A state must never be hidden.
            shown.remove(views.pop())
        for button in reversed(shown):
            width = _bar_width(button)
            self._button(button, line._replace(x=right - width, width=width))
            right -= width + (PADDING if button.urgent else 4)
        self.canvas.text("Liveline", line, Tone.PLAIN.value, Font.LARGE)
        room = min(width_of(bar.title), max(right - left - sum(chips) - GAP * len(chips) - 2 * PADDING, 40))
        self.canvas.text(bar.title, Rect(left, line.y + 2, room, line.height), Tone.DIM.value)
        left += room + PADDING
        for state, width in zip(bar.states, chips, strict=True):
            chip, loud = Rect(left, line.y + 3, width, line.height - 6), state.tone in (Tone.CAUTION, Tone.DANGER)
            self.canvas.box(chip, state.tone.value if loud else theme.SURFACE, chip.height / 2)
            self.canvas.text(state.text, chip, theme.INK if loud else state.tone.value, Font.STRONG, 0.5)
            left += width + GAP

    def panel(self, panel: Panel, rect: Rect) -> None:
        heights, y = [_row_height(row, rect.width) for row in panel.rows], rect.y
        for row, height in zip(panel.rows, heights, strict=True):
            if isinstance(row, Listing):
                height = rect.height - sum(heights)
                self._row(row, Rect(rect.x, y, rect.width, height))
            else:
                self._add_part(Sheet._row, row, Rect(rect.x, y, rect.width, height))
            y += height

    def _add_part(self, draw: Callable[["Sheet", Content, Rect], None], content: Content, rect: Rect) -> None:
        shown, part = self._parts_before.get(rect, (None, self))
        if shown != content:
            part = Sheet(self._hovered)
            draw(part, content, rect)
        self._parts[rect] = content, part
        self.canvas.add(part.canvas)
        self.hotspots += part.hotspots

    def notices(self, notices: Sequence[Notice], start: tuple[float, float], widest: float, downwards: bool) -> None:
        """Stack notices, each centred, below or above a point."""
        x, y = start
        for notice in notices:
            width, height = _notice_size(notice, widest)
            self._notice(notice, Rect(round(x - width / 2), y - height * (not downwards), width, height))
            y += (height + GAP) * (1 if downwards else -1)

    def _notice(self, notice: Notice, rect: Rect) -> None:
        alarm = notice.is_alarm
        self.backing(rect, theme.ALARM if alarm else theme.BAR, 6)
        if not alarm:
            self.canvas.box(Rect(rect.x + 6, rect.y + 8, 3, rect.height - 16), notice.tone.value, 1)
        line = Rect(rect.x + PADDING + GAP, rect.y + 9, rect.width - 2 * PADDING - GAP, LINE)
        if notice.title:
            heading = line._replace(height=30 if alarm else LINE + 2)
            colour, font = (theme.WHITE, Font.LARGE) if alarm else (notice.tone.value, Font.STRONG)
            self.canvas.text(notice.title, heading, colour, font, 0.5 * alarm)
            line = line._replace(y=heading.bottom)
        for text in wrapped(notice.text, line.width):
            self.canvas.text(text, line, theme.WHITE if alarm else Tone.PLAIN.value, align=0.5 * alarm)
            line = line._replace(y=line.bottom)
        if notice.buttons:
            self._row(Buttons(notice.buttons), line._replace(y=line.y + GAP, height=BUTTON + GAP))

    def _row(self, row: Row, rect: Rect) -> None:
        match row:
            case Heading():
                text = row.text.upper() if row.text.isascii() else row.text
                self.canvas.text(text, rect._replace(y=rect.y + 2), Tone.DIM.value, Font.STRONG)
                used = width_of(text, Font.STRONG) + 10
                self.canvas.box(
                    Rect(rect.x + used, round(rect.centre[1]) + 2, max(rect.width - used, 0), 1), theme.RULE
                )
            case Text():
                for number, line in enumerate(wrapped(row.text, rect.width)):
                    self.canvas.text(line, Rect(rect.x, rect.y + number * LINE, rect.width, LINE), row.tone.value)
            case Value():
                self.canvas.text(row.label, rect, Tone.DIM.value)
                used = width_of(row.label) + 12
                rest = rect._replace(x=rect.x + used, width=rect.width - used)
                self.canvas.text(row.text, rest, row.tone.value, Font.LARGE if row.large else Font.BODY, 1)
            case Buttons():
                widths = [width_of(button.caption) for button in row.buttons]
                spare, x = (rect.width + 4 - sum(widths)) / len(widths), rect.x
                for button, width in zip(row.buttons, widths, strict=True):
                    self._button(button, Rect(round(x), rect.y + GAP / 2, round(width + spare - 4), BUTTON))
                    x += width + spare
            case Field():
                self._field(row, rect.inset(0, GAP / 2))
            case Timeline():
                self._timeline(row, rect)
            case Slider():
                self._slider(row, rect)
            case Listing():
                self._listing(row, rect.inset(0, GAP / 2))
            case _:
                assert_never(row)

    def _button(self, button: Button, rect: Rect) -> None:
        idle = theme.HOVERED if rect == self._hovered else theme.RAISED
        fill = (
            theme.ALARM if button.urgent else theme.LEADING if button.leads else theme.CHOSEN if button.chosen else idle
        )
        self.canvas.box(rect, fill if button.enabled else "#232c36", 4)
        colour = theme.WHITE if button.urgent or button.chosen or button.leads else Tone.PLAIN.value
        font = Font.STRONG if button.urgent or button.leads else Font.BODY
        self.canvas.text(button.caption, rect, colour if button.enabled else theme.FAINT, font, 0.5)
        if button.enabled:
            self.hotspots.append(Hotspot(rect, button))

    def _field(self, field: Field, rect: Rect) -> None:
        box = rect._replace(x=rect.x + FIELD_LABEL, width=rect.width - FIELD_LABEL)
        self.canvas.text(field.label, rect._replace(width=FIELD_LABEL - GAP), Tone.DIM.value)
        self.canvas.box(box, Tone.ACCENT.value if field.focused else theme.HOVERED, 4)
        self.canvas.box(box.inset(1, 1), theme.BAR, 3)
        self.canvas.text(field.text + "|" * field.focused, box.inset(8, 0), Tone.PLAIN.value)
        self.hotspots.append(Hotspot(box, field))

    def _slider(self, slider: Slider, rect: Rect) -> None:
        self.canvas.text(slider.label, rect, Tone.DIM.value)
        self.canvas.text(slider.text, rect, (Tone.PLAIN if slider.enabled else Tone.DIM).value, align=1)
        track = Rect(rect.x + 72, rect.y, rect.width - 72 - 66, rect.height)
        middle = round(track.centre[1])
        knob = round(track.x + track.width * slider.share)
        colour = slider.colour if slider.enabled else theme.FAINT
        self.canvas.box(Rect(track.x, middle - 2, track.width, 4), theme.HOVERED, 2)
        zero = round(track.x + track.width * slider.share_at(0))
        self.canvas.box(Rect(min(knob, zero), middle - 2, abs(knob - zero), 4), colour)
        self.canvas.box(Rect(knob - 6, middle - 6, 12, 12), colour, 6)
        if slider.enabled:
            self.hotspots.append(Hotspot(track, slider))

    def _timeline(self, timeline: Timeline, rect: Rect) -> None:
        self.canvas.text(timeline.label, rect, Tone.PLAIN.value)
        self.canvas.text(timeline.text, rect, Tone.DIM.value, align=1)
        track = rect.inset(max(width_of(timeline.text), 60) + 20, 2)
        middle, scale = round(track.centre[1]), track.width / ((timeline.high - timeline.low) or 1)
        self.canvas.box(Rect(track.x, middle - 2, track.width, 4), theme.HOVERED, 2)
        self.canvas.box(Rect(track.x, middle - 2, track.width * timeline.share, 4), timeline.colour)
        for mark in timeline.marks:
            left, width = track.x + (mark.start - timeline.low) * scale, max((mark.end - mark.start) * scale, 2)
            self.canvas.box(Rect(left, middle - 13 + 18 * mark.lane, width, 8), mark.colour)
        self.canvas.box(Rect(track.x + track.width * timeline.share - 2, middle - 15, 4, 30), theme.WHITE, 2)
        if timeline.enabled:
            self.hotspots.append(Hotspot(track, timeline))

    def _listing(self, listing: Listing, rect: Rect) -> None:
        self.canvas.box(rect, theme.BAR, 4)
        count, fit = len(listing.entries), max(int((rect.height - 4) // ENTRY), 1)
        centred = min(max((listing.chosen or 0) - fit // 2, 0), max(count - fit, 0))
        first = min(max(centred + self.scroll, 0), max(count - fit, 0))
        self.scroll = first - centred
        for place, entry in enumerate(listing.entries[first : first + fit]):
            line = Rect(rect.x + 2, rect.y + 2 + place * ENTRY, rect.width - 10, ENTRY)
            if first + place == listing.chosen or line == self._hovered:
                self.canvas.box(line, theme.HOVERED if first + place == listing.chosen else theme.SURFACE, 3)
            self.canvas.text(entry.mark, line._replace(width=26), entry.tone.value, align=1)
            self.canvas.text(
                entry.text, line._replace(x=line.x + 34, width=line.width - 42 - width_of(entry.note)), entry.tone.value
            )
            self.canvas.text(entry.note, line.inset(6, 0), Tone.DIM.value, align=1)
            if entry.action is not None:
                self.hotspots.append(Hotspot(line, entry))
        if count > fit:
            thumb = Rect(rect.right - 5, rect.y + rect.height * first / count, 3, rect.height * fit / count)
            self.canvas.box(thumb, theme.FAINT, 1)


def height_of(panel: Panel, width: float) -> float:
    return sum(_row_height(row, width) for row in panel.rows)


def _notice_size(notice: Notice, widest: float) -> tuple[float, float]:
    margins = 2 * PADDING + GAP
    width = widest if notice.title else min(widest, width_of(notice.text) + margins + 2)
    title = 0 if not notice.title else 30 if notice.is_alarm else LINE + 2
    return width, 18 + title + LINE * len(wrapped(notice.text, width - margins)) + bool(notice.buttons) * (
        BUTTON + 2 * GAP
    )


def _bar_width(button: Button) -> float:
    return width_of(button.caption, Font.STRONG) + 44 if button.urgent else width_of(button.caption) + 18


def _row_height(row: Row, width: float) -> float:
    match row:
        case Heading():
            return 30
        case Text():
            return LINE * len(wrapped(row.text, width)) + 4
        case Value():
            return 30 if row.large else LINE + 2
        case Buttons() | Field():
            return BUTTON + GAP
        case Slider():
            return TIMELINE if isinstance(row, Timeline) else SLIDER
        case Listing():
            return 0
