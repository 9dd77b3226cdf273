"""The simultaneous tests, against scipy's and scikit-posthocs' exact ones."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats

from foldgap.analysis.multiplicity import holm, max_t


def test_holm_is_scikit_posthocs():
    posthocs = pytest.importorskip("scikit_posthocs")
    groups = np.random.default_rng(0).normal(np.linspace(0, 2, 7)[:, None], size=(7, 15))
    p, adjusted = (posthocs.posthoc_ttest(groups, p_adjust=how).to_numpy() for how in (None, "holm"))
    upper = np.triu_indices(7, 1)
    assert holm(p[upper]) == pytest.approx(adjusted[upper])


def test_over_all_pairs_of_independent_scores_the_strongest_test_is_tukeys():
    scores = np.array([0, 0.5, 1, 1.2, 2, 2.5, 3, 4.1])
    first, second = np.triu_indices(len(scores), 1)
    p = 2 * stats.norm.sf(np.abs(scores[first] - scores[second]) / 2**0.5)
    expected = stats.studentized_range.sf(np.ptp(scores), len(scores), np.inf)
    assert max_t(p, np.eye(len(scores)), first, second).min() == pytest.approx(expected, abs=0.008)


def test_against_one_control_the_strongest_test_is_dunnetts():
    random = np.random.default_rng(0)
    groups = random.normal(np.array([0.04, 0, 0.01, 0.02, 0.04, 0.06])[:, None], size=(6, 3000))
    reference = stats.dunnett(*groups[1:], control=groups[0], random_state=0)
    p = 2 * stats.norm.sf(np.abs(reference.statistic))
    assert 0.01 < reference.pvalue.min() < 0.9
    found = max_t(p, np.eye(6), np.arange(1, 6), np.zeros(5, int))
    assert found.min() == pytest.approx(reference.pvalue.min(), abs=0.015)


def test_copies_of_one_test_cost_nothing():
    covariance = np.pad(np.ones((40, 40)), (0, 1))
    assert max_t(np.full(40, 0.03), covariance, np.arange(40), np.full(40, 40)) == pytest.approx(0.03, abs=0.005)


@given(st.integers(2, 9), st.integers(1, 12), st.integers(0, 10_000))
def test_it_lies_between_no_adjustment_and_holms_and_keeps_the_order(count, rank, seed):
    random = np.random.default_rng(seed)
    vectors, (first, second) = random.normal(size=(count, rank)), np.triu_indices(count, 1)
    p = random.random(len(first)) ** 4
    adjusted = max_t(p, vectors @ vectors.T, first, second)
    assert ((p <= adjusted) & (adjusted <= holm(p))).all()
    assert (np.diff(adjusted[np.argsort(p)]) >= 0).all()
