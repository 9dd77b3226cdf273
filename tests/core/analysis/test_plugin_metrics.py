"""Metrics in scikit-learn's plain style work wherever the built-in ones do."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn import metrics as sk

import foldgap
from foldgap import Metric, Prediction, Table
from records import board_of, centroids, metric_spec, neighbours, normal_table, predict, resampling_of, row_of
from simulations import both_arms, oversample

TABLE = replace(normal_table(120, [0.7] * 3), positive=0)


def plugin(function, **traits):
    return foldgap.metric(name="mine", **traits)(lambda: function)


def quick_recall(actual, predicted):
    return predicted[actual == 1].mean()


def quick_auc(actual, scores):
    return (np.sign(scores[actual == 1, None] - scores[actual == 0]).mean() + 1) / 2


def board_with(*metrics):
    splits, arms = both_arms(TABLE, oversample, neighbours, repeats=2, seed=0)
    cells = {("sample", "near"): arms, "near": predict(TABLE, splits, neighbours)}
    return board_of(TABLE, splits, cells | {"linear": predict(TABLE, splits, centroids)}, metrics=metrics)


@pytest.mark.parametrize(
    ("mine", "built_in"),
    [
        (plugin(quick_recall, uses_positive=True), "recall"),
        (plugin(lambda actual, predicted: np.mean(actual == predicted)), "accuracy"),
        (plugin(quick_auc, needs="scores", per_fold=True), "roc_auc"),
        (plugin(lambda y, p: np.mean((y - p) ** 2), needs="probabilities", higher_is_better=False), "brier"),
    ],
)
def test_it_agrees_with_its_built_in_twin(mine, built_in):
    board, twin = board_with(mine), board_with(built_in)
    assert [row.cell.labels for row in board.rows] == [row.cell.labels for row in twin.rows]
    found, expected = row_of(board, "near").scores["mine"], row_of(twin, "near").scores[built_in]
    assert found.value == pytest.approx(expected.value, abs=1e-12)
    assert found.high - found.low == pytest.approx(expected.high - expected.low, rel=0.3)
    assert all(row.scores["mine"].low <= row.scores["mine"].value <= row.scores["mine"].high for row in board.rows)
    gap, expected_gap = board.leaks[0].gaps["mine"], twin.leaks[0].gaps[built_in]
    assert (gap.value, gap.class_ratio) == pytest.approx((expected_gap.value, expected_gap.class_ratio), abs=0.03)
    assert board.winner.corrected == pytest.approx(twin.winner.corrected, abs=0.03)
    assert resampling_of(board)[0].ranking.comparison is not None


def test_an_interval_may_pass_what_right_answers_score():
    ratio = plugin(lambda actual, risks: actual.mean() / risks.mean(), needs="probabilities")
    score = row_of(board_with("accuracy", ratio), "linear").scores["mine"]
    assert score.low < 1 < score.high
    assert score.high - score.value == pytest.approx(score.value - score.low)


def test_negligible_follows_the_scale():
    share, percent = (plugin(lambda y, p, unit=unit: unit * np.mean(y == p)) for unit in (1, 100))
    ranged = plugin(lambda y, p: 100 * np.mean(y == p), bounds=(0, 100))
    labelled = [metric_spec(each, label) for each, label in [(share, "share"), (percent, "%"), (ranged, "ranged")]]
    board = board_with(*labelled, "roc_auc", "kappa", "brier")
    limits, rate = board.negligible, TABLE.y.mean()
    assert limits["%"] == pytest.approx(100 * limits["share"])
    assert (limits["ranged"], limits["roc_auc"], limits["kappa"]) == (1, 0.01, 0.02)
    assert limits["brier"] == pytest.approx(0.02 * rate * (1 - rate), rel=0.02)
    gaps = board.leaks[0].gaps
    assert (gaps["%"].negligible, gaps["%"].verdict) == (limits["%"], gaps["share"].verdict)


def test_a_metric_that_exits_is_undefined():
    assert "SystemExit" in board_with("accuracy", plugin(lambda *_: sys.exit(3))).best.scores["mine"].note


def raising(actual, predicted):
    raise ValueError("not today\nand more")


def test_a_raising_metric_is_undefined_and_stops_nothing():
    unbuildable = metric_spec(foldgap.metric(lambda: 1 / 0), "unbuildable")
    board = board_with("accuracy", plugin(raising), unbuildable)
    assert board.best.scores["mine"].value is None
    assert board.best.scores["mine"].note == "the metric raised ValueError: not today"
    assert "ZeroDivisionError" in board.best.scores["unbuildable"].note
    assert "not today" in board.leaks[0].gaps["mine"].note
    assert board_with(plugin(raising)).best is None


@pytest.mark.parametrize("answer", [None, "high", np.inf, np.ones(3)])
def test_an_answer_that_is_no_number_is_undefined(answer):
    prediction = Prediction.from_probabilities(np.eye(2)[TABLE.y])
    assert np.isnan(Metric(metric_spec(plugin(lambda *_: answer))).score(TABLE, prediction))


def test_scikit_learns_zero_for_undefined_is_not_taken():
    never = Prediction.from_probabilities(np.tile([0.0, 1.0], (len(TABLE), 1)))
    assert np.isnan(Metric(metric_spec(plugin(sk.precision_score))).score(TABLE, never))


def test_several_classes_give_codes_or_a_macro_average():
    table = Table.of(np.zeros((30, 1)), np.arange(30) % 3)
    prediction = Prediction.from_probabilities(np.random.default_rng(0).dirichlet(np.ones(3), 30))
    expected = sk.fbeta_score(table.y, prediction.labels, beta=2, average="macro")
    for mine in (
        plugin(partial(sk.fbeta_score, beta=2), uses_positive=True),
        plugin(partial(sk.fbeta_score, beta=2, average="macro")),
    ):
        assert Metric(metric_spec(mine)).score(table, prediction) == pytest.approx(expected, abs=1e-12)
