"""Keeps the columns that score highest, each judged by itself."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints, Table


def _kernels(parameters: foldgap.Parameters) -> tuple[str, ...]:
    return ("numba", "foldgap_builtin.weka.kernels.mdl") if parameters["method"] in ("info_gain", "chi2") else ()


@foldgap.preprocessor(
    nominal=True,
    missing=True,
    keeps_order=True,
    changes_rows=False,
    uses_labels=lambda parameters: parameters["method"] != "variance",
    preload=_kernels,
)
def select(
    *,
    method: Annotated[
        Literal["info_gain", "chi2", "f_test", "variance"], Field(description="How each column is scored.")
    ] = "info_gain",
    k: Annotated[int, Field(ge=1, description="How many columns to keep; all of them if there are fewer.")] = 10,
) -> Any:
    """Keeps the k columns that score highest, in their original order. Among equal scores the earlier column wins.

    Information gain and chi-squared are Weka's: a numeric column is first cut by MDL, and scores 0 if no cut is
    worthwhile. The F-test is a one-way analysis of variance. Variance alone ignores the labels.
    """
    return Selector(method, k)


@dataclass
class Selector:
    method: str
    k: int

    def fit_table(self, table: Table) -> Table:
        self.scores_ = self._scores(table.X, table.y, np.array(table.value_counts, dtype=np.int64))
        self._kept = np.sort(np.argsort(-self.scores_, kind="stable")[: self.k])
        return self.transform_table(table)

    def transform_table(self, table: Table) -> Table:
        return table.select(self._kept)

    def _scores(self, X: Floats, y: Ints, value_counts: Ints) -> Floats:
        if self.method == "f_test":
            return _f_statistics(X, y, value_counts)
        if self.method == "variance":
            squares, rows = _squares(X, value_counts)
            return squares / np.maximum(rows, 1)
        from foldgap_builtin.weka.kernels.compiler import by_column
        from foldgap_builtin.weka.kernels.mdl import relevance

        return relevance(by_column(X, value_counts, y, int(y.max()) + 1), self.method == "chi2")


def _f_statistics(X: Floats, y: Ints, value_counts: Ints) -> Floats:
    """One-way analysis of variance on each column's known cells. A column that cannot be tested scores 0."""
    squares, rows = _squares(X, value_counts)
    by_class = [_squares(X[y == label], value_counts) for label in np.flatnonzero(np.bincount(y))]
    within = np.sum([class_squares for class_squares, _ in by_class], axis=0)
    classes = np.count_nonzero([class_rows for _, class_rows in by_class], axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        statistics = (squares - within) / (classes - 1) / (within / (rows - classes))
    return np.where((classes > 1) & (statistics > 0), statistics, 0.0)


def _squares(X: Floats, value_counts: Ints) -> tuple[Floats, Ints]:
    """Each column's sum of squared deviations, and its number of known cells.

    Two different nominal values are 1 apart, as in Gini's variance, so two values count as their 0/1 coding.
    """
    missing = np.isnan(X)
    rows = len(X) - missing.sum(axis=0)
    # Measured from the minimum, a constant column gives exactly 0 and not rounding noise.
    deviations = X - np.fmin.reduce(X, axis=0)
    deviations[missing] = 0.0
    deviations -= deviations.sum(axis=0) / np.maximum(rows, 1)
    deviations[missing] = 0.0
    squares = np.einsum("ij,ij->j", deviations, deviations)
    for place in np.flatnonzero((value_counts > 2) & (rows > 0)):
        counts = np.bincount(X[~missing[:, place], place].astype(np.intp))
        squares[place] = (rows[place] - counts @ counts / rows[place]) / 2
    return squares, rows
