"""Named columns of numbers from a text table, however a spreadsheet, a recorder or a person saved it."""

import csv
import re
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

import numpy as np

from game.arrays import Floats, Ints
from game.errors import InputError
from game.storage import occurrences, reading

LARGEST_FILE = 4_000_000_000
LONGEST_LINE = 100_000
MOST_ROWS = 10_000_000
MOST_TITLE_LINES = 200
_SEPARATORS = ";\t,| "
_NUMBER = re.compile(r"[_+−]?(\d+[.,]?\d*|[.,]\d+)(e[_+]?\d+)?")
"""As `column_key` leaves it."""
_BLOCK = 20_000

Line = tuple[int, str]


def column_key(name: str) -> str:
    """Column names match whatever their letter case, and with spaces or hyphens for underscores."""
    return re.sub(r"[\s_-]+", "_", name.strip().lstrip("#%").strip().casefold())


class Columns:
    """A table whose header is the first line with names that are wanted; `expected` words those for the user.

    With `unnamed`, a table may have no header, and its first columns then take these names.
    """

    def __init__(
        self, path: Path, is_wanted: Callable[[str], object], expected: str, unnamed: Sequence[str] = ()
    ) -> None:
        self.path = path
        with closing(_lines(path)) as lines:
            for self.header_line, self._header in islice(lines, MOST_TITLE_LINES):
                splits = {mark: [column_key(cell) for cell in _cells(self._header, mark)] for mark in _SEPARATORS}
                scores = {mark: sum(bool(is_wanted(name)) for name in names) for mark, names in splits.items()}
                self._separator = max(scores, key=scores.__getitem__)
                if scores[self._separator] > 1:
                    self.names = splits[self._separator]
                    return
                for self._separator, cells in splits.items():
                    if 0 < len(unnamed) <= len(cells) and all(map(_NUMBER.fullmatch, cells[: len(unnamed)])):
                        self.names = [*unnamed, *[""] * (len(cells) - len(unnamed))]
                        self.header_line, self._header = self.header_line - 1, ""
                        return
        raise InputError(f"{path}: has no header with {expected}; it must be a table saved as UTF-8 text")

    def complaint(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")

    def read(self, wanted: Sequence[str]) -> tuple[Floats, Ints]:
        """Return a row of finite numbers for each row of the table, and the line that each is on."""
        with reading(self.path, LARGEST_FILE) as file:
            if occurrences(file, b"\n") - self.header_line > MOST_ROWS:
                raise self._too_many_rows()
        places = [place for place, name in enumerate(self.names) if name in wanted]
        names = [self.names[place] for place in places]
        values: list[Floats] = []
        lines: list[Ints] = []
        with closing(self._rows()) as rows:
            while block := list(islice(rows, _BLOCK)):
                if len(values) * _BLOCK >= MOST_ROWS:  # Lines may also end with a carriage return alone.
                    raise self._too_many_rows()
                numbers = self._numbers(block, places)
                if (differing := np.argwhere(numbers != numbers[:, [names.index(name) for name in names]])).size:
                    row, column = differing[0]
                    raise self.complaint(block[row][0], f"the two columns named {names[column]} disagree")
                values.append(numbers[:, [names.index(name) for name in wanted]])
                lines.append(np.array([number for number, _ in block]))
        if not values:
            raise self.complaint(self.header_line, "there are no rows under this header")
        return np.concatenate(values), np.concatenate(lines)

    def text(self, name: str) -> list[str]:
        """Return one column of text, row for row with `read`."""
        place = self.names.index(name)
        with closing(self._body()) as lines:
            return [_cells(line, self._separator)[place] for _, line in lines]

    def _too_many_rows(self) -> InputError:
        return InputError(f"{self.path}: has more than the limit of {MOST_ROWS:,} rows")

    def _body(self) -> Generator[Line]:
        for number, line in _lines(self.path):
            if number > self.header_line and line != self._header and not self._is_no_row(line):
                yield number, line

    def _is_no_row(self, line: str) -> bool:
        """Tell a blank line or a comment. A row may also begin with #, as a spreadsheet's errors do."""
        text = line.lstrip(f' \t"{self._separator}')
        if text[:1] != "#":
            return not text
        return text[1:2].isspace() or len(_cells(line, self._separator)) < len(self.names) - 1

    def _rows(self) -> Generator[Line]:
        """Yield each row with one separator between cells, and with decimal points."""
        mark, between = self._separator, len(self.names) - 1
        for number, line in self._body():
            if line.count(mark) != between or '"' in line or (mark == " " and "  " in line):
                line = self._tidied(number, line)
            yield number, (line if mark == "," else line.replace(",", ".")).replace("−", "-")

    def _tidied(self, number: int, line: str) -> str:
        cells, count = _cells(line, self._separator), len(self.names)
        if any(cells[count:]) or any(self.names[len(cells) :]):
            raise self.complaint(number, f"has {len(cells)} cells, but the header has {count}")
        return self._separator.join(cell.replace(",", ".").replace(self._separator, "?") for cell in cells)

    def _numbers(self, block: Sequence[Line], places: Sequence[int]) -> Floats:
        try:
            texts = [text for _, text in block]
            numbers = np.loadtxt(texts, delimiter=self._separator, usecols=places, comments=None, ndmin=2)
            if np.isfinite(numbers).all():
                return numbers
        except ValueError:
            pass
        if len(block) > 1:  # Halve until the line at fault is found, and then the cell.
            return np.vstack(
                [self._numbers(half, places) for half in (block[: len(block) // 2], block[len(block) // 2 :])]
            )
        if len(places) > 1:
            return np.hstack([self._numbers(block, [place]) for place in places])
        cell = block[0][1].split(self._separator)[places[0]].strip()
        problem = f"is {cell[:40]!r}, not a finite number" if cell else "is empty"
        raise self.complaint(block[0][0], f"{self.names[places[0]]} {problem}")


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _lines(path: Path) -> Generator[Line]:
    with reading(path, LARGEST_FILE) as raw, TextIOWrapper(raw, "utf-8-sig", "replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), start=1):
            if len(line) == LONGEST_LINE:
                raise InputError(f"{path}, line {number}: is longer than the limit of {LONGEST_LINE:,} characters")
            text = line.strip(" \n\x1a")
            is_one_cell = text[:1] == '"' == text[-1:] and text.count('"') == 2
            yield number, text[1:-1] if is_one_cell else text
