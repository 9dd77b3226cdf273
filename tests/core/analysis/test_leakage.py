"""The gap, its verdict and its evidence."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as sk

from foldgap.analysis.gaps import BY_REPEAT, BY_ROW, verdict
from foldgap.plan.model import POST_SPLIT, POST_SPLIT_SHUFFLED, PRE_SPLIT, Arm
from foldgap.store.record import Unavailable
from records import board_of, centroids, kfold, neighbours, normal_table, predict
from simulations import both_arms, oversample, select_by_variance, smote, undersample

NOISE = normal_table(200, [0] * 10, positives=0.2)
NEGATIVES, POSITIVES = NOISE.class_counts


def leak_of(step, repeats=1, metrics=("roc_auc",), model=neighbours, table=NOISE):
    splits, arms = both_arms(table, step, model, repeats, seed=0)
    return board_of(table, splits, {("step", "it"): arms}, metrics=metrics).leaks[0], arms


@pytest.mark.parametrize(
    ("gap", "low", "high", "expected"),
    [
        (0.05, 0.001, 0.1, "inflated"),
        (0.05, -0.001, 0.1, "inconclusive"),
        (0.008, 0.002, 0.014, "inconclusive"),
        (0.005, 0.002, 0.008, "not_inflated"),
        (-0.2, -0.3, -0.1, "not_inflated"),
    ],
)
def test_the_rule(gap, low, high, expected):
    assert verdict(gap, low, high, negligible=0.01) == expected


def test_five_repeats_are_paired_and_positive_flatters_also_a_loss():
    gaps = leak_of(oversample, 5, ["roc_auc", "fnr"])[0].gaps
    for gap, sign in zip(gaps.values(), (1, -1), strict=True):
        expected = stats.ttest_rel(*(sign * np.array(each.repeats) for each in (gap.pre_split, gap.post_split)))
        assert (gap.low, gap.high) == pytest.approx(tuple(expected.confidence_interval()))
        assert (gap.method, gap.verdict) == (BY_REPEAT, "inflated")


def test_fewer_repeats_draw_original_rows():
    gap = leak_of(oversample, 4)[0].gaps["roc_auc"]
    assert (gap.method, gap.verdict) == (f"{BY_ROW} (variance times 1.4)", "inflated")


def test_a_step_that_is_the_same_in_every_repeat_draws_rows_too():
    gap = leak_of(select_by_variance, 10, model=centroids, table=normal_table(200, [0] * 100))[0].gaps["roc_auc"]
    assert gap.method == f"wider of the {BY_REPEAT} and the {BY_ROW} (variance times 1.4)"


def test_a_step_that_changes_nothing_is_not_inflated():
    gap = leak_of(lambda table, random: (table, range(10)))[0].gaps["roc_auc"]
    assert (gap.value, gap.low, gap.high, gap.verdict) == (0, 0, 0, "not_inflated")


def test_copies_are_counted():
    leak, _ = leak_of(oversample, 2)
    found = leak.contamination
    assert (leak.counts_before, leak.counts_after) == ((NEGATIVES, POSITIVES), (NEGATIVES, NEGATIVES))
    assert (found.test_rows, found.distinct_rows, found.synthetic) == (2 * NEGATIVES, 200, 0)
    assert 0.45 < found.copy == found.touched <= 0.5


def test_smote_leaks_without_copies():
    found = leak_of(smote)[0].contamination
    assert (found.copy, found.synthetic) == (0, pytest.approx((NEGATIVES - POSITIVES) / (2 * NEGATIVES)))
    assert 0.8 * found.synthetic < found.parent <= found.synthetic
    assert found.touched == pytest.approx(found.synthetic + found.child)


def test_unknown_parents_are_never_clean():
    grown = smote(NOISE, np.random.default_rng(0))[0]
    orphaned = replace(grown, parents=np.column_stack([grown.origin, grown.origin]))
    splits = kfold(NOISE.y)
    arms = {
        POST_SPLIT: predict(NOISE, splits, neighbours),
        PRE_SPLIT: predict(orphaned, kfold(grown.y), neighbours),
    }
    [leak] = board_of(NOISE, splits, {("step", "it"): arms}, metrics=["roc_auc"]).leaks
    assert leak.contamination.unknown == pytest.approx(POSITIVES / len(grown))
    assert leak.contamination.touched + leak.contamination.unknown == pytest.approx(0.5)
    assert leak.gaps["roc_auc"].verdict == "inflated"


def test_undersampling_lifts_precision_by_the_class_ratio_alone():
    leak, arms = leak_of(undersample, 20, ["average_precision", "precision", "roc_auc"], centroids)
    gap = leak.gaps["average_precision"]
    assert (gap.verdict, leak.contamination.touched, leak.contamination.unknown) == ("inflated", 0, 0)
    assert gap.class_ratio == pytest.approx(gap.value, abs=0.04)
    assert gap.class_ratio + gap.rest == pytest.approx(gap.value)
    assert leak.gaps["roc_auc"].class_ratio == 0
    actual, predicted = (each.reshape(20, -1) for each in (arms[POST_SPLIT].actual, arms[POST_SPLIT].predicted))
    balanced = [
        sk.precision_score(*pair, sample_weight=1 / NOISE.class_counts[pair[0]])
        for pair in zip(actual, predicted, strict=True)
    ]
    gap = leak.gaps["precision"]
    assert gap.post_split.value + gap.class_ratio == pytest.approx(np.mean(balanced))


def test_controls_and_a_changed_winner():
    table = normal_table(200, [0.3] * 10, positives=0.2)
    splits, arms = both_arms(table, oversample, neighbours, 1, seed=0)
    _, noise = both_arms(NOISE, oversample, neighbours, 1, seed=0)
    controls = {POST_SPLIT_SHUFFLED: noise[POST_SPLIT], Arm("pre_split", shuffled=True): noise[PRE_SPLIT]}
    cells = {("step", "near"): arms | controls, "linear": predict(table, splits, centroids)}
    board = board_of(table, splits, cells, metrics=["roc_auc"])
    gap = board.leaks[0].gaps["roc_auc"]
    assert gap.pre_split_shuffled.value > 0.75 > 0.65 > gap.post_split_shuffled.value
    assert (board.best.cell.learner.label, board.leaky_winners["pre_split"].row.cell.learner.label) == (
        "linear",
        "near",
    )
    assert (board.leaky_winners["pre_split"].row.rank > 1, board.leaky_winners["pre_split"].value) == (
        True,
        gap.pre_split.value,
    )


@pytest.mark.parametrize("arm", [PRE_SPLIT, POST_SPLIT])
def test_a_missing_arm_is_inconclusive_with_its_reason(arm):
    splits, arms = both_arms(NOISE, oversample, neighbours, 1, seed=0)
    missing = Unavailable("synthetic rows have no site", failed=False)
    [leak] = board_of(NOISE, splits, {("step", "it"): arms | {arm: missing}}).leaks
    gap = leak.gaps["accuracy"]
    assert (gap.value, gap.verdict) == (None, "inconclusive")
    assert gap.note == f"{'pre' if arm == PRE_SPLIT else 'post'}-split: {missing.reason}"
