"""Nadeau and Bengio's corrected resampled t-test exactly as published, for readers to set beside foldgap's test."""

from math import sqrt

import numpy as np

from foldgap.analysis.bench import Bench, mostly_defined
from foldgap.analysis.distributions import t_tail
from foldgap.component.spec import Spec
from foldgap.component.table import Floats
from foldgap.store.record import Predictions


def tested_per_trained(predictions: Predictions, validator: Spec, bench: Bench) -> float | None:
    """The test's correction. None unless there are several random splits, each without repeated training rows."""
    trained = predictions.train_counts.sum(axis=1)
    sample = bench.sample(predictions)
    one_split = sample.fits == sample.repeats and not sample.resplits
    if validator.traits.needs or one_split or (trained + predictions.size > bench.class_counts.sum()).any():
        return None
    return float(predictions.size.sum() / trained.sum())


def plain_p(first: Floats, second: Floats, correction: float) -> float | None:
    """Of two learners' scores in each fit."""
    differences = first - second
    if not mostly_defined(differences):
        return None
    differences = differences[~np.isnan(differences)]
    if not differences.any():
        return 1.0
    error = sqrt(differences.var(ddof=1) * (1 / len(differences) + correction))
    return float(2 * t_tail(abs(differences.mean()) / error, len(differences) - 1)) if error else 0.0
