"""The one table type that every stage works on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

SYNTHETIC = -1
"""The origin of a row that a sampler made up, and the parent of one whose parents are unknown."""
PATIENT = "patient"
"""The side column that has the true patients, in a table whose `groups` a shortcut has changed."""


@dataclass(frozen=True)
class Column:
    """A feature. A nominal one declares its values, and its cells hold their places in that list."""

    name: str
    values: tuple[str, ...] | None = None

    @property
    def nominal(self) -> bool:
        return self.values is not None


@dataclass(frozen=True, eq=False)
class Table:
    """Features, labels, and where each row came from. Treat its arrays as read-only: they are shared."""

    X: Floats
    """Rows by columns. NaN is missing."""
    y: Ints
    """Places in `classes`."""
    columns: tuple[Column, ...]
    classes: tuple[str, ...]
    positive: int | None
    """The place of the positive class; None with more than two classes."""
    origin: Ints
    """The row of the loaded dataset that each row is, or is a copy of; SYNTHETIC for a made-up row."""
    parents: Ints
    """Rows by 2: the dataset rows that a synthetic row lies between. A real row has its origin twice."""
    groups: Ints
    """Rows with equal numbers are one patient, and stay on one side of every split."""
    side: Mapping[str, Floats] = field(default_factory=dict)
    """Never features: "site" (a code), "time" (sortable) and "external" (0 or 1). NaN for synthetic rows."""

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        *,
        columns: Sequence[Column] | None = None,
        classes: Sequence[str] | None = None,
        positive: int | None = None,
        groups: ArrayLike | None = None,
        side: Mapping[str, Floats] | None = None,
    ) -> Table:
        """A table of original rows. With two classes, the second is positive unless `positive` says otherwise."""
        matrix = np.ascontiguousarray(X, dtype=np.float64)
        labels = np.asarray(y, dtype=np.intp)
        rows = np.arange(len(labels), dtype=np.int32)
        names = tuple(classes or map(str, range(labels.max() + 1)))
        return cls(
            X=matrix,
            y=labels,
            columns=numeric_columns(matrix.shape[1]) if columns is None else tuple(columns),
            classes=names,
            positive=(1 if positive is None else positive) if len(names) == 2 else None,
            origin=rows,
            parents=np.column_stack([rows, rows]),
            groups=rows if groups is None else numbered_by_appearance(groups),
            side=side or {},
        )

    def __len__(self) -> int:
        return len(self.y)

    @property
    def value_counts(self) -> tuple[int, ...]:
        """For each column, how many values it declares: 0 for a numeric one."""
        return tuple(len(column.values or ()) for column in self.columns)

    @property
    def nominal(self) -> NDArray[np.bool_]:
        """Which columns are nominal."""
        return np.array([column.values is not None for column in self.columns], dtype=bool)

    @property
    def external(self) -> NDArray[np.bool_]:
        """Which rows belong to an external test set."""
        return self.side["external"] == 1 if "external" in self.side else np.zeros(len(self), dtype=bool)

    @property
    def internal(self) -> Table:
        """The rows that are split into folds: all but an external test set."""
        return self.take(np.flatnonzero(~self.external)) if self.external.any() else self

    @property
    def repeats_patients(self) -> bool:
        """Whether any patient has several rows."""
        return bool(np.bincount(self.groups).max() > 1)

    @property
    def class_counts(self) -> Ints:
        return np.bincount(self.y, minlength=len(self.classes))

    @property
    def commonest_first(self) -> Ints:
        """The class codes in the order that settles ties: by rows, then by name, and never by which is positive."""
        return np.lexsort((np.array(self.classes), -self.class_counts))

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the content that a fit can see."""
        digest = sha256(repr((self.columns, self.classes, self.positive, self.X.shape, sorted(self.side))).encode())
        for array in (self.X, self.y, self.groups, *(self.side[name] for name in sorted(self.side))):
            digest.update(np.ascontiguousarray(array, dtype=np.float64).data)
        return digest.hexdigest()

    def frozen(self) -> Table:
        """Makes its arrays read-only. Other cells will read them, so a component that writes to them must fail."""
        for array in (self.X, self.y, self.origin, self.parents, self.groups, *self.side.values()):
            array.setflags(write=False)
        return self

    def take(self, rows: Ints) -> Table:
        """These rows, in this order. A row may be taken more than once."""
        return replace(
            self,
            X=self.X.take(rows, axis=0),
            y=self.y[rows],
            origin=self.origin[rows],
            parents=self.parents.take(rows, axis=0),
            groups=self.groups[rows],
            side={name: values[rows] for name, values in self.side.items()},
        )

    def with_features(self, X: ArrayLike, columns: Sequence[Column] | None = None) -> Table:
        """The same rows with other features, which are numeric unless `columns` describes them."""
        matrix = np.ascontiguousarray(X, dtype=np.float64)
        return replace(self, X=matrix, columns=numeric_columns(matrix.shape[1]) if columns is None else tuple(columns))

    def select(self, places: Sequence[int] | Ints) -> Table:
        """The same rows with only these columns."""
        return self.with_features(self.X[:, np.asarray(places, dtype=np.intp)], [self.columns[at] for at in places])


def numeric_columns(count: int) -> tuple[Column, ...]:
    return tuple(Column(f"x{place + 1}") for place in range(count))


def numbered_by_appearance(values: ArrayLike) -> Ints:
    """0, 1, 2, ... in order of first appearance, so that the spelling of ids cannot change a split."""
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first)).astype(np.int32)[inverse]
