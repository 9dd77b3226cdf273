"""Each clustering method as a classifier."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Prediction, Table
from foldgap_builtin.learners.clustering.methods import METHODS, Clusterer, libraries_of
from foldgap_builtin.parameters import takes_parameters_of

Count = Annotated[
    int | None,
    Field(ge=1, le=2500, description="How many clusters. If not given, one for each class; for a map, eight."),
]


def _as_learner(method: str) -> foldgap.Component:
    @takes_parameters_of(METHODS[method])
    def learner(context: foldgap.Context, *, clusters: Count = None, **options: Any) -> Any:
        return ClusterClassifier(Clusterer(method, context, clusters, **options))

    title = METHODS[method].__doc__
    learner.__doc__ = f"{title}, as a classifier: a cluster is named after its commonest training class."
    return foldgap.learner(name=method, preload=libraries_of(method))(learner)


kmeans, em, farthest_first, pam, fuzzy_cmeans, som = map(_as_learner, METHODS)


class ClusterClassifier:
    """A row gets the class shares of the training rows in its cluster, or of all of them if that has none."""

    def __init__(self, clusterer: Clusterer) -> None:
        self._clusterer = clusterer

    def fit_table(self, table: Table) -> None:
        self._clusters = self._clusterer.fit(table.X)
        counts = np.zeros((len(self._clusters.centres), len(table.classes)))
        np.add.at(counts, (self._clusters.assign(table.X), table.y), 1)
        counts[~counts.any(axis=1)] = table.class_counts
        self._shares = counts / counts.sum(axis=1, keepdims=True)

    def predict_table(self, table: Table) -> Prediction:
        return Prediction.from_probabilities(self._shares[self._clusters.assign(table.X)])
