"""Columns that name a row or a patient, and ids that repeat."""

import re
from typing import NamedTuple

import numpy as np

from foldgap import Column, Dataset, Finding, Floats, Ints, toml_value
from foldgap_builtin.audit.association import cross_table, dependence, rank_lean
from foldgap_builtin.audit.consequences import SAME_PATIENT
from foldgap_builtin.audit.hidden_ids import MOST_ROWS_OF_A_PATIENT, as_id, patient_part, rows_apart
from foldgap_builtin.audit.vocabulary import ID, PERSON_ID, RECORD, names_id, names_patient, words_of

FEWEST_VALUES = 20
"""With fewer, only a name can show that a column is an id."""
MANY_VALUES = 1000
SIGNIFICANT = 4.0
_HEAD = 2000
_GENE = re.compile(r"P?ID\d")


class _Id(NamedTuple):
    name: str
    texts: tuple[str, ...] | None
    sign: str
    """What shows that it is an id."""
    values: Floats
    distinct: int
    is_patient: bool
    """Whether rows with equal values belong together. Those of a counter that restarts do not."""


def id_columns(dataset: Dataset) -> list[Finding]:
    table = dataset.table
    found = [
        _as_id(table.columns[place], np.ascontiguousarray(table.X[:, place]), table.y)
        for place in _candidates(dataset)
        if table.columns[place].name not in dataset.kept
    ]
    ids = [each for each in found if each]
    # Prefer the id with the fewest values, which keeps the most rows together; then one named after the patient.
    patients = [each for each in ids if each.is_patient and rows_apart(each.values, table.groups)]
    for each in [] if patients else ids:
        if each.texts and (part := patient_part(each.texts, each.values, table)):
            others = (_finding(other, dataset, as_patient=False) for other in ids if other is not each)
            return [part.finding(each.name, dataset, (each.name,)), *others]
    if not patients and dataset.id_column is None:
        # A row without an id is left out, which is too high a price for an id that groups nothing.
        patients = [each for each in ids if names_patient(words_of(each.name)) and not np.isnan(each.values).any()]
    chosen = min(patients, key=lambda each: (each.distinct, not PERSON_ID.any_in(words_of(each.name))), default=None)
    return [_finding(each, dataset, as_patient=each is chosen) for each in ids]


def _candidates(dataset: Dataset) -> Ints:
    """Columns of whole numbers, text or even steps. The first rows rule out the rest cheaply."""
    head = dataset.table.X[:_HEAD]
    is_whole = ~(np.abs(head - np.round(head)) > 0).any(axis=0)
    steps = np.diff(head[:FEWEST_VALUES], axis=0)
    is_even = (steps[0] != 0) & np.isclose(steps, steps[0], rtol=1e-3, atol=0).all(axis=0)
    spans = np.fmax.reduce(dataset.table.X, axis=0) - np.fmin.reduce(dataset.table.X, axis=0)
    has_room = spans + 1 >= max(FEWEST_VALUES, len(dataset.table) / MOST_ROWS_OF_A_PATIENT)
    is_named = np.array([names_id(words_of(column.name)) for column in dataset.table.columns], dtype=bool)
    return np.flatnonzero(is_named | is_even | (is_whole & has_room))


def _as_id(column: Column, values: Floats, y: Ints) -> _Id | None:
    known = ~np.isnan(values)
    cells = values[known]
    levels, counts = np.unique(cells, return_counts=True)
    rows, distinct = len(cells), len(levels)
    if distinct < 2:
        return None
    words = words_of(column.name)
    is_whole = bool((levels == np.round(levels)).all())
    tally = f"{distinct:,} values in {rows:,} rows"

    def found(sign: str, *, is_patient: bool) -> _Id:
        return _Id(column.name, column.values, sign, values, distinct, is_patient)

    if names_id(words) and is_whole and "of" not in words and not _GENE.fullmatch(column.name):
        if names_patient(words):
            needed = min(FEWEST_VALUES / 2, rows / 2)
        elif ID.any_in(words) or (RECORD.any_in(words) and (len(words) > 1 or column.nominal)):
            needed = max(min(FEWEST_VALUES, 0.9 * rows), rows / 10)
        else:
            needed = 0.9 * rows
        if distinct >= needed:
            return found(f"is named like an id, and has {tally}", is_patient=True)
    if distinct < FEWEST_VALUES:
        return None
    if column.nominal and (distinct > rows / 2 or (distinct > MANY_VALUES and distinct >= rows / FEWEST_VALUES)):
        return found(f"is text with {tally}", is_patient=_keeps_its_class(cells, y[known]))
    if not column.nominal and (sign := _numbering(cells, levels, y[known], is_whole=is_whole)):
        return found(sign, is_patient=False)
    is_code = column.nominal or (is_whole and np.mean(np.diff(levels) == 1) >= 0.8)
    if is_code and rows <= MOST_ROWS_OF_A_PATIENT * distinct and _keeps_its_class(cells, y[known]):
        # A score that the classes were cut from also keeps its class, but changes it at only a few values.
        changes = np.count_nonzero(np.diff(cross_table(cells, y[known]).argmax(axis=1)))
        # So does the id of a file that is ordered by class; but patients have more even counts than chance gives.
        if column.nominal or changes > 2 * y.max() + 2 or counts.var() <= counts.mean() / 2:
            return found(f"has {tally}, and rows with the same value have the same class", is_patient=True)
    return None


def _numbering(cells: Floats, levels: Floats, y: Ints, *, is_whole: bool) -> str | None:
    steps = np.diff(cells)
    if np.mean(steps == 1) >= 0.9 or (steps[0] != 0 and np.allclose(steps, steps[0], rtol=1e-3, atol=0)):
        return "counts the rows"
    if not is_whole or len(levels) < len(cells):
        return None
    # Measurements that lie this close together would also tie, about half as often as they differ by one.
    if np.count_nonzero(np.diff(levels) == 1) >= FEWEST_VALUES - 1:
        return "gives every row its own serial number"
    if (steps > 0).all() and abs(rank_lean(cells, y == y[0])[1]) >= SIGNIFICANT:
        return "rises with every row of a file that is ordered by class"
    return None


def _keeps_its_class(cells: Floats, y: Ints) -> bool:
    """Whether rows that share a value all but always share their class, which chance would not bring about."""
    counts = cross_table(cells, y)
    counts = counts[counts.sum(axis=1) > 1]
    repeats = counts.sum() - len(counts)
    if repeats < FEWEST_VALUES:
        return False
    strays = counts.sum() - counts.max(axis=1).sum()
    outside_largest_class = counts.sum() - counts.sum(axis=0).max()
    return bool(strays <= 0.02 * outside_largest_class and dependence(counts) >= SIGNIFICANT)


def _finding(found: _Id, dataset: Dataset, *, as_patient: bool) -> Finding:
    table = dataset.table
    kind = "id"
    evidence = f"{toml_value(found.name)} {found.sign}"
    consequence = "As a feature, it would let a learner score by where a row stands in the file or the register."
    if as_patient and (shared := rows_apart(found.values, table.groups)):
        kind, consequence = "repeated_ids", SAME_PATIENT
        evidence += f"; {shared:,} rows share theirs with another"
    elif np.count_nonzero(np.diff(table.y)) < np.count_nonzero(table.class_counts):
        evidence += ", and the file is sorted by class"
    return Finding(
        evidence,
        consequence,
        stops=True,
        columns=(found.name,),
        settings=as_id(found.name, dataset) if as_patient else {},
        harmless_if="it is a real feature",
        kind=kind,
    )
