"""Cells that stand for something else: those that the suite recodes or calls missing, and the file's sign for a gap."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from foldgap import Problem, suggest
from foldgap_builtin.datasets.files.categories import categories, identities
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, key, quoted, spell
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.numbers import is_word
from foldgap_builtin.datasets.files.options import EVERY_COLUMN, Roles, Value, listed
from foldgap_builtin.datasets.files.remarks import Remarks

_GAP_KEYS = NO_LABEL | {"."}
_LONGEST_GAP = 4


def recoded(grid: Grid, roles: Roles) -> Grid:
    """All of a column's values change at once, so that two can be swapped."""
    changed = {}
    for name, replacements in roles.recode.items():
        written = changed[name] = grid.columns[name]
        for old, new in replacements.items():
            if not (rows := written.holds([old])).any():
                advice = suggest(old, categories(written).values)
                raise Problem(f"column {quoted(name)} has no value {quoted(old)}; {advice}", parameter="recode")
            changed[name] = changed[name].replacing(rows, spell(new))
    return grid.with_columns(changed)


def missing_in(name: str, roles: Roles) -> Sequence[Value]:
    """The values that the suite calls missing in this column."""
    if isinstance(roles.missing, Mapping):
        return [*listed(roles.missing.get(EVERY_COLUMN, [])), *listed(roles.missing.get(name, []))]
    return roles.missing


def with_missing(grid: Grid, roles: Roles) -> Grid:
    return grid.with_columns(
        {name: cells.blanking(values) for name, cells in grid.columns.items() if (values := missing_in(name, roles))}
    )


def patients_with_missing(grid: Grid, roles: Roles) -> dict[str, int]:
    """For each text that the suite calls missing or recodes, the most patients that have it in one column."""
    found: dict[str, int] = {}
    for name, cells in grid.columns.items():
        values = (*missing_in(name, roles), *roles.recode.get(name, ()))
        for text in (each for each in values if isinstance(each, str) and cells.texts):
            if (rows := cells.holds([text])).any():
                places = np.flatnonzero(rows)
                patients = np.unique(identities(grid.columns[roles.id].take(places))) if roles.id else places
                found[text] = max(found.get(text, 0), len(patients))
    return found


def gap_signs(grid: Grid) -> list[str]:
    """`NA` can be a category, but not in a file that writes it for a missing number, as R does."""
    found = ((signs, cells) for cells in grid.columns.values() if (signs := _gap_signs(cells)))
    return sorted({sign for signs, cells in found if _holds_only_numbers(cells) for sign in signs})


def with_gaps(grid: Grid, signs: Sequence[str], names: Sequence[str], roles: Roles, remarks: Remarks) -> Grid:
    """Blanks the file's signs for a gap in those of these columns that hold categories."""
    for sign in signs:
        having = {name: cells for name in names if not (cells := grid.columns[name]).declared and sign in cells.texts}
        rows = {
            name: cells.spelling(sign)
            for name, cells in having.items()
            if name in (*roles.nominal, roles.site) or is_word(cells).any()
        }
        if rows:
            remarks.add_gaps(sign, list(rows), sum(int(each.sum()) for each in rows.values()))
            grid = grid.with_columns({name: having[name].replacing(each, "") for name, each in rows.items()})
    return grid


def with_id_from_pattern(grid: Grid, roles: Roles) -> Grid:
    if roles.id is None or roles.id_pattern is None:
        return grid
    try:
        pattern = re.compile(roles.id_pattern)
    except re.error as error:
        raise Problem(f"the pattern is no regular expression: {error}", parameter="id") from None
    name, cells = roles.id, grid.columns[roles.id].spelt().blanking(NO_LABEL)
    parts = {text: found[min(1, pattern.groups)] if (found := pattern.search(text)) else "" for text in cells.texts}
    if (rows := cells.by_row([not part for part in parts.values()], False)).any():
        problem = f"{grid.point_at(name, rows)} has no part that matches {quoted(roles.id_pattern)}"
        raise Problem(
            f"{problem}; widen the pattern, or list the value in missing to leave its row out", parameter="id"
        )
    return grid.with_columns({name: cells.rewritten(parts.__getitem__)})


def _gap_signs(cells: Cells) -> set[str]:
    if cells.declared:
        return set()
    return {text for text in cells.texts if len(text) <= _LONGEST_GAP and key(text) in _GAP_KEYS} | cells.gap_signs


def _holds_only_numbers(cells: Cells) -> bool:
    has_numbers = not (np.isnan(np.fmax(*cells.readings)).all() and np.isnan(cells.numbers).all())
    return has_numbers and not is_word(cells).any()
