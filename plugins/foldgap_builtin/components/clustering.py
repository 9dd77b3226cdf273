"""Six clustering methods. Each is declared once, and becomes both a learner and a preprocessor."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

import foldgap
from foldgap_builtin.components.features import ON_ANY_COLUMNS, REMOVES_ROWS, Factor, Replace
from foldgap_builtin.components.learners import Iterations
from foldgap_builtin.outliers import RemoveOutliers
from foldgap_builtin.shared_parameters import takes_parameters_of

Count = Annotated[
    int | None,
    Field(ge=1, le=2500, description="How many clusters. If not given, one for each class; for a map, eight."),
]
Output = Annotated[
    Literal["memberships", "distances"],
    Field(description="What a cluster's column holds: how far the row belongs to it, or the distance to its centre."),
]

_USES = ("foldgap_builtin.clustering.uses",)


def _clusterer(context: foldgap.Context, method: str, clusters: int | None, **options: Any) -> Any:
    from foldgap_builtin.clustering.methods import Clusterer

    for_each_class = 8 if method == "som" else 1
    return Clusterer(method, clusters or for_each_class * len(context.table.classes), context.seed, options)


def _learner_and_step(settings: Callable[..., None], *preload: str) -> tuple[foldgap.Component, foldgap.Component]:
    """The two components of the method that `settings` names, documents and lists the parameters of."""
    method = settings.__name__.removeprefix("_")

    @takes_parameters_of(settings)
    def learner(context: foldgap.Context, **chosen: Any) -> Any:
        from foldgap_builtin.clustering.uses import ClusterClassifier

        return ClusterClassifier(_clusterer(context, method, **chosen))

    @takes_parameters_of(settings)
    def step(
        context: foldgap.Context, *, output: Output = "memberships", replace: Replace = False, **chosen: Any
    ) -> Any:
        from foldgap_builtin.clustering.uses import ClusterFeatures

        return ClusterFeatures(_clusterer(context, method, **chosen), output, replace)

    learner.__doc__ = f"{settings.__doc__}, as a classifier: a cluster is named after its commonest training class."
    step.__doc__ = f"{settings.__doc__}, as features: a column for each cluster of the training rows."
    return (
        foldgap.learner(name=method, preload=_USES + preload)(learner),
        foldgap.preprocessor(name=method, preload=_USES + preload, **ON_ANY_COLUMNS)(step),
    )


def _kmeans(
    *,
    clusters: Count = None,
    n_init: Annotated[int, Field(ge=1, description="How many starts; the tightest result is kept.")] = 1,
) -> None:
    """k-means"""


def _em(
    *,
    clusters: Count = None,
    covariance: Annotated[
        Literal["diag", "full", "tied", "spherical"], Field(description="The form of the clusters' covariances.")
    ] = "diag",
    max_iter: Iterations = 100,
) -> None:
    """A Gaussian mixture fitted by EM"""


def _farthest_first(*, clusters: Count = None) -> None:
    """Farthest-first traversal"""


def _pam(
    *,
    clusters: Count = None,
    sample_size: Annotated[
        int, Field(ge=2, le=10_000, description="With more rows than this, medoids come from a random sample of them.")
    ] = 2000,
) -> None:
    """Partitioning around medoids"""


def _fuzzy_cmeans(
    *,
    clusters: Count = None,
    fuzziness: Annotated[float, Field(gt=1, description="The exponent m; near 1, it acts as k-means.")] = 2.0,
    max_iter: Iterations = 150,
) -> None:
    """Fuzzy c-means"""


def _som(
    *,
    clusters: Count = None,
    sigma: Annotated[float, Field(gt=0, description="Initial radius of a unit's neighbourhood.")] = 1.0,
    learning_rate: Annotated[float, Field(gt=0, le=1, description="Initial step size.")] = 0.5,
    steps: Annotated[int, Field(ge=1, le=10_000_000, description="How many rows are shown to the map.")] = 2000,
) -> None:
    """A self-organising map, laid out as near a square as can be"""


kmeans, kmeans_step = _learner_and_step(_kmeans)
em, em_step = _learner_and_step(_em)
farthest_first, farthest_first_step = _learner_and_step(_farthest_first)
pam, pam_step = _learner_and_step(_pam)
fuzzy_cmeans, fuzzy_cmeans_step = _learner_and_step(_fuzzy_cmeans)
som, som_step = _learner_and_step(_som, "minisom")


@foldgap.preprocessor(
    **REMOVES_ROWS, preload=lambda parameters: _USES + ("minisom",) * (parameters["clusterer"] == "som")
)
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
    from foldgap_builtin.clustering.uses import far_from_cluster

    return RemoveOutliers(partial(far_from_cluster, clusterer=_clusterer(context, clusterer, clusters), factor=factor))
