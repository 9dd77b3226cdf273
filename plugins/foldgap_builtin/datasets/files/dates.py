"""Recognises and reads dates."""

import re

import numpy as np

from foldgap import Floats, Problem
from foldgap_builtin.datasets.files.cell_text import NO_NUMBER, quoted
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.grid import Grid

_TEXTS_EXAMINED = 200
_MOST_CODES = 20
_LAST_YEAR = 2049
"""Two-digit years end by this one. It is fixed, so that no result depends on the day of the run."""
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
_RANGE = re.compile(r"\D{0,12}\d{1,3}(?:\D{1,4}\d{1,4})?\D{0,12}")
_SHORT_YEAR = re.compile(rf"(?<![\d:])\d\d(?={_TIME}$)", re.IGNORECASE)
_LONG_YEAR = re.compile(r"\d{4}")


def holds_dates(cells: Cells) -> bool:
    texts = cells.texts[:_TEXTS_EXAMINED]
    dated = np.array([_DATE_OR_CLOCK.fullmatch(text) is not None for text in texts], dtype=bool)
    if dated.sum() <= len(texts) / 2:
        return False
    # Among numbers, a date is a stray cell: a spreadsheet's idea of 1.5 or 3/4.
    numbers = np.count_nonzero(~np.isnan(cells.numbers))
    return bool(cells.counts.sum() > numbers)


def are_codes(cells: Cells) -> bool:
    """Whether the few values of a column only look like dates: titres such as 1:40, or ranges that Excel misread."""
    if len(cells.texts) > _MOST_CODES or len(texts := cells.spelt().texts) > _MOST_CODES:
        return False
    others = [text for text in texts if not _DATE_OR_CLOCK.fullmatch(text)]
    return any(_RANGE.fullmatch(text) for text in others) or any(re.fullmatch(_CLOCK, text) for text in texts)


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
    texts = _with_centuries(grid, name, cells, texts)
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


def _with_centuries(grid: Grid, name: str, cells: Cells, texts: list[str | None]) -> list[str | None]:
    """Two-digit years take the centuries that bring the column's dates closest together."""
    short = [text and not _LONG_YEAR.search(text.partition(":")[0]) and _SHORT_YEAR.search(text) for text in texts]
    if not any(short):
        return texts
    years = np.unique([int(each[0]) for each in short if each])
    if long := [int(year[0]) for text in texts if text and (year := _LONG_YEAR.search(text.partition(":")[0]))]:
        first = int(np.median(long)) - 50
    else:
        gaps = np.diff(years, append=years[0] + 100)
        # With the year first, as in 24-01-31, the last parts run through the days of a month.
        may_be_days = (
            years[0] >= 1 and 28 <= years[-1] <= 31 and len(years) > 12 and _YEAR_LAST.fullmatch(cells.texts[0])
        )
        if may_be_days or np.count_nonzero(gaps > gaps.max() / 2) > 1:
            where = grid.point_at(name, cells.by_row(list(map(bool, short)), False))
            raise Problem(f"{where} has a year of two digits that the other dates do not settle; write it with four")
        first = _LAST_YEAR - (_LAST_YEAR - int(years[gaps.argmax()])) % 100 - 99
    return [
        f"{text[: each.start()]}{first + (int(each[0]) - first) % 100}{text[each.end() :]}" if text and each else text
        for text, each in zip(texts, short, strict=True)
    ]


def _is_day_first(grid: Grid, name: str, cells: Cells, parts: list[re.Match[str] | None]) -> bool:
    first, second = (np.array([int(each[group]) if each else 0 for each in parts]) for group in (1, 2))
    if (first > 12).any() or (second > 12).any() or (first == second).all():
        return bool((first > 12).sum() >= (second > 12).sum())
    raise Problem(
        f"{grid.point_at(name, cells.by_row(first != second, False))} can be read in two ways; "
        "write day_first = true if the day comes first, or day_first = false if the month does"
    )
