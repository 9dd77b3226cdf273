"""ROC, precision-recall, calibration and decision curves, thinned for drawing."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldgap import Floats
from foldgap.sections import Predictions

_POINTS = 150
_BINS = 10
_FOLD_TO_RANK_IN = 10
_THRESHOLDS = np.linspace(0.01, 0.99, 99)


class Line(NamedTuple):
    x: Floats
    y: Floats


def curves_of(predictions: Predictions, positive: int) -> dict[str, Line]:
    """By their titles. The test rows must have both classes. Two of the curves need probabilities."""
    is_positive, scores = predictions.actual == positive, predictions.scores[:, positive]
    # Margins of different fits have no common scale.
    rankable = not predictions.probabilities and predictions.size.min() >= _FOLD_TO_RANK_IN
    roc, precision_recall = _ranking_curves(is_positive, _ranks_in_fold(scores, predictions) if rankable else scores)
    curves = {"ROC": roc, "Precision-recall": precision_recall}
    if predictions.probabilities:
        curves |= {"Calibration": _calibration(is_positive, scores), "Decision curve": _decision(is_positive, scores)}
    return curves


def _ranks_in_fold(scores: Floats, predictions: Predictions) -> Floats:
    ranks = []
    for fold in np.split(scores, np.cumsum(predictions.size)[:-1]):
        ordered = np.sort(fold)
        ranks.append((ordered.searchsorted(fold, "left") + ordered.searchsorted(fold, "right")) / len(fold))
    return np.concatenate(ranks)


def _ranking_curves(is_positive: NDArray[np.bool_], scores: Floats) -> tuple[Line, Line]:
    order = np.argsort(-scores)
    called = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1) + 1
    hits = np.cumsum(is_positive[order])[called - 1]
    recall, false_alarms = hits / hits[-1], (called - hits) / (called - hits)[-1]
    # Points at even distances along the ROC curve.
    kept = np.arange(len(called))
    if len(kept) > _POINTS:
        kept = np.unique((recall + false_alarms).searchsorted(np.linspace(0, 2, _POINTS)))
    precision = (hits / called)[kept]
    recall = np.append(0, recall[kept])
    return Line(np.append(0, false_alarms[kept]), recall), Line(recall, np.append(precision[0], precision))


def _calibration(is_positive: NDArray[np.bool_], probabilities: Floats) -> Line:
    bins = np.quantile(probabilities, np.arange(1, _BINS) / _BINS).searchsorted(probabilities)
    counts = np.bincount(bins)
    return Line(*(np.bincount(bins, each)[counts > 0] / counts[counts > 0] for each in (probabilities, is_positive)))


def _decision(is_positive: NDArray[np.bool_], probabilities: Floats) -> Line:
    sides = (np.sort(probabilities[is_positive]), np.sort(probabilities[~is_positive]))
    hits, false_alarms = ((len(side) - side.searchsorted(_THRESHOLDS)) / len(probabilities) for side in sides)
    return net_benefit(hits, false_alarms)


def net_benefit(hits: Floats | float, false_alarms: Floats | float) -> Line:
    """At each threshold, from the shares of all rows that are rightly and wrongly called positive."""
    return Line(_THRESHOLDS, hits - false_alarms * _THRESHOLDS / (1 - _THRESHOLDS))
