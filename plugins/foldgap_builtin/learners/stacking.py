"""Stacked generalisation."""

from typing import Annotated, Any, cast

from pydantic import Field

import foldgap
from foldgap import Learner, Prediction, Table
from foldgap_builtin.members import FIVE_FOLDS, PASSES_ROWS_ON, THREE_KINDS, InnerValidator, Members
from foldgap_builtin.preprocessors.stacked_features import StackedFeatures

_LOGISTIC = cast(Any, "logistic")


@foldgap.learner(
    **PASSES_ROWS_ON,
    inner_splits=True,
    probabilities=lambda parameters: parameters["final"].has("probabilities"),
)
def stacking(
    *,
    learners: Members = THREE_KINDS,
    final: Annotated[Learner, Field(description="The learner that combines their scores.")] = _LOGISTIC,
    validator: InnerValidator = FIVE_FOLDS,
) -> Any:
    """A final learner fitted on other learners' out-of-sample scores. The chain is refitted in each inner split."""
    return Stacking(StackedFeatures(learners, validator), final)


class Stacking:
    def __init__(self, features: StackedFeatures, final: Learner) -> None:
        self._features = features
        self._final = final

    def fit_table(self, table: Table) -> None:
        self._model = self._final.without_chain().fit(self._features.fit_table(table))

    def predict_table(self, table: Table) -> Prediction:
        return self._model.predict_table(self._features.transform_table(table))
