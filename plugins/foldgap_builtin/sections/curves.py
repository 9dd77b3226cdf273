"""ROC, precision-recall, calibration and decision curves of a board's top rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foldgap import Floats
from foldgap.sections import Board, Predictions, Row

_ROWS_DRAWN = 5
_POINTS = 150
_BINS = 10
_FOLD_TO_RANK_IN = 10
_THRESHOLDS = np.linspace(0.01, 0.99, 99)


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class RowCurves:
    """Thinned curves of one row, for the positive class."""

    row: Row
    roc: Line | None
    """False positive rate, true positive rate."""
    precision_recall: Line | None
    """Recall, precision."""
    calibration: Line | None
    """Mean predicted probability, observed share, in bins of equal size. None without probabilities."""
    decision: Line | None
    """Threshold probability, net benefit. None without probabilities."""


@dataclass(frozen=True, eq=False)
class Curves:
    rows: tuple[RowCurves, ...]
    """The top few rows, best first, without the baseline."""
    prevalence: float
    """The positive share of the test rows: chance in the precision-recall plot."""
    treat_all: Line
    """The net benefit of calling everyone positive. Calling no one gives 0."""


def curves_of(board: Board) -> Curves | None:
    """None with more than two classes, or with nothing to draw."""
    top = [(row, row.predictions) for row in board.rows if row.rank and row.predictions and not row.cell.is_baseline]
    if (positive := board.dataset.data.table.positive) is None or not top:
        return None
    prevalence = float(np.mean(top[0][1].actual == positive))
    if prevalence in (0, 1):
        return None
    drawn = tuple(_curves(row, predictions, positive) for row, predictions in top[:_ROWS_DRAWN])
    return Curves(drawn, prevalence, Line(_THRESHOLDS, _net_benefit(prevalence, 1 - prevalence)))


def _curves(row: Row, predictions: Predictions, positive: int) -> RowCurves:
    is_positive, scores = predictions.actual == positive, predictions.scores[:, positive]
    # Margins of different fits have no common scale.
    rankable = not predictions.probabilities and predictions.size.min() >= _FOLD_TO_RANK_IN
    roc, precision_recall = _ranking_curves(is_positive, _ranks_in_fold(scores, predictions) if rankable else scores)
    if not predictions.probabilities:
        return RowCurves(row, roc, precision_recall, None, None)
    return RowCurves(row, roc, precision_recall, _calibration(is_positive, scores), _decision(is_positive, scores))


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
    return Line(_THRESHOLDS, _net_benefit(hits, false_alarms))


def _net_benefit(hits: Floats | float, false_alarms: Floats | float) -> Floats:
    return hits - false_alarms * _THRESHOLDS / (1 - _THRESHOLDS)
