"""The built-in metrics against scikit-learn's."""

import warnings
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn import metrics as sk

from foldgap import Metric, Prediction, Table, Upcoming
from foldgap.component.metric import Scorer
from foldgap.registry import installed
from records import metric_spec


@st.composite
def answers(draw):
    """A table with every class, and probabilities with many ties, zeros and ones."""
    classes = draw(st.integers(2, 4))
    y = np.array([*range(classes), *draw(st.lists(st.integers(0, classes - 1), max_size=25))])
    votes = st.lists(st.integers(0, 3), min_size=classes, max_size=classes).filter(any)
    counts = np.array(draw(st.lists(votes, min_size=len(y), max_size=len(y))))
    table = Table.of(np.zeros((len(y), 1)), y, positive=draw(st.integers(0, 1)))
    return table, Prediction.from_probabilities(counts / counts.sum(axis=1, keepdims=True))


def of_labels(function, **options):
    return lambda table, prediction: function(table.y, prediction.labels, **options)


def by_class(function, answer=lambda prediction, target: prediction.labels == target):
    def reference(table, prediction):
        targets = range(len(table.classes)) if table.positive is None else [table.positive]
        return np.mean([function(table.y == target, answer(prediction, target)) for target in targets])

    return reference


def positive_or_macro(function):
    def reference(table, prediction):
        options = {"average": "macro"} if table.positive is None else {"pos_label": table.positive}
        return function(table.y, prediction.labels, **options)

    return reference


def column(prediction, target):
    return prediction.scores[:, target]


def brier(table, prediction):
    by_column = [sk.brier_score_loss(table.y == at, scores) for at, scores in enumerate(prediction.scores.T)]
    return sum(by_column) if table.positive is None else by_column[table.positive]


def mcc(table, prediction):
    return sk.matthews_corrcoef(table.y, prediction.labels) if len(set(prediction.labels)) > 1 else np.nan


REFERENCES = {
    "accuracy": of_labels(sk.accuracy_score),
    "balanced_accuracy": of_labels(sk.balanced_accuracy_score),
    "precision": positive_or_macro(sk.precision_score),
    "recall": positive_or_macro(sk.recall_score),
    "sensitivity": positive_or_macro(sk.recall_score),
    "f1": positive_or_macro(sk.f1_score),
    "specificity": by_class(partial(sk.recall_score, pos_label=False)),
    "fnr": by_class(lambda actual, predicted: 1 - sk.recall_score(actual, predicted)),
    "mcc": mcc,
    "kappa": of_labels(sk.cohen_kappa_score),
    "weighted_precision": of_labels(sk.precision_score, average="weighted"),
    "weighted_recall": of_labels(sk.recall_score, average="weighted"),
    "weighted_f1": of_labels(sk.f1_score, average="weighted"),
    "roc_auc": by_class(sk.roc_auc_score, column),
    "roc_auc_pooled": by_class(sk.roc_auc_score, column),
    "average_precision": by_class(sk.average_precision_score, column),
    "brier": brier,
    "log_loss": lambda table, prediction: sk.log_loss(table.y, prediction.scores),
    "rmse": lambda table, prediction: (
        sk.mean_squared_error(np.eye(len(table.classes))[table.y], prediction.scores) ** 0.5
    ),
}
OF_SCORES = ["roc_auc", "average_precision", "brier", "log_loss", "rmse"]


def score(name, table, prediction, **parameters):
    return Metric(metric_spec(name, **parameters)).score(table, prediction)


def test_every_metric_has_a_reference():
    assert {each.component.name for each in installed().of_kind("metric") if each.source == "foldgap"} == set(
        REFERENCES
    )


@given(answers())
def test_equal_to_scikit_learn_and_undefined_where_it_warns(case):
    for name, reference in REFERENCES.items():
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            expected = reference(*case)
        if any(each.category.__name__ == "UndefinedMetricWarning" for each in caught):
            expected = np.nan
        assert score(name, *case) == pytest.approx(expected, abs=1e-12, nan_ok=True), name


@given(answers(), st.randoms(use_true_random=False))
def test_the_coding_of_the_labels_does_not_matter(case, random):
    table, prediction = case
    codes = np.array(random.sample(range(len(table.classes)), len(table.classes)))
    recoded = replace(table, y=codes[table.y], positive=None if table.positive is None else codes[table.positive])
    answer = Prediction(codes[prediction.labels], prediction.scores[:, np.argsort(codes)], probabilities=True)
    for name in REFERENCES:
        assert score(name, recoded, answer) == pytest.approx(score(name, *case), abs=1e-12, nan_ok=True), name


@given(answers(), st.data())
def test_weights_count_as_copies_and_stretches_stand_alone(case, data):
    table, prediction = case
    weights = np.array(data.draw(st.lists(st.integers(0, 3), min_size=len(table), max_size=len(table))))
    starts = np.array(sorted(data.draw(st.sets(st.integers(0, len(table) - 1), max_size=3)) | {0}))
    copies = [np.repeat(rows, weights[rows]) for rows in np.split(np.arange(len(table)), starts[1:])]
    for name in OF_SCORES:
        found = Scorer(metric_spec(name), table).of_scores(table.y, prediction.scores, weights[None] * 1.0, starts)
        alone = [
            score(name, table.take(rows), Prediction.from_probabilities(prediction.scores[rows])) for rows in copies
        ]
        assert found[0] == pytest.approx(alone, abs=1e-12, nan_ok=True), name


@given(answers())
def test_of_scores_one_class(case):
    table, prediction = case
    precision, recall, *_ = sk.precision_recall_fscore_support(table.y, prediction.labels, zero_division=np.nan)
    for place, name in enumerate(table.classes):
        assert score("precision", *case, of=name) == pytest.approx(precision[place], abs=1e-12, nan_ok=True)
        assert score("recall", *case, of=name) == pytest.approx(recall[place], abs=1e-12)


def test_a_mistyped_class_is_refused():
    upcoming = Upcoming(("benign", "malignant"), None, None)
    [problem] = metric_spec("recall").traits.check({"of": "benin"}, upcoming)
    assert 'did you mean "benign"' in problem


def test_a_declared_class_without_rows_is_left_out_of_the_averages():
    table = Table.of(np.zeros((4, 1)), [0, 0, 2, 2], classes="abc")
    prediction = Prediction.from_probabilities(np.array([[0.9, 0, 0.1], [0.4, 0, 0.6], [0.3, 0, 0.7], [0.2, 0, 0.8]]))
    assert score("recall", table, prediction) == 0.75
    assert score("precision", table, prediction) == pytest.approx(5 / 6)
    assert score("roc_auc", table, prediction) == 1


@pytest.mark.parametrize("name", ["balanced_accuracy", "recall", "mcc", "kappa", "roc_auc", "average_precision"])
def test_undefined_without_a_positive_row(name):
    table = Table.of(np.zeros((3, 1)), [0, 0, 0], classes="ny")
    assert np.isnan(score(name, table, Prediction.from_probabilities(np.tile([0.8, 0.2], (3, 1)))))


def test_margins_rank_but_are_no_probabilities():
    table = Table.of(np.zeros((2, 1)), [0, 1])
    margins = Prediction(table.y, np.array([[3.0, -3], [-2, 2]]), probabilities=False)
    assert score("roc_auc", table, margins) == 1
    assert all(np.isnan(score(name, table, margins)) for name in ("brier", "log_loss", "rmse"))
