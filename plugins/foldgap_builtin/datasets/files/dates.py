"""Recognises and reads dates."""

import re

import numpy as np

from foldgap import Floats, Problem
from foldgap_builtin.datasets.files.cell_text import NO_NUMBER, quoted
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.grid import Grid

_TEXTS_EXAMINED = 200
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?"
_TIME = rf"(?:,?[ t]{_CLOCK}(?: ?(?:z|utc|[+-]\d\d:?\d\d))?)?"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(?:\d{{4}}|\d\d){_TIME}", re.IGNORECASE)
_DATE = re.compile(
    "|".join(
        [
            _YEAR_LAST.pattern,
            rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?{_TIME}",
            r"(?:19|20)\d\d[-/](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])/(?:19|20)\d\d",
            rf"(?:[a-z]+day,? )?(?:{_DAY}[-/. ]*{_MONTH}|{_MONTH} {_DAY})[-/, ]*(?:\d{{4}}|\d\d){_TIME}",
            rf"{_MONTH}[-/ ]\d{{4}}",
        ]
    ),
    re.IGNORECASE,
)
_DATE_OR_CLOCK = re.compile(rf"{_DATE.pattern}|{_CLOCK}|\d\d?\.? [^\W\d]{{3,10}}\.? (?:19|20)\d\d", re.IGNORECASE)


def holds_dates(cells: Cells) -> bool:
    texts = cells.texts[:_TEXTS_EXAMINED]
    dated = np.array([_DATE_OR_CLOCK.fullmatch(text) is not None for text in texts], dtype=bool)
    if dated.sum() <= len(texts) / 2:
        return False
    # Among numbers, a date is a stray cell: a spreadsheet's idea of 1.5 or 3/4.
    numbers = np.count_nonzero(~np.isnan(cells.numbers))
    return bool(cells.counts.sum() > numbers)


def read_days(grid: Grid, name: str, day_first: bool | None) -> Floats:
    """Days since 1970."""
    import pandas as pd

    cells = grid.columns[name].spelt().blanking(NO_NUMBER)
    parts = [_YEAR_LAST.fullmatch(text) for text in cells.texts]
    if day_first is None:
        day_first = _is_day_first(grid, name, cells, parts)
    texts = [
        _month_first(text, each, day_first) if _DATE.fullmatch(text) else None
        for text, each in zip(cells.texts, parts, strict=True)
    ]
    moments = pd.to_datetime(pd.Series(texts, dtype=object), format="mixed", errors="coerce", utc=True)
    days = ((moments - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(np.float64)
    if np.isnan(days).any():
        rows = cells.by_row(np.isnan(days), False)
        value = quoted(cells.at(int(rows.argmax())))
        raise Problem(
            f"{grid.point_at(name, rows)} is not a date; write it like 2024-01-31, or add missing = [{value}]"
        )
    return cells.by_row(days, np.nan)


def _month_first(text: str, parts: re.Match[str] | None, day_first: bool) -> str | None:
    """None for an impossible month, which pandas would silently take for the day."""
    if parts is None:
        return text
    day, month = (parts[1], parts[2]) if day_first else (parts[2], parts[1])
    return f"{month}/{day}/{text[parts.end(2) + 1 :].lstrip()}" if int(month) <= 12 else None


def _is_day_first(grid: Grid, name: str, cells: Cells, parts: list[re.Match[str] | None]) -> bool:
    first, second = (np.array([int(each[group]) if each else 0 for each in parts]) for group in (1, 2))
    if (first > 12).any() or (second > 12).any() or (first == second).all():
        return bool((first > 12).sum() >= (second > 12).sum())
    raise Problem(
        f"{grid.point_at(name, cells.by_row(first != second, False))} can be read in two ways; "
        "write day_first = true if the day comes first, or day_first = false if the month does"
    )
