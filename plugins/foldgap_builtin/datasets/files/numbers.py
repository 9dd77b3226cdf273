"""Reads a column as numbers, and settles its decimal mark."""

import re
from collections import Counter

import numpy as np

from foldgap import Floats, Problem
from foldgap_builtin.datasets.files.cell_text import NO_NUMBER, is_number, quoted
from foldgap_builtin.datasets.files.cells import Cells, Mask
from foldgap_builtin.datasets.files.grid import Grid

_WITH_UNIT = re.compile(r"([$€£¥]?) ?([+-]?[\d.,' ]*\d) ?([%$€£¥]|[°a-zA-Zµμ][^\s]{0,11})?")
_SYMBOLS = frozenset("%$€£¥")
_FEWEST_AMOUNTS = 11
_TEXTS_EXAMINED = 500


def is_word(cells: Cells) -> Mask:
    """For each text, whether it is neither a number nor a sign for a missing one."""
    found = np.isnan(np.fmax(*cells.readings))
    if found.any() and not NO_NUMBER.isdisjoint(cells.keys):
        found &= [each not in NO_NUMBER for each in cells.keys]
    return found


def without_unit(cells: Cells) -> tuple[Cells, str]:
    """Strips a unit that most cells carry, as in "45%" or "12 mm". A few values such as "1a" are categories."""
    texts = cells.texts[:_TEXTS_EXAMINED]
    units = Counter(unit for text in texts if (unit := _split_unit(text)[1]))
    if not units or not np.isnan(cells.numbers).all():
        return cells, ""
    unit, count = units.most_common(1)[0]
    if count <= len(texts) / 2 or (unit not in _SYMBOLS and count < _FEWEST_AMOUNTS):
        return cells, ""
    return cells.rewritten(lambda text: parts[0] if (parts := _split_unit(text))[1] == unit else text), unit


def _split_unit(text: str) -> tuple[str, str]:
    parts = _WITH_UNIT.fullmatch(text)
    if parts and (parts[1] or parts[3]) and is_number(parts[2]) and not is_number(text):
        return parts[2], parts[1] + (parts[3] or "")
    return text, ""


def marks_in(cells: Cells) -> set[str]:
    """The decimal marks shown by cells that can be read in one way only."""
    point, comma = map(np.isnan, cells.readings)
    return set(cells.marks) | {mark for mark, sure in ((".", comma & ~point), (",", point & ~comma)) if sure.any()}


class NumberReader:
    def __init__(self, grid: Grid, decimal: str | None) -> None:
        self._grid = grid
        self._decimal = decimal
        self._file_marks: set[str] | None = None

    def read(self, name: str, cells: Cells, *, words_are_missing: bool = False) -> Floats:
        values = cells.numbers
        if cells.texts:
            by_text = self._read_texts(name, cells)
            values = np.where(np.isnan(values), cells.by_row(by_text, np.nan), values)
            stray = is_word(cells) | (np.isnan(by_text) & ~np.isnan(np.fmax(*cells.readings)))
            if stray.any() and not words_are_missing:
                raise self._not_a_number(name, cells.by_row(stray, False))
        infinite = np.isinf(values)
        if infinite.any() and not words_are_missing:
            raise self._not_a_number(name, infinite)
        # Adding zero turns -0.0 into 0.0, which not every format tells apart.
        return (np.where(infinite, np.nan, values) if infinite.any() else values) + 0.0

    def _read_texts(self, name: str, cells: Cells) -> Floats:
        point, comma = cells.readings
        if self._decimal:
            return point if self._decimal == "." else comma
        ambiguous = ~np.isnan(point) & ~np.isnan(comma) & (point != comma)
        first, second = (
            (comma, point) if ambiguous.any() and self._mark(name, cells, ambiguous) == "," else (point, comma)
        )
        return np.where(np.isnan(first), second, first)

    def _mark(self, name: str, cells: Cells, ambiguous: Mask) -> str:
        """For cells such as 1,234: the mark of the rest of the column, or else of the rest of the file."""
        if len(own := marks_in(cells)) == 1:
            return own.pop()
        point, comma = cells.readings
        written = {"." if below else "," for below in set((np.abs(point) < np.abs(comma))[ambiguous].tolist())}
        marks = own or self._marks_of_file() or (written & {"."} if not self._grid.semicolons else set())
        # In a column that also has values such as 950, 1.234 may mean 1234, whatever mark the other columns use.
        has_hundreds = ((point == comma) & (np.abs(point) >= 100) & (np.abs(point) < 1000)).any()
        if len(marks) == 1 and len(written) == 1 and not (has_hundreds and marks == written):
            return next(iter(marks))
        rows = cells.by_row(ambiguous, False)
        text = cells.codes[rows.argmax()]
        raise Problem(
            f'{self._grid.point_at(name, rows)} can be read in two ways; write decimal = "." if it is '
            f'{point[text]:g}, or decimal = "," if it is {comma[text]:g}'
        )

    def _marks_of_file(self) -> set[str]:
        if self._file_marks is None:
            numeric = [cells for cells in self._grid.columns.values() if is_word(cells).sum() * 2 <= len(cells.texts)]
            self._file_marks = set().union(*map(marks_in, numeric))
        return self._file_marks

    def _not_a_number(self, name: str, rows: Mask) -> Problem:
        others = f" (nor are {rows.sum() - 1:,} more of its cells)" if rows.sum() > 1 else ""
        value = quoted(self._grid.columns[name].at(int(rows.argmax())))
        return Problem(
            f"{self._grid.point_at(name, rows)} is not a number{others}; correct it, or write missing = [{value}], "
            f"or numeric = [{quoted(name)}] to make every word missing, or nominal = [{quoted(name)}] for categories"
        )
