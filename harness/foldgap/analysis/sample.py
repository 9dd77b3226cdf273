"""One arm's predictions, scored by fold, by repeat, or with weights on the patients."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foldgap.analysis.bootstrap import FEWEST_DRAWS, MOST_DRAWS, Bootstrap
from foldgap.component.metric import Scorer, count_confusions
from foldgap.component.table import Floats, Ints
from foldgap.store.record import Predictions

# The draws only have to give a standard error, and its degrees of freedom allow for their number.
_VALUES_DRAWN = 200_000
_DRAWS_OF_SCORES, _DRAWS_OF_A_PLAIN_METRIC = 128, 64
_WEIGHTS_AT_ONCE = 12_000_000
_MOST_COPIES = 32


def mean_of_defined(values: Floats) -> Floats:
    """Along the last axis; NaN where nothing is defined."""
    defined = ~np.isnan(values)
    if defined.all():
        return values.sum(axis=-1) / values.shape[-1]
    counts = defined.sum(axis=-1)
    return np.where(counts > 0, np.where(defined, values, 0).sum(axis=-1), np.nan) / np.maximum(counts, 1)


class Sample:
    """Caches the counts that its metrics share. They can be large, so keep the `Predictions` and not this."""

    def __init__(self, predictions: Predictions, bootstrap: Bootstrap) -> None:
        self.predictions = predictions
        self.bootstrap = bootstrap
        self.classes = predictions.scores.shape[1]
        self.fold_starts: Ints = np.cumsum(predictions.size) - predictions.size
        self.first_folds: Ints = np.flatnonzero(np.diff(predictions.repeat, prepend=-1))
        """Where each repeat begins among the fits."""
        self.repeat_starts: Ints = self.fold_starts[self.first_folds]
        self.repeats, self.fits, self.rows = len(self.first_folds), len(predictions.size), len(predictions.actual)
        self._drawn_confusions: Floats = np.empty(0)

    @cached_property
    def confusions(self) -> Floats:
        """One for each repeat."""
        return self._count(self._stretch_of_row(self.repeat_starts), self.repeats)

    @cached_property
    def confusion(self) -> Floats:
        """That of one repeat, on average."""
        return self.confusions.mean(axis=0)

    @cached_property
    def resplits(self) -> bool:
        """Whether the repeats have splits of their own, rather than only new seeds for the same split."""
        if self.repeats < 2:
            return False
        starts, sizes = self.fold_starts[self.first_folds[:2]], self.predictions.size[self.first_folds[:2]]
        first, second = [
            np.sort(self.predictions.origin[at : at + size]) for at, size in zip(starts, sizes, strict=True)
        ]
        return not np.array_equal(first, second)

    @cached_property
    def is_constant(self) -> bool:
        """Whether each fit gave all its rows the same scores, as the majority class does."""
        return self.rows > self.fits and not self._varies_in_fold(self.predictions.scores[:, 0]).any()

    @cached_property
    def tested_blocks(self) -> int:
        return int(np.count_nonzero(np.bincount(self.blocks)))

    @cached_property
    def rarer_blocks(self) -> int:
        """How many have a test row outside the commonest class."""
        commonest = self.confusion.sum(axis=1).argmax()
        return int(np.count_nonzero(np.bincount(self.blocks[self.predictions.actual != commonest])))

    @cached_property
    def all_tested(self) -> Floats:
        """The confusion matrix at the size of all the rows that were tested, which repeated single splits add to."""
        tested = np.count_nonzero(np.bincount(self.predictions.anchor + 1))
        return self.confusion * max(1.0, tested * self.repeats / self.rows)

    @cached_property
    def with_one_more_row(self) -> Floats:
        """`all_tested`, then four copies with one more row: of the rarest or commonest class, predicted as either."""
        counts = self.all_tested.sum(axis=1)
        order = np.argsort(np.where(counts > 0, counts, np.inf), kind="stable")
        suspects = order[[0, max(int(np.count_nonzero(counts)) - 1, 1)]]
        confusions = np.repeat(self.all_tested[None], 5, axis=0)
        confusions[np.arange(1, 5), suspects[[0, 0, 1, 1]], suspects[[0, 1, 0, 1]]] += 1
        return confusions

    def values(self, scorer: Scorer, class_weights: Floats | None = None) -> Floats:
        """The metric in each fold if it is a mean over folds, and otherwise in each repeat."""
        if not scorer.traits.per_fold:
            return self._values(scorer, self.repeat_starts, class_weights)
        if not self._mixed_folds.any():
            return np.full(self.fits, np.nan)
        return np.where(self._mixed_folds, self._values(scorer, self.fold_starts, class_weights), np.nan)

    def values_by_fit(self, scorer: Scorer) -> Floats:
        """The metric in each fold, even if it is usually pooled."""
        return self.values(scorer) if scorer.traits.per_fold else self._values(scorer, self.fold_starts, None)

    def by_repeat(self, values: Floats) -> Floats:
        """Each repeat's mean of what `values` returned."""
        if len(values) == self.repeats:
            return values
        defined = ~np.isnan(values)
        counts = np.add.reduceat(defined.astype(int), self.first_folds)
        return np.add.reduceat(np.where(defined, values, 0), self.first_folds) / np.where(counts, counts, np.nan)

    def affordable_draws(self, scorer: Scorer, budget: int = _VALUES_DRAWN) -> int:
        """How many bootstrap draws to make. Other cells must not change an interval, so they play no part."""
        if scorer.traits.batched and scorer.needs_labels:
            most, cost = MOST_DRAWS, self.classes**2
        else:
            most = _DRAWS_OF_SCORES if scorer.traits.batched else _DRAWS_OF_A_PLAIN_METRIC
            cost = self.rows * (1 if self.classes == 2 else self.classes)
        return max(FEWEST_DRAWS, min(most, budget // cost))

    def bootstrap_shifts(self, scorer: Scorer, draws: int) -> Floats:
        """How far the metric moves in each of the first draws."""
        if not scorer.needs_labels:
            return self.shifts(scorer, self.bootstrap.weights[:draws])
        if len(self._drawn_confusions) <= draws:
            self._drawn_confusions = self._weighted_confusions(_after_equal_weights(self.bootstrap.weights[:draws]))
        values = scorer.of_confusions(self._drawn_confusions[: draws + 1])
        return values[1:] - values[0]

    def shifts(self, scorer: Scorer, weights: Floats) -> Floats:
        """How far the metric moves under each weighting of the blocks. A patient has one weight in all repeats."""
        weights = _after_equal_weights(weights)
        at_once = max(1, _WEIGHTS_AT_ONCE // (self.classes**2 if scorer.needs_labels else self.rows))
        values = np.concatenate(
            [self._weighted(scorer, weights[start : start + at_once]) for start in range(0, len(weights), at_once)]
        )
        return values[1:] - values[0]

    def _weighted(self, scorer: Scorer, weights: Floats) -> Floats:
        if scorer.needs_labels:
            return scorer.of_confusions(self._weighted_confusions(weights))
        starts = self.fold_starts if scorer.traits.per_fold else self.repeat_starts
        if not scorer.traits.batched:
            starts = starts[:1]  # A plain metric is called for every stretch, so all rows are scored together.
        predictions = self.predictions
        by_row = weights.take(self.blocks, axis=1)
        return mean_of_defined(scorer.of_scores(predictions.actual, predictions.scores, by_row, starts))

    def _values(self, scorer: Scorer, starts: Ints, class_weights: Floats | None) -> Floats:
        class_weights = np.ones(self.classes) if class_weights is None else class_weights
        if scorer.needs_labels:
            by_repeat = len(starts) == self.repeats
            counts = self.confusions if by_repeat else self._count(self._stretch_of_row(starts), len(starts))
            return scorer.of_confusions(counts * class_weights[:, None])
        if not scorer.traits.batched and np.ptp(class_weights):
            # A plain metric gets weights as copies of rows, and all rows of a class must get equally many.
            class_weights = np.maximum(1, np.round(_MOST_COPIES * class_weights / class_weights.max()))
        actual = self.predictions.actual
        return scorer.of_scores(actual, self.predictions.scores, class_weights[actual][None], starts)[0]

    @cached_property
    def _mixed_folds(self) -> NDArray[np.bool_]:
        return self._varies_in_fold(self.predictions.actual)

    def _varies_in_fold(self, values: Ints | Floats) -> NDArray[np.bool_]:
        return np.minimum.reduceat(values, self.fold_starts) != np.maximum.reduceat(values, self.fold_starts)

    @cached_property
    def blocks(self) -> Ints:
        """Each test row's patient, or block of patients, in the bootstrap."""
        return self.bootstrap.blocks_of(self.predictions.anchor)

    @cached_property
    def _block_confusions(self) -> Floats:
        return self._count(self.blocks, self.bootstrap.blocks).reshape(self.bootstrap.blocks, -1)

    def _weighted_confusions(self, weights: Floats) -> Floats:
        # Drawn weights and counts are whole numbers, so the product is exact however many threads compute it.
        return (weights @ self._block_confusions).reshape(-1, self.classes, self.classes) / self.repeats

    def _stretch_of_row(self, starts: Ints) -> Ints:
        return np.repeat(np.arange(len(starts)), np.diff(starts, append=self.rows))

    def _count(self, part: Ints, parts: int) -> Floats:
        return count_confusions(part, parts, self.predictions.actual, self.predictions.predicted, self.classes)


def _after_equal_weights(weights: Floats) -> Floats:
    """Puts first the weighting that the others are measured from."""
    return np.concatenate([np.ones((1, weights.shape[1])), weights])
