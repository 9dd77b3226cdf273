"""Turns raw columns into the yes-or-no items that itemset mining works on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foldgap import Column, Floats, Ints, Table


@dataclass(frozen=True)
class Condition:
    """low < cell <= high. A nominal value is the range around its code, and a missing cell meets no condition."""

    place: int
    low: float
    high: float

    def holds(self, X: Floats) -> NDArray[np.bool_]:
        cells = X[:, self.place]
        return (cells > self.low) & (cells <= self.high)

    def text(self, columns: Sequence[Column]) -> str:
        column = columns[self.place]
        if column.values is not None:
            return f"{column.name} = {column.values[int(self.high)]}"
        if self.low == -np.inf:
            return f"{column.name} <= {self.high:.10g}"
        if self.high == np.inf:
            return f"{column.name} > {self.low:.10g}"
        return f"{self.low:.10g} < {column.name} <= {self.high:.10g}"


def frequent_conditions(table: Table, bins: int, max_columns: int, least_rows: Ints) -> list[Condition]:
    """The conditions, on the columns most tied to the class, that some class meets in its least number of rows."""
    classes = len(table.classes)
    found: list[tuple[float, list[Condition]]] = []
    for place, column in enumerate(table.columns):
        known = ~np.isnan(table.X[:, place])
        cells = table.X[known, place]
        cuts = _equal_frequency_cuts(cells, bins) if column.values is None else np.arange(len(column.values) - 1)
        codes = np.searchsorted(cuts, cells)
        counts = np.bincount(codes * classes + table.y[known], minlength=(len(cuts) + 1) * classes).reshape(-1, classes)
        edges = [-np.inf, *cuts.tolist(), len(cuts) if column.nominal else np.inf]
        frequent = np.flatnonzero((counts >= least_rows).any(axis=1)).tolist()
        if frequent and np.count_nonzero(counts.any(axis=1)) > 1:
            found.append((_association(counts), [Condition(place, edges[at], edges[at + 1]) for at in frequent]))
    found.sort(key=lambda scored: -scored[0])
    return [condition for _, conditions in found[:max_columns] for condition in conditions]


def _equal_frequency_cuts(cells: Floats, bins: int) -> Floats:
    ordered = np.sort(cells)
    if not len(ordered) or ordered[0] == ordered[-1]:
        return ordered[:0]
    # A cut at the greatest value would divide nothing, so it moves to the value below.
    below_greatest = np.searchsorted(ordered, ordered[-1]) - 1
    return np.unique(ordered[np.minimum((len(ordered) - 1) * np.arange(1, bins) // bins, below_greatest)])


def _association(counts: Ints) -> float:
    """The log-likelihood gained, less the degrees of freedom (Akaike), so that having many values is no advantage."""
    from scipy.special import xlogy

    by_value, by_class, rows = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    cells, values, classes, total = (float(xlogy(each, each).sum()) for each in (counts, by_value, by_class, rows))
    return cells - values - classes + total - float((np.count_nonzero(by_value) - 1) * (np.count_nonzero(by_class) - 1))
