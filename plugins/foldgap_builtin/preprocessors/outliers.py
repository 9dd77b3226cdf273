"""Steps that cap or remove what lies outside Tukey's fences."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

import foldgap
from foldgap import Floats, Imputer, Table, one_hot
from foldgap_builtin.learners.clustering import Count
from foldgap_builtin.learners.clustering.methods import Clusterer, Clusters, libraries_of
from foldgap_builtin.parameters import ON_ANY_COLUMNS

Factor = Annotated[float, Field(gt=0, description="How many interquartile ranges beyond a quartile an outlier lies.")]

_LEAST_SHARE_OF_A_CLUSTER = 0.01
# The labels are used only to keep a class from vanishing.
_REMOVES_ROWS = {"nominal": True, "missing": True, "changes_rows": True, "uses_labels": True, "same_columns": True}


@foldgap.preprocessor(**ON_ANY_COLUMNS, keeps_order=True, same_columns=True)
def cap_outliers(*, factor: Factor = 1.5) -> Any:
    """Moves outliers in numeric columns to the fences of the training rows, by the interquartile rule.

    A column whose quartiles are equal is left alone.
    """
    return CapOutliers(factor)


@foldgap.preprocessor(**_REMOVES_ROWS, keeps_order=True)
def remove_outliers(*, factor: Factor = 1.5) -> Any:
    """Removes the training rows that have an outlier in any numeric column, by the interquartile rule.

    A column whose quartiles are equal is left out. A class that would lose every row keeps them all, with a warning.
    """
    return RemoveOutliers(partial(_outside_fences, factor=factor))


@foldgap.preprocessor(**_REMOVES_ROWS, preload=lambda parameters: libraries_of(parameters["clusterer"]))
def remove_cluster_outliers(
    context: foldgap.Context,
    *,
    clusterer: Annotated[
        Literal["kmeans", "em", "farthest_first", "pam", "fuzzy_cmeans", "som"],
        Field(description="The clustering method."),
    ] = "kmeans",
    clusters: Count = None,
    factor: Factor = 1.5,
) -> Any:
    """Removes the training rows that lie far from their cluster's mean, by the interquartile rule on the distances.

    A cluster with under 1% of the rows, or fewer than three, is merged into the others first. A class that would lose
    every row keeps them all, with a warning.
    """
    return RemoveOutliers(partial(_far_from_cluster, clusterer=Clusterer(clusterer, context, clusters), factor=factor))


class CapOutliers:
    def __init__(self, factor: float) -> None:
        self._factor = factor

    def fit_table(self, table: Table) -> Table:
        self._fences = _numeric_fences(table, self._factor)
        return self.transform_table(table)

    def transform_table(self, table: Table) -> Table:
        return table.with_features(np.clip(table.X, *self._fences), table.columns)


class RemoveOutliers:
    """Removes the training rows that `find` marks, except where they are a whole class."""

    def __init__(self, find: Callable[[Table], NDArray[np.bool_]]) -> None:
        self._find = find

    def fit_table(self, table: Table) -> Table:
        kept = ~self._find(table)
        for lost in np.setdiff1d(table.y, table.y[kept]):
            warnings.warn(
                f'every row of the class "{table.classes[lost]}" is an outlier, so all were kept', stacklevel=1
            )
            kept |= table.y == lost
        return table.take(np.flatnonzero(kept))

    def transform_table(self, table: Table) -> Table:
        return table


def _fences(X: Floats, factor: float) -> tuple[Floats, Floats]:
    """Each column's bounds, `factor` interquartile ranges beyond its quartiles.

    A column with equal quartiles has none: they would make an outlier of every value but the commonest.
    """
    quartiles = np.quantile(X, [0.25, 0.75], axis=0)
    missing = np.isnan(X)
    if (partly_known := missing.any(axis=0) & ~missing.all(axis=0)).any():
        quartiles[:, partly_known] = np.nanquantile(X[:, partly_known], [0.25, 0.75], axis=0)
    low, high = quartiles
    reach = factor * (high - low)
    return np.where(high > low, low - reach, -np.inf), np.where(high > low, high + reach, np.inf)


def _numeric_fences(table: Table, factor: float) -> tuple[Floats, Floats]:
    low, high = _fences(table.X, factor)
    return np.where(table.nominal, -np.inf, low), np.where(table.nominal, np.inf, high)


def _outside_fences(table: Table, factor: float) -> NDArray[np.bool_]:
    """The rows with an outlier in any numeric column."""
    low, high = _numeric_fences(table, factor)
    return np.asarray(((low > table.X) | (high < table.X)).any(axis=1))


def _far_from_cluster(table: Table, clusterer: Clusterer, factor: float) -> NDArray[np.bool_]:
    """The rows whose distance to their cluster's mean is past the upper fence of that cluster's distances."""
    points = one_hot(Imputer().fit_table(table)).X
    assigned = clusterer.fit(points).assign(points)
    sizes = np.bincount(assigned)
    # An outlier can get a cluster of its own, where it lies at distance 0, so tiny clusters join the others.
    real = np.flatnonzero(sizes >= min(sizes.max(), max(3, _LEAST_SHARE_OF_A_CLUSTER * len(points))))
    means = np.array([points[assigned == cluster].mean(axis=0) for cluster in real])
    if (stray := ~np.isin(assigned, real)).any():
        assigned[stray] = real[Clusters(means).assign(points[stray])]
    far = np.zeros(len(points), dtype=bool)
    for cluster, mean in zip(real, means, strict=True):
        members = assigned == cluster
        distances = np.linalg.norm(points[members] - mean, axis=1)
        far[members] = distances > _fences(distances[:, None], factor)[1]
    return far
