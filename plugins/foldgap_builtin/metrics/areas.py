"""Areas under curves, which depend on the order of the scores. One sort serves every weighting and every fold."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foldgap import Floats, Ints
from foldgap_builtin.metrics.declaration import batched_metric

_area = partial(batched_metric, of_a_class=True, needs="scores", bounds=(0, 1))


@_area(per_fold=True, chance=0.5)
def roc_auc(*batch: Any) -> Floats:
    """The area under the ROC curve, as a mean over folds."""
    return _one_against_rest(_auc, *batch)


@_area(chance=0.5)
def roc_auc_pooled(*batch: Any) -> Floats:
    """The area under the ROC curve of all folds' scores together. It is biased downwards: use it to replay papers."""
    return _one_against_rest(_auc, *batch)


@_area(per_fold=True)
def average_precision(*batch: Any) -> Floats:
    """The area under the precision-recall curve, as a mean over folds."""
    return _one_against_rest(_average_precision, *batch)


class _Ranked:
    """One class against the rest. `starts` cuts the rows into stretches, such as folds; each is sorted by score."""

    def __init__(self, is_positive: NDArray[np.bool_], scores: Floats, weights: Floats, starts: Ints) -> None:
        edges = np.append(starts, len(scores))
        # The smallest integer type lets numpy use its faster radix sort.
        stretch = np.repeat(np.arange(len(starts), dtype=np.min_scalar_type(len(starts))), np.diff(edges))
        order = np.argsort(-scores)
        order = order[np.argsort(stretch[order], kind="stable")]
        scores, is_positive = scores[order], is_positive[order]

        opens_tie = np.append(True, scores[1:] != scores[:-1])
        opens_tie[starts] = True
        tie_edges = np.append(np.flatnonzero(opens_tie), len(scores))
        tie = (np.cumsum(opens_tie) - 1)[is_positive]
        # For each positive row, the places where its stretch begins, and where its tie begins and ends.
        self.stretch_start = edges[stretch[is_positive]]
        self.tie_start, self.tie_end = tie_edges[tie], tie_edges[tie + 1]

        self.positives = _Running(weights, order, is_positive)
        self.negatives = _Running(weights, order, ~is_positive)
        self.positive_total = np.diff(self.positives.before(edges))
        self.negative_total = np.diff(self.negatives.before(edges))
        self._first_positives = self.positives.rows_before[starts]

    def mean_over_positives(self, values: Floats) -> Floats:
        """A weighted mean for each weighting and stretch; NaN unless it has both positive and negative rows."""
        # The extra column of zeros keeps the index in range where the last stretch has no positive row.
        weighted = np.zeros((len(values), values.shape[1] + 1))
        np.multiply(values, self.positives.weights, out=weighted[:, :-1])
        means = np.add.reduceat(weighted, self._first_positives, axis=1) / self.positive_total
        return np.where((self.positive_total > 0) & (self.negative_total > 0), means, np.nan)


class _Running:
    """The weights of the positive or of the negative rows, in ranked order, and their running total."""

    def __init__(self, weights: Floats, order: Ints, chosen: NDArray[np.bool_]) -> None:
        self.rows_before = np.append(0, np.cumsum(chosen))
        self.weights = weights.take(order[chosen], axis=1)
        self._totals = np.zeros((len(weights), self.weights.shape[1] + 1))
        np.cumsum(self.weights, axis=1, out=self._totals[:, 1:])

    def before(self, places: Ints) -> Floats:
        return self._totals.take(self.rows_before[places], axis=1)


def _auc(ranked: _Ranked) -> Floats:
    before = ranked.negatives.before
    ahead = (before(ranked.tie_start) + before(ranked.tie_end)) / 2 - before(ranked.stretch_start)
    return 1 - ranked.mean_over_positives(ahead) / ranked.negative_total


def _average_precision(ranked: _Ranked) -> Floats:
    hits, false_alarms = (
        side.before(ranked.tie_end) - side.before(ranked.stretch_start) for side in (ranked.positives, ranked.negatives)
    )
    return ranked.mean_over_positives(np.where(hits > 0, hits / (hits + false_alarms), 0))


def _one_against_rest(
    measure: Callable[[_Ranked], Floats],
    actual: Ints,
    scores: Floats,
    weights: Floats,
    starts: Ints,
    positive: int | None,
) -> Floats:
    targets = np.flatnonzero(np.bincount(actual)).tolist() if positive is None else [positive]
    by_class = np.array([measure(_Ranked(actual == each, scores[:, each], weights, starts)) for each in targets])
    return np.nansum(by_class, axis=0) / np.isfinite(by_class).sum(axis=0)
