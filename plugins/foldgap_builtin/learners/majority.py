"""The baseline. Every suite runs it, so it does without scikit-learn."""

from typing import Any

import numpy as np

import foldgap
from foldgap import Prediction, Table


@foldgap.learner(nominal=True, missing=True, keeps_order=True)
def majority() -> Any:
    """Always the commonest class of the training rows: the score to beat."""
    return _Majority()


class _Majority:
    def fit_table(self, table: Table) -> None:
        self._shares = table.class_counts / len(table)

    def predict_table(self, table: Table) -> Prediction:
        return Prediction.from_probabilities(np.tile(self._shares, (len(table), 1)))
