"""Dates in the format that an ARFF file declares, which is a pattern of Java's SimpleDateFormat."""

import re
from datetime import datetime

from foldgap import Problem
from foldgap_builtin.datasets.files.cell_text import quoted
from foldgap_builtin.datasets.files.grid import Grid

_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*|.")
_BY_RUN = {"yy": "%y", "MMM": "%b", "MMMM": "%B", "EEEE": "%A"}
_BY_LETTER = {letter: f"%{code}" for letter, code in zip("yMdDHhmsSaEZXz", "YmdjHIMSfpazzZ", strict=True)}


def with_plain_dates(grid: Grid, name: str, pattern: str) -> Grid:
    """With the column's dates in a form that has one reading. Two-digit years get their century later."""
    form = _PART.sub(_translated, pattern)
    cells = grid.columns[name]

    def plain(text: str) -> str:
        try:
            moment = datetime.strptime(text, form)
        except (ValueError, re.error):
            where = grid.point_at(name, cells.codes == cells.texts.index(text))
            raise Problem(f"{where} cannot be read in its declared format, {quoted(pattern)}") from None
        return moment.strftime("%d %b %y %H:%M:%S%z") if "%y" in form else moment.isoformat()

    return grid.with_columns({name: cells.rewritten(plain)})


def _translated(part: re.Match[str]) -> str:
    if part[2]:
        return _BY_RUN.get(part[0]) or _BY_LETTER.get(part[2], part[0])
    return (part[0] if part[1] is None else part[1] or "'").replace("%", "%%")
