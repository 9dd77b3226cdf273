"""Six ways to find clusters, none of which sees a label.

A method's keyword-only parameters and its docstring become those of a learner and of a preprocessor.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Floats, Ints
from foldgap_builtin.blocks import in_blocks
from foldgap_builtin.parameters import Iterations

_FUZZY_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Clusters:
    centres: Floats
    degrees: Callable[[Floats], Floats] | None = None
    """Rows by clusters, for methods in which a row belongs to several. Otherwise it belongs to the nearest."""

    def distances(self, X: Floats) -> Floats:
        return _distances(X, self.centres)

    def assign(self, X: Floats) -> Ints:
        closeness = self.degrees or (lambda rows: -self.distances(rows))
        return in_blocks(lambda rows: closeness(rows).argmax(axis=1), X, len(self.centres))

    def memberships(self, X: Floats) -> Floats:
        return self.degrees(X) if self.degrees else np.eye(len(self.centres))[self.assign(X)]


def _distances(X: Floats, centres: Floats, metric: str = "euclidean") -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(X, centres, metric)


def kmeans(
    X: Floats,
    count: int,
    seed: int,
    *,
    n_init: Annotated[int, Field(ge=1, description="How many starts; the tightest result is kept.")] = 1,
) -> Clusters:
    """k-means"""
    from sklearn.cluster import KMeans

    return Clusters(KMeans(count, n_init=n_init, random_state=seed).fit(X).cluster_centers_)


def em(
    X: Floats,
    count: int,
    seed: int,
    *,
    covariance: Annotated[
        Literal["diag", "full", "tied", "spherical"], Field(description="The form of the clusters' covariances.")
    ] = "diag",
    max_iter: Iterations = 100,
) -> Clusters:
    """A Gaussian mixture fitted by EM"""
    from sklearn.mixture import GaussianMixture

    mixture = GaussianMixture(count, covariance_type=covariance, max_iter=max_iter, random_state=seed).fit(X)
    return Clusters(mixture.means_, mixture.predict_proba)


def farthest_first(X: Floats, count: int, seed: int) -> Clusters:
    """Farthest-first traversal"""
    chosen = [int(np.random.default_rng(seed).integers(len(X)))]
    to_nearest = np.full(len(X), np.inf)
    while len(chosen) < count:
        to_nearest = np.minimum(to_nearest, _distances(X[chosen[-1:]], X)[0])
        chosen.append(int(to_nearest.argmax()))
    return Clusters(X[chosen])


def pam(
    X: Floats,
    count: int,
    seed: int,
    *,
    sample_size: Annotated[
        int, Field(ge=2, le=10_000, description="With more rows than this, medoids come from a random sample of them.")
    ] = 2000,
) -> Clusters:
    """Partitioning around medoids"""
    from sklearn.metrics import euclidean_distances

    # Kaufman and Rousseeuw's BUILD and SWAP need all distances at once, so a large table is sampled.
    if len(X) > max(sample_size, count):
        X = X[np.random.default_rng(seed).choice(len(X), max(sample_size, count), replace=False)]
    distances = euclidean_distances(X)
    medoids: list[int] = []
    to_nearest = np.full(len(X), np.inf)
    while len(medoids) < count:
        medoids.append(int(np.minimum(distances, to_nearest).sum(axis=1).argmin()))
        to_nearest = np.minimum(to_nearest, distances[medoids[-1]])
    while count > 1 and (swap := _best_swap(distances, medoids)):
        medoids[swap[0]] = swap[1]
    return Clusters(X[medoids])


def _best_swap(distances: Floats, medoids: list[int]) -> tuple[int, int] | None:
    """The medoid's place and the row to put there that lower the total distance most; None if none lowers it."""
    own = np.eye(len(medoids))[distances[medoids].argmin(axis=0)]
    to_nearest, to_second = np.partition(distances[medoids], 1, axis=0)[:2]
    if_own_stays = np.minimum(distances, to_nearest)
    if_own_goes = np.minimum(distances, to_second)
    if_own_goes -= if_own_stays
    totals = if_own_stays.sum(axis=1, keepdims=True) + if_own_goes @ own
    row, place = divmod(int(totals.argmin()), len(medoids))
    # The margin keeps rounding from swapping two equal rows for ever.
    return (place, row) if totals[row, place] < to_nearest.sum() * (1 - 1e-12) else None


def fuzzy_cmeans(
    X: Floats,
    count: int,
    seed: int,
    *,
    fuzziness: Annotated[float, Field(gt=1, description="The exponent m; near 1, it acts as k-means.")] = 2.0,
    max_iter: Iterations = 150,
) -> Clusters:
    """Fuzzy c-means"""
    from sklearn.cluster import kmeans_plusplus

    centres = kmeans_plusplus(X, count, random_state=seed)[0]
    degrees = _fuzzy_degrees(X, centres, fuzziness)
    for _ in range(max_iter):
        weights = np.maximum(degrees**fuzziness, np.finfo(float).tiny)
        centres = (weights / weights.sum(axis=0)).T @ X
        before, degrees = degrees, _fuzzy_degrees(X, centres, fuzziness)
        if np.abs(degrees - before).max() < _FUZZY_TOLERANCE:
            break
    return Clusters(centres, lambda rows: _fuzzy_degrees(rows, centres, fuzziness))


def _fuzzy_degrees(X: Floats, centres: Floats, fuzziness: float) -> Floats:
    squares = np.maximum(_distances(X, centres, "sqeuclidean"), np.finfo(float).tiny)
    # Ratios to the nearest centre lie in (0, 1], so no power of them overflows.
    closeness = (squares.min(axis=1, keepdims=True) / squares) ** (1 / (fuzziness - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)


def som(
    X: Floats,
    count: int,
    seed: int,
    *,
    sigma: Annotated[float, Field(gt=0, description="Initial radius of a unit's neighbourhood.")] = 1.0,
    learning_rate: Annotated[float, Field(gt=0, le=1, description="Initial step size.")] = 0.5,
    steps: Annotated[int, Field(ge=1, le=10_000_000, description="How many rows are shown to the map.")] = 2000,
) -> Clusters:
    """A self-organising map, laid out as near a square as can be"""
    from minisom import MiniSom

    height = max(side for side in range(1, isqrt(count) + 1) if count % side == 0)
    grid = MiniSom(height, count // height, X.shape[1], sigma=sigma, learning_rate=learning_rate, random_seed=seed)
    # MiniSom's own random order shuffles only the first `steps` rows, which in a sorted file are of one class.
    shuffled = X[np.random.default_rng(seed).permutation(len(X))[:steps]]
    grid.random_weights_init(shuffled)
    grid.train(shuffled, steps)
    return Clusters(grid.get_weights().reshape(count, -1))


METHODS: dict[str, Callable[..., Clusters]] = {
    each.__name__: each for each in (kmeans, em, farthest_first, pam, fuzzy_cmeans, som)
}


def libraries_of(method: str) -> tuple[str, ...]:
    return ("sklearn.cluster", "sklearn.mixture") + ("minisom",) * (method == "som")


class Clusterer:
    """A method by its name, with its settings."""

    def __init__(self, method: str, context: foldgap.Context, clusters: int | None, **options: Any) -> None:
        self.method = method
        self._count = clusters or (8 if method == "som" else 1) * len(context.table.classes)
        self._seed = context.seed
        self._options = options

    def fit(self, X: Floats) -> Clusters:
        return METHODS[self.method](X, min(self._count, len(X)), self._seed, **self._options)
