"""Which of a dataset's values a written report may name.

It may not name the values of ids, names and text columns, nor a category that fewer than five patients have.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foldgap.component.dataset import Dataset, Identifier
from foldgap.component.table import Column, Floats, Ints, Table, numbered_by_appearance
from foldgap.registry import Registry

FEWEST_PATIENTS = 5
FEWEST_TEXTS = 20
"""A column with this many values, and more than one for every two patients, is free text."""
OTHER = "other"


def with_identifiers(data: Dataset, registry: Registry) -> Dataset:
    """Unless every plugin that looks for identifiers has answered, they stay unknown and all values are private."""
    replies = registry.replies("foldgap_identifiers", dataset=data)
    names = {column.name for column in data.table.columns}
    answered = []
    for source, reply in replies:
        with registry.guard(source, "the hook foldgap_identifiers"):
            if not all(isinstance(each, Identifier) and each.column in names for each in reply or ()):
                raise TypeError("it should give a foldgap.Identifier for each feature that it means")
            answered += [] if reply is None else [reply]
    is_known = replies and len(answered) == len(replies)
    return replace(data, identifiers=tuple(each for reply in answered for each in reply) if is_known else None)


class Privacy:
    def __init__(self, data: Dataset) -> None:
        self._data, self._table = data, data.table
        every_column = (Identifier(column.name) for column in data.table.columns)
        self._identifiers = tuple(every_column) if data.identifiers is None else data.identifiers
        self._identifying = {each.column for each in self._identifiers}

    @cached_property
    def ids(self) -> frozenset[str]:
        """The features that are ids, also where the suite keeps them."""
        return frozenset(each.column for each in self._identifiers if each.kind != "name")

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The classes as reports call them. Two are always named: they are the question, not a fact about someone."""
        names = self._table.classes
        if len(names) == 2:
            return names
        # Without the identifiers, many rows may still be one patient's.
        is_rare = (self._patients_by(self._table.y, len(names)) < FEWEST_PATIENTS) | (self._data.identifiers is None)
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
        is_text = values >= FEWEST_TEXTS and values > patients.sum() / 2
        return (patients < FEWEST_PATIENTS) | (is_text or column.name in self._identifying)

    def _patients_by(self, cells: Floats | Ints, values: int) -> Ints:
        known = ~np.isnan(cells)
        codes = cells[known].astype(np.int64)
        if self._patients is not None:
            codes = np.unique(self._patients[known].astype(np.int64) * values + codes) % values
        return np.bincount(codes, minlength=values)

    @cached_property
    def _patients(self) -> Ints | None:
        """Each row's patient, by a feature that identifies patients or else the suite's id. None if no id repeats."""
        table, patients = self._table, self._table.groups
        for each in self._identifiers:
            if each.kind == "patient":
                ids = table.X[:, [column.name for column in table.columns].index(each.column)]
                patients = numbered_by_appearance(np.where(np.isnan(ids), np.nanmin(ids) - 1 - patients, ids))
        return None if len(np.unique(patients)) == len(table) else patients
