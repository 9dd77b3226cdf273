"""Did resampling help, calibration, and the curves."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure as Canvas
from scipy.special import expit, logit
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

from foldgap.analysis.analyser import analyse
from foldgap.report.document import Folded
from foldgap_builtin.sections import curves_figure
from foldgap_builtin.sections.calibration import calibration_of, slope_and_intercept
from foldgap_builtin.sections.curves import curves_of
from foldgap_builtin.sections.sampler_tables import resampling_parts
from records import Grid, board_of, centroids, kfold, normal_table, predict, record_of, resampling_of
from simulations import undersample

TABLE = normal_table(1500, [0.7] * 3, positives=0.15)
SPLITS = kfold(TABLE.y, 5)
PLAIN = predict(TABLE, SPLITS, centroids)
BALANCED = predict(TABLE, SPLITS, lambda train, test: centroids(undersample(train, np.random.default_rng(0))[0], test))
CELLS = {("scale", "it"): PLAIN, ("scale+sample", "it"): BALANCED, ("other+sample", "it"): BALANCED}


def test_balancing_only_moves_the_threshold():
    board = board_of(TABLE, SPLITS, CELLS, metrics=["balanced_accuracy"])
    [found] = resampling_of(board)
    assert (found.row.cell.chain.label, found.plain.cell.chain.label) == ("scale+sample", "scale")
    effects = [each.effect for each in (found.ranking.comparison, found.auc.comparison, found.against_shifted)]
    assert effects == ["better", "unclear", "unclear"]
    shares = np.repeat(PLAIN.train_counts[:, 1] / PLAIN.train_counts.sum(axis=1), PLAIN.size)
    assert found.shifted.value == pytest.approx(sk.balanced_accuracy_score(PLAIN.actual, PLAIN.scores[:, 1] > shares))
    brier, _, intercept = calibration_of(board, BALANCED)
    assert brier == pytest.approx(sk.brier_score_loss(BALANCED.actual, BALANCED.scores[:, 1]))
    assert intercept == pytest.approx(logit(TABLE.y.mean()), abs=0.15)
    assert calibration_of(board, PLAIN)[2] == pytest.approx(0, abs=0.15)


def test_a_gain_that_loses_auc_is_called_harm():
    noise = np.random.default_rng(0).normal(0, 0.15, len(PLAIN.actual))
    risks = (BALANCED.scores[:, 1] + noise).clip(0, 1)
    blurred = replace(BALANCED, scores=np.column_stack([1 - risks, risks]))
    for made, harm in ((BALANCED, False), (blurred, True)):
        cells = {("scale", "it"): PLAIN, ("scale+sample", "it"): made}
        analysis = analyse(record_of(Grid(TABLE, SPLITS, cells), metrics=["balanced_accuracy"]))
        [finding] = [part.finding for part in resampling_parts(analysis) if part.finding]
        assert any("AUC clearly fell" in detail for detail in finding.details) == harm


def test_why_there_is_no_threshold_shift():
    [by_auc] = resampling_of(board_of(TABLE, SPLITS, CELLS, metrics=["roc_auc"]))
    assert (by_auc.shifted.value, by_auc.shifted.note) == (None, "a threshold does not change roc_auc")
    margins = {name: replace(each, probabilities=False) for name, each in CELLS.items()}
    [svm] = resampling_of(board_of(TABLE, SPLITS, margins))
    assert (svm.shifted.value, svm.shifted.note) == (None, "the learner gives no probabilities")


@pytest.mark.parametrize("probabilities", [True, False])
def test_calibration_is_shown_only_for_probabilities(probabilities):
    cells = {name: replace(each, probabilities=probabilities) for name, each in CELLS.items()}
    parts = resampling_parts(analyse(record_of(Grid(TABLE, SPLITS, cells))))
    [section] = [block for part in parts for block in part.blocks]
    assert any("Calibration" in block.summary for block in section.blocks if isinstance(block, Folded)) == probabilities


@pytest.mark.parametrize("sharpness", [0.2, 1, 4])
def test_slope_and_intercept_are_maximum_likelihood(sharpness):
    random = np.random.default_rng(0)
    true = random.uniform(-3, 2, 500)
    outcome, stated = 1.0 * (random.random(500) < expit(true)), sharpness * true + 1
    slope, intercept = slope_and_intercept(outcome, expit(stated))
    reference = LogisticRegression(C=1e12, tol=1e-10).fit(stated[:, None], outcome)
    assert slope == pytest.approx(reference.coef_.item(), rel=1e-5)
    assert expit(stated + intercept).mean() == pytest.approx(outcome.mean())


def test_no_slope_for_constant_or_separating_probabilities():
    outcome = np.array([0.0, 0, 1, 1])
    assert slope_and_intercept(outcome, np.full(4, 0.5)) == (None, 0)
    assert slope_and_intercept(outcome, outcome)[0] is None


def test_curves_are_thinned_but_true():
    roc, by_recall, calibration, decision = curves_of(PLAIN, positive=1).values()
    actual, risk = PLAIN.actual, PLAIN.scores[:, 1]
    assert len(roc.x) <= 151
    assert (roc.x[[0, -1]].tolist(), roc.y[[0, -1]].tolist()) == ([0, 1], [0, 1])
    assert sk.auc(roc.x, roc.y) == pytest.approx(sk.roc_auc_score(actual, risk), abs=0.002)
    precision, recall, _ = sk.precision_recall_curve(actual, risk)
    points = set(zip(recall.round(9), precision.round(9), strict=True))
    assert set(zip(by_recall.x[1:].round(9), by_recall.y[1:].round(9), strict=True)) <= points
    assert calibration.y == pytest.approx(actual[np.argsort(risk)].reshape(10, -1).mean(axis=1))
    treated = actual[risk >= 0.2]
    assert np.interp(0.2, decision.x, decision.y) == pytest.approx((treated.sum() - (1 - treated).sum() / 4) / 1500)


def test_treating_everyone_breaks_even_at_the_prevalence(monkeypatch):
    canvas, analysis = Canvas(), analyse(record_of(Grid(TABLE, SPLITS, {"it": PLAIN})))
    monkeypatch.setattr(curves_figure, "draw", lambda name, caption, paint, height: paint(canvas))
    curves_figure.curves_figure(analysis, analysis.boards[0], "curves")
    treat_all = canvas.axes[-1].lines[0]
    assert np.interp(TABLE.y.mean(), *treat_all.get_data()) == pytest.approx(0, abs=1e-3)


def test_margins_of_different_fits_are_not_compared():
    drifting = PLAIN.scores + np.repeat(10.0 * PLAIN.fold, PLAIN.size)[:, None]
    board = board_of(TABLE, SPLITS, {"it": replace(PLAIN, scores=drifting, probabilities=False)}, metrics=["roc_auc"])
    drawn = curves_of(board.best.predictions, positive=1)
    assert sk.auc(*drawn["ROC"]) == pytest.approx(board.best.scores["roc_auc"].value, abs=0.005)
    assert list(drawn) == ["ROC", "Precision-recall"]
