"""Keeping the order of rows, and of classes, from settling ties."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from foldgap.component.protocols import Prediction, TableStep
from foldgap.component.seeds import derive_seed
from foldgap.component.table import Floats, Ints, Table


@lru_cache(maxsize=4)
def shuffled_order(rows: int) -> Ints:
    """Files are often sorted by class, and samplers sort by it too. Of equally near rows, the first would then win.

    All components get the same order, so that it adds no noise to their differences.
    """
    return np.random.default_rng(derive_seed("row order", rows)).permutation(rows)


def shuffled(table: Table) -> Table:
    return table.take(shuffled_order(len(table))).frozen()


class OnShuffledRows:
    """Fits a step on shuffled rows. If it keeps them all, they get their order back, for Weka's methods after it."""

    def __init__(self, step: TableStep) -> None:
        self._step = step

    def fit_table(self, table: Table) -> Table:
        given = shuffled(table)
        result = self._step.fit_table(given)
        is_whole = len(result.X) == len(given) and np.array_equal(result.origin, given.origin)
        return result.take(np.argsort(shuffled_order(len(table)))) if is_whole else result

    def transform_table(self, table: Table) -> Table:
        return self._step.transform_table(table)


def tied_rows(scores: Floats) -> NDArray[np.bool_]:
    return np.count_nonzero(scores == scores.max(axis=1, keepdims=True), axis=1) > 1


def with_ties_settled(prediction: Prediction, training: Table) -> Prediction:
    """The lowest code would win a tie, and which class has it depends on `positive`."""
    if not tied_rows(prediction.scores).any():
        return prediction
    order = training.commonest_first
    return replace(prediction, labels=order[prediction.scores[:, order].argmax(axis=1)])
