"""The array versions of Weka's random procedures, against the plain loops that define them."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from foldgap import Context, Problem, Table, Upcoming
from foldgap_builtin.preprocessors.weka_resample import Resample, resample
from foldgap_builtin.validators.weka_folds import WekaKFold, weka_kfold
from foldgap_builtin.weka.java_random import JavaRandom, swapped

labels = st.lists(st.integers(0, 4), min_size=2, max_size=60)
seeds = st.integers(-(2**40), 2**40)


def one_by_one(seed, bounds):
    state = (seed ^ 0x5DEECE66D) % 2**48
    for bound in bounds:
        while True:
            state = (state * 0x5DEECE66D + 11) % 2**48
            bits = state >> 17
            if bound.bit_count() == 1 or bits - bits % bound + bound - 1 < 2**31:
                break
        yield bound * bits >> 31 if bound.bit_count() == 1 else bits % bound


def test_draws_are_javas():
    assert JavaRandom(42).below(np.full(6, 10)).tolist() == [0, 3, 8, 4, 0, 5]


@given(
    seeds, st.lists(st.sampled_from([1, 2, 7, 64, 1000, 2**30, 2**30 + 1, 2**31 - 1]), max_size=40), st.integers(0, 40)
)
def test_draws_carry_on_across_calls_and_rejections(seed, bounds, cut):
    random = JavaRandom(seed)
    found = np.concatenate([random.below(np.array(part, dtype=int)) for part in (bounds[:cut], bounds[cut:])])
    assert found.tolist() == list(one_by_one(seed, bounds))


def test_draws_carry_on_across_blocks():
    bounds = list(range(1_030_000, 1_000_000, -1))
    assert JavaRandom(1).below(np.array(bounds)).tolist() == list(one_by_one(1, bounds))


@given(st.integers(1, 40), st.data())
def test_swaps_equal_a_loop(rows, data):
    partners = [data.draw(st.integers(place, rows - 1)) for place in range(data.draw(st.integers(0, rows)))]
    expected = list(range(100, 100 + rows))
    for place, partner in enumerate(partners):
        expected[place], expected[partner] = expected[partner], expected[place]
    assert swapped(np.arange(100, 100 + rows), np.array(partners, dtype=int)).tolist() == expected


@given(labels, seeds, st.integers(2, 12))
def test_folds_partition_the_rows_and_spread_each_class(y, seed, folds):
    y, folds = np.array(y), min(folds, len(y))
    splits = list(WekaKFold(folds, seed).split(y, y))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(len(y)))
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in splits)
    assert np.ptp([np.bincount(y[test], minlength=5) for _, test in splits], axis=0).max() <= 1


def test_more_folds_than_rows_are_refused_but_a_small_class_is_not():
    def problems(folds):
        return list(weka_kfold.traits.check({"folds": folds}, Upcoming(("a", "b"), {"a": 9, "b": 1}, ())))

    assert problems(10) == []
    assert "set folds = 10 or less" in problems(11)[0]
    with pytest.raises(Problem, match="set folds = 3 or less"):
        list(WekaKFold(4, seed=1).split(None, np.array([0, 1, 0])))


@given(labels, seeds, st.integers(1, 4))
def test_resampling_without_bias_keeps_the_class_counts(y, seed, times):
    y = np.array(y)
    assert y[Resample(times=times, seed=seed).rows(y)].tolist() == sorted(y)


@given(labels, seeds)
def test_full_bias_balances_the_classes_that_have_rows(y, seed):
    y = np.array(y)
    _, counts = np.unique(y[Resample(bias=1.0, seed=seed).rows(y)], return_counts=True)
    assert counts.tolist() == [len(y) // len(set(y))] * len(set(y))


@given(labels, seeds)
def test_without_replacement_no_row_comes_twice(y, seed):
    assert sorted(Resample(percent=300.0, replacement=False, seed=seed).rows(np.array(y))) == list(range(len(y)))


@given(labels, seeds, st.floats(0, 1), st.booleans())
def test_passes_are_the_filter_applied_again(y, seed, bias, replacement):
    y = np.array(y * 3)
    once = Resample(bias=bias, seed=seed, replacement=replacement)
    first = once.rows(y)
    twice = Resample(times=2, bias=bias, seed=seed, replacement=replacement)
    assert twice.rows(y).tolist() == first[once.rows(y[first])].tolist()


def test_copies_keep_their_origin_and_test_rows_pass():
    table = Table.of(np.arange(20.0)[:, None], np.arange(20) % 2)
    step = resample(Context(table, seed=3))
    drawn = step.fit_table(table)
    assert drawn.origin.tolist() == drawn.X[:, 0].tolist()
    assert len(set(drawn.origin)) < 20
    assert step.transform_table(table) is table


@pytest.mark.parametrize(
    ("settings", "message"), [({"percent": 1.0}, "leaves no rows"), ({"percent": 1000.0, "times": 50}, "more than")]
)
def test_impossible_sizes_are_found_before_any_fit(settings, message):
    (problem,) = resample.traits.check(settings, Upcoming(("a", "b"), {"a": 30, "b": 10}, ()))
    assert message in problem
