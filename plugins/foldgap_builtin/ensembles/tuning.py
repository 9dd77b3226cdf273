"""Choosing among learners by their scores on inner splits."""

import warnings
from collections.abc import Sequence

import numpy as np

from foldgap import Floats, Ints, Learner, Metric, Prediction, Problem, Table, Validator
from foldgap_builtin.ensembles.inner_splits import end_to_end, predict_held_out


class Tuned:
    """Refits the best candidate on all its training rows. Of equal ones, the first is the best."""

    def __init__(self, candidates: Sequence[Learner], validator: Validator, metric: Metric) -> None:
        self._candidates = candidates
        self._validator = validator
        self._metric = metric

    def fit_table(self, table: Table) -> None:
        scores = self._inner_scores(table)
        if np.isnan(scores).all():
            warnings.warn(
                f"tuned took its first candidate, as {self._metric.label} was undefined for all on the inner splits",
                stacklevel=1,
            )
            best, inner_score = 0, None
        else:
            best = int(np.nanargmax(scores if self._metric.traits.higher_is_better else -scores))
            inner_score = float(scores[best])
        self._model = self._candidates[best].fit(table)
        self.details_ = {"chosen": self._candidates[best].label, "inner_score": inner_score}

    def predict_table(self, table: Table) -> Prediction:
        return self._model.predict_table(table)

    def _inner_scores(self, table: Table) -> Floats:
        held_out, predictions = predict_held_out(self._candidates, self._validator, table)
        for candidate, own in zip(self._candidates, predictions, strict=True):
            if self._metric.traits.needs == "probabilities" and not all(each.probabilities for each in own):
                raise Problem(lacks_probabilities(candidate.label, self._metric.label), parameter="metric")
        labelled = table.select([])
        if self._metric.traits.per_fold:
            folds = zip(held_out, zip(*predictions, strict=True), strict=True)
            by_fold = np.array([self._scores(labelled, *fold) for fold in folds])
            # A fold that can judge no candidate is left out, so that all are still compared on the same folds.
            if len(usable := by_fold[~np.isnan(by_fold).all(axis=1)]):
                return usable.mean(axis=0)
            warnings.warn(f"no inner test fold defines {self._metric.label}, so the folds were pooled", stacklevel=1)
        return self._scores(labelled, np.concatenate(held_out), [end_to_end(own) for own in predictions])

    def _scores(self, table: Table, rows: Ints, predictions: Sequence[Prediction]) -> Floats:
        test = table.take(rows)
        return np.array([self._metric.score(test, prediction) for prediction in predictions])


def lacks_probabilities(learner: str, metric: str) -> str:
    return f'{learner} gives no probabilities, which {metric} needs; choose a metric such as "roc_auc"'
