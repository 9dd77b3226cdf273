"""discretize and select."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.stats import chi2_contingency, f_oneway
from sklearn.datasets import load_iris, load_wine
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.metrics import mutual_info_score

from foldgap import Column, Table
from foldgap_builtin.preprocessors.intervals import discretize
from foldgap_builtin.preprocessors.selection import select

METHODS = ["info_gain", "chi2", "f_test", "variance"]
NAN = np.nan


def kept(step, table):
    return [column.name for column in step.transform_table(table).columns]


def test_mdl_finds_wekas_cuts_of_iris(fit):
    cuts = fit(discretize, Table.of(*load_iris(return_X_y=True))).cuts_
    np.testing.assert_allclose(list(cuts.values()), [[5.55, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]])


def test_bins_include_their_upper_edge_and_have_readable_names(fit):
    columns = [Column("size"), Column("ward", ("a", "b")), Column("constant"), Column("empty")]
    table = Table.of([[0, 1, 7, NAN], [NAN, 0, 7, NAN], [9, 1, 7, NAN]], [0, 1, 0], columns=columns)
    step = fit(discretize, table, method="equal_width", bins=3)
    X = [[3, 1, 9, 2], [3.1, NAN, 7, NAN], [99, 0, 1, 2], [NAN, 0, NAN, 2]]
    found = step.transform_table(Table.of(X, [0, 1, 0, 1], columns=columns))
    np.testing.assert_array_equal(found.X, [[0, 1, 0, 0], [1, NAN, 0, NAN], [2, 0, 0, 0], [NAN, 0, NAN, 0]])
    assert [column.values for column in found.columns] == [
        ("(-inf, 3]", "(3, 6]", "(6, inf)"),
        ("a", "b"),
        ("all",),
        ("all",),
    ]


@pytest.mark.parametrize("method", ["mdl", "equal_width"])
@given(seed=st.integers(0, 10_000))
def test_every_cell_lands_in_a_declared_bin(method, seed, awkward_table, fit):
    table = awkward_table(seed)
    step = fit(discretize, table.take(np.arange(len(table) // 2)), method=method)
    binned = step.transform_table(table)
    np.testing.assert_array_equal(np.isnan(binned.X), np.isnan(table.X))
    for cells, column in zip(binned.X.T, binned.columns, strict=True):
        assert len(set(column.values)) == len(column.values)
        assert set(cells[~np.isnan(cells)]) <= set(range(len(column.values)))


def test_only_supervised_methods_declare_that_they_use_labels():
    assert [discretize.traits.uses_labels({"method": method}) for method in ("mdl", "equal_width")] == [True, False]
    assert [select.traits.uses_labels({"method": method}) for method in METHODS] == [True, True, True, False]


def test_scores_of_a_nominal_column(fit):
    random = np.random.default_rng(0)
    y = random.integers(0, 3, 200)
    codes = (y + random.integers(0, 3, 200)) % 4
    table = Table.of(codes[:, None], y, columns=[Column("ward", tuple("abcde"))], classes="wxyz")
    counts = np.bincount(codes * 3 + y).reshape(4, 3)
    assert fit(select, table).scores_ == pytest.approx([mutual_info_score(codes, y) / np.log(2)])
    assert fit(select, table, method="chi2").scores_ == pytest.approx([chi2_contingency(counts).statistic])
    assert fit(select, table, method="variance").scores_ == pytest.approx([np.eye(4)[codes].var(axis=0).sum() / 2])


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_nominal_values_does_not_matter(method, fit):
    random = np.random.default_rng(0)
    codes = random.integers(0, 4, 100)
    X = np.column_stack([codes, np.array([2, 0, 3, 1])[codes]])
    table = Table.of(X, codes + random.normal(size=100) > 2, columns=[Column(name, tuple("abcd")) for name in "pq"])
    first, second = fit(select, table, method=method).scores_
    assert first == pytest.approx(second)


def test_the_f_test_is_scikit_learns(fit):
    X, y = load_wine(return_X_y=True)
    table, expected = Table.of(X, y), SelectKBest(f_classif, k=4).fit(X, y)
    step = fit(select, table, method="f_test", k=4)
    np.testing.assert_allclose(step.scores_, expected.scores_)
    np.testing.assert_array_equal(step.transform_table(table).X, expected.transform(X))
    assert kept(step, table) == ["x1", "x7", "x12", "x13"]


def test_missing_cells_are_left_out_of_variances(fit):
    X, y = load_iris(return_X_y=True)
    X[np.random.default_rng(0).random(X.shape) < 0.3] = NAN
    expected = f_oneway(*(X[y == label] for label in range(3)), nan_policy="omit").statistic
    np.testing.assert_allclose(fit(select, Table.of(X, y), method="f_test").scores_, expected)
    np.testing.assert_allclose(fit(select, Table.of(X, y), method="variance").scores_, np.nanvar(X, axis=0))


@pytest.mark.parametrize("method", METHODS)
def test_constant_and_empty_columns_score_nothing(method, fit):
    y = np.arange(30) % 2
    table = Table.of(np.column_stack([np.full(30, 0.1), np.full(30, NAN), y]), y)
    step = fit(select, table, method=method, k=1)
    assert step.scores_[:2].tolist() == [0, 0]
    assert kept(step, table) == ["x3"]
    assert kept(fit(select, table, method=method, k=2), table) == ["x1", "x3"]
    assert kept(fit(select, table, method=method, k=99), table) == ["x1", "x2", "x3"]
