"""The tests between rows, and over datasets, against scipy, baycomp and scikit-posthocs."""

from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from foldgap.analysis.analyser import analyse
from foldgap.report.figures.mean_ranks import runs_within
from foldgap.store.record import Unavailable
from records import (
    Grid,
    board_of,
    centroids,
    discriminant,
    holdout,
    kfold,
    normal_table,
    out_of_bag,
    predict,
    record_of,
    row_of,
)


def learners(table, splits, count):
    return dict(zip("abcdefgh", predict(table, splits, partial(centroids, learners=count)), strict=False))


def test_between_stable_learners_the_test_is_nadeau_and_bengios():
    baycomp = pytest.importorskip("baycomp")
    table = normal_table(1000, [0.9, 1.0])
    splits = kfold(table.y, 5, 5)
    cells = learners(table, splits, 2)
    board = board_of(table, splits, cells, metrics=["roc_auc"])
    best, second = (
        np.array([*map(roc_auc_score, each.actual.reshape(25, -1), each.scores[:, 1].reshape(25, -1))])
        for each in (cells[row.cell.learner.label] for row in board.rows[:2])
    )
    test = board.rows[1].against_best
    assert (test.better, test.equivalent, test.worse) == pytest.approx(
        baycomp.two_on_single(second, best, 0.01, runs=5)
    )
    corrected = stats.ttest_rel(second, best).statistic / np.sqrt(1 + 25 / 4)
    assert test.p == pytest.approx(2 * stats.t.cdf(corrected, 24))
    assert test.adjusted_p == pytest.approx(test.p), "the largest of three p-values"
    assert (test.widening, test.plain_p) == pytest.approx((1, test.p))


def test_the_plain_p_is_nadeau_and_bengios_for_a_pooled_metric_too():
    table = normal_table(300, [0.3, 0.9])
    splits = kfold(table.y, 10)
    cells = learners(table, splits, 2)
    test = row_of(board_of(table, splits, cells), "a").against_best
    by_fold = ((each.actual == each.predicted).reshape(10, -1).mean(axis=1) for each in cells.values())
    corrected = stats.ttest_rel(*by_fold).statistic / np.sqrt(1 + 10 / 9)
    assert test.plain_p == pytest.approx(2 * stats.t.sf(abs(corrected), 9))
    assert test.widening == pytest.approx(2, rel=1e-14, abs=0)


@pytest.mark.parametrize(("splitter", "needs"), [(holdout, None), (out_of_bag, None), (kfold, "site")])
def test_there_is_no_plain_p_without_random_subsamples(splitter, needs):
    table = normal_table(200, [0.3, 1.5])
    splits = splitter(table.y)
    assert row_of(board_of(table, splits, learners(table, splits, 2), needs=needs), "a").against_best.plain_p is None


def test_near_copies_do_not_weaken_the_test_against_the_baseline():
    table = normal_table(300, [0.25] * 5, seed=3)
    splits = kfold(table.y, 5, 3)
    copies = predict(table, splits, partial(discriminant, shrinkage=np.geomspace(0.01, 1, 40)[:, None, None]))
    alone, crowded = (
        row_of(
            board_of(table, splits, {str(at): each for at, each in enumerate(cells)}, metrics=["roc_auc"]), "0"
        ).against_baseline
        for cells in (copies[:1], copies)
    )
    assert 0.001 < alone.p < 0.2, "the case should be one in which an adjustment shows"
    assert crowded.adjusted_p == pytest.approx(alone.adjusted_p, rel=0.5)


@pytest.mark.parametrize("seed", range(10))
def test_the_best_row_and_the_majority_class_get_one_answer(seed):
    table = normal_table(200, [0.45] * 8, seed=seed)
    splits = kfold(table.y, 5, 3, seed)
    board = board_of(table, splits, learners(table, splits, 8), metrics=["roc_auc"])
    assert board.best.beats_baseline != board.baseline.like_best
    assert board.baseline.against_best.difference == -board.best.against_baseline.difference


def test_on_one_test_set_it_is_a_little_more_careful_than_the_paired_t_test():
    table = normal_table(2000, [0.9, 1.5])
    splits = holdout(table.y)
    cells = learners(table, splits, 2)
    test = row_of(board_of(table, splits, cells), "a").against_best
    low, high = stats.ttest_rel(
        *(1.0 * (each.actual == each.predicted) for each in cells.values())
    ).confidence_interval()
    assert test.difference == pytest.approx((low + high) / 2)
    assert test.high - test.low == pytest.approx((high - low) * 1.2**0.5, rel=0.1)


@pytest.mark.parametrize("metric", ["balanced_accuracy", "log_loss"])
def test_marks_ties_and_signs(metric):
    table = normal_table(400, [2.0, 2.0, 0.9])
    splits = kfold(table.y, 5, 3)
    cells = learners(table, splits, 3)
    board = board_of(table, splits, cells | {"twin of a": cells["a"]}, metrics=[metric])
    assert row_of(board, "a").rank == row_of(board, "twin of a").rank
    assert [row.like_best for row in board.rows] == [False, True, True, False, False]
    assert (row_of(board, "c").against_best.effect, board.best.against_baseline.effect) == ("worse", "better")
    assert all(row.against_best.p <= row.against_best.adjusted_p for row in board.rows[1:])


def test_a_model_that_only_equals_the_baseline_does_not_win():
    table = normal_table(200, [0.0, 0.0], positives=0.1)
    splits = kfold(table.y)
    board = board_of(table, splits, learners(table, splits, 2))
    assert board.best.cell.is_baseline
    assert [(row.rank, row.against_best.p) for row in board.rows[1:]] == [(1, 1), (1, 1)]


def test_a_clear_winner_needs_no_correction():
    table = normal_table(400, [2.0, 0.2, 0.2])
    splits = kfold(table.y, 5, 3)
    board = board_of(table, splits, learners(table, splits, 3))
    winner = board.winner
    assert winner.candidates == 3
    assert winner.corrected == pytest.approx(board.best.scores["accuracy"].value, abs=0.005)
    assert winner.low < winner.corrected < winner.high


def grids(count):
    for seed in range(count):
        table = normal_table(60, [0.3, 0.8, 1.2, 2.5], seed=seed)
        splits = kfold(table.y, 3)
        yield Grid(table, splits, learners(table, splits, 4), f"data {seed}")


def test_ranks_over_datasets():
    posthocs = pytest.importorskip("scikit_posthocs")
    analysis = analyse(record_of(*grids(8)))
    [ranks] = analysis.ranks
    assert sorted(each.learner for each in ranks.entries) == list("abcd"), "the baseline is no method"
    values = np.array(
        [[row_of(board, each.learner).scores["accuracy"].value for each in ranks.entries] for board in analysis.boards]
    )
    assert any(len(set(each)) < 4 for each in values), "the case should have ties"
    means = np.array([each.rank for each in ranks.entries])
    assert means == pytest.approx(stats.rankdata(-values, axis=1).mean(axis=0))
    assert (ranks.statistic, ranks.p) == pytest.approx(tuple(stats.friedmanchisquare(*values.T)))
    expected = posthocs.posthoc_nemenyi_friedman(values).to_numpy()
    assert [each.p_against_first for each in ranks.entries] == pytest.approx(expected[0], abs=1e-8)
    assert ranks.critical_difference == pytest.approx(stats.studentized_range.ppf(0.95, 4, np.inf) * (20 / 96) ** 0.5)
    bars = runs_within(means.tolist(), ranks.critical_difference)
    joined = [
        [any(first <= min(a, b) <= max(a, b) <= last for first, last in bars) for a in range(4)] for b in range(4)
    ]
    assert np.array_equal(joined | np.eye(4, dtype=bool), expected >= 0.05)


def test_ranks_need_three_datasets_and_leave_out_what_failed():
    assert analyse(record_of(*grids(2))).ranks == ()
    three = list(grids(3))
    three[1].cells["b"] = Unavailable("no", failed=True)
    [ranks] = analyse(record_of(*three)).ranks
    assert (ranks.left_out, len(ranks.entries)) == ((("none", "b"),), 3)
