"""The time that the analysis takes on stored predictions, from the everyday grid to the largest."""

from functools import partial

import pytest

from foldgap.analysis.analyser import analyse
from records import Grid, centroids, kfold, leave_one_out, normal_table, predict, record_of

METRICS = ("accuracy", "precision", "recall", "f1", "roc_auc", "balanced_accuracy", "mcc")
CHAINS = ("none", "sample 1", "sample 2")


@pytest.mark.parametrize(
    ("rows", "cells", "validator"),
    [
        pytest.param(569, 18, partial(kfold, repeats=10), id="everyday"),
        pytest.param(151_886, 3, kfold, id="151,886 rows"),
        pytest.param(569, 500, partial(kfold, repeats=20), id="500 cells, 100,000 fits"),
        pytest.param(1000, 100, leave_one_out, id="leave-one-out, 100,000 fits"),
    ],
)
def test_analysis(benchmark, rows, cells, validator):
    table = normal_table(rows, [0.7] * 2 * cells)
    splits = validator(table.y)
    predictions = predict(table, splits, partial(centroids, learners=cells))
    grid = Grid(table, splits, {(CHAINS[at % 3], str(at // 3)): each for at, each in enumerate(predictions)})
    analysis = benchmark.pedantic(analyse, [record_of(grid, metrics=METRICS)], rounds=3)
    assert len(analysis.boards[0].rows) == cells + 1
