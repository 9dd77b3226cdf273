"""Numbers that are written with a unit, as in "45%" or "12 mm"."""

import re
from collections import Counter

import numpy as np

from foldgap import Problem
from foldgap_builtin.datasets.files.cell_text import is_number, quoted
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.grid import Grid

_WITH_UNIT = re.compile(r"([$€£¥]?) ?([+-]?[\d.,' ]*\d) ?([%$€£¥]|[°a-zA-Zµμ][^\s]{0,11})?")
_SYMBOLS = frozenset("%$€£¥")
_FEWEST_AMOUNTS = 11
_MOST_UNITS = 4
_TEXTS_EXAMINED = 500


def without_unit(cells: Cells) -> tuple[Cells, str]:
    """Strips a unit that most cells carry. A few values such as "1a" are categories."""
    texts = cells.texts[:_TEXTS_EXAMINED]
    units = Counter(unit for text in texts if (unit := _split_unit(text)[1]))
    if not units or not np.isnan(cells.numbers).all():
        return cells, ""
    unit, count = units.most_common(1)[0]
    if count <= len(texts) / 2 or (unit not in _SYMBOLS and count < _FEWEST_AMOUNTS):
        return cells, ""
    return cells.rewritten(lambda text: parts[0] if (parts := _split_unit(text))[1] == unit else text), unit


def refuse_mixed_units(grid: Grid, name: str) -> None:
    """foldgap converts no unit, so amounts on two scales can be neither numbers nor categories."""
    cells = grid.columns[name]
    if not any(_split_unit(text)[1] for text in cells.texts[:_TEXTS_EXAMINED]):
        return
    cells = cells.spelt()
    # A letter that follows its number at once, as in "4a" or "17B", more often makes a code than an amount.
    units = ["" if re.fullmatch(r"\d+[A-Za-z]", text) else _split_unit(text)[1] for text in cells.texts]
    sizes = np.abs(np.fmin(*cells.readings))
    if "%" in units:
        units = ["a share of 1" if 0 < size <= 1 else unit for unit, size in zip(units, sizes.tolist(), strict=True)]
    found = Counter(filter(None, units))
    are_amounts = found.total() > len(units) / 2 and ("%" in found or found.total() >= _FEWEST_AMOUNTS)
    if are_amounts and 1 < len(found) <= _MOST_UNITS:
        usual, other = (np.equal(units, unit) for unit, _ in found.most_common(2))
        raise Problem(
            f"{grid.point_at(name, cells.by_row(other, False))} is not in the unit of "
            f"{quoted(cells.texts[usual.argmax()])}; write the column in one unit, or add drop = [{quoted(name)}], "
            f"or nominal = [{quoted(name)}] if these are categories"
        )


def _split_unit(text: str) -> tuple[str, str]:
    parts = _WITH_UNIT.fullmatch(text)
    if parts and (parts[1] or parts[3]) and is_number(parts[2]) and not is_number(text):
        return parts[2], parts[1] + (parts[3] or "")
    return text, ""
