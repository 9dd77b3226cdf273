"""How well probabilities match what happened: Cox's slope and intercept."""

import numpy as np

from foldgap import Floats

_LEAST_PROBABILITY = 1e-6
_MOST_STEPS = 50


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
