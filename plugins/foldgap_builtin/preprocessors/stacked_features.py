"""Learners' out-of-sample scores as features."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import foldgap
from foldgap import Column, Learner, Prediction, Table, Validator
from foldgap_builtin.members import (
    FIVE_FOLDS,
    PASSES_ROWS_ON,
    THREE_KINDS,
    InnerValidator,
    Members,
    end_to_end,
    predict_held_out,
)
from foldgap_builtin.validators.by_role import by_site
from foldgap_builtin.validators.random_splits import kfold, leave_one_out
from foldgap_builtin.validators.weka_folds import weka_kfold

_HOLD_OUT_EACH_ROW_ONCE = (kfold, weka_kfold, leave_one_out, by_site)


def _repeats_or_omits_rows(parameters: foldgap.Parameters) -> bool:
    return parameters["validator"].repeats > 1 or parameters["validator"].component not in _HOLD_OUT_EACH_ROW_ONCE


@foldgap.preprocessor(**PASSES_ROWS_ON, uses_labels=True, changes_rows=_repeats_or_omits_rows)
def stacked_features(*, learners: Members = THREE_KINDS, validator: InnerValidator = FIVE_FOLDS) -> Any:
    """Replaces the features with learners' out-of-sample scores.

    A training row appears once for each time that the validator holds it out. Test rows get the scores of models
    fitted on all training rows.
    """
    return StackedFeatures(learners, validator)


class StackedFeatures:
    """Replaces the features with the learners' scores, each from a model that did not see the row."""

    def __init__(self, learners: Sequence[Learner], validator: Validator) -> None:
        self._learners = learners
        self._validator = validator

    def fit_table(self, table: Table) -> Table:
        """One row for each time that a row was held out, in the order of the table."""
        held_out, predictions = predict_held_out(self._learners, self._validator, table)
        self._models = [learner.fit(table) for learner in self._learners]
        rows = np.concatenate(held_out)
        stacked = self._as_features(table.take(rows), [end_to_end(own) for own in predictions])
        return stacked.take(np.argsort(rows, kind="stable"))

    def transform_table(self, table: Table) -> Table:
        return self._as_features(table, [model.predict_table(table) for model in self._models])

    def _as_features(self, table: Table, predictions: Sequence[Prediction]) -> Table:
        # With two classes, the other score only mirrors the positive one.
        kept = list(range(len(table.classes))) if table.positive is None else [table.positive]
        columns = [Column(f"{learner.label}: {table.classes[at]}") for learner in self._learners for at in kept]
        return table.with_features(np.hstack([each.scores[:, kept] for each in predictions]), columns)
