"""The base of Weka's learners: a plain class on coded tables, so that a suite need not import scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from foldgap import Column, Floats, Ints


@dataclass(eq=False)
class WekaLearner:
    """Nominal cells and labels are places among the declared values and classes, of which any may be absent."""

    columns: Sequence[Column]
    classes: Sequence[str]

    @cached_property
    def value_counts(self) -> Ints:
        """How many values each column declares: 0 for a numeric one."""
        return np.array([len(column.values or ()) for column in self.columns], dtype=np.int64)

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        """A weight of 2 counts as two rows. Weights that average less than 1, such as shares, are scaled up to it."""
        weights = np.ones(len(y))
        if sample_weight is not None:
            counted = sample_weight > 0
            X, y, weights = X[counted], y[counted], sample_weight[counted].astype(np.float64)
            weights /= min(weights.mean(), 1.0)
        self.classes_ = np.arange(len(self.classes))
        self._fit(np.asarray(X, dtype=np.float64), np.ascontiguousarray(y, dtype=np.int64), weights)
        return self

    def _fit(self, X: Floats, y: Ints, weights: Floats) -> None:
        raise NotImplementedError

    def predict_proba(self, X: Floats) -> Floats:
        """Rows by declared classes."""
        raise NotImplementedError

    def predict(self, X: Floats) -> Ints:
        return self.predict_proba(X).argmax(axis=1)
