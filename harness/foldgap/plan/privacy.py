"""Which of a dataset's values a written report may name.

It may not name the values of ids, names and text columns, nor a category that fewer than five patients have.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foldgap.component.dataset import Dataset
from foldgap.component.table import Column, Floats, Ints, Table, numbered_by_appearance
from foldgap.plan.audit import FEWEST_ROWS, Finding
from foldgap.plan.audit.ids import FEWEST_VALUES, id_columns
from foldgap.plan.audit.vocabulary import ID, PERSON, Terms, words_of

FEWEST_PATIENTS = 5
OTHER = "other"
_NAME = Terms(
    "names? surnames? forenames? (first|last|full)name initials",
    "vorname nachname nom prenom nombre apellidos? nome cognome",
    ID.pattern,
)
_WHOSE = Terms(_NAME.pattern, PERSON.pattern, "first last given family full middle maiden of the s")


class Privacy:
    def __init__(self, data: Dataset) -> None:
        self._data, self._table = data, data.table

    @cached_property
    def ids(self) -> frozenset[str]:
        """The features that are ids, also where the suite keeps them."""
        return frozenset(name for finding in self._id_findings for name in finding.columns)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The classes as reports call them. Two are always named: they are the question, not a fact about someone."""
        names = self._table.classes
        if len(names) == 2:
            return names
        is_rare = self._patients_by(self._table.y, len(names)) < FEWEST_PATIENTS
        stand_ins = (name for number in range(1, 2 * len(names)) if (name := f"{OTHER} {number}") not in names)
        return tuple(next(stand_ins) if rare else name for name, rare in zip(names, is_rare, strict=True))

    def pooled(self) -> Table:
        """The table with those classes, and with each column's private values joined into one."""
        X = self._table.X.copy() if self._table.nominal.any() else self._table.X
        columns = list(self._table.columns)
        for place, column in enumerate(columns):
            if column.values and (private := self._is_private(place)).any():
                named = [value for value, hidden in zip(column.values, private, strict=True) if not hidden]
                other = f"{OTHER} (rare)" if OTHER in map(str.casefold, named) else OTHER
                codes = np.where(private, len(named), np.cumsum(~private) - 1)
                known = ~np.isnan(X[:, place])
                X[known, place] = codes[X[known, place].astype(np.intp)]
                columns[place] = Column(column.name, (*named, other))
        return replace(self._table.with_features(X, columns), classes=self.classes)

    def private_values(self) -> list[tuple[str, str]]:
        """Each with its column's name, or with none if it is not in the table."""
        found = [
            (column.name, column.values[at])
            for place, column in enumerate(self._table.columns)
            if column.values
            for at in np.flatnonzero(self._is_private(place))
        ]
        private = {value for _, value in found}
        found += [("", text) for text, value in self._data.spellings.items() if value in private]
        return found + [("", text) for text, patients in self._data.blanked.items() if patients < FEWEST_PATIENTS]

    def _is_private(self, place: int) -> NDArray[np.bool_]:
        column = self._table.columns[place]
        patients = self._patients_by(self._table.X[:, place], len(column.values or ()))
        values = np.count_nonzero(patients)
        is_text = values >= FEWEST_VALUES and values > patients.sum() / 2
        return (patients < FEWEST_PATIENTS) | (is_text or _holds_names(column) or column.name in self.ids)

    def _patients_by(self, cells: Floats | Ints, values: int) -> Ints:
        known = ~np.isnan(cells)
        codes = cells[known].astype(np.int64)
        if self._patients is not None:
            codes = np.unique(self._patients[known].astype(np.int64) * values + codes) % values
        return np.bincount(codes, minlength=values)

    @cached_property
    def _patients(self) -> Ints | None:
        """Each row's patient, by the id that the audit would ask for or else the suite's. None if no id repeats."""
        table, patients = self._table, self._table.groups
        for finding in self._id_findings:
            if finding.kind == "repeated_ids":
                ids = table.X[:, [column.name for column in table.columns].index(finding.columns[0])]
                patients = numbered_by_appearance(np.where(np.isnan(ids), np.nanmin(ids) - 1 - patients, ids))
        return None if len(np.unique(patients)) == len(table) else patients

    @cached_property
    def _id_findings(self) -> list[Finding]:
        data = self._data
        return id_columns(replace(data, kept=())) if data.audit and len(data.table) >= FEWEST_ROWS else []


def _holds_names(column: Column) -> bool:
    """Such as "surname" or "patient name", but not "drug name". With many visits, names repeat as categories do."""
    words = words_of(column.name)
    return _NAME.any_in(words) and _WHOSE.all_of(words)
