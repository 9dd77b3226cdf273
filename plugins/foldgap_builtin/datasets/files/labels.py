"""The classes, their order, and which one is positive."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foldgap import Ints, PositiveUnknown, Problem, suggest
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.categories import categories
from foldgap_builtin.datasets.files.cell_text import NO_LABEL, key, key_of, quoted, spell
from foldgap_builtin.datasets.files.cells import Cells
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import Roles, Value
from foldgap_builtin.datasets.files.remarks import Remarks

_PLAIN_PAIRS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"), ("negative", "positive"))
_MOST_LISTED = 8
_FEW_CLASSES = 20


class Labels(NamedTuple):
    y: Ints
    classes: tuple[str, ...]
    positive: int | None


def with_labels_only(grid: Grid, target: str, roles: Roles) -> Grid:
    """Drops unlabelled rows. NA counts as a label only if it is one of just two, or the column is declared nominal."""
    cells = grid.columns[target]
    if not (cells.declared or target in roles.nominal):
        known = cells.blanking(NO_LABEL)
        if len(set(known.spelt().keys)) > 1:
            cells = known
    return grid.with_columns({target: cells}).without({"no label": cells.empty})


def read_labels(grid: Grid, target: str, cells: Cells, roles: Roles, remarks: Remarks) -> Labels:
    """Without a declared order, the negative class precedes the positive one, and more classes come as they appear."""
    found = categories(cells, match_case=target in roles.match_case, first_file=grid.first_file_rows)
    remarks.add_spellings(target, found)
    values, codes = found.values, found.codes
    used = np.flatnonzero(np.bincount(codes, minlength=len(values)))
    if len(used) < 2:
        message = (
            f"every row has the label {quoted(values[used[0]])} in column {quoted(target)}; two classes are needed"
        )
        raise Problem(message, parameter="target")
    if len(values) > limits.CLASSES or len(used) > max(_FEW_CLASSES, len(codes) / 2):
        raise Problem(
            f"column {quoted(target)} has {len(values):,} different values in {len(codes):,} rows; "
            f"the target must be a column of classes (at most {limits.CLASSES}), not a measurement or an id",
            parameter="target",
        )
    if len(values) > 2 and roles.positive is not None and len(used) == 2:
        in_use = Cells.of_categories([values[at] for at in used], np.searchsorted(used, codes))
        return read_labels(grid, target, in_use, roles, remarks)
    positive = _positive(grid, target, values, codes, roles.positive)
    if cells.declared:
        return Labels(codes, values, positive)
    order = np.argsort(np.unique(codes, return_index=True)[1]) if positive is None else [1 - positive, positive]
    return Labels(np.argsort(order)[codes], tuple(values[place] for place in order), None if positive is None else 1)


def _positive(grid: Grid, target: str, values: Sequence[str], codes: Ints, wanted: Value | None) -> int | None:
    keys = [key(value) for value in values]
    plain = next((keys.index(yes) for no, yes in _PLAIN_PAIRS if sorted(keys) == [no, yes]), None)
    if wanted is None:
        if len(values) > 2 or plain is not None:
            return plain
        first, second = map(quoted, values)
        place, reason = _likeliest_positive(values, codes, grid.columns[target].declared)
        raise PositiveUnknown(
            f"say which label of {quoted(target)} is the one to detect: positive = {first} or positive = {second}",
            guess=values[place],
            why=f"Chosen because {reason}; check it. It decides which class recall and precision are about.",
        )
    if isinstance(wanted, bool) and plain is not None:
        return plain if wanted else 1 - plain
    if key_of(wanted) not in keys:
        advice = suggest(spell(wanted), values)
        labels = "" if advice.startswith("choose") else f" (its labels are {_listing(values, codes)})"
        message = f"column {quoted(target)} has no label {quoted(spell(wanted))}{labels}; {advice}"
        raise Problem(message, parameter="positive")
    if len(values) > 2:
        counts = np.bincount(codes, minlength=len(values))
        rarest = int(np.where(counts > 0, counts, len(codes)).argmin())
        raise Problem(
            f"a positive class needs two classes, but column {quoted(target)} has {len(values)}: "
            f"{_listing(values, codes)}; remove positive to use them all, or correct or recode the rarest "
            f"({grid.where(int((codes == rarest).argmax()))}), or leave it out with "
            f"missing = {{ {quoted(target)} = [{quoted(values[rarest])}] }}",
            parameter="positive",
        )
    return values.index(spell(wanted)) if spell(wanted) in values else keys.index(key_of(wanted))


def _likeliest_positive(values: Sequence[str], codes: Ints, is_declared: bool) -> tuple[int, str]:
    from foldgap_builtin.audit.vocabulary import bad_outcome

    if (place := bad_outcome(values)) is not None:
        return place, "it reads as the bad outcome"
    if all(re.fullmatch(r"-?\d+", each) for each in values):
        return int(int(values[1]) > int(values[0])), "it is the higher code"
    first, second = np.bincount(codes)
    return int(second < first if is_declared else second <= first), "it is the rarer class"


def _listing(values: Sequence[str], codes: Ints) -> str:
    counts = np.bincount(codes, minlength=len(values))
    listed = [f"{quoted(values[at])} x {counts[at]:,}" for at in np.argsort(-counts, kind="stable")[:_MOST_LISTED]]
    return ", ".join(listed) + (", ..." if len(values) > _MOST_LISTED else "")
