"""Weka's OneR and DecisionStump, which each predict from a single column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldgap import Column, Floats, Ints
from foldgap_builtin.weka.base import WekaLearner
from foldgap_builtin.weka.kernels.compiler import Training, by_column
from foldgap_builtin.weka.kernels.one_column import NO_COLUMN, best_rule, best_stump


@dataclass(eq=False)
class _OneColumn(WekaLearner):
    """Sorts rows into branches by one column, with a last branch for missing cells."""

    def _fit(self, X: Floats, y: Ints, weights: Floats) -> None:
        classes = len(self.classes)
        self._column, branches = self._search(by_column(X, self.value_counts, y, classes, weights))
        self._missing = branches
        table = np.bincount(self._branches(X) * classes + y, weights, (branches + 1) * classes)
        self._distributions = self._from_weights(table.reshape(-1, classes).astype(np.float64))

    def _branches(self, X: Floats) -> Ints:
        if self._column == NO_COLUMN:
            return np.full(len(X), self._missing)
        cells = X[:, self._column]
        return np.where(np.isnan(cells), self._missing, self._known_branches(cells)).astype(np.intp)

    def predict_proba(self, X: Floats) -> Floats:
        return self._distributions[self._branches(X)]

    def describe(self, columns: Sequence[Column], classes: Sequence[str]) -> str:
        """A line for each branch, with the class that it predicts."""
        labels = [classes[label] for label in self._distributions.argmax(axis=1)]
        if self._column == NO_COLUMN:
            return f"always: {labels[-1]}\n"
        column = columns[self._column]
        tests = [*self._tests(column), "is missing"]
        return "".join(f"{column.name} {test}: {label}\n" for test, label in zip(tests, labels, strict=True))

    def _search(self, training: Training) -> tuple[int, int]:
        """The column, and the number of branches for its known cells."""
        raise NotImplementedError

    def _known_branches(self, cells: Floats) -> Floats | Ints:
        raise NotImplementedError

    def _from_weights(self, table: Floats) -> Floats:
        """The probabilities in each branch, from its class weights."""
        raise NotImplementedError

    def _tests(self, column: Column) -> list[str]:
        raise NotImplementedError


@dataclass(eq=False)
class Stump(_OneColumn):
    def _search(self, training: Training) -> tuple[int, int]:
        column, self._point = best_stump(training)
        return column, 2

    def _known_branches(self, cells: Floats) -> Ints:
        return (cells != self._point if self.value_counts[self._column] else cells > self._point).astype(np.intp)

    def _from_weights(self, table: Floats) -> Floats:
        if not table[-1].any():
            table[-1] = table.sum(axis=0)
        table[~table.any(axis=1)] = table[-1]
        return table / table.sum(axis=1, keepdims=True)

    def _tests(self, column: Column) -> list[str]:
        if column.values:
            return [f"{sign} {column.values[int(self._point)]}" for sign in ("=", "!=")]
        return [f"{sign} {self._point:.12g}" for sign in ("<=", ">")]


@dataclass(eq=False)
class OneRule(_OneColumn):
    min_bucket: int

    def _search(self, training: Training) -> tuple[int, int]:
        column, self._cuts = best_rule(training, self.min_bucket)
        return column, 0 if column == NO_COLUMN else int(self.value_counts[column]) or len(self._cuts) + 1

    def _known_branches(self, cells: Floats) -> Floats | Ints:
        return cells if self.value_counts[self._column] else np.searchsorted(self._cuts, cells, side="right")

    def _from_weights(self, table: Floats) -> Floats:
        return np.eye(table.shape[1])[table.argmax(axis=1)]

    def _tests(self, column: Column) -> list[str]:
        if column.values:
            return [f"= {value}" for value in column.values]
        last = f">= {self._cuts[-1]:.12g}" if len(self._cuts) else "is known"
        return [*(f"< {cut:.12g}" for cut in self._cuts), last]
