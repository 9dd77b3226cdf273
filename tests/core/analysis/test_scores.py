"""Values, reasons and intervals of single scores."""

import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from foldgap import Table
from foldgap.analysis.analyser import analyse
from foldgap.analysis.model import Failure
from foldgap.plan.model import POST_SPLIT
from foldgap.store.record import Unavailable
from foldgap_builtin.sections.curves_figure import curves_figure
from records import (
    Grid,
    binary,
    board_of,
    centroids,
    holdout,
    kfold,
    leave_one_out,
    neighbours,
    normal_table,
    out_of_bag,
    predict,
    record_of,
    row_of,
)
from support import ROOT

TABLE = normal_table(150, [0.6] * 4)
SPLITS = kfold(TABLE.y, 10, 3)
LINEAR = predict(TABLE, SPLITS, centroids)


def scores(table, splits, model, *metrics, **options):
    return row_of(
        board_of(table, splits, {"it": predict(table, splits, model)}, metrics=metrics, **options), "it"
    ).scores


def given(train, test):
    """The first column is the probability."""
    return binary(test.X[:, 0])


def test_confusions_pool_a_repeat_and_auc_is_a_mean_over_folds():
    found = scores(TABLE, SPLITS, centroids, "f1", "roc_auc", "roc_auc_pooled")
    actual, predicted, risk = LINEAR.actual, LINEAR.predicted, LINEAR.scores[:, 1]
    repeats, folds = np.arange(450).reshape(3, -1), np.arange(450).reshape(30, -1)
    assert found["f1"].repeats == pytest.approx([sk.f1_score(actual[at], predicted[at]) for at in repeats], abs=1e-12)
    for name, parts in (("roc_auc", folds), ("roc_auc_pooled", repeats)):
        expected = np.mean([sk.roc_auc_score(actual[at], risk[at]) for at in parts])
        assert found[name].value == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("splits", "of_auc", "of_pooled"),
    [
        (SPLITS, "corrected_t", "bootstrap_and_repeats"),
        (holdout(TABLE.y, 25), "corrected_t", "bootstrap_or_splits"),
        (out_of_bag(TABLE.y, 25), "corrected_t", "bootstrap_or_splits"),
        (kfold(TABLE.y), "bootstrap", "bootstrap"),
        (holdout(TABLE.y), "bootstrap", "bootstrap"),
        (holdout(TABLE.y, 3), "bootstrap_or_splits", "bootstrap_or_splits"),
        (holdout(TABLE.y) * 25, "bootstrap_and_repeats", "bootstrap_and_repeats"),
    ],
)
def test_the_method_follows_from_the_splits(splits, of_auc, of_pooled):
    found = scores(TABLE, splits, centroids, "roc_auc", "mcc", "log_loss")
    assert [each.spread.method.estimator for each in found.values()] == [of_auc, of_pooled, of_pooled]
    assert all(each.low < each.value - 0.01 and each.value + 0.01 < each.high for each in found.values())


def test_repeating_one_split_adds_no_certainty():
    once, often = (scores(TABLE, holdout(TABLE.y) * times, centroids, "accuracy")["accuracy"] for times in (1, 25))
    assert (often.low, often.high) == pytest.approx((once.low, once.high))


@pytest.mark.parametrize(("rows", "wrong"), [(100, 0), (100, 20), (30_000, 3000)])
def test_one_test_set_gives_about_agresti_and_coulls_interval(rows, wrong):
    y = np.arange(rows + 10) % 2
    table = Table.of((y ^ (np.arange(rows + 10) < wrong))[:, None], y)
    found = scores(table, [[(np.arange(rows, rows + 10), np.arange(rows))]], given, "accuracy")["accuracy"]
    share = (rows - wrong + 2) / (rows + 4)  # Their rule of thumb: add two successes and two failures.
    low, high = np.clip(stats.norm.interval(0.95, share, (share * (1 - share) / (rows + 4)) ** 0.5), 0, 1)
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.1 * (high - low))


def test_a_cross_validated_auc_below_chance_reaches_further_up():
    table = normal_table(200, [0.0], seed=1)
    splits = kfold(table.y)
    made = predict(table, splits, centroids)
    cells = {"it": made, "mirrored": replace(made, scores=made.scores[:, ::-1])}
    above, _, below = (row.scores["roc_auc"] for row in board_of(table, splits, cells, metrics=["roc_auc"]).rows)
    assert below.low == pytest.approx(1 - above.high)
    assert below.high - (1 - above.low) == pytest.approx(min(0.5 - below.value, above.value - above.low))


def test_only_a_constant_model_has_a_certain_score():
    timid = replace(LINEAR, predicted=0 * LINEAR.predicted)
    board = board_of(TABLE, SPLITS, {"timid": timid}, metrics=["balanced_accuracy"])
    constant, unlucky = (row.scores["balanced_accuracy"] for row in board.rows)
    assert (constant.low, constant.high) == pytest.approx((0.5, 0.5))
    assert unlucky.high > 0.51


def test_a_patients_rows_are_drawn_together():
    random = np.random.default_rng(0)
    patients = Table.of(random.random((100, 1)), random.integers(2, size=100))
    splits = [[(np.arange(90), np.arange(90, 900))]]
    widths = []
    for groups in (np.arange(900), np.arange(900) // 9):
        table = Table.of(patients.X.repeat(9, axis=0), patients.y.repeat(9), groups=groups)
        widths.append([each.high - each.low for each in scores(table, splits, given, "accuracy", "roc_auc").values()])
    assert np.divide(widths[1], widths[0]) == pytest.approx([3, 3], rel=0.2)


def test_undefined_has_a_reason_and_no_rank():
    margins = replace(LINEAR, probabilities=False)
    board = board_of(TABLE, SPLITS, {"svm": margins}, metrics=["precision", "brier"])
    assert (board.baseline.rank, board.baseline.scores["precision"].value) == (None, None)
    assert board.baseline.scores["precision"].note == 'no row was predicted as "1"'
    assert row_of(board, "svm").scores["brier"].note == "the learner gives no probabilities"
    assert row_of(board, "svm").guess == pytest.approx(TABLE.y.mean()), "there is still a baseline to beat"


def test_leave_one_out_has_no_auc_of_folds():
    found = scores(
        TABLE, leave_one_out(TABLE.y), centroids, "accuracy", "roc_auc", "average_precision", "roc_auc_pooled"
    )
    assert [each.value is None for each in found.values()] == [False, True, True, False]
    assert found["roc_auc"].note == "a test fold holds one class only"


@pytest.mark.parametrize(("positives", "has_value"), [(8, True), (4, False)])
def test_folds_of_one_class_are_left_out_unless_they_are_most(positives, has_value):
    y = (np.arange(100) < positives).astype(int)
    found = scores(Table.of(y[:, None], y), kfold(y), given, "roc_auc")["roc_auc"]
    assert found.value == (1 if has_value else None)
    assert found.note.startswith(f"undefined in {10 - positives} of 10 folds")


def test_the_class_scores_are_those_of_the_metrics():
    best = board_of(TABLE, SPLITS, {"it": LINEAR}, metrics=["precision", "recall"]).best
    assert [best.classes[1].precision, best.classes[1].recall] == pytest.approx(
        [each.value for each in best.scores.values()]
    )


def test_a_failed_cell_keeps_its_row():
    record = record_of(Grid(TABLE, SPLITS, {"broken": Unavailable("ValueError: no", failed=True), "linear": LINEAR}))
    analysis = analyse(record)
    row = analysis.boards[0].rows[-1]
    assert (row.rank, row.failure, row.scores["accuracy"].value) == (None, "ValueError: no", None)
    assert "ValueError: no" in row.scores["accuracy"].note
    assert analysis.failures == (Failure(row.cell, POST_SPLIT, "ValueError: no", "broken"),)


def test_a_board_on_which_everything_failed():
    board = board_of(TABLE, SPLITS, dict.fromkeys(["majority", "broken"], Unavailable("no", failed=True)))
    assert (board.best, board.winner, curves_figure(None, board, "curves")) == (None, None, None)


def test_other_cells_and_metrics_change_no_score():
    metrics = ["accuracy", "roc_auc", "brier"]
    alone = board_of(TABLE, SPLITS, {"linear": LINEAR}, metrics=metrics)
    others = {"near": predict(TABLE, SPLITS, neighbours), "renamed": LINEAR}
    crowded = board_of(TABLE, SPLITS, others, metrics=["kappa", *reversed(metrics)])
    assert row_of(alone, "linear").scores.items() <= row_of(crowded, "renamed").scores.items()


def test_the_coding_of_the_labels_changes_no_interval():
    flipped = replace(TABLE, y=1 - TABLE.y, positive=0)
    measure = partial(board_of, splits=SPLITS, metrics=["recall", "precision", "roc_auc", "brier"])
    recoded = replace(LINEAR, actual=1 - LINEAR.actual, predicted=1 - LINEAR.predicted, scores=LINEAR.scores[:, ::-1])
    first, second = (row_of(measure(a, cells={"it": b}), "it").scores for a, b in ((TABLE, LINEAR), (flipped, recoded)))
    for one, other in zip(first.values(), second.values(), strict=True):
        assert (one.value, one.low, one.high) == pytest.approx((other.value, other.low, other.high), abs=1e-12)


def test_several_classes():
    random = np.random.default_rng(0)
    y = np.arange(260) % 26
    table = Table.of(random.dirichlet(np.ones(26), 260) + 0.08 * np.eye(26)[y], y)
    splits = kfold(y, 5)
    found = predict(table, splits, lambda train, test: test.X / 1.08)
    board = board_of(table, splits, {"it": found}, metrics=["f1", "roc_auc", "accuracy"])
    assert board.best.scores["f1"].value == pytest.approx(sk.f1_score(found.actual, found.predicted, average="macro"))
    assert all(each.low < each.value < each.high for each in board.best.scores.values())
    assert np.array_equal(board.best.confusion, sk.confusion_matrix(found.actual, found.predicted))
    recalls = sk.recall_score(found.actual, found.predicted, average=None)
    assert [each.recall for each in board.best.classes] == pytest.approx(recalls)
    assert board.notes[0].endswith("f1, roc_auc.")
    assert curves_figure(None, board, "curves") is None


def test_the_analysis_imports_nothing_slow():
    code = """
import sys
from records import *
table = normal_table(60, [1.0])
splits = kfold(table.y, 3)
resampling_of(board_of(table, splits, dict.fromkeys(["it", ("sample", "it")], predict(table, splits, centroids))))
print([name for name in ("scipy.stats", "pandas", "sklearn") if name in sys.modules])
"""
    assert subprocess.check_output([sys.executable, "-B", "-c", code], cwd=ROOT / "tests", text=True).strip() == "[]"
