"""Reads a column as numbers, and settles its decimal mark, for each file by itself."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from foldgap import Floats, Problem, toml_value
from foldgap_builtin.datasets.files.cell_text import NO_NUMBER, quoted
from foldgap_builtin.datasets.files.cells import Cells, Mask
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import EVERY_COLUMN


def is_word(cells: Cells) -> Mask:
    """For each text, whether it is neither a number nor a sign for a missing one."""
    found = np.isnan(np.fmax(*cells.readings))
    if found.any() and not NO_NUMBER.isdisjoint(cells.keys):
        found &= [each not in NO_NUMBER for each in cells.keys]
    return found


def marks_in(cells: Cells) -> set[str]:
    """The decimal marks shown by cells that can be read in one way only."""
    point, comma = map(np.isnan, cells.readings)
    return set(cells.marks) | {mark for mark, sure in ((".", comma & ~point), (",", point & ~comma)) if sure.any()}


class NumberReader:
    def __init__(self, grid: Grid, decimal: str | Mapping[str, str] | None) -> None:
        self._grid = grid
        self._stated = {EVERY_COLUMN: decimal} if isinstance(decimal, str) else dict(decimal or {})

    def read(self, name: str, cells: Cells, *, words_are_missing: bool = False) -> Floats:
        values = cells.numbers
        if cells.texts:
            first = self.in_first_file(cells)
            values = _by_row(first, self._read_texts(name, first))
            if self._grid.external.any():
                second = replace(cells.take(np.flatnonzero(self._grid.external)), marks=frozenset())
                values = np.concatenate([values, _by_row(second, _read_like(second, values))])
            is_amount = is_word(cells) | ~np.isnan(np.fmax(*cells.readings))
            if (stray := np.isnan(values) & cells.by_row(is_amount, False)).any() and not words_are_missing:
                raise self._not_a_number(name, stray)
        infinite = np.isinf(values)
        if infinite.any() and not words_are_missing:
            raise self._not_a_number(name, infinite)
        # Adding zero turns -0.0 into 0.0, which not every format tells apart.
        return (np.where(infinite, np.nan, values) if infinite.any() else values) + 0.0

    def in_first_file(self, cells: Cells) -> Cells:
        return cells.take(np.flatnonzero(~self._grid.external)) if self._grid.external.any() else cells

    def stated_mark(self, name: str) -> str | None:
        return self._stated.get(name) or self._stated.get(EVERY_COLUMN)

    def _read_texts(self, name: str, cells: Cells) -> Floats:
        if stated := self.stated_mark(name):
            return cells.readings[".,".index(stated)]
        return _preferring(self._mark(name, cells) if _ambiguous(cells).any() else ".", cells)

    def _mark(self, name: str, cells: Cells) -> str:
        """For cells such as 1,234: the mark of the rest of the column, or else of the rest of the file."""
        if len(own := marks_in(cells)) == 1:
            return own.pop()
        point, comma = cells.readings
        ambiguous = _ambiguous(cells)
        written = {"." if below else "," for below in set((np.abs(point) < np.abs(comma))[ambiguous].tolist())}
        marks = own or self._marks_of_file or (written & {"."} if not self._grid.semicolons else set())
        # Whatever mark the other columns use, 1.234 may mean 1234 beside values such as 950, and 1,234 always may:
        # a column that was pasted in as text keeps its English commas.
        has_hundreds = ((point == comma) & (np.abs(point) >= 100) & (np.abs(point) < 1000)).any()
        if len(marks) == 1 and len(written) == 1 and not (marks == written and (has_hundreds or "," in marks)):
            return next(iter(marks))
        rows = cells.by_row(ambiguous, False)
        text = cells.codes[rows.argmax()]
        # One mark for the whole file would misread the columns that show the other.
        alone = self._stated or self._marks_of_file
        as_point, as_comma = (toml_value(self._stated | {name: mark} if alone else mark) for mark in ".,")
        raise Problem(
            f"{self._grid.point_at(name, rows)} can be read in two ways; write decimal = {as_point} if it is "
            f"{point[text]:g}, or decimal = {as_comma} if it is {comma[text]:g}"
        )

    @cached_property
    def _marks_of_file(self) -> set[str]:
        columns = map(self.in_first_file, self._grid.columns.values())
        return set().union(*(marks_in(cells) for cells in columns if is_word(cells).sum() * 2 <= len(cells.texts)))

    def _not_a_number(self, name: str, rows: Mask) -> Problem:
        others = f" (nor are {rows.sum() - 1:,} more of its cells)" if rows.sum() > 1 else ""
        value = quoted(self._grid.columns[name].at(int(rows.argmax())))
        return Problem(
            f"{self._grid.point_at(name, rows)} is not a number{others}; correct it, or write missing = [{value}], "
            f"or numeric = [{quoted(name)}] to make every word missing, or nominal = [{quoted(name)}] for categories"
        )


def _ambiguous(cells: Cells) -> Mask:
    point, comma = cells.readings
    return ~np.isnan(point) & ~np.isnan(comma) & (point != comma)


def _preferring(mark: str, cells: Cells) -> Floats:
    first, second = cells.readings if mark == "." else cells.readings[::-1]
    return np.where(np.isnan(first), second, first)


def _by_row(cells: Cells, by_text: Floats) -> Floats:
    return np.where(np.isnan(cells.numbers), cells.by_row(by_text, np.nan), cells.numbers)


def _read_like(cells: Cells, known: Floats) -> Floats:
    """For a second file. The two readings differ a thousandfold, so the first file's values show which is meant."""
    ambiguous, sizes = _ambiguous(cells), np.abs(known[np.abs(known) > 0])
    if len(own := marks_in(cells)) == 1 or not (ambiguous.any() and len(sizes)):
        return _preferring(max(own, default="."), cells)
    # By the nearest end of that range, as a skewed column's largest values are far from its middle.
    least, most = np.log([sizes.min(), sizes.max()])
    logs = np.log(np.abs(np.array(cells.readings)[:, ambiguous]))
    beyond, from_middle = (
        np.abs(logs - logs.clip(least, most)).mean(axis=1),
        np.abs(logs - np.log(np.median(sizes))).mean(axis=1),
    )
    return _preferring(".,"[np.lexsort((from_middle, beyond))[0]], cells)
