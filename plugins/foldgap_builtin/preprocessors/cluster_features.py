"""Each clustering method as a source of features."""

from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap
from foldgap import Column, Floats, Imputer, Table, one_hot
from foldgap_builtin.learners.clustering import Count
from foldgap_builtin.learners.clustering.methods import METHODS, Clusterer, libraries_of
from foldgap_builtin.parameters import ON_ANY_COLUMNS, Replace, takes_parameters_of
from foldgap_builtin.preprocessors.columns import with_added

Output = Annotated[
    Literal["memberships", "distances"],
    Field(description="What a cluster's column holds: how far the row belongs to it, or the distance to its centre."),
]


def _as_step(method: str) -> foldgap.Component:
    @takes_parameters_of(METHODS[method])
    def step(
        context: foldgap.Context,
        *,
        clusters: Count = None,
        output: Output = "memberships",
        replace: Replace = False,
        **options: Any,
    ) -> Any:
        return ClusterFeatures(Clusterer(method, context, clusters, **options), output, replace)

    step.__doc__ = f"{METHODS[method].__doc__}, as features: a column for each cluster of the training rows."
    return foldgap.preprocessor(name=method, preload=libraries_of(method), **ON_ANY_COLUMNS)(step)


kmeans, em, farthest_first, pam, fuzzy_cmeans, som = map(_as_step, METHODS)


class ClusterFeatures:
    """Imputes and encodes a copy to cluster, so that the columns which it passes on are as they came."""

    def __init__(self, clusterer: Clusterer, output: Output, replace: bool) -> None:
        self._clusterer = clusterer
        self._output = output
        self._replace = replace
        self._imputer = Imputer()

    def fit_table(self, table: Table) -> Table:
        points = one_hot(self._imputer.fit_table(table)).X
        self._clusters = self._clusterer.fit(points)
        return self._extended(table, points)

    def transform_table(self, table: Table) -> Table:
        return self._extended(table, one_hot(self._imputer.transform_table(table)).X)

    def _extended(self, table: Table, points: Floats) -> Table:
        measure = self._clusters.distances if self._output == "distances" else self._clusters.memberships
        columns = [Column(f"{self._clusterer.method} {at + 1}") for at in range(len(self._clusters.centres))]
        return with_added(table, measure(points), columns, replace=self._replace)
