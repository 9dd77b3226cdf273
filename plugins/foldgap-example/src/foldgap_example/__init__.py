"""Components, an audit check and a report section for foldgap.

A factory's signature and docstring are all that foldgap needs to validate suites and to answer `foldgap show`.
Slow imports stay inside the factories, so that `foldgap list` stays quick.
"""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap


@foldgap.dataset
def example_twonorm(*, rows: Annotated[int, Field(ge=20, description="How many rows.")] = 400) -> foldgap.Dataset:
    """Breiman's twonorm: two normal classes in 20 columns. No learner can truly be right on more than 97.7%."""
    y = np.arange(rows) % 2
    X = np.random.default_rng(0).normal(size=(rows, 20)) + np.where(y == 1, 2, -2)[:, None] / np.sqrt(20)
    table = foldgap.Table.of(X, y, classes=["low", "high"], positive=1)
    return foldgap.Dataset(table, credit="Simulated, after Breiman (1996).", audit=False)


# It declares that it neither changes rows nor looks at labels, so it needs no leakage check.
@foldgap.preprocessor(numeric_only=True, missing=True, same_columns=True, changes_rows=False, uses_labels=False)
def example_log() -> Any:
    """A signed logarithm, which tames skewed values such as hormone levels."""
    from sklearn.preprocessing import FunctionTransformer

    return FunctionTransformer(lambda X: np.sign(X) * np.log1p(np.abs(X)))


# It declares nothing, so foldgap imputes and one-hot encodes for it, inside each fold.
@foldgap.learner
def example_centroid(
    *, shrink: Annotated[float, Field(ge=0, description="How far centroids move towards the overall mean.")] = 0.1
) -> Any:
    """Nearest shrunken centroid, which suits many columns and few rows."""
    from sklearn.neighbors import NearestCentroid

    return NearestCentroid(shrink_threshold=shrink or None)


# foldgap adds `repeats` and `seed`, sets random_state, and keeps each patient's rows together.
@foldgap.validator
def example_subsample(
    *, train_size: Annotated[float, Field(gt=0, le=0.75, description="The share of rows to train on.")] = 0.5
) -> Any:
    """Trains on a share of the rows and tests on another quarter. Sweep the share for a learning curve."""
    from sklearn.model_selection import StratifiedShuffleSplit

    return StratifiedShuffleSplit(n_splits=1, train_size=train_size, test_size=0.25)


@foldgap.metric(uses_positive=True)
def example_npv() -> Any:
    """Negative predictive value: the share of the rows called negative that are negative."""

    def npv(actual: np.ndarray, predicted: np.ndarray) -> float:
        cleared = actual[predicted == 0]
        return float(np.mean(cleared == 0)) if len(cleared) else float("nan")

    return npv


# A suite that lists it under `shortcuts` gets its gap and verdict.
@foldgap.shortcut(doing="Choosing a column by all the labels")
def example_peek() -> foldgap.Shortcut:
    """Keeps only the column that is most correlated with the labels of all rows, the test rows' too."""

    def best_column(table: foldgap.Table, random: np.random.Generator) -> foldgap.Table:
        X = foldgap.Imputer().fit_table(table).X
        ties = np.abs((table.y - table.y.mean()) @ X) / np.maximum(X.std(axis=0), 1e-12)
        return table.select([int(ties.argmax())])

    return foldgap.Shortcut(rows=best_column)


def foldgap_components() -> list[foldgap.Component]:
    return foldgap.components_in(__name__)


def example_constant(dataset: foldgap.Dataset) -> Iterator[foldgap.Finding]:
    """An audit check. With `stops=True`, its finding would stop the run."""
    for column, cells in zip(dataset.table.columns, dataset.table.X.T, strict=True):
        if (cells == cells[0]).all():
            evidence = f'"{column.name}" is the same in every row'
            yield foldgap.Finding(evidence, "It may have been exported wrongly.", columns=(column.name,))


def foldgap_audit_checks() -> list[Any]:
    return [example_constant]


def foldgap_report_parts(analysis: Any) -> Iterator[Any]:
    """Under each leaderboard, how far the best model's score moves between repeats."""
    from foldgap.sections import Paragraph, ReportPart, Section

    for board in analysis.boards:
        if board.best and len(repeats := board.best.scores[board.ranking.label].repeats) > 1:
            text = f"The best model scored from {np.nanmin(repeats):.3f} to {np.nanmax(repeats):.3f}."
            yield ReportPart(board=board, blocks=[Section("Range over repeats", [Paragraph(text)])])
