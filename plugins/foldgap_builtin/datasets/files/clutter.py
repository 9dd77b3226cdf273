"""Rows below the header that describe no patient: units, totals, footnotes and repeated headers."""

import re

import numpy as np

from foldgap_builtin.datasets.files.cell_text import NO_NUMBER, is_number, key
from foldgap_builtin.datasets.files.cells import Cells, Mask
from foldgap_builtin.datasets.files.grid import Grid

_EDGE_ROWS = 10
_COLUMNS_EXAMINED = 100
_SUMMARY = re.compile(
    r"((grand|sub|overall) ?)?(totals?|sums?|mean|average|avg|median|min(imum)?|max(imum)?|sd|std|count"
    r"|summe|gesamt|mittelwert|somme|moyenne|totale|totaal|suma|soma|media)\b.{0,20}"
)


def without_clutter(grid: Grid, landmark: str) -> Grid:
    """Looks at the first and last rows. One whose label also occurs in other rows is normally kept as a patient."""
    labels = grid.columns[landmark]
    columns = [labels, *[cells for cells in grid.columns.values() if cells is not labels][:_COLUMNS_EXAMINED]]
    units, totals, notes = np.zeros((3, len(grid)), dtype=bool)
    for row in range(min(2, len(grid))):
        units[row] = _is_units(columns, row)
        if not units[row]:
            break
    for row in range(len(grid) - 1, max(0, len(grid) - _EDGE_ROWS), -1):
        totals[row] = _is_totals(columns, row)
        notes[row] = _is_note(columns, row)
        if not (totals[row] or notes[row]) and labels.at(row):
            break
    return grid.without(
        {
            "a repeated header": _repeated_headers(grid, landmark),
            "a units row": units,
            "a totals row": totals,
            "a footnote": notes,
        }
    )


def _is_word(text: str) -> bool:
    return bool(text) and not is_number(text) and key(text) not in NO_NUMBER


def _occurs_once(cells: Cells, row: int) -> bool:
    return cells.holds([cells.at(row)]).sum() == 1


def _has_no_class(labels: Cells, row: int) -> bool:
    return not labels.at(row) or _occurs_once(labels, row)


def _is_numeric(cells: Cells, rows: range) -> bool:
    texts = [cells.at(row) for row in rows]
    return sum(map(is_number, texts)) > sum(map(_is_word, texts))


def _is_units(columns: list[Cells], row: int) -> bool:
    if not _has_no_class(columns[0], row):
        return False
    below = range(row + 1, min(row + 1 + _EDGE_ROWS, len(columns[0].codes)))
    texts = [cells.at(row) for cells in columns if _is_numeric(cells, below)]
    return sum(map(_is_word, texts)) > sum(map(is_number, texts))


def _is_totals(columns: list[Cells], row: int) -> bool:
    labels = columns[0]
    worded = [cells for cells in columns if _is_word(cells.at(row))]
    if any(_SUMMARY.fullmatch(key(cells.at(row))) and _occurs_once(cells, row) for cells in worded):
        # "Total" can also be a kind of mastectomy, in a row that has a class and a value in every column.
        return _has_no_class(labels, row) or _is_summary_shaped(columns, worded, row)
    return not worded and _is_sum_of_those_above(labels, row)


def _is_summary_shaped(columns: list[Cells], worded: list[Cells], row: int) -> bool:
    above = range(max(0, row - _EDGE_ROWS), row)
    others = [cells for cells in columns[1:] if cells is not worded[0]]
    is_sum = any(_is_sum_of_those_above(cells, row) for cells in others)
    return len(worded) == 1 and (is_sum or _is_numeric(worded[0], above))


def _is_sum_of_those_above(cells: Cells, row: int) -> bool:
    if not is_number(cells.at(row)):
        return False
    values = np.fmax(cells.numbers, cells.by_row(np.fmin(*cells.readings), np.nan))
    above = values[:row][np.isfinite(values[:row])]
    return bool(np.count_nonzero(above) > 2 and values[row] > above.max() and np.isclose(values[row], above.sum()))


def _is_note(columns: list[Cells], row: int) -> bool:
    texts = [text for cells in columns if (text := cells.at(row))]
    return len(texts) == 1 < len(columns) and _is_word(texts[0]) and _has_no_class(columns[0], row)


def _repeated_headers(grid: Grid, landmark: str) -> Mask:
    """The rows that repeat the header, as when files were joined end to end."""
    found = grid.columns[landmark].holds([landmark])
    for name in [name for name in grid.columns if name not in grid.unnamed][:3]:
        if found.any():
            found &= grid.columns[name].holds([name])
    return found
