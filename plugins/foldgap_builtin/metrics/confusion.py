"""Metrics of a stack of confusion matrices, whose rows are the actual classes."""

import numpy as np

from foldgap import Floats
from foldgap_builtin.metrics.declaration import batched_metric

_share = batched_metric(bounds=(0, 1), percent=True)
_share_of_a_class = batched_metric(of_a_class=True, bounds=(0, 1), percent=True)
_agreement = batched_metric(bounds=(-1, 1))


@_share
def accuracy(confusions: Floats, positive: int | None) -> Floats:
    """The share of rows that are classified correctly."""
    return _accuracy(confusions)


@_share
def balanced_accuracy(confusions: Floats, positive: int | None) -> Floats:
    """The mean of the classes' recalls, which a rare class counts in as much as a common one."""
    hits, actual, _ = _margins(confusions)
    present = np.sign(actual)
    return np.where(_total(present) > 1, _average(hits / actual, present), np.nan)


@_share_of_a_class
def precision(confusions: Floats, positive: int | None) -> Floats:
    """The share of the rows called positive that are positive."""
    hits, actual, predicted = _margins(confusions)
    return _positive_or_macro(hits / predicted, actual + predicted, positive)


@_share_of_a_class
def recall(confusions: Floats, positive: int | None) -> Floats:
    """Sensitivity: the share of the positive rows that are found."""
    return _recall(confusions, positive)


@_share_of_a_class
def sensitivity(confusions: Floats, positive: int | None) -> Floats:
    """Recall, under its name in medicine."""
    return _recall(confusions, positive)


@_share_of_a_class
def specificity(confusions: Floats, positive: int | None) -> Floats:
    """The share of the negative rows that are not called positive."""
    hits, actual, predicted = _margins(confusions)
    others = _total(actual)[:, None] - actual
    return _positive_or_macro(1 - (predicted - hits) / others, actual, positive)


@batched_metric(of_a_class=True, bounds=(0, 1), percent=True, higher_is_better=False)
def fnr(confusions: Floats, positive: int | None) -> Floats:
    """The false negative rate: the share of the positive rows that are missed."""
    return 1 - _recall(confusions, positive)


@_share_of_a_class
def f1(confusions: Floats, positive: int | None) -> Floats:
    """The harmonic mean of precision and recall."""
    hits, actual, predicted = _margins(confusions)
    return _positive_or_macro(2 * hits / (actual + predicted), actual + predicted, positive)


@_agreement
def mcc(confusions: Floats, positive: int | None) -> Floats:
    """Matthews' correlation of actual and predicted classes; undefined for a constant prediction."""
    hits, actual, predicted = _margins(confusions)
    covariance = _total(hits) * _total(actual) - _total(actual * predicted)
    actual_spread, predicted_spread = (_total(each) ** 2 - _total(each**2) for each in (actual, predicted))
    return covariance / np.sqrt(actual_spread * predicted_spread)


@_agreement
def kappa(confusions: Floats, positive: int | None) -> Floats:
    """Cohen's kappa: agreement beyond chance."""
    hits, actual, predicted = _margins(confusions)
    rows, by_chance = _total(actual), _total(actual * predicted)
    return (_total(hits) * rows - by_chance) / (rows**2 - by_chance)


@_share
def weighted_precision(confusions: Floats, positive: int | None) -> Floats:
    """The classes' precisions, weighted by their rows."""
    hits, actual, predicted = _margins(confusions)
    return _average(hits / predicted, actual)


@_share
def weighted_recall(confusions: Floats, positive: int | None) -> Floats:
    """The classes' recalls, weighted by their rows. It always equals accuracy."""
    return _accuracy(confusions)


@_share
def weighted_f1(confusions: Floats, positive: int | None) -> Floats:
    """The classes' F1 scores, weighted by their rows."""
    hits, actual, predicted = _margins(confusions)
    return _average(2 * hits / (actual + predicted), actual)


def _accuracy(confusions: Floats) -> Floats:
    hits, actual, _ = _margins(confusions)
    return _total(hits) / _total(actual)


def _recall(confusions: Floats, positive: int | None) -> Floats:
    hits, actual, _ = _margins(confusions)
    return _positive_or_macro(hits / actual, actual, positive)


def _margins(confusions: Floats) -> list[Floats]:
    """For each matrix and class: the rows classified correctly, the actual rows, and the predicted rows."""
    return [np.einsum(f"{axes}->bi", confusions) for axes in ("bii", "bij", "bji")]


def _total(by_class: Floats) -> Floats:
    # Several times as fast as `sum` along a short axis.
    return np.einsum("bi->b", by_class)


def _average(by_class: Floats, weights: Floats) -> Floats:
    """A weighted mean over the classes. It is undefined if a class that has weight is undefined."""
    return _total(np.where(weights > 0, by_class * weights, 0)) / _total(weights)


def _positive_or_macro(by_class: Floats, support: Floats, positive: int | None) -> Floats:
    return _average(by_class, np.sign(support)) if positive is None else by_class[:, positive]
