"""Visits of one patient in a file without an id: they share an exact measurement, or the columns that do not change.

Rows that share a value may also be alike by nature. But then rows with the next value are about as alike.
"""

import math
from collections.abc import Iterator

import numpy as np

from foldgap import Finding, Floats, Ints, Table, nearest_rows, toml_value
from foldgap_builtin.audit.association import binomial_surprise, distinct_values, first_rows, ranks, sample_of
from foldgap_builtin.audit.hidden_ids import MOST_ROWS_OF_A_PATIENT
from foldgap_builtin.audit.repeats import copy_numbers, row_keys

FEWEST_PATIENTS = 20
MOST_DISAGREEMENT = 0.5
"""How often rows that tie may differ in class, as a share of how often rows with neighbouring values do."""
LEAST_GAIN = 0.3
"""And how much less often, as a share of how often any two rows differ."""
SURPRISE = 8.0
UNUSUAL = 0.25
"""The share of rows that must be copies in the unchanging columns, and so too unusual to coincide."""
PROBES, MOST_COLUMNS, MOST_GROUPS = 100, 100, 400
UNCHANGING = 0.95
FEWEST_UNCHANGING = 2
SAMPLE_ROWS = 4000
MOST_QUOTED = 6
_RECOGNISED = "A learner would recognise a patient whose other visits it was trained on."


def unnamed_visits(table: Table) -> list[Finding]:
    if not table.columns or table.groups.max() < 2 * FEWEST_PATIENTS:
        return []
    single = first_rows(table)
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
    """Those in which rows all but always equal their best match, if chance would seldom give such rows."""
    head = table.take(np.arange(min(len(table), SAMPLE_ROWS)))
    distinct = distinct_values(head.X)
    tied = np.flatnonzero((distinct > 1) & (len(head) - distinct >= FEWEST_PATIENTS))[:MOST_COLUMNS]
    if len(tied) < FEWEST_UNCHANGING:
        return
    codes = np.array([np.unique(head.X[:, place], return_inverse=True)[1] for place in tied], dtype=np.int16)
    rarity = np.array([-np.log(np.bincount(each)[each] / len(head)) for each in codes], dtype=np.float32)
    probes = np.arange(0, len(head), -(-len(head) // PROBES))
    likeness = np.zeros((len(probes), len(head)), np.float32)
    for own, weights in zip(codes, rarity, strict=True):
        likeness += (own[probes, None] == own) * weights[probes, None]
    likeness[np.arange(len(probes)), probes] = 0
    # Not every patient need have come twice.
    best = np.argsort(-likeness.max(axis=1), kind="stable")[: len(probes) // 2]
    is_steady = (codes[:, probes[best]] == codes[:, likeness[best].argmax(axis=1)]).mean(axis=1) >= UNCHANGING
    places = tied[is_steady][np.argsort(distinct[tied[is_steady]], kind="stable")]
    if len(places) >= FEWEST_UNCHANGING and _surprise(head.X[:, places], head.y) >= SURPRISE:
        copies = copy_numbers(head.select(places))
        if copies is not None and np.mean(np.bincount(copies)[copies] > 1) >= UNUSUAL:
            yield places[::-1]


def _numbered(cells: Floats) -> Ints:
    """Equal numbers for equal rows. One without any value stands alone, as does one of a crowd, such as a filling.

    Several crowds, as a ratio of small counts has, show that the smaller groups coincide too.
    """
    _, numbers, sizes = np.unique(row_keys(cells), return_inverse=True, return_counts=True)
    is_empty, is_in_crowd = np.isnan(cells).all(axis=1), sizes[numbers] > MOST_ROWS_OF_A_PATIENT
    is_alone = is_empty | is_in_crowd | (len(np.unique(numbers[is_in_crowd & ~is_empty])) > 1)
    return np.where(is_alone, len(cells) + np.arange(len(cells)), numbers)


def _surprise(cells: Floats, y: Ints) -> float:
    """That rows which tie agree in class so much more often than they do with the nearest row that differs."""
    mixed = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(cells).all(axis=1)))
    order = mixed[np.lexsort(cells[mixed].T)]
    cells, y = np.nan_to_num(cells[order], nan=np.inf), y[order]
    starts = np.flatnonzero(np.append(True, (cells[1:] != cells[:-1]).any(axis=1)))
    sizes = np.diff(starts, append=len(cells))
    groups = np.flatnonzero((sizes > 1) & (sizes <= MOST_ROWS_OF_A_PATIENT))
    if len(groups) < FEWEST_PATIENTS:
        return 0.0
    if cells.shape[1] == 1:
        nearest = np.abs(groups - 1)
    else:
        groups = groups[:: -(-len(groups) // MOST_GROUPS)]
        places = np.column_stack([ranks(each)[starts] for each in cells.T]) - len(cells) / 2
        nearest = nearest_rows(places[groups], places, 2)[:, 1]
    within, between = (int(np.sum(y[starts[groups]] != y[rows])) for rows in (starts[groups] + 1, starts[nearest]))
    by_chance = len(groups) * (1 - np.square(np.bincount(y) / len(y)).sum())
    if within >= MOST_DISAGREEMENT * between or between - within < LEAST_GAIN * by_chance:
        return 0.0
    return binomial_surprise(between, within + between, 0.5)
