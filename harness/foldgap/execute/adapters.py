"""scikit-learn and imbalanced-learn objects, made to take and give tables.

Each gets its own copy of X: the table is shared with other learners, and some estimators write to their input.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from foldgap.component.errors import Problem
from foldgap.component.preparation import one_hot
from foldgap.component.protocols import Prediction, TableStep
from foldgap.component.table import Column, Floats, Ints, Table
from foldgap.execute.order import tied_rows
from foldgap.execute.origins import resampled

_ROWS_PROBED = 200
"""How many training rows show whether an estimator's labels follow its scores."""
_LEAST_AGREEMENT = 0.75
_OVR = 'give a column for each class, as decision_function_shape = "ovr" does, and not for each pair'


class Transformer:
    def __init__(self, transformer: Any, *, same_columns: bool) -> None:
        self._transformer = transformer
        self._same_columns = same_columns

    def fit_table(self, table: Table) -> Table:
        transformer = self._transformer
        if hasattr(transformer, "fit_transform"):
            X = _dense(transformer.fit_transform(table.X.copy(), table.y.copy()))
        else:
            transformer.fit(table.X.copy(), table.y.copy())
            X = _dense(transformer.transform(table.X.copy()))
        self._columns = self._output_columns(table.columns, X.shape[1])
        return table.with_features(X, self._columns)

    def transform_table(self, table: Table) -> Table:
        return table.with_features(_dense(self._transformer.transform(table.X.copy())), self._columns)

    def _output_columns(self, columns: Sequence[Column], count: int) -> Sequence[Column] | None:
        if hasattr(self._transformer, "output_columns"):
            return self._transformer.output_columns(columns)
        if hasattr(self._transformer, "get_support"):
            return [columns[place] for place in np.flatnonzero(self._transformer.get_support()).tolist()]
        if count == len(columns) and self._same_columns:
            return columns
        one_to_one = any(base.__name__ == "OneToOneFeatureMixin" for base in type(self._transformer).__mro__)
        return [Column(column.name) for column in columns] if one_to_one and count == len(columns) else None


class Sampler:
    def __init__(self, sampler: Any, *, trace_parents: bool) -> None:
        self._sampler = sampler
        self._trace_parents = trace_parents

    def fit_table(self, table: Table) -> Table:
        return resampled(self._sampler, table, trace_parents=self._trace_parents)

    def transform_table(self, table: Table) -> Table:
        return table


class OnNumericColumns:
    """Lets nominal columns pass by a step. Columns keep their order if the step keeps their number."""

    def __init__(self, step: TableStep) -> None:
        self._step = step

    def fit_table(self, table: Table) -> Table:
        return self._joined(table, self._step.fit_table(table.select(np.flatnonzero(~table.nominal))))

    def transform_table(self, table: Table) -> Table:
        return self._joined(table, self._step.transform_table(table.select(np.flatnonzero(~table.nominal))))

    @staticmethod
    def _joined(table: Table, processed: Table) -> Table:
        nominal = table.nominal
        if len(processed) != len(table):
            raise ValueError("a step that is declared numeric_only cannot add or remove rows")
        passed = table.select(np.flatnonzero(nominal))
        joined = table.with_features(np.hstack([processed.X, passed.X]), processed.columns + passed.columns)
        if len(joined.columns) != len(table.columns):
            return joined
        return joined.select(np.argsort(np.argsort(nominal, kind="stable")))


class OneHot:
    fit_table = transform_table = staticmethod(one_hot)


class Classifier:
    def __init__(self, estimator: Any, *, predicts_likeliest: bool) -> None:
        self._estimator = estimator
        self._predicts_likeliest = predicts_likeliest

    @property
    def details_(self) -> Any:
        return getattr(self._estimator, "details_", None)

    def fit_table(self, table: Table, sample_weight: Floats | None = None) -> None:
        weighting = {} if sample_weight is None else {"sample_weight": sample_weight}
        self._estimator.fit(table.X.copy(), table.y.copy(), **weighting)
        self._training = table
        seen = getattr(self._estimator, "classes_", None)
        self._seen = np.flatnonzero(table.class_counts) if seen is None else np.asarray(seen, dtype=np.intp)

    def predict_table(self, table: Table) -> Prediction:
        estimator, count = self._estimator, len(table.classes)
        probabilities = hasattr(estimator, "predict_proba")
        if not probabilities and not hasattr(estimator, "decision_function"):
            labels = self._labels(table)
            return Prediction(labels, (labels[:, None] == np.arange(count)).astype(np.float64), probabilities=False)
        if not probabilities and len(self._seen) > 2:
            return self._by_margins_of_several(table)
        scores = self._scores(table)
        tied = tied_rows(scores)
        labels = scores.argmax(axis=1) if self._predicts_likeliest else self._labels(table)
        if not tied.any():
            return Prediction(labels, scores, probabilities)
        follows = self._predicts_likeliest or (_agreement(labels, scores) == 1 and self._agreement_in_training == 1)
        if follows and not probabilities:
            # At a margin of 0, an SVM predicts its second class and a linear model its first. Count first and second
            # in the order of the classes' names, so that the choice of `positive` cannot change a prediction.
            by_name = np.array(sorted(self._seen.tolist(), key=table.classes.__getitem__))
            said_second = self._labels(table) == self._seen[-1]
            return Prediction(np.where(tied, by_name[-said_second.astype(int)], labels), scores, probabilities)
        return Prediction(labels, scores, probabilities, follows_scores=follows)

    def _by_margins_of_several(self, table: Table) -> Prediction:
        """An SVM's label comes from pairwise votes, and now and then differs from its highest score."""
        scores, labels = self._scores(table), self._labels(table)
        # Scores for pairs of classes show by disagreeing with the labels. With three classes, their shape is the same.
        if _agreement(labels, scores) < 1 and self._agreement_in_training < _LEAST_AGREEMENT:
            raise Problem(f"the highest value of its decision_function is often not the class that it predicts; {_OVR}")
        return Prediction(labels, scores, probabilities=False)

    def _scores(self, table: Table) -> Floats:
        probabilities = hasattr(self._estimator, "predict_proba")
        method = "predict_proba" if probabilities else "decision_function"
        given = np.asarray(getattr(self._estimator, method)(table.X.copy()), dtype=np.float64)
        shape, rows, classes = given.shape, len(table), len(self._seen)
        if classes == 2 and shape == (rows,):
            given = np.column_stack([1 - given if probabilities else -given, given])
        if given.shape != (rows, classes):
            advice = "give a row for each row, and a column for each class" if probabilities else _OVR
            raise Problem(f"its {method} gave the shape {shape} for {rows} rows and {classes} classes; {advice}")
        scores = np.full((rows, len(table.classes)), 0.0 if probabilities else given.min() - 1)
        scores[:, self._seen] = given
        return scores

    def _labels(self, table: Table) -> Any:
        return np.asarray(self._estimator.predict(table.X.copy())).ravel()

    @cached_property
    def _agreement_in_training(self) -> float:
        probed = self._training.take(np.arange(0, len(self._training), -(-len(self._training) // _ROWS_PROBED)))
        return _agreement(self._labels(probed), self._scores(probed))


def _agreement(labels: Ints, scores: Floats) -> float:
    """The share of rows whose label has their highest score."""
    if labels.shape != (len(scores),):
        return 1.0  # The caller refuses such labels, with a better reason.
    is_label = labels[:, None] == np.arange(scores.shape[1])
    return float((is_label & (scores == scores.max(axis=1, keepdims=True))).any(axis=1).mean())


def _dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=np.float64)
