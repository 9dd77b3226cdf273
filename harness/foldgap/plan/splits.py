"""Running a validator so that no patient is on both sides of a split, whatever the validator knows of ids."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from foldgap.component.errors import Problem
from foldgap.component.protocols import Split
from foldgap.component.seeds import seed_for
from foldgap.component.spec import Spec
from foldgap.component.table import Ints, Table, numbered_by_appearance
from foldgap.isolation.imports import as_plugin
from foldgap.plan.factories import build

_WHERE_TO_NAME = {"site": 'site = "COLUMN"', "time": 'time = "COLUMN"', "external": 'test = "FILE"'}


class Splits:
    """One repeat's splits. Training rows that are just "the rest" are not kept: leave-one-out would need n² of them."""

    def __init__(self, validator: Spec, table: Table, repeat: int, *seed_content: object) -> None:
        self._rows = len(table)
        with as_plugin(validator.source):
            self._hold(_splits_of(validator, table, seed_for(validator, repeat, *seed_content)), validator)

    def change(self, function: Callable[[Iterable[Split]], Iterable[Split]] | None, shortcut: Spec) -> None:
        if function:
            self._hold((Split(*map(_places, each)) for each in function(self)), shortcut)

    def _hold(self, splits: Iterable[Split], maker: Spec) -> None:
        held: list[tuple[Ints | None, Ints]] = []
        for train, test in splits:
            if not len(train) or not len(test):
                raise Problem(f"{maker.label} leaves a fold without {'test' if len(train) else 'training'} rows")
            is_the_rest = len(train) + len(test) == self._rows and np.array_equal(train, self._rest(test))
            held.append((None if is_the_rest else train, test))
        if not held:
            raise Problem(f"{maker.label} made no splits")
        self._splits = held

    def __len__(self) -> int:
        return len(self._splits)

    def __getitem__(self, fold: int) -> Split:
        train, test = self._splits[fold]
        return Split(self._rest(test) if train is None else train, test)

    def __iter__(self) -> Iterator[Split]:
        return map(self.__getitem__, range(len(self)))

    def _rest(self, test: Ints) -> Ints:
        outside = np.ones(self._rows, dtype=bool)
        outside[test] = False
        return np.flatnonzero(outside)


def rows_for(validator: Spec, table: Table) -> Table:
    """The rows that a validator works on: an external test set belongs to its own validator alone."""
    needs = validator.traits.needs
    if needs and needs not in table.side:
        raise Problem(f"{validator.label} splits by {needs}; add {_WHERE_TO_NAME[needs]} to the dataset")
    return table if needs == "external" else table.internal


class Patients:
    """One row for each patient. One with several labels counts under the rarest, to spread that class over folds."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._members: Ints | None = None
        if table.repeats_patients:
            patient = numbered_by_appearance(table.groups)
            self._sizes = np.bincount(patient)
            self._starts = np.cumsum(self._sizes) - self._sizes
            self._members = np.argsort(patient, kind="stable")
            self.table = table.take(np.lexsort((table.class_counts[table.y], patient))[self._starts])

    def rows_of(self, patients: Ints) -> Ints:
        if self._members is None:
            return patients
        sizes = self._sizes[patients]
        within = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        return self._members[np.repeat(self._starts[patients], sizes) + within]


def _splits_of(validator: Spec, table: Table, seed: int) -> Iterator[Split]:
    if validator.traits.needs:
        for train, test in _raw_splits(validator, table, seed):
            if (is_tested := np.isin(table.groups[train], table.groups[test])).all() and len(train):
                raise Problem(
                    f"{validator.label} has nothing to train on, as every training row of a fold belongs to a tested "
                    "patient or copies a test row; test on other patients, or add own_ids = true if only ids clash"
                )
            yield Split(train[~is_tested], test)
        return
    patients = Patients(table)
    for train, test in _raw_splits(validator, patients.table, seed):
        tested = np.zeros(len(patients.table), dtype=bool)
        tested[test] = True
        if tested[train].any():
            raise Problem(f"{validator.label} puts rows on both sides of a split")
        yield Split(patients.rows_of(train), patients.rows_of(test))


def _raw_splits(validator: Spec, table: Table, seed: int) -> Iterator[Split]:
    splitter = build(validator, table, seed)
    # scikit-learn's splitters warn about groups that they do not use.
    ignores_groups = type(splitter).__module__.startswith("sklearn.") and "Group" not in type(splitter).__name__
    for train, test in splitter.split(table.X, table.y, None if ignores_groups else table.groups):
        yield Split(_places(train), _places(test))


def _places(rows: Sequence[int] | Any) -> Ints:
    array = np.asarray(rows)
    return np.flatnonzero(array) if array.dtype == bool else array.astype(np.intp, copy=False)
