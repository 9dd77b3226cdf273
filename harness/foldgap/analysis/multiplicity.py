"""Adjusting p-values for the number of tests, with no penalty for tests that only repeat each other."""

import numpy as np
from scipy.special import ndtri

from foldgap.component.table import Floats, Ints

MOST_DRAWS, FEWEST_DRAWS = 10_000, 1_000
MOST_SIMULATED_TESTS = 200_000
"""A larger family gets Holm's method, which is valid too but finds less."""
_VALUES_DRAWN, _VALUES_AT_ONCE = 5_000_000, 500_000


def holm(p: Floats) -> Floats:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def max_t(p: Floats, covariance: Floats, first: Ints, second: Ints) -> Floats:
    """Westfall and Young's step-down method, for two-sided tests of `first` less `second`.

    Those are places among scores that have this covariance. A test's adjusted p-value is how often chance alone gives
    as small a p-value, in that test or in any weaker one.
    """
    if not 1 < len(p) <= MOST_SIMULATED_TESTS:
        return holm(p)
    weakest_first = np.argsort(-p, kind="stable")
    first, second = first[weakest_first], second[weakest_first]
    observed = -ndtri(p[weakest_first] / 2)
    variances = covariance[first, first] + covariance[second, second] - 2 * covariance[first, second]
    # A pair whose difference has no variance gets the scale 0, and so never raises the maximum.
    scales = np.where(variances > 1e-12 * covariance.max(), variances, np.inf) ** -0.5
    draws = int(np.clip(_VALUES_DRAWN // len(p), FEWEST_DRAWS, MOST_DRAWS))
    scores = _square_root(covariance) @ np.random.default_rng(0).standard_normal((len(covariance), draws))
    reached, largest = np.empty(len(p)), np.zeros(draws)
    step = max(1, _VALUES_AT_ONCE // draws)
    for start in range(0, len(p), step):
        part = slice(start, start + step)
        by_chance = np.abs(scores[first[part]] - scores[second[part]]) * scales[part, None]
        for test, values in enumerate(by_chance, start):
            reached[test] = np.count_nonzero(np.maximum(largest, values, out=largest) >= observed[test])
    adjusted = np.empty(len(p))
    adjusted[weakest_first] = np.maximum.accumulate(((reached + 1) / (draws + 1))[::-1])[::-1]
    # The exact value lies between these two, which also resolve p-values that are too small to draw.
    return adjusted.clip(p, holm(p))


def _square_root(covariance: Floats) -> Floats:
    """The symmetric one, which does not depend on the signs that a library gives its eigenvectors."""
    values, vectors = np.linalg.eigh(covariance)
    return vectors * np.sqrt(values.clip(0)) @ vectors.T
