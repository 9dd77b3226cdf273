"""Reads a column as categories, whose order does not depend on how they are spelt."""

from typing import NamedTuple

import numpy as np

from foldgap import Ints
from foldgap_builtin.datasets.files.cell_text import is_number, number
from foldgap_builtin.datasets.files.cells import NO_TEXT, Cells


class Categories(NamedTuple):
    values: tuple[str, ...]
    codes: Ints
    """NO_TEXT where the cell is missing."""
    merged: tuple[tuple[str, str, int], ...] = ()
    """Each spelling that was taken for another: itself, that value, and its rows."""
    apart: tuple[str, ...] = ()
    """The values that differ from another only as spellings can."""


def identities(cells: Cells, *, match_case: bool = False) -> Ints:
    """Equal numbers for equal values, in no particular order. Ids merge in any doubt, as that cannot leak."""
    if not cells.texts:
        return np.where(cells.empty, NO_TEXT, np.unique(cells.numbers, return_inverse=True)[1])
    cells = cells.spelt()
    return cells.by_row(np.arange(len(cells.texts)) if match_case else cells.key_codes, NO_TEXT)


def categories(cells: Cells, *, match_case: bool = False, first_file: int | None = None) -> Categories:
    """In the declared order, or else sorted. Each is shown in its commonest spelling.

    Only the `first_file` rows show whether spellings differ in meaning, as a second file has habits of its own.
    """
    if cells.declared:
        return Categories(tuple(cells.texts), cells.codes)
    cells = cells.spelt()
    keys = cells.texts if match_case else cells.keys
    apart = set() if match_case else cells.keys_of_several_values(first_file)
    # Sorts are stable, so the spellings of one value end up together, commonest first.
    order = np.argsort(-cells.counts, kind="stable").tolist()
    meanings = [f"{key}\0{text}" if key in apart else key for key, text in zip(keys, cells.texts, strict=True)]
    order.sort(key=meanings.__getitem__)
    if all(map(is_number, keys)):
        order.sort(key=lambda place: np.fmin(number(keys[place], "."), number(keys[place], ",")))
    else:
        order.sort(key=[each.replace(" ", "") for each in keys].__getitem__)
    in_order, texts = np.array(meanings, dtype=object)[order], np.array(cells.texts, dtype=object)[order]
    starts = np.ones(len(order), dtype=bool)
    starts[1:] = in_order[1:] != in_order[:-1]
    places = np.empty(len(order), np.intp)
    places[order] = np.cumsum(starts) - 1
    values = tuple(texts[starts])
    others = np.array(order, dtype=np.intp)[~starts].tolist()
    return Categories(
        values,
        cells.by_row(places, NO_TEXT),
        tuple((cells.texts[at], values[places[at]], int(cells.counts[at])) for at in others),
        tuple(cells.texts[at] for at in order if keys[at] in apart),
    )
