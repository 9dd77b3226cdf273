import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import norm
from sklearn.datasets import load_wine
from sklearn.naive_bayes import CategoricalNB
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from foldgap import Column, Table
from foldgap_builtin.learners.bayes import naive_bayes
from foldgap_builtin.learners.svm import smo
from foldgap_builtin.learners.trees import decision_stump, j48, one_r

every_learner = pytest.mark.parametrize(
    "factory", [j48, naive_bayes, smo, one_r, decision_stump], ids=lambda factory: factory.name
)
seeds = st.integers(0, 10_000)
NAN = np.nan


@pytest.fixture
def weather():
    """Quinlan's example (C4.5: Programs for Machine Learning, 1993)."""
    outlook = [0, 0, 1, 2, 2, 2, 1, 0, 0, 2, 0, 1, 1, 2]
    temperature = [85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71]
    humidity = [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91]
    windy = [1, 0, 1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0]
    columns = [
        Column("outlook", ("sunny", "overcast", "rainy")),
        Column("temperature"),
        Column("humidity"),
        Column("windy", ("TRUE", "FALSE")),
    ]
    play = [1, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1]
    return Table.of(np.transpose([outlook, temperature, humidity, windy]), play, columns=columns, classes=["yes", "no"])


def text(model, table):
    return model.describe(table.columns, table.classes)


def test_quinlans_tree(weather, fit):
    assert text(fit(j48, weather), weather) == (
        "J48 pruned tree\n------------------\n\n"
        "outlook = sunny\n|   humidity <= 75: yes (2.0)\n|   humidity > 75: no (3.0)\n"
        "outlook = overcast: yes (4.0)\n"
        "outlook = rainy\n|   windy = TRUE: no (2.0)\n|   windy = FALSE: yes (3.0)\n"
        "\nNumber of Leaves  : \t5\n\nSize of the tree : \t8\n"
    )


def test_a_missing_value_goes_down_every_branch(weather, fit):
    found = fit(j48, weather).predict_proba(np.array([[NAN, 70, 90, 1], [0, 70, NAN, 1]]))
    np.testing.assert_allclose(found, [[9 / 14, 5 / 14], [2 / 5, 3 / 5]])


def test_a_value_unseen_in_training_gets_the_parents_frequencies(fit):
    table = Table.of([[0]] * 6 + [[1]] * 4, [0] * 6 + [1] * 4, columns=[Column("ward", ("a", "b", "c"))])
    model = fit(j48, table)
    np.testing.assert_allclose(model.predict_proba(np.array([[2.0]])), [[0.6, 0.4]])
    assert "ward = c: 0 (0.0)" in text(model, table)


def test_pruning_settings_shrink_a_tree_grown_on_noise(fit):
    random = np.random.default_rng(0)
    table = Table.of(random.integers(0, 2, (600, 10)), random.random(600) < 0.4)

    def size(**parameters):
        return text(fit(j48, table, **parameters), table).count("\n")

    assert size(pruned=False) > size() > size(confidence=0.05)
    assert size(subtree_raising=False) != size()
    assert size(pruned=False) > size(pruned=False, min_leaf=20)


def test_a_tree_deeper_than_pythons_stack(fit):
    values = np.arange(1200.0)
    table = Table.of(values[:, None], values % 2)
    model = fit(j48, table, np.full(1200, 100.0), pruned=False)
    assert "|   " * 1100 in text(model, table)
    np.testing.assert_array_equal(model.predict(table.X), table.y)
    np.testing.assert_allclose(model.predict_proba(np.array([[NAN]])), [[0.5, 0.5]])


def test_nominal_naive_bayes_is_scikit_learns_with_a_smoothed_prior(fit):
    random = np.random.default_rng(0)
    X, y = random.integers(0, 3, (80, 1500)), random.integers(0, 3, 80)
    table = Table.of(X[:60], y[:60], columns=[Column(str(place), tuple("abcd")) for place in range(1500)])
    expected = CategoricalNB(min_categories=4, class_prior=(table.class_counts + 1) / 63).fit(X[:60], y[:60])
    np.testing.assert_allclose(
        fit(naive_bayes, table).predict_proba(X[60:].astype(float)), expected.predict_proba(X[60:]), atol=1e-9
    )


def test_numeric_naive_bayes_by_hand(fit):
    table = Table.of([[0], [2], [NAN], [4], [4]], [0, 0, 0, 1, 1])
    # The precision is 2, so 2.9 rounds to 2; the second class's deviation is held at a sixth of the precision.
    joint = np.array([4 / 7, 3 / 7]) * np.diff(norm([[1], [4]], [[1], [1 / 3]]).cdf([1, 3]))[:, 0]
    found = fit(naive_bayes, table).predict_proba(np.array([[2.9], [NAN]]))
    np.testing.assert_allclose(found, [joint / joint.sum(), [4 / 7, 3 / 7]])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize("solver", ["weka", "svc"])
def test_smo_is_a_linear_svc_on_scaled_columns(classes, copies, solver, fit):
    X, y = load_wine(return_X_y=True)
    X, y = np.tile(X[y < classes], (copies, 1)), np.tile(y[y < classes], copies)
    X *= np.random.default_rng(0).normal(1, 0.1, X.shape)
    expected = SVC(kernel="linear", C=0.1).fit(minmax_scale(X), y).predict(minmax_scale(X))
    assert np.mean(fit(smo, Table.of(X, y), C=0.1, solver=solver).predict(X) == expected) > 0.99


def test_the_stump_is_scikit_learns_entropy_stump(fit):
    X, y = load_wine(return_X_y=True)
    weights = np.random.default_rng(0).random(len(y))
    expected = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y, weights).predict_proba(X)
    np.testing.assert_allclose(fit(decision_stump, Table.of(X, y), weights).predict_proba(X), expected)


def test_single_column_rules_as_text(weather, fit):
    assert text(fit(one_r, weather), weather).splitlines()[:3] == [
        "outlook = sunny: no",
        "outlook = overcast: yes",
        "outlook = rainy: yes",
    ]
    assert text(fit(decision_stump, weather), weather).startswith("outlook = overcast: yes\noutlook != overcast: yes\n")
    steps = Table.of(np.arange(20.0)[:, None], np.arange(20) >= 8, classes=["low", "high"])
    assert text(fit(one_r, steps), steps) == "x1 < 7.5: low\nx1 >= 7.5: high\nx1 is missing: low\n"
    assert text(fit(decision_stump, steps), steps) == "x1 <= 7.5: low\nx1 > 7.5: high\nx1 is missing: high\n"


@every_learner
@given(seed=seeds)
def test_probabilities_cover_the_declared_classes(factory, seed, awkward_table, fit):
    table = awkward_table(seed)
    half = len(table) // 2
    found = fit(factory, table.take(np.arange(half))).predict_proba(table.X[half:])
    assert found.shape == (len(table) - half, len(table.classes))
    assert (found >= 0).all()
    np.testing.assert_allclose(found.sum(axis=1), 1)


@pytest.mark.parametrize("solver", ["weka", "svc"])
def test_weights_move_smos_plane(solver, fit):
    X, y = np.array([[0.0], [1], [1], [2]]), [0, 0, 1, 1]
    for weights, expected in [([9, 20, 1, 9], [0, 0, 0, 1]), ([9, 1, 20, 9], [0, 1, 1, 1])]:
        assert fit(smo, Table.of(X, y), np.array(weights), solver=solver).predict(X).tolist() == expected


@pytest.mark.parametrize("factory", [j48, naive_bayes, one_r, decision_stump], ids=lambda factory: factory.name)
@settings(max_examples=25)
@given(seed=seeds)
def test_a_weight_counts_as_so_many_rows(factory, seed, awkward_table, fit):
    table = awkward_table(seed)
    counts = np.random.default_rng(seed).integers(0, 4, len(table))
    counts[0] = 2
    repeated = table.take(np.repeat(np.arange(len(table)), counts))
    np.testing.assert_allclose(
        fit(factory, table, counts).predict_proba(table.X), fit(factory, repeated).predict_proba(table.X), atol=1e-7
    )


@every_learner
def test_weights_that_are_shares_are_scaled_up(factory, weather, fit):
    np.testing.assert_allclose(
        fit(factory, weather, np.full(14, 1 / 16)).predict_proba(weather.X),
        fit(factory, weather).predict_proba(weather.X),
    )


@every_learner
@pytest.mark.parametrize("cell", [NAN, 1.0])
def test_useless_columns_give_the_majority(factory, cell, fit):
    table = Table.of(np.full((12, 2), cell), [1] * 9 + [0] * 3, columns=[Column("age"), Column("ward", tuple("abc"))])
    assert fit(factory, table).predict(table.X).tolist() == [1] * 12


@every_learner
def test_training_rows_of_one_class(factory, fit):
    table = Table.of([[1.0], [2.0], [3.0]], [1, 1, 1], classes="abc")
    assert fit(factory, table).predict(table.X).tolist() == [1, 1, 1]


@every_learner
def test_arrays_may_be_read_only_and_in_any_layout(factory, weather, fit):
    model = fit(factory, weather)
    expected = model.predict_proba(weather.X)
    X, y = np.asfortranarray(weather.X, dtype=np.float32), np.repeat(weather.y.astype(np.int8), 2)[::2]
    X.flags.writeable = y.flags.writeable = weather.X.flags.writeable = False
    np.testing.assert_array_equal(model.fit(X, y).predict_proba(X), expected)
    np.testing.assert_array_equal(model.predict_proba(weather.X), expected)
