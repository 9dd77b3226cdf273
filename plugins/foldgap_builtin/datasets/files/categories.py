"""Reads a column as categories, whose order does not depend on how they are spelt."""

from typing import NamedTuple

import numpy as np

from foldgap import Ints
from foldgap_builtin.datasets.files.cell_text import is_number, number
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells, Numbering


class Categories(NamedTuple):
    values: tuple[str, ...]
    codes: Ints
    """NO_TEXT where the cell is missing."""
    merged: tuple[str, str] | None = None
    """An example of two spellings that were taken as one value."""


def identities(cells: Cells, *, match_case: bool = False) -> Ints:
    """Equal numbers for equal values, in no particular order."""
    cells = cells.spelt()
    return cells.by_row(Numbering()(cells.texts if match_case else cells.keys), NO_TEXT)


def categories(cells: Cells, *, match_case: bool = False) -> Categories:
    """In the declared order, or else sorted. Each is shown in its commonest spelling."""
    if cells.declared:
        return Categories(tuple(cells.texts), cells.codes)
    cells = cells.spelt()
    keys = cells.texts if match_case else cells.keys
    # Sorts are stable, so the spellings of one value end up together, commonest first.
    order = np.argsort(-cells.counts, kind="stable").tolist()
    order.sort(key=keys.__getitem__)
    if all(map(is_number, keys)):
        order.sort(key=lambda place: np.fmin(number(keys[place], "."), number(keys[place], ",")))
    else:
        order.sort(key=[each.replace(" ", "") for each in keys].__getitem__)
    sorted_keys, texts = np.array(keys, dtype=object)[order], np.array(cells.texts, dtype=object)[order]
    starts = np.ones(len(order), dtype=bool)
    starts[1:] = sorted_keys[1:] != sorted_keys[:-1]
    places = np.empty(len(order), np.intp)
    places[order] = np.cumsum(starts) - 1
    merged = None if starts.all() else (texts[starts.argmin()], texts[starts.argmin() - 1])
    return Categories(tuple(texts[starts]), cells.by_row(places, NO_TEXT), merged)
