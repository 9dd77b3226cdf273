"""Metrics that average a loss of each row's probabilities."""

from functools import partial
from math import inf

import numpy as np

from foldgap import Floats, Ints
from foldgap_builtin.metrics.declaration import batched_metric

_LEAST_PROBABILITY = np.finfo(np.float64).eps
_loss = partial(batched_metric, needs="probabilities", higher_is_better=False)


@_loss(bounds=(0, inf))
def brier(actual: Ints, scores: Floats, weights: Floats, starts: Ints, positive: int | None) -> Floats:
    """The mean squared error of the positive class's probability; with more than two classes, summed over them."""
    # With two classes, each error is in both columns.
    return _mean(_squared_errors(actual, scores), weights, starts) / (2 if scores.shape[1] == 2 else 1)


@_loss(bounds=(0, inf))
def log_loss(actual: Ints, scores: Floats, weights: Floats, starts: Ints, positive: int | None) -> Floats:
    """The mean of minus the natural logarithm of the actual class's probability."""
    of_actual = scores[np.arange(len(actual)), actual]
    return _mean(-np.log(of_actual.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)), weights, starts)


@_loss(bounds=(0, 1))
def rmse(actual: Ints, scores: Floats, weights: Floats, starts: Ints, positive: int | None) -> Floats:
    """Weka's root mean squared error of the probabilities, over rows and classes."""
    return np.sqrt(_mean(_squared_errors(actual, scores), weights, starts) / scores.shape[1])


def _mean(losses: Floats, weights: Floats, starts: Ints) -> Floats:
    return np.add.reduceat(weights * losses, starts, axis=1) / np.add.reduceat(weights, starts, axis=1)


def _squared_errors(actual: Ints, scores: Floats) -> Floats:
    errors = scores - (actual[:, None] == np.arange(scores.shape[1]))
    return np.einsum("nk,nk->n", errors, errors)
