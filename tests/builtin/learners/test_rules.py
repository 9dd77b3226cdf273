from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, strategies as st

from foldgap import Column, Context, Problem, Table
from foldgap_builtin.datasets.breast_cancer import ljubljana, wbc, wdbc
from foldgap_builtin.learners.rules import apriori, fp_growth, rules
from foldgap_builtin.learners.rules.itemsets import frequent_itemsets
from foldgap_builtin.preprocessors.patterns import patterns


def fitted(table, **parameters):
    model = rules(Context(table, 0), **parameters)
    model.fit_table(table)
    return model


def planted(rows=400, seed=0):
    """Ill exactly where grade is high and the size is in its top third."""
    random = np.random.default_rng(seed)
    X = np.column_stack([random.integers(2, size=rows), random.integers(3, size=rows), random.normal(size=rows)])
    columns = [Column("grade", ("low", "high")), Column("size", ("s", "m", "l")), Column("noise")]
    return Table.of(X, (X[:, 0] == 1) & (X[:, 1] == 2), columns=columns, classes=["well", "ill"])


@given(st.integers(0, 1000), st.integers(1, 30), st.integers(1, 5), st.floats(0.2, 1))
def test_both_algorithms_find_what_brute_force_finds(seed, least_rows, max_length, density):
    items = np.random.default_rng(seed).random((30, 6)) < density
    every = [each for length in range(1, max_length + 1) for each in combinations(range(6), length)]
    expected = sorted(each for each in every if items[:, each].all(axis=1).sum() >= least_rows)
    for algorithm in ("apriori", "fp_growth"):
        assert frequent_itemsets(items, least_rows, max_length=max_length, algorithm=algorithm, limit=999) == expected


@pytest.mark.parametrize("dataset", [wbc, wdbc, ljubljana])
def test_both_algorithms_give_the_same_rules_on_raw_data(dataset):
    table = dataset().table
    found = []
    for factory in (apriori, fp_growth):
        model = factory(Context(table, 0))
        model.fit_table(table)
        found.append([(rule.conditions, rule.label, rule.counts.tolist()) for rule in model.rules_])
    assert found[0] == found[1]
    assert len(found[0]) > 5


def test_a_planted_rule_is_found_with_its_figures():
    table = planted()
    model = fitted(table)
    ill = table.class_counts[1]
    figures = f"{ill} of {ill} rows; support 1.00 of the class, confidence 1.00, lift {400 / ill:.2f}"
    assert f"size = l and grade = high => ill ({figures})" in model.describe(table.columns, table.classes)
    fresh = planted(seed=1)
    assert (model.predict_table(fresh).labels == fresh.y).all()


def test_every_rule_meets_the_thresholds_when_counted_afresh():
    table = ljubljana().table
    found = fitted(table, support=0.15, confidence=0.65, lift=1.2, max_length=2).rules_
    assert {rule.label for rule in found} == {0, 1}
    for rule in found:
        covered = table.y[rule.covers(table.X)]
        confidence, in_class = np.mean(covered == rule.label), table.y == rule.label
        assert np.bincount(covered, minlength=2).tolist() == rule.counts.tolist()
        assert np.sum(covered == rule.label) >= 0.15 * in_class.sum()
        assert confidence >= max(0.65, 1.2 * in_class.mean())
        assert len(rule.conditions) <= 2


def test_without_rules_it_predicts_the_prior():
    table = Table.of(np.column_stack([np.ones(10), np.full(10, np.nan)]), [0] * 3 + [1] * 7)
    model = fitted(table)
    np.testing.assert_allclose(model.predict_table(table).scores, [[0.3, 0.7]] * 10)
    assert model.describe(table.columns, table.classes).startswith("No rule")


def test_a_mostly_constant_numeric_column_still_gives_a_rule():
    table = Table.of([[0.0]] * 3 + [[1.0]] * 27, [1] * 3 + [0] * 27)
    assert "x1 <= 0 => 1" in fitted(table).describe(table.columns, table.classes)


def test_defaults_find_the_one_useful_column_of_a_wide_table():
    X = np.random.default_rng(0).normal(size=(90, 2000))
    table = Table.of(X, X[:, 1234] > np.quantile(X[:, 1234], 2 / 3))
    assert {condition.place for rule in fitted(table).rules_ for condition in rule.conditions} == {1234}


@pytest.mark.parametrize("algorithm", ["apriori", "fp_growth"])
def test_runaway_growth_is_refused(algorithm):
    with pytest.raises(Problem, match=r"over the limit of 100,000; raise support"):
        fitted(wdbc().table, algorithm=algorithm, support=0.01, max_length=20, max_columns=30)


def test_long_rules_are_allowed_where_few_itemsets_are_frequent():
    assert fitted(wdbc().table, support=0.7, max_length=20, max_columns=30).rules_


def test_patterns_become_columns_of_training_and_test_rows():
    step = patterns(count=3)
    step.fit_table(planted())
    fresh = planted(seed=1)
    extended = step.transform_table(fresh)
    assert extended.columns[:3] == fresh.columns
    assert len(extended.columns) == 6
    place = extended.columns.index(Column("size = l and grade = high", ("no", "yes")))
    assert (extended.X[:, place] == fresh.y).all()


def test_no_pattern_cannot_replace_the_columns():
    with pytest.raises(Problem, match="no pattern was found"):
        patterns(replace=True, lift=50.0).fit_table(planted())
