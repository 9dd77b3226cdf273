from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, strategies as st
from sklearn.model_selection import LeaveOneGroupOut, StratifiedKFold, train_test_split

from foldgap import Table
from foldgap.plan.splits import Splits, rows_for
from foldgap.registry import installed
from foldgap.suite.parser import parse_component

VALIDATORS = [entry.component.name for entry in installed().of_kind("validator")]


def cohort(seed, *, with_ids=True):
    random = np.random.default_rng(seed)
    rows = 150
    side = {
        "site": random.integers(3, size=rows) * 1.0,
        "time": random.integers(40, size=rows) * 1.0,
        "external": (np.arange(rows) >= 120) * 1.0,
    }
    groups = random.integers(70, size=rows) if with_ids else None
    return Table.of(random.normal(size=(rows, 2)), random.integers(3, size=rows), groups=groups, side=side)


def splits_of(entry, table, repeat=0):
    spec = parse_component("validator", entry)
    table = rows_for(spec, table)
    return table, list(Splits(spec, table, repeat, 0))


@pytest.mark.parametrize("name", VALIDATORS)
@given(seed=st.integers(0, 1000))
def test_no_patient_is_on_both_sides(name, seed):
    table, splits = splits_of(name, cohort(seed))
    for train, test in splits:
        assert not set(table.groups[train]) & set(table.groups[test])


@given(seed=st.integers(0, 1000), folds=st.integers(2, 12))
def test_kfold_tests_each_row_once_and_is_as_even_as_scikit_learns(seed, folds):
    table, splits = splits_of({"use": "kfold", "folds": folds}, cohort(seed, with_ids=False))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(table)))
    ours, theirs = (
        np.sort([np.bincount(table.y[test], minlength=3) for _, test in each], axis=0)
        for each in (splits, StratifiedKFold(folds).split(table.X, table.y))
    )
    assert np.array_equal(ours, theirs)


@given(seed=st.integers(0, 1000), share=st.sampled_from([0.1, 0.2, 0.25, 0.33]))
def test_holdout_has_scikit_learns_size_and_keeps_the_class_shares(seed, share):
    table, [(train, test)] = splits_of({"use": "holdout", "test_size": share}, cohort(seed, with_ids=False))
    assert len(test) == len(train_test_split(table.y, test_size=share)[1]) == len(table) - len(train)
    assert np.abs(np.bincount(table.y[test], minlength=3) - table.class_counts * len(test) / len(table)).max() < 1


@pytest.mark.parametrize("name", ["kfold", "holdout", "bootstrap"])
def test_splits_change_with_the_repeat_and_not_with_the_coding_of_labels(name):
    table = cohort(0, with_ids=False)
    first = splits_of(name, table)[1][0].test
    assert np.array_equal(first, splits_of(name, replace(table, y=2 - table.y))[1][0].test)
    assert not np.array_equal(first, splits_of(name, table, repeat=1)[1][0].test)


def test_bootstrap_leaves_about_a_third_out_of_the_bag():
    table = cohort(0, with_ids=False)
    splits = [splits_of("bootstrap", table, repeat)[1][0] for repeat in range(50)]
    assert {len(train) for train, _ in splits} == {120}
    assert np.mean([len(test) / 120 for _, test in splits]) == pytest.approx(np.exp(-1), abs=0.02)


def test_by_site_is_leave_one_group_out():
    table, splits = splits_of("by_site", cohort(0, with_ids=False))
    expected = LeaveOneGroupOut().split(table.X, groups=table.side["site"])
    assert [(a.tolist(), b.tolist()) for a, b in splits] == [(a.tolist(), b.tolist()) for a, b in expected]


@given(seed=st.integers(0, 1000))
def test_by_time_never_trains_on_the_present_or_the_future(seed):
    table, splits = splits_of("by_time", cohort(seed))
    assert len(splits) == 3
    assert all(table.side["time"][train].max() < table.side["time"][test].min() for train, test in splits)


def test_external_rows_belong_to_their_validator_alone():
    assert splits_of("external", cohort(0))[1][0].test.tolist() == list(range(120, 150))
    assert splits_of("kfold", cohort(0))[0].origin.max() == 119
