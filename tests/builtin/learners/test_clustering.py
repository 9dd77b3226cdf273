import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.mixture import GaussianMixture

from foldgap import Column, Context, Table
from foldgap_builtin.learners import clustering
from foldgap_builtin.learners.clustering import methods
from foldgap_builtin.preprocessors import cluster_features, outliers

METHODS = ["kmeans", "em", "farthest_first", "pam", "fuzzy_cmeans", "som"]
IRIS = load_iris().data


def blobs(rows=150, seed=0):
    X, y = make_blobs(rows, centers=[[0, 0], [20, 0], [0, 20]], random_state=seed)
    return Table.of(X, y)


def built(name, table, module=clustering, **parameters):
    return getattr(module, name)(Context(table, 1), **parameters)


@pytest.mark.parametrize("method", METHODS)
def test_clusters_are_named_from_training_rows(method):
    train, test = blobs(), blobs(seed=1)
    model = built(method, train)
    model.fit_table(train)
    hidden = Table.of(test.X, np.zeros(len(test)), classes=test.classes)
    assert (model.predict_table(hidden).labels == test.y).all()


@pytest.mark.parametrize("method", METHODS)
def test_features_ignore_labels_and_leave_other_columns_as_they_came(method):
    points = blobs()
    X = np.column_stack([points.X, np.arange(150) % 3])
    X[0] = np.nan
    columns = (Column("a"), Column("b"), Column("grade", ("1", "2", "3")))
    tables = [Table.of(X, y, columns=columns) for y in (points.y, points.y[::-1])]
    first, second = (built(method, table, cluster_features, clusters=4).fit_table(table) for table in tables)
    np.testing.assert_array_equal(first.X, second.X)
    np.testing.assert_array_equal(first.X[:, :3], X)
    np.testing.assert_allclose(first.X[:, 3:].sum(axis=1), 1)
    assert first.columns == (*columns, *(Column(f"{method} {number}") for number in (1, 2, 3, 4)))


def test_kmeans_distances_are_scikit_learns():
    train, test = blobs(), blobs(seed=1)
    step = built("kmeans", train, cluster_features, output="distances", replace=True)
    step.fit_table(train)
    expected = KMeans(3, n_init=1, random_state=1).fit(train.X).transform(test.X)
    np.testing.assert_allclose(step.transform_table(test).X, expected)


def test_em_assigns_by_posterior():
    expected = GaussianMixture(3, covariance_type="diag", random_state=0).fit(IRIS).predict(IRIS)
    assert (methods.em(IRIS, 3, 0).assign(IRIS) == expected).all()


def test_pam_finds_the_well_known_medoids_of_iris():
    assert sorted(map(tuple, methods.pam(IRIS, 3, 0).centres)) == sorted(map(tuple, IRIS[[7, 78, 112]]))


def test_fuzzy_cmeans_finds_the_well_known_centres_of_iris():
    expected = [[5.004, 3.414, 1.483, 0.254], [5.889, 2.761, 4.364, 1.397], [6.775, 3.052, 5.647, 2.054]]
    np.testing.assert_allclose(sorted(methods.fuzzy_cmeans(IRIS, 3, 0).centres.tolist()), expected, atol=2e-3)


@given(st.integers(0, 1000), st.integers(1, 4))
def test_no_swap_improves_pam(seed, count):
    X = np.random.default_rng(seed).integers(0, 6, (14, 2)).astype(float)
    centres = methods.pam(X, count, seed).centres
    swaps = [np.vstack([np.delete(centres, place, axis=0), row]) for place in range(count) for row in X]
    costs = [cdist(X, each).min(axis=1).sum() for each in (centres, *swaps)]
    assert costs[0] <= min(costs) + 1e-6


@given(st.integers(0, 1000))
def test_farthest_first_is_within_twice_the_best_radius(seed):
    X = np.random.default_rng(seed).normal(size=(10, 2))
    best = min(cdist(X, X[list(rows)]).min(axis=1).max() for rows in combinations(range(10), 3))
    assert methods.farthest_first(X, 3, seed).distances(X).min(axis=1).max() <= 2 * best


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("method", METHODS)
def test_equal_rows_and_more_clusters_than_rows(method):
    table = Table.of(np.ones((5, 2)), [0, 1, 1, 1, 1])
    model = built(method, table, clusters=9)
    model.fit_table(table)
    np.testing.assert_allclose(model.predict_table(table).scores, [[0.2, 0.8]] * 5)


def test_som_sees_every_class_of_a_large_sorted_table():
    table = blobs(3000)
    table = table.take(np.argsort(table.y))
    model = built("som", table, steps=300)
    model.fit_table(table)
    assert (model.predict_table(table).labels == table.y).all()


def test_pam_needs_no_distance_matrix_of_a_large_table():
    X = blobs(50_000).X
    tracemalloc.start()
    clusters = methods.pam(X, 3, 0, sample_size=500)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert np.bincount(clusters.assign(X)).min() > 16_000


@pytest.mark.parametrize("method", METHODS)
def test_a_far_row_is_removed_even_if_it_gets_a_cluster_of_its_own(method):
    table = blobs()
    table.X[7] = [300, 300]
    step = built("remove_cluster_outliers", table, outliers, clusterer=method, clusters=4)
    kept = step.fit_table(table).origin
    assert 7 not in kept
    assert len(kept) > 135
    assert len(step.transform_table(table)) == 150
