"""Naive Bayes: scikit-learn's for numeric columns, and Weka's for any."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints
from foldgap_builtin.blocks import in_blocks
from foldgap_builtin.parameters import WEKA_LEARNER
from foldgap_builtin.weka.base import WekaLearner

_DEFAULT_PRECISION = 0.01
_SMALLEST_FACTOR = 1e-75
_CELLS_COUNTED_AT_ONCE = 1 << 16
"""Larger temporary arrays fall out of the processor's cache."""
_MOST_MANTISSAS = 1000
"""This many mantissas, each at least a half, can be multiplied without underflow."""


@foldgap.learner(keeps_order=True, predicts_likeliest=True, preload=("sklearn.naive_bayes",))
def gaussian_nb(
    *,
    var_smoothing: Annotated[float, Field(ge=0, description="Share of the largest variance added to all.")] = 1e-9,
) -> Any:
    """Naive Bayes with a normal density for each column."""
    from sklearn.naive_bayes import GaussianNB

    return GaussianNB(var_smoothing=var_smoothing)


@foldgap.learner(**WEKA_LEARNER)
def naive_bayes(context: foldgap.Context) -> Any:
    """Naive Bayes on nominal and numeric columns together, as Weka's NaiveBayes."""
    return Bayes(context.table.columns, context.table.classes)


class Bayes(WekaLearner):
    def _fit(self, X: Floats, y: Ints, weights: Floats) -> None:
        by_class = np.bincount(y, weights, len(self.classes))
        self._prior = (by_class + 1) / (by_class.sum() + len(by_class))
        self._nominal = self.value_counts > 0
        self._frequencies = _Frequencies(X, np.flatnonzero(self._nominal), self.value_counts, y, weights, len(by_class))
        self._normals = _Normals(X.T[~self._nominal], y, weights, len(by_class))

    def predict_proba(self, X: Floats) -> Floats:
        return in_blocks(self._posterior, X, 2 * len(self.columns) * len(self.classes))

    def _posterior(self, X: Floats) -> Floats:
        cells = X.T
        factors = np.empty((*cells.shape, len(self.classes)))
        factors[self._nominal] = self._frequencies.likelihoods(cells[self._nominal])
        factors[~self._nominal] = self._normals.likelihoods(cells[~self._nominal])
        # Multiplying in column order, and not adding logarithms, breaks ties between classes as Weka does.
        product, scale = np.broadcast_to(self._prior, factors.shape[1:]), np.zeros(factors.shape[1:], dtype=np.int64)
        for start in range(0, len(factors), _MOST_MANTISSAS):
            mantissas, exponents = np.frexp(factors[start : start + _MOST_MANTISSAS])
            mantissas[0] *= product
            product, carried = np.frexp(mantissas.prod(axis=0))
            scale += exponents.sum(axis=0) + carried
        product = np.ldexp(product, scale - scale.max(axis=1, keepdims=True))
        return product / product.sum(axis=1, keepdims=True)


class _Frequencies:
    """The nominal columns: one table of values by classes, in which each column has an extra line for missing."""

    def __init__(self, X: Floats, places: Ints, value_counts: Ints, y: Ints, weights: Floats, classes: int) -> None:
        self._counts = value_counts[places]
        self._starts = np.cumsum(self._counts + 1) - self._counts - 1
        tally = np.zeros((self._counts + 1).sum() * classes)
        step = max(_CELLS_COUNTED_AT_ONCE // (len(places) + 1), 256)
        weighted = (weights != 1).any()
        for start in range(0, len(y), step):
            rows = slice(start, start + step)
            cells = self._lines(X[rows].T[places]) * classes + y[rows]
            tally += np.bincount(cells.ravel(), np.tile(weights[rows], len(places)) if weighted else None, len(tally))
        table = tally.reshape(-1, classes) + 1
        missing = self._starts + self._counts
        table[missing] = 0
        self._table = table / np.add.reduceat(table, self._starts).repeat(self._counts + 1, axis=0)
        self._table[missing] = 1

    def _lines(self, cells: Floats) -> Ints:
        return np.fmin(cells, self._counts[:, None]).astype(np.intp) + self._starts[:, None]

    def likelihoods(self, cells: Floats) -> Floats:
        return self._table.take(self._lines(cells), axis=0)


class _Normals:
    """The numeric columns: values are rounded to the column's precision, and are normal within each class."""

    def __init__(self, cells: Floats, y: Ints, weights: Floats, classes: int) -> None:
        self._precisions = _precisions(cells)
        self._means = np.empty((len(cells), classes))
        self._deviations = np.empty((len(cells), classes))
        rounded = self._rounded(cells)
        for label in range(classes):
            rows = np.flatnonzero(y == label)
            values = rounded.take(rows, axis=1)
            missing = np.isnan(values)
            values[missing] = 0.0
            counted = weights[rows] * ~missing
            weight = counted.sum(axis=1)
            weight[weight == 0] = 1.0
            self._means[:, label] = np.einsum("ij,ij->i", values, counted) / weight
            values -= self._means[:, label, None]
            self._deviations[:, label] = np.sqrt(np.einsum("ij,ij,ij->i", values, values, counted) / weight)
        self._deviations = np.maximum(self._deviations, self._precisions[:, None] / 6)

    def _rounded(self, cells: Floats) -> Floats:
        return np.rint(cells / self._precisions[:, None]) * self._precisions[:, None]

    def likelihoods(self, cells: Floats) -> Floats:
        """The mean density over the interval that rounds to each cell, worked out once for equal cells of a column."""
        rounded = self._rounded(cells)
        order = np.argsort(np.fmin(rounded, np.inf), axis=1)
        ascending = np.take_along_axis(rounded, order, axis=1)
        is_new = np.ones(cells.shape, dtype=bool)
        is_new[:, 1:] = ascending[:, 1:] != ascending[:, :-1]
        distinct = np.empty(cells.shape, dtype=np.intp)
        np.put_along_axis(distinct, order, np.cumsum(is_new).reshape(cells.shape) - 1, axis=1)

        columns = np.nonzero(is_new)[0]
        offsets = ascending[is_new][:, None] - self._means[columns]
        width, deviations = self._precisions[columns, None], self._deviations[columns]
        mass = _normal_below((offsets + width / 2) / deviations) - _normal_below((offsets - width / 2) / deviations)
        factors = np.where(np.isnan(offsets), 1.0, np.maximum(mass / width, _SMALLEST_FACTOR))
        return factors.take(distinct, axis=0)


def _precisions(cells: Floats) -> Floats:
    """Each column's mean gap between distinct values."""
    gaps = np.fmax(np.diff(np.sort(cells, axis=1), axis=1, prepend=np.nan), 0.0)
    counts = np.count_nonzero(gaps, axis=1)
    # The gaps are added one by one, as in Weka: the last bit decides how a value halfway between two steps rounds.
    means = np.cumsum(gaps, axis=1)[:, -1] / np.maximum(counts, 1)
    return np.where(counts > 0, means, _DEFAULT_PRECISION)


def _normal_below(z: Floats) -> Floats:
    arguments = (np.abs(z) * math.sqrt(0.5)).ravel().tolist()
    tails = np.fromiter(map(math.erfc, arguments), np.float64, z.size).reshape(z.shape) / 2
    return np.where(z > 0, 1 - tails, tails)
