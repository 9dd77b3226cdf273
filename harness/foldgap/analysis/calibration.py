"""How well probabilities match what happened: their mean level, and Cox's slope and intercept."""

from __future__ import annotations

import numpy as np

from foldgap.analysis.distributions import t_critical
from foldgap.analysis.measuring import Bench
from foldgap.analysis.rows import RiskLevel
from foldgap.component.table import Floats
from foldgap.store.record import Predictions

NEGLIGIBLE_RISK, NEGLIGIBLE_SHARE_OF_A_RISK = 0.01, 0.1
"""A mean risk may be off by the smaller of these: one point, or a tenth of a rare outcome's share."""
_LEAST_PROBABILITY = 1e-6
_MOST_STEPS = 50


def risk_level(predictions: Predictions, bench: Bench) -> RiskLevel | None:
    if not predictions.probabilities:
        return None
    sample, table = bench.sample(predictions), bench.table
    rows_of_block = np.bincount(sample.blocks)
    classes = range(len(table.classes)) if table.positive is None else [table.positive]
    reach = t_critical(max(1, sample.tested_blocks - 1), len(classes))

    def level(place: int) -> RiskLevel:
        risks, happened = predictions.scores[:, place], predictions.actual == place
        predicted, observed = float(risks.mean()), float(happened.mean())
        # A patient's rows, in all repeats, count as one observation.
        by_block = np.bincount(sample.blocks, risks - happened) - (predicted - observed) * rows_of_block
        error = np.sqrt(np.square(by_block).sum()) / sample.rows
        negligible = min(NEGLIGIBLE_RISK, NEGLIGIBLE_SHARE_OF_A_RISK * min(observed, 1 - observed)) or NEGLIGIBLE_RISK
        is_off = bool(abs(predicted - observed) > max(reach * error, negligible))
        return RiskLevel(place, predicted, observed, is_off)

    return max(map(level, classes), key=lambda each: (each.is_off, abs(each.predicted - each.observed)))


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
