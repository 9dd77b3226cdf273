"""Chooses among learners by their scores on inner splits."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, cast

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints, Learner, Metric, Prediction, Problem, Table, Validator
from foldgap_builtin.members import (
    FIVE_FOLDS,
    PASSES_ROWS_ON,
    InnerValidator,
    end_to_end,
    predict_held_out,
    without_probabilities,
)
from foldgap_builtin.validators.random_splits import leave_one_out

_SVM_PENALTIES = cast(Any, {"use": "svm", "sweep": {"C": [0.1, 1, 10]}})


def _default_metric(parameters: foldgap.Parameters, metrics: Sequence[foldgap.Spec]) -> dict[str, Any]:
    first = metrics[0]
    lacks_input = first.traits.needs == "probabilities" and without_probabilities(parameters)
    if parameters["validator"].component is leave_one_out and (lacks_input or first.traits.per_fold):
        return {"metric": {"use": "foldgap:balanced_accuracy", "label": "balanced_accuracy"}}
    return {"metric": {"use": "foldgap:roc_auc", "label": "roc_auc"} if lacks_input else first}


def _can_judge(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    metric = parameters["metric"]
    if metric.traits.needs == "probabilities":
        yield from (_lacks_probabilities(label, metric.label) for label in without_probabilities(parameters))
    if metric.traits.per_fold and parameters["validator"].component is leave_one_out:
        yield f'{metric.label} needs every class in each inner test fold; set validator = "kfold" or another metric'


@foldgap.learner(
    **PASSES_ROWS_ON,
    inner_splits=True,
    probabilities=lambda parameters: not without_probabilities(parameters),
    check=_can_judge,
    from_suite=_default_metric,
)
def tuned(
    *,
    learner: Annotated[
        foldgap.Candidates, Field(description="The candidates: a learner with a sweep, or a list of learners.")
    ] = _SVM_PENALTIES,
    validator: InnerValidator = FIVE_FOLDS,
    metric: Annotated[
        Metric | None,
        Field(description="What the candidates are judged by. If not given, the suite's first, if they can give it."),
    ] = None,
) -> Any:
    """The candidate that scores best on inner splits of the training rows. The chain is refitted in each of them."""
    assert metric is not None
    return Tuned(learner, validator, metric)


@dataclass
class Tuned:
    """Refits the best candidate on all its training rows. Of equal ones, the first is the best."""

    candidates: Sequence[Learner]
    validator: Validator
    metric: Metric

    def fit_table(self, table: Table) -> None:
        scores = self._inner_scores(table)
        if np.isnan(scores).all():
            warnings.warn(
                f"tuned took its first candidate, as {self.metric.label} was undefined for all on the inner splits",
                stacklevel=1,
            )
            best, inner_score = 0, None
        else:
            best = int(np.nanargmax(scores if self.metric.traits.higher_is_better else -scores))
            inner_score = float(scores[best])
        self._model = self.candidates[best].fit(table)
        self.details_ = {"chosen": self.candidates[best].label, "inner_score": inner_score}

    def predict_table(self, table: Table) -> Prediction:
        return self._model.predict_table(table)

    def _inner_scores(self, table: Table) -> Floats:
        held_out, predictions = predict_held_out(self.candidates, self.validator, table)
        for candidate, own in zip(self.candidates, predictions, strict=True):
            if self.metric.traits.needs == "probabilities" and not all(each.probabilities for each in own):
                raise Problem(_lacks_probabilities(candidate.label, self.metric.label), parameter="metric")
        labelled = table.select([])
        if self.metric.traits.per_fold:
            folds = zip(held_out, zip(*predictions, strict=True), strict=True)
            by_fold = np.array([self._scores(labelled, *fold) for fold in folds])
            # A fold that can judge no candidate is left out, so that all are still compared on the same folds.
            if len(usable := by_fold[~np.isnan(by_fold).all(axis=1)]):
                return usable.mean(axis=0)
            warnings.warn(f"no inner test fold defines {self.metric.label}, so the folds were pooled", stacklevel=1)
        return self._scores(labelled, np.concatenate(held_out), [end_to_end(own) for own in predictions])

    def _scores(self, table: Table, rows: Ints, predictions: Sequence[Prediction]) -> Floats:
        test = table.take(rows)
        return np.array([self.metric.score(test, prediction) for prediction in predictions])


def _lacks_probabilities(learner: str, metric: str) -> str:
    return f'{learner} gives no probabilities, which {metric} needs; choose a metric such as "roc_auc"'
