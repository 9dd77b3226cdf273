"""How much the dependence between folds multiplies a variance by.

The bootstrap and the corrected t both take the fitted models as given. But a row that is tested in one fold trains
the models of the others, which ties the folds' errors together: for a model that follows noise, the true variance is
two or three times as large. The constants were set by simulation; docs/statistics.md has the error rates they give.
"""

import numpy as np

from foldgap.analysis.sample import Sample
from foldgap.component.table import Floats

INTERCEPT, SLOPE, AT_MOST = 0.7, 1.2, 4.0
_UNMEASURED, _OF_ONE_SPLIT = 2.0, 1.2
_SHARE_ON_THESE_ROWS = 0.4


def assumed(sample: Sample) -> float:
    """The factor for a test, where there are no repeated partitions to measure it by."""
    return _OF_ONE_SPLIT if sample.fits == sample.repeats and not sample.resplits else _UNMEASURED


def measured(variance: Floats, between_repeats: Floats, folds: float) -> Floats:
    """The factor for a test, from how much repeated partitions disagree, which they do when a model follows noise."""
    share = between_repeats / np.maximum(variance, 1e-24)
    # Variance that comes from the learner's own randomness averages out over repeats, and ties no folds together.
    return np.maximum(1, np.minimum(INTERCEPT + SLOPE * folds * share, AT_MOST * (1 - share)))


def on_these_rows(sample: Sample) -> float:
    """The factor for an interval, a gap and the winner's correction.

    A test is about learners in general. These are only about models fitted on this dataset, so it is smaller.
    """
    return 1 + _SHARE_ON_THESE_ROWS * (assumed(sample) - 1)
