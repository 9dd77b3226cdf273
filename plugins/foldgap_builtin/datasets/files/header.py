"""Finds the column names among the first rows of a text file or a sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from foldgap import Problem
from foldgap_builtin.datasets.files.cell_text import BLANKS, is_number, key_of, tidy

Rows = Sequence[Sequence[str]]


class Header(NamedTuple):
    names: list[str]
    data_start: int
    """The place of the first row below it."""


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def header_with(landmark: str, rows: Rows) -> Header | None:
    """The first row that names this column, unless it is a title or a row of group names."""
    wanted = key_of(landmark)
    found = next((at for at, row in enumerate(rows) if filled(row) > 1 and _place_of(wanted, row) is not None), None)
    if found is None:
        return None
    width = filled(rows[found])
    fuller = [place for place in range(found + 1, len(rows)) if filled(rows[place]) > width]
    later = [place for place in fuller if _place_of(wanted, rows[place]) is not None]
    # One wider row with the name is the real header. In several, it is a value, as in a column called "relapse".
    if len(later) == 1 and not _has_number(rows[later[0]]):
        found = later[0]
    names = list(rows[found])
    below = rows[found + 1] if found + 1 < len(rows) else []
    if len(below) == len(names) and _continues(names, below, wanted):
        return Header([lower.strip() or upper for upper, lower in zip(names, below, strict=True)], found + 2)
    return Header(names, found + 1)


def likeliest_header(rows: Rows) -> Header:
    """For a file that lacks the expected column, so that the message can offer the names that it has."""
    widest = max(map(filled, rows))
    place = next(place for place, row in enumerate(rows) if filled(row) > widest * 2 / 3)
    return Header(list(rows[place]), place + 1)


def given_header(source: str, names: Sequence[str], rows: Rows) -> Header:
    """The suite's names, for data that start below any titles."""
    fitting = (at for at, row in enumerate(rows) if len(row) >= len(names) and not filled(row[len(names) :]))
    start = next((place for place in fitting if filled(rows[place]) > 1), None)
    if start is None:
        width = len(likeliest_header(rows).names)
        raise Problem(
            f"{len(names)} names are given, but the rows of {source} have {width} cells; name every column",
            parameter="columns",
        )
    # An earlier row that is mostly filled, and with numbers, is a faulty data row, not a title.
    for place, row in enumerate(rows[:start]):
        if filled(row) > max(2, len(names) / 2) and _has_number(row):
            return Header(list(names), place)
    is_header = list(map(key_of, rows[start][: len(names)])) == list(map(key_of, names))
    return Header(list(names), start + is_header)


def _place_of(wanted: str, row: Sequence[str]) -> int | None:
    return next((place for place, cell in enumerate(row) if key_of(cell) == wanted), None)


def _has_number(row: Sequence[str]) -> bool:
    return any(is_number(tidy(cell)) for cell in row)


def _continues(names: Sequence[str], below: Sequence[str], wanted: str) -> bool:
    """Whether the next row holds the names under merged group headings."""
    names_a_gap = any(
        not upper.strip() and tidy(lower) not in BLANKS for upper, lower in zip(names, below, strict=True)
    )
    return names_a_gap and not below[_place_of(wanted, names) or 0].strip() and not _has_number(below)
