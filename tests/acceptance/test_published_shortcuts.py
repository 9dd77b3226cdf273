"""Mistakes from the literature, each as a short suite without a plugin."""

import pandas as pd
import pytest

import foldgap
from foldgap.registry import installed
from support import ROOT, SHARED, needs_shared, write

FIVE_BY_FIVE = 'validators = [{ use = "kfold", folds = 5, repeats = 5 }]'


def gaps(text):
    suite = write("suite.toml", f"{FIVE_BY_FIVE}\n{text}")
    assert len(suite.read_text().splitlines()) <= 20
    results = foldgap.run(suite, out=False)
    return results, results.leakage.iloc[0]


def test_selection_before_the_split_on_noise():
    """Hastie, Tibshirani and Friedman's example, in section 7.10.2: about 3% error, for a true 50%."""
    results, _ = gaps("""
        datasets = [{ use = "noise", patients = 50, columns = 5000, sweep.seed = [0, 1, 2, 3, 4, 5] }]
        learners = [{ use = "knn", n_neighbors = 1 }]
        metrics = ["accuracy"]
        preprocessors.selected = [{ use = "select", method = "f_test", k = 100 }]
    """)
    assert 1 - results.leakage.pre_split.mean() == pytest.approx(0.03, abs=0.03)
    assert 1 - results.leakage.post_split.mean() == pytest.approx(0.5, abs=0.08)
    assert set(results.leakage.verdict) == {"inflated"}


@needs_shared
def test_imputation_by_class_on_pima():
    results, gap = gaps(f"""
        learners = [{{ use = "random_forest", n_estimators = 30 }}]
        metrics = ["accuracy"]
        preprocessors.paper = [{{ use = "impute", strategy = "median", by_class = true }}, "scale", "smote"]

        [[datasets]]
        use = "file"
        path = '{SHARED}/data/field/pima.csv'
        target = "Outcome"
        missing = {{ Glucose = [0], BloodPressure = [0], SkinThickness = [0], Insulin = [0], BMI = [0] }}
    """)
    parts = results.steps.set_index("step").gap
    assert (gap.post_split, gap.post_split + parts["impute"]) == pytest.approx((0.75, 0.88), abs=0.02)
    assert gap.verdict == "inflated" and "Why impute adds most" in results.markdown


@needs_shared
def test_parkinsons_without_its_people():
    _, gap = gaps(f"""
        learners = [{{ use = "random_forest", n_estimators = 30 }}]
        metrics = ["balanced_accuracy"]
        shortcuts = ["ignore_id"]

        [[datasets]]
        use = "file"
        path = '{SHARED}/data/field/parkinsons.data'
        target = "status"
        id = {{ column = "name", pattern = "S[0-9]+" }}
    """)
    assert (gap.post_split, gap.pre_split) == pytest.approx((0.629, 0.876), abs=0.05) and gap.verdict == "inflated"


def test_wpbc_with_time():
    results, gap = gaps("""
        datasets = ["wpbc", { use = "wpbc", label = "by hand", time = true }]
        learners = ["logistic"]
        metrics = ["roc_auc"]
        shortcuts = [{ use = "add_columns", columns = ["time"] }]
        preprocessors.plain = ["impute", "scale"]
    """)
    by_hand = results.scores.query("dataset == 'by hand' and learner == 'logistic'").value.item()
    assert gap.pre_split == pytest.approx(by_hand, abs=0.002) and gap.verdict == "inflated"


def test_tuning_without_nesting_on_noise():
    results, _ = gaps("""
        datasets = [{ use = "noise", patients = 60, sweep.seed = [0, 1, 2, 3] }]
        learners = [{ use = "tuned", learner = { use = "knn", sweep = { n_neighbors = [1, 3, 7, 15], p = [1, 2] } } }]
        metrics = ["roc_auc"]
        shortcuts = ["tune_on_test"]
    """)
    assert (results.leakage.gap > 0).all() and "inflated" in set(results.leakage.verdict)


def test_scaling_before_the_split_is_not_inflated():
    _, gap = gaps("""
        datasets = ["wdbc"]
        learners = ["logistic"]
        metrics = ["roc_auc"]
        preprocessors.scaled = [{ use = "scale", before_split = true }]
    """)
    assert gap.verdict == "not_inflated" and gap.pre_split != gap.post_split


def test_the_shipped_suite_shows_every_shortcut():
    leakage = pd.read_csv(ROOT / "reports/leaks/leakage.csv").query("metric == 'roc_auc' and verdict == 'inflated'")
    shortcuts = foldgap.check(ROOT / "suites/leaks.toml").plan.suite.shortcuts
    assert {each.component for each in shortcuts} == {
        each.component for each in installed().of_kind("shortcut") if each.source == "foldgap"
    }
    assert set(leakage.shortcut) == {each.label for each in shortcuts}
