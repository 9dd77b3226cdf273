import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from imblearn.over_sampling import ADASYN, SMOTE, SMOTENC

from foldgap.plan.segments import find_segments, lies_between, nearest_rows


def assert_between(points, ends, pairs):
    assert (pairs >= 0).all()
    to_first, to_second = (np.linalg.norm(ends[each] - points, axis=1) for each in pairs.T)
    np.testing.assert_allclose(
        to_first + to_second, np.linalg.norm(ends[pairs[:, 0]] - ends[pairs[:, 1]], axis=1), atol=1e-7
    )
    assert (to_first <= to_second + 1e-7).all()


@settings(max_examples=30)
@given(columns=st.sampled_from([2, 3, 8, 9, 70, 1000]), rows=st.integers(2, 30), seed=st.integers(0, 1000))
def test_the_true_parents_are_found_nearer_first_whatever_the_units(columns, rows, seed):
    random = np.random.default_rng(seed)
    ends = (random.normal(size=(rows, columns)) + 50) * 10.0 ** random.integers(-3, 5, columns)
    first = random.integers(rows, size=60)
    second = (first + random.integers(1, rows, 60)) % rows
    points = ends[first] + random.uniform(0.001, 0.499, (60, 1)) * (ends[second] - ends[first])
    assert find_segments(points, ends).tolist() == np.column_stack([first, second]).tolist()


@pytest.mark.parametrize("columns", [2, 6, 20])
@pytest.mark.parametrize(
    "sampler", [SMOTE(random_state=0), SMOTE(k_neighbors=40, random_state=0), ADASYN(random_state=0)]
)
def test_every_row_of_a_sampler_is_placed(sampler, columns):
    X, y = np.random.default_rng(0).lognormal(size=(2400, columns)), np.arange(2400) < 400
    points = sampler.fit_resample(X, y)[0][len(X) :]
    assert_between(points, X[y], find_segments(points, X[y]))


def test_rows_are_placed_when_nominal_columns_chose_the_neighbours():
    random = np.random.default_rng(0)
    X, y = np.column_stack([random.normal(size=(900, 3)), random.integers(5, size=(900, 4))]), np.arange(900) < 200
    points = SMOTENC([3, 4, 5, 6], random_state=0).fit_resample(X, y)[0][len(X) :, :3]
    assert_between(points, X[y, :3], find_segments(points, X[y, :3]))


@pytest.mark.parametrize("columns", [1, 4, 12])
def test_rows_are_placed_among_repeated_whole_numbers(columns):
    X, y = np.random.default_rng(0).integers(3, size=(1000, columns)) * 1.0, np.arange(1000) < 200
    points = SMOTE(random_state=0).fit_resample(X, y)[0][len(X) :]
    assert_between(points, X[y], find_segments(points, X[y]))


def test_a_point_on_a_row_gets_the_row_and_its_duplicate():
    ends = np.array([[0.0, 0], [1, 2], [5, 1], [1, 2]])
    assert find_segments(ends[[1, 2]], ends).tolist() == [[1, 3], [2, 2]]


@pytest.mark.parametrize("columns", [2, 5, 100])
def test_points_that_lie_on_no_segment_are_not_placed(columns):
    random = np.random.default_rng(0)
    ends = random.normal(size=(100, columns))
    points = np.vstack([(ends[0] + ends[1]) / 2, 2 * ends[0] - ends[1], random.normal(size=(200, columns))])
    pairs = find_segments(points, ends)
    assert sorted(pairs[0]) == [0, 1]
    assert (pairs[1:] == -1).all()


@pytest.mark.parametrize(("points", "ends", "columns"), [(0, 5, 3), (4, 0, 3), (4, 5, 0)])
def test_empty_inputs(points, ends, columns):
    assert find_segments(np.ones((points, columns)), np.ones((ends, columns))).tolist() == [[-1, -1]] * points


def test_nearest_rows_agree_with_scipy():
    from scipy.spatial import KDTree

    points, rows = np.random.default_rng(0).normal(size=(2, 200, 7))
    assert (nearest_rows(points, rows, 5) == KDTree(rows).query(points, 5)[1]).all()


def test_tolerance_and_missing_cells():
    first, second = np.zeros(3), np.array([10.0, 20, 0])
    assert lies_between(np.array([3, 6.4, np.nan]), first, second, 0.2)
    assert not lies_between(np.array([3, 6.7, 0]), first, second, 0.2)
    assert not lies_between(np.array([3, 6, 0.3]), first, second, 0.2)


@pytest.mark.parametrize("rows", [50, 3001])
def test_the_nearest_rows_are_those_of_scikit_learn(rows):
    from sklearn.neighbors import NearestNeighbors

    X = np.random.default_rng(0).normal(size=(rows, 5))
    assert np.array_equal(nearest_rows(X[-30:], X, 7), NearestNeighbors().fit(X).kneighbors(X[-30:], 7)[1])
