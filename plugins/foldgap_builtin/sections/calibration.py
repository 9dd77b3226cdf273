"""How well probabilities match what happened: the Brier score, and Cox's slope and intercept."""

import numpy as np

from foldgap import Floats
from foldgap.sections import Board, Predictions
from foldgap_builtin.metrics.losses import brier

_LEAST_PROBABILITY = 1e-6
_MOST_STEPS = 50


def calibration_of(board: Board, made: Predictions) -> tuple[float, float | None, float | None]:
    """With more than two classes, there is no slope and no intercept."""
    if (positive := board.dataset.data.table.positive) is None:
        return board.value(made, brier), None, None
    return board.value(made, brier), *slope_and_intercept(1.0 * (made.actual == positive), made.scores[:, positive])


def slope_and_intercept(is_positive: Floats, probabilities: Floats) -> tuple[float | None, float | None]:
    """The slope of the outcome's log odds on the predicted ones, and the intercept when that slope is held at 1."""
    clipped = probabilities.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    log_odds, ones = np.log(clipped / (1 - clipped)), np.ones(len(clipped))
    positives, negatives = log_odds[is_positive > 0], log_odds[is_positive == 0]
    if not len(positives) or not len(negatives):
        return None, None
    intercept = _logistic_fit(is_positive, ones[None], log_odds)
    # Without overlap, the likelihood has no maximum.
    overlap = positives.min() < negatives.max() and negatives.min() < positives.max()
    slope = _logistic_fit(is_positive, np.array([log_odds, ones]), 0 * ones) if overlap else None
    return slope, intercept


def _logistic_fit(outcome: Floats, terms: Floats, offset: Floats) -> float | None:
    """The first coefficient, by Newton's method."""
    coefficients = np.zeros(len(terms))
    for _ in range(_MOST_STEPS):
        fitted = 1 / (1 + np.exp(-(coefficients @ terms + offset).clip(-700, 700)))
        information = (terms * (fitted * (1 - fitted))) @ terms.T + 1e-12 * np.eye(len(terms))
        step = np.linalg.solve(information, terms @ (outcome - fitted))
        size = np.abs(step).max()
        # Probabilities near 0 and 1 flatten the likelihood, and a full step would overshoot.
        coefficients += step / max(1.0, size / 2)
        if size < 1e-4:
            return float(coefficients[0])
    return None
