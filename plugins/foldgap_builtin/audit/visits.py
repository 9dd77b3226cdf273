"""Visits of one patient in a file without an id: they share an exact measurement, or the columns that do not change.

Rows that share a value may also be alike by nature. But then rows with the next value are about as alike.
"""

import math
from collections.abc import Iterator

import numpy as np

from foldgap import Finding, Floats, Ints, Table, toml_value
from foldgap_builtin.audit.association import binomial_surprise, distinct_values, sample_of
from foldgap_builtin.audit.hidden_ids import MOST_ROWS_OF_A_PATIENT

FEWEST_PATIENTS = 20
MOST_DISAGREEMENT = 0.5
"""How often rows that tie may differ in class, as a share of how often rows with neighbouring values do."""
SURPRISE = 12.0
IN_RUNS = 0.4
"""In a file that is ordered by patient, an unchanging column equals the row above at least this often."""
UNCHANGING = 0.95
FEWEST_UNCHANGING = 3
SAMPLE_ROWS = 4000
MOST_QUOTED = 6
_RECOGNISED = "A learner would recognise a patient whose other visits it was trained on."


def unnamed_visits(table: Table) -> list[Finding]:
    if not table.columns or table.groups.max() < 2 * FEWEST_PATIENTS:
        return []
    # One row of each known patient, as their rows and copies would tie too.
    single = (
        table if len(table) == table.groups.max() + 1 else table.take(np.unique(table.groups, return_index=True)[1])
    )
    for places in (*_unchanging_columns(single), *_exact_columns(single)):
        patients = _numbered(table.X[:, places])
        sizes = np.bincount(patients)
        if np.count_nonzero(sizes > 1) >= FEWEST_PATIENTS:
            names = [toml_value(table.columns[place].name) for place in places]
            shared = ", ".join(names[:MOST_QUOTED]) + f" and {len(names) - MOST_QUOTED} more" * (
                len(names) > MOST_QUOTED
            )
            evidence = (
                f"{sizes[sizes > 1].sum():,} of {len(table):,} rows form {np.count_nonzero(sizes > 1):,} groups that "
                f"have the same {shared} and tend to share their class, as a patient's visits do"
            )
            harmless_if = "they are different patients"
            return [Finding(evidence, _RECOGNISED, harmless_if=harmless_if, kind="visits", together=patients)]
    return []


def _exact_columns(table: Table) -> Iterator[Ints]:
    """Of those with fractions, such as an age in days over 365. Whole numbers may be the codes of diagnoses."""
    sample = sample_of(table, SAMPLE_ROWS)
    distinct, known = distinct_values(sample.X), (~np.isnan(sample.X)).sum(axis=0)
    has_ties = (distinct >= FEWEST_PATIENTS) & (known - distinct >= FEWEST_PATIENTS)
    places = np.flatnonzero(has_ties & (sample.X % 1 > 0).any(axis=0))
    surprises = [_surprise(sample.X[:, [place]], sample.y) for place in places]
    if surprises and max(surprises) >= SURPRISE + math.log(len(places)):
        yield places[[np.argmax(surprises)]]


def _unchanging_columns(table: Table) -> Iterator[Ints]:
    """Those that repeat from row to row whenever the finest such column does."""
    X = table.X[:SAMPLE_ROWS]
    repeats, distinct = (X[1:] == X[:-1]) | (np.isnan(X[1:]) & np.isnan(X[:-1])), distinct_values(X)
    distinct[(X[1:] == X[:-1]).mean(axis=0) < IN_RUNS] = 0
    if distinct[finest := distinct.argmax()] >= FEWEST_PATIENTS:
        places = np.flatnonzero((repeats[repeats[:, finest]].mean(axis=0) >= UNCHANGING) & (distinct > 1))
        places = places[np.argsort(distinct[places], kind="stable")]
        if len(places) >= FEWEST_UNCHANGING and _surprise(X[:, places], table.y[: len(X)]) >= SURPRISE:
            yield places[::-1]


def _numbered(cells: Floats) -> Ints:
    """Equal numbers for equal rows. One without any value, or with that of a crowd, stands alone."""
    numbers = np.unique(np.nan_to_num(cells, nan=np.inf), axis=0, return_inverse=True)[1].ravel()
    is_alone = np.isnan(cells).all(axis=1) | (np.bincount(numbers)[numbers] > MOST_ROWS_OF_A_PATIENT)
    return np.where(is_alone, len(cells) + np.arange(len(cells)), numbers)


def _surprise(cells: Floats, y: Ints) -> float:
    """That rows which tie agree in class so much more often than the rows next to them in sorted order."""
    mixed = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(cells).all(axis=1)))
    order = mixed[np.lexsort(cells[mixed].T[::-1])]
    ordered = np.nan_to_num(cells[order], nan=np.inf)
    ties, differ = (ordered[1:] == ordered[:-1]).all(axis=1), np.diff(y[order]) != 0
    runs = np.cumsum(~ties)
    sizes = np.bincount(runs, ties) + 1
    is_small = sizes[runs] <= MOST_ROWS_OF_A_PATIENT
    # Only the steps to a value that has ties, as classes may mix more in other parts of a column's range.
    within, between = differ[ties & is_small], differ[~ties & is_small & (sizes[runs] > 1)]
    if len(between) < FEWEST_PATIENTS or within.mean() >= MOST_DISAGREEMENT * between.mean():
        return 0.0
    pooled = (within.sum() + between.sum()) / (len(within) + len(between))
    agreeing = binomial_surprise(int((~within).sum()), len(within), 1 - pooled)
    return agreeing + binomial_surprise(int(between.sum()), len(between), pooled)
