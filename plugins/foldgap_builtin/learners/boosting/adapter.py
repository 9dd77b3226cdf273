"""Gives the gradient-boosting libraries labels and nominal codes in the form that they insist on."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from foldgap import Floats, Ints

MOST_VALUES = 255
"""scikit-learn's limit for a nominal column. Past it, the rarest values share one code."""


class BoostedTrees(ClassifierMixin, BaseEstimator):
    """Numbers the classes that are present from 0, and each nominal column's values by their training frequency."""

    def __init__(self, booster: Any, value_counts: tuple[int, ...], fit_options: dict[str, Any] | None = None) -> None:
        self.booster = booster
        self.value_counts = value_counts
        self.fit_options = fit_options

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, labels = np.unique(y, return_inverse=True)
        self._codes = {
            place: _codes_by_frequency(X[:, place], count) for place, count in enumerate(self.value_counts) if count
        }
        self._empty = np.isnan(X).all(axis=0)
        self.booster.fit(self._recoded(X), labels, sample_weight=sample_weight, **(self.fit_options or {}))
        return self

    def predict_proba(self, X: Floats) -> Floats:
        # XGBoost's are single precision, and do not quite sum to 1.
        probabilities = self.booster.predict_proba(self._recoded(X)).astype(np.float64)
        return probabilities / probabilities.sum(axis=1, keepdims=True)

    def predict(self, X: Floats) -> Ints:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _recoded(self, X: Floats) -> Floats:
        if not self._codes and not self._empty.any():
            return X
        recoded = X.copy()
        for place, codes in self._codes.items():
            known = ~np.isnan(X[:, place])
            recoded[known, place] = codes[X[known, place].astype(np.intp)]
        # scikit-learn cannot bin a column that has no value at all.
        recoded[:, self._empty] = 0.0
        return recoded


def _codes_by_frequency(cells: Floats, count: int) -> Floats:
    """Each value's new code. One that training never saw becomes missing."""
    frequencies = np.bincount(cells[~np.isnan(cells)].astype(np.intp), minlength=count)
    ranks = np.argsort(np.argsort(-frequencies, kind="stable"))
    return np.where(frequencies > 0, np.minimum(ranks, MOST_VALUES - 1), np.nan)
