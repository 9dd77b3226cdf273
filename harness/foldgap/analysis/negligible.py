"""How large a difference in a metric must be to matter."""

from math import inf

import numpy as np

from foldgap.component.metric import Scorer
from foldgap.component.table import Floats, Ints

SHARE_OF_THE_RANGE = 0.01
SHARE_OF_THE_HEADROOM = 0.02
"""Of the way from guessing to a perfect score. For AUC, that is the same as the share of its range."""
_MOST_ROWS = 10_000


def negligible_difference(scorer: Scorer, class_counts: Ints) -> float:
    """From the metric and the dataset's classes alone, so that no cell can change another's verdict."""
    least, most = scorer.traits.bounds or (-inf, inf)
    if most - least < inf:
        return SHARE_OF_THE_RANGE * (most - least)
    perfect, guess = _reference_scores(scorer, class_counts)
    headroom = abs(perfect - guess)
    # Where either is undefined, nothing hints at the metric's scale, and it is taken to be that of a rate.
    return float(f"{SHARE_OF_THE_HEADROOM * headroom:.2g}") if headroom > 1e-9 else SHARE_OF_THE_RANGE


def _reference_scores(scorer: Scorer, class_counts: Ints) -> list[float]:
    """Of right answers, and of guessing by the class shares."""
    shares = class_counts / class_counts.sum()
    if scorer.needs_labels:
        return scorer.of_confusions(np.array([np.diag(class_counts), np.outer(class_counts, shares)])).tolist()
    counts = np.ceil(class_counts * min(1, _MOST_ROWS / class_counts.sum())).astype(np.intp)
    actual = np.repeat(np.arange(len(counts)), counts)

    def score(answers: Floats) -> float:
        return float(scorer.of_scores(actual, answers, np.ones((1, len(actual))), np.zeros(1, int))[0, 0])

    return [score(np.eye(len(counts))[actual]), score(np.tile(shares, (len(actual), 1)))]
