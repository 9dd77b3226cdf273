"""Neither the order of the rows nor the choice of the positive class settles a tie."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import foldgap
from foldgap import Spec, Table
from foldgap.execute.chains import Fitted, Scope, fit_chain
from foldgap.execute.stages import Stage
from foldgap.suite.parser import parse_component


def spec_of(learner):
    if callable(learner):
        return Spec(foldgap.learner(name="mine")(learner), "test", "mine", {})
    return parse_component("learner", learner)


def labels_of(learner, train, test, steps=()):
    chain = tuple(parse_component("preprocessor", step) for step in steps)
    return Fitted(spec_of(learner), Stage(train), chain, 1, Scope(0, 0)).predict_table(test).labels


def few_patterns(rows, share, seed):
    """Eight patterns, each with many rows. The first column tells the class on four rows in five."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < share).astype(int)
    return Table.of(np.column_stack([y ^ (random.random(rows) < 0.2), random.integers(2, size=(rows, 2))]), y)


@pytest.mark.parametrize(
    "learner",
    [
        {"use": "knn", "n_neighbors": 15},
        {"use": "bagging", "learner": {"use": "knn", "n_neighbors": 15}, "size": 2},
        lambda: KNeighborsClassifier(15, algorithm="brute"),
    ],
    ids=["knn", "nested", "plugin"],
)
@pytest.mark.parametrize("sorted_by", ["file", "undersample", "oversample"])
def test_rows_that_are_sorted_by_class_mislead_no_learner(learner, sorted_by):
    train, test = few_patterns(2000, 0.4, 0), few_patterns(500, 0.5, 1)
    steps = [] if sorted_by == "file" else [sorted_by]
    train = train if sorted_by == "undersample" else train.take(np.argsort(train.y, kind="stable"))
    assert (labels_of(learner, train, test, steps) == test.y).mean() > 0.7


def test_a_step_keeps_as_many_rows_of_a_sorted_file():
    table = few_patterns(2000, 0.3, 0)
    step = (parse_component("preprocessor", "enn"),)
    orders = np.argsort(table.y, kind="stable"), np.argsort(-table.y, kind="stable")
    for order in orders:
        kept = fit_chain(Stage(table.take(order)), step, Scope(0, 0)).table.class_counts[0]
        assert 0.3 < kept / table.class_counts[0] < 0.9


def test_rows_get_their_order_back_after_a_step_that_keeps_them_all():
    table = few_patterns(50, 0.5, 0)
    step = parse_component("preprocessor", {"use": "sklearn", "name": "MaxAbsScaler"})
    after = fit_chain(Stage(table), (step,), Scope(0, 0)).table
    assert (after.origin.tolist(), after.X.tolist()) == (table.origin.tolist(), table.X.tolist())


def swapped(table):
    return replace(table, y=1 - table.y, classes=table.classes[::-1])


@pytest.mark.parametrize(
    "learner",
    [
        {"use": "knn", "n_neighbors": 2},
        {"use": "sklearn", "name": "KNeighborsClassifier", "params": {"n_neighbors": 2}},
        lambda: KNeighborsClassifier(2),
        {"use": "tuned", "learner": [{"use": "knn", "n_neighbors": 2}]},
        {"use": "voting", "learners": [{"use": "knn", "n_neighbors": 1}, "lda"], "vote": "hard"},
        {"use": "random_forest", "n_estimators": 2},
        {"use": "cart", "min_samples_leaf": 4},
        {"use": "kmeans", "clusters": 30},
        "majority",
    ],
    ids=lambda learner: "plugin" if callable(learner) else str(learner)[:24],
)
@pytest.mark.parametrize("positives", [30, 40])
def test_the_positive_class_settles_no_tie(learner, positives):
    random = np.random.default_rng(0)
    train, test = (Table.of(random.normal(size=(80, 2)), np.arange(80) < positives) for _ in range(2))
    assert labels_of(learner, train, test).tolist() == (1 - labels_of(learner, swapped(train), swapped(test))).tolist()


@pytest.mark.parametrize("step", ["enn", "tomek_links"])
def test_the_positive_class_does_not_choose_which_of_two_equal_classes_is_cleaned(step):
    table = Table.of(np.random.default_rng(0).normal(size=(80, 2)), np.arange(80) < 40)
    chain = (parse_component("preprocessor", step),)
    one, other = (sorted(fit_chain(Stage(each), chain, Scope(0, 0)).table.origin) for each in (table, swapped(table)))
    assert one == other != list(range(80))


def test_a_learners_own_threshold_stands_at_a_tie():
    class Cautious(KNeighborsClassifier):
        def predict(self, X):
            return (self.predict_proba(X)[:, 1] >= 0.25).astype(int)

    random = np.random.default_rng(0)
    train, test = (Table.of(random.normal(size=(80, 2)), np.arange(80) < 30) for _ in range(2))
    expected = Cautious(4).fit(train.X, train.y).predict(test.X)
    assert labels_of(lambda: Cautious(4), train, test).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("learner", "reference"),
    [({"use": "svm", "kernel": "linear"}, SVC(kernel="linear")), ("linear_regression", RidgeClassifier(solver="svd"))],
)
def test_a_margin_of_zero_gives_scikit_learns_class_whichever_is_positive(learner, reference):
    train = Table.of([[-1], [1]], [0, 1], classes=["no", "yes"])
    test = Table.of([[0], [-2]], [0, 1], classes=train.classes)
    reference.fit(train.X, train.classes)
    assert reference.decision_function(test.X)[0] == 0
    for tables in ((train, test), (swapped(train), swapped(test))):
        named = [tables[0].classes[label] for label in labels_of(learner, *tables)]
        assert named == reference.predict(test.X).tolist()
