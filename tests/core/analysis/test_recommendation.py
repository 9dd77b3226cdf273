"""Skill over guessing, the level of risks, and the one model that is recommended."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import expit, logit
from sklearn import metrics as sk

from foldgap import Table
from populations import POPULATIONS
from records import (
    binary,
    board_of,
    centroids,
    discriminant,
    kfold,
    leave_one_out,
    neighbours,
    normal_table,
    predict,
    row_of,
)
from simulations import after, smote, splits_of

TABLE = normal_table(600, [0.8, 0.8, 0.8], positives=0.2)
SPLITS = kfold(TABLE.y, 5, 3)
SOUND = predict(TABLE, SPLITS, centroids)
WEAK = predict(TABLE.select([0]), SPLITS, centroids)


def shifted(predictions, log_odds):
    scores = binary(expit(logit(predictions.scores[:, 1]) + log_odds))
    return replace(predictions, scores=scores, predicted=scores.argmax(axis=1))


def recommended(cells, metric="roc_auc"):
    row = board_of(TABLE, SPLITS, cells, metrics=[metric]).recommended
    return row and row.cell.labels[1:3]


def test_of_equal_rows_the_plainest_chain_is_recommended():
    assert recommended({("a+b+c", "it"): SOUND, ("sample", "it"): SOUND, ("d+e", "it"): SOUND}) == ("d+e", "it")


def test_a_plain_row_that_is_clearly_worse_is_not():
    assert recommended({"weak": WEAK, ("a+sample", "it"): SOUND}) == ("a+sample", "it")


@pytest.mark.parametrize("log_odds", [1, -1])
def test_risks_that_are_off_rule_a_row_out(log_odds):
    assert recommended({"it": shifted(SOUND, log_odds), ("a", "it"): SOUND}) == ("a", "it")
    assert recommended({"it": shifted(SOUND, log_odds), "weak": WEAK}) is None


def test_a_row_without_risks_can_be_recommended():
    assert recommended({"margins": replace(shifted(SOUND, 1), probabilities=False)}) == ("none", "margins")


def test_the_risk_level_is_the_mean_probability_beside_the_share():
    risk = row_of(board_of(TABLE, SPLITS, {"it": shifted(SOUND, 0.05)}), "it").risk
    assert (risk.predicted, risk.observed) == pytest.approx((shifted(SOUND, 0.05).scores[:, 1].mean(), TABLE.y.mean()))
    assert not risk.is_off


def test_with_several_classes_the_one_that_is_furthest_off_is_named():
    table = POPULATIONS["four classes"].draw(0, 1000)
    splits = splits_of(table, "5-fold", 0)
    sound = predict(table, splits, discriminant)
    tilted = sound.scores * [1, 1, 1, 4]
    cells = {"sound": sound, "tilted": replace(sound, scores=tilted / tilted.sum(axis=1, keepdims=True))}
    board = board_of(table, splits, cells)
    assert not row_of(board, "sound").risks_are_off
    assert (row_of(board, "tilted").risk.place, row_of(board, "tilted").risks_are_off) == (3, True)


def test_the_guess_is_the_score_of_shuffled_answers():
    table = normal_table(300, [0] * 4)
    splits = kfold(table.y, 5)
    made = predict(table, splits, after(smote, neighbours, 0))
    row, random = row_of(board_of(table, splits, {"it": made}, metrics=["f1"]), "it"), np.random.default_rng(0)
    shuffled = [sk.f1_score(made.actual, random.permutation(made.predicted)) for _ in range(300)]
    assert row.guess == pytest.approx(np.mean(shuffled), abs=0.005)
    assert row.against_baseline.difference == pytest.approx(row.scores["f1"].value - row.guess)
    assert row.against_baseline.effect == "unclear"


@pytest.mark.parametrize("metric", ["f1", "recall", "precision", "mcc", "average_precision", "brier", "roc_auc_pooled"])
def test_real_skill_is_found_under_any_metric(metric):
    assert recommended({"it": SOUND}, metric) == ("none", "it")


@pytest.mark.parametrize("metric", ["roc_auc_pooled", "balanced_accuracy"])
def test_a_majority_class_that_leave_one_out_ruins_is_no_baseline(metric):
    table = replace(normal_table(100, [0] * 3), y=np.arange(100) % 2)
    splits = leave_one_out(table.y)
    board = board_of(table, splits, {"it": predict(table, splits, neighbours)}, metrics=[metric])
    assert board.baseline.scores[metric].value == 0
    assert row_of(board, "it").guess == pytest.approx(0.5)
    assert board.recommended is None


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(["none", "a", "a+b", "sample"]), st.integers(1, 3), st.floats(-1, 1)),
        min_size=1,
        max_size=5,
    ),
    st.sampled_from(["roc_auc", "f1", "accuracy", "brier"]),
)
def test_the_rule_holds_on_any_board(entries, metric):
    cells = {
        (chain, str(at)): shifted(predict(TABLE.select(range(columns)), SPLITS, centroids), log_odds)
        for at, (chain, columns, log_odds) in enumerate(entries)
    }
    board = board_of(TABLE, SPLITS, cells, metrics=[metric])
    plainness = {"none": 0, "a": 1, "a+b": 2, "sample": 3}
    eligible = [
        (plainness[row.cell.chain.label], row.rank)
        for row in board.rows
        if not row.cell.is_baseline
        and (row is board.best or row.against_best.effect == "unclear")
        and row.against_baseline.effect == "better"
        and not row.risk.is_off
    ]
    chosen = board.recommended
    assert (chosen and (plainness[chosen.cell.chain.label], chosen.rank)) == min(eligible, default=None)


@pytest.mark.parametrize("metric", ["roc_auc", "balanced_accuracy", "recall", "average_precision"])
def test_a_perfect_score_on_two_positives_is_no_skill(metric):
    y = np.arange(100) % 25 == 0
    table = Table.of(y[:, None], y)
    splits = [[(np.arange(50), np.arange(50, 100))]]
    board = board_of(
        table, splits, {"it": predict(table, splits, lambda _, test: binary(test.X[:, 0]))}, metrics=[metric]
    )
    assert board.best.scores[metric].value == 1
    assert board.best.against_baseline.p > 0.499
    assert board.best.against_baseline.low < 0
    assert board.recommended is None


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_against_chance_agrees_with_the_interval(seed):
    table = normal_table(120, [0.2 + seed / 4], seed=seed)
    splits = kfold(table.y, 5, 4, seed)
    cells = {"it": predict(table, splits, centroids), "other": predict(table, splits, neighbours)}
    board = board_of(table, splits, cells, metrics=["roc_auc"])
    score, test = row_of(board, "it").scores["roc_auc"], row_of(board, "it").against_baseline
    assert 0.5 + test.low <= score.low + 1e-12
    assert 0.5 + test.high <= 1
    assert board.winner.low <= board.best.scores["roc_auc"].low
