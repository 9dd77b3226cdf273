"""Rows with more decimals than were ever measured.

Interpolation leaves this trace even where it leaves no straight line: in a file with few numeric columns, or
where each column was given a random fraction of its own.
"""

import numpy as np

from foldgap import Finding, Floats, Ints, Table, toml_value
from foldgap_builtin.audit.association import binomial_surprise, sample_of
from foldgap_builtin.audit.consequences import oversampled

MOST_DECIMALS = 5
FEWEST_COLUMNS = 2
LEAST_SHARE = 0.05
SURPRISE = 15.0
SAMPLE_ROWS = 2000
MOST_COLUMNS = 200


def overprecise_rows(table: Table) -> list[Finding]:
    table = sample_of(table, SAMPLE_ROWS)
    X = table.X[:, np.flatnonzero(~table.nominal)[:MOST_COLUMNS]]
    if X.shape[1] < FEWEST_COLUMNS:
        return []
    decimals = _decimals(X)
    counts = table.class_counts
    large = np.flatnonzero(counts >= counts.max() / 3)
    untouched = min(large, key=lambda label: decimals[table.y == label].mean())
    measured = X[table.y == untouched]
    varies = np.fmax.reduce(measured, axis=0) > np.fmin.reduce(measured, axis=0)
    is_finer = (decimals > decimals[table.y == untouched].max(axis=0)) & varies
    # With a fixed number of significant digits, it is only that smaller values have more decimals.
    is_finer &= np.abs(X) >= np.where(np.abs(measured) > 0, np.abs(measured), np.inf).min(axis=0)
    # A mean that fills gaps is finer too, but it is one value many times over.
    for place in np.flatnonzero(is_finer.any(axis=0)):
        finer = X[is_finer[:, place], place]
        is_finer[:, place] &= len(np.unique(finer)) >= min(10, max(3, len(finer) / 2))
    finer_columns = is_finer.sum(axis=1)

    for label in np.flatnonzero(counts):
        in_class = finer_columns[table.y == label]
        made = int((in_class >= FEWEST_COLUMNS).sum())
        has_originals = (in_class == 0).sum() >= 3
        surprise = binomial_surprise(made, len(in_class), 1 / (counts[untouched] + 1))
        if has_originals and made >= LEAST_SHARE * len(in_class) and surprise >= SURPRISE:
            evidence = (
                f"{made:,} of {len(in_class):,} rows tried in {toml_value(table.classes[label])} have, in several "
                f"columns, more decimals than any row of {toml_value(table.classes[untouched])}, as SMOTE's rows do"
            )
            return [oversampled(evidence)]
    return []


def _decimals(X: Floats) -> Ints:
    """How many decimals each cell needs, up to one more than the most that count. A missing cell needs none."""
    needed = np.zeros(X.shape, dtype=np.int8)
    for places in range(MOST_DECIMALS + 1):
        needed += np.abs(X - X.round(places)) > 2e-7 * np.abs(X)
    return needed
