from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.datasets import load_iris, make_circles
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KernelDensity

from foldgap import Column, Context, Problem, Table
from foldgap_builtin.datasets.breast_cancer import wdbc
from foldgap_builtin.learners import boosting, trees
from foldgap_builtin.learners.linear import linear_regression, polynomial_regression
from foldgap_builtin.learners.networks import pnn, rbf_network

IRIS = Table.of(*load_iris(return_X_y=True))
CIRCLES = Table.of(*make_circles(300, noise=0.05, factor=0.5, random_state=0))


def needs(module):
    return pytest.mark.skipif(find_spec(module) is None, reason=f"{module} is not installed")


BOOSTERS = ["gradient_boosting", *(pytest.param(name, marks=needs(name)) for name in ("xgboost", "lightgbm"))]


def test_random_forest_has_scikit_learns_defaults():
    assert trees.random_forest().get_params() == RandomForestClassifier(n_jobs=1).get_params()


@needs("sklearnex")
def test_the_fast_engine_is_repeatable_and_as_good():
    table = wdbc().table

    def scores(engine, seed):
        forest = trees.random_forest(engine=engine).set_params(random_state=seed)
        return forest.fit(table.X[::2], table.y[::2]).predict_proba(table.X[1::2])[:, 1]

    fast, plain = scores("fast", 1), scores("sklearn", 1)
    assert (fast == scores("fast", 1)).all()
    assert (fast != scores("fast", 2)).any()
    assert (fast != plain).any()
    assert roc_auc_score(table.y[1::2], fast) == pytest.approx(roc_auc_score(table.y[1::2], plain), abs=0.01)


def test_the_absent_fast_engine_names_its_extra(monkeypatch):
    monkeypatch.setattr(trees, "find_spec", lambda module: None)
    check = trees.random_forest.traits.check
    assert "foldgap[fast]" in next(check({"engine": "fast"}, None))
    assert not list(check({"engine": "sklearn"}, None))


def test_gradient_boosting_is_scikit_learns():
    ours = boosting.gradient_boosting(Context(IRIS, 0), max_iter=10).fit(IRIS.X, IRIS.y)
    theirs = HistGradientBoostingClassifier(max_iter=10).fit(IRIS.X, IRIS.y)
    np.testing.assert_allclose(ours.predict_proba(IRIS.X), theirs.predict_proba(IRIS.X))


@pytest.mark.parametrize("name", BOOSTERS)
def test_boosters_take_many_values_an_empty_column_and_an_absent_class(name):
    random = np.random.default_rng(0)
    codes = np.r_[np.arange(400), random.integers(390, 400, 1500)]
    columns = [Column("site", tuple(map(str, range(401)))), Column("empty")]
    table = Table.of(np.c_[codes, np.full(1900, np.nan)], 2 * (codes % 2), columns=columns)
    model = getattr(boosting, name)(Context(table, 0)).fit(table.X, table.y)
    assert model.predict(table.X[400:]).tolist() == table.y[400:].tolist()
    np.testing.assert_allclose(model.predict_proba(np.array([[400, 1.0], [np.nan, 1.0]])).sum(axis=1), 1)


def test_pnn_is_bayes_rule_on_kernel_densities():
    X, y, test = IRIS.X[:130:2], IRIS.y[:130:2], IRIS.X[1::2]
    densities = [KernelDensity(bandwidth=0.7).fit(X[y == label]).score_samples(test) for label in range(3)]
    expected = softmax(np.transpose(densities) + np.log(np.bincount(y)), axis=1)
    np.testing.assert_allclose(pnn(sigma=0.7).fit(X, y).predict_proba(test), expected, atol=1e-9)


def test_pnn_gives_a_remote_row_its_nearest_class():
    assert pnn().fit(IRIS.X, IRIS.y).predict_proba(np.full((1, 4), 1e6)).tolist() == [[0, 0, 1]]


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize(
    "make",
    [pnn, lambda: replace(rbf_network(), random_state=0), lambda: polynomial_regression(Context(CIRCLES, 0))],
    ids=["pnn", "rbf_network", "polynomial_regression"],
)
def test_curved_boundaries_are_learnt_in_any_unit(make, unit):
    X, y = CIRCLES.X * unit, CIRCLES.y
    assert np.mean(make().fit(X[:200], y[:200]).predict(X[200:]) == y[200:]) > 0.95


def test_linear_regression_is_least_squares_even_with_collinear_columns():
    design = np.c_[IRIS.X, np.ones(150)]
    expected = design @ np.linalg.lstsq(design, 2 * np.eye(3)[IRIS.y] - 1)[0]
    doubled = np.c_[IRIS.X, IRIS.X[:, 0]]
    np.testing.assert_allclose(linear_regression().fit(doubled, IRIS.y).decision_function(doubled), expected, atol=1e-4)


def test_only_interactions_solve_exclusive_or():
    X = np.random.default_rng(0).normal(size=(400, 2))
    table = Table.of(X, X[:, 0] * X[:, 1] > 0)
    without, with_them = (
        polynomial_regression(Context(table, 0), interactions=flag).fit(X, table.y).score(X, table.y)
        for flag in (False, True)
    )
    assert without < 0.7 < 0.85 < with_them


def test_too_many_terms_are_refused():
    table = Table.of(np.zeros((100, 5000)), [0, 1] * 50)
    with pytest.raises(Problem, match="12,507,500 terms"):
        polynomial_regression(Context(table, 0), interactions=True)
