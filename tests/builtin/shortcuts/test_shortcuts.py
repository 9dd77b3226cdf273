"""Each built-in shortcut, beside the same mistake made by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

import foldgap
from foldgap_builtin.preprocessors.impute_and_scale import impute
from foldgap_builtin.shortcuts.structure import ignore_site
from support import noise_frame, noise_suite, problems_of

NEAREST = {"use": "knn", "n_neighbors": 1}
FIVE_TIMES = [{"use": "kfold", "folds": 3, "repeats": 5}]


def run(frame=None, dataset=(), **changes):
    suite = noise_suite(frame, **{"metrics": ["roc_auc"], **changes})
    suite["datasets"][0] |= dataset
    return foldgap.run(suite, jobs=1)


def score(results, arm="post_split", learner=None):
    scores = results.scores.query("arm == @arm and learner != 'majority'")
    return scores[scores.learner == learner].value.item() if learner else scores.value.item()


def visits():
    frame = noise_frame(40).loc[np.repeat(np.arange(40), 3)].reset_index(names="patient")
    return frame.assign(x0=frame.x0 + np.random.default_rng(0).normal(0, 0.1, 120))


def test_ignore_id_equals_a_suite_without_the_id():
    results = run(visits(), {"id": "patient"}, learners=[NEAREST], shortcuts=["ignore_id"])
    by_hand = run(visits(), {"drop": ["patient"], "audit": False}, learners=[NEAREST])
    assert score(results, "ignore_id") == score(by_hand) > 0.85
    (leak,) = results.leakage.itertuples()
    assert (leak.verdict, leak.copy, leak.touched) == ("inflated", 0, leak.patient) and leak.patient > 0.8
    assert np.isnan(results.leakage.pre_split_shuffled.astype(float)).all()


def test_ignore_copies_equals_a_suite_that_accepts_them():
    frame = pd.concat([noise_frame(120), noise_frame(120)[:60]])
    results = run(frame, learners=[NEAREST], shortcuts=["ignore_copies", "ignore_id"])
    assert score(results, "ignore_copies") == score(run(frame, {"accept": ["copies"]}, learners=[NEAREST]))
    assert 'The shortcut "ignore_id" applies to no model here: no id has several rows.' in results.markdown


@pytest.mark.parametrize("role", ["site", "time"])
def test_permuting_keeps_the_training_sizes(role):
    suite = {
        "datasets": [{"use": "noise", "patients": 240, "batches": 4, "visits": 2}],
        "learners": ["gaussian_nb"],
        "validators": [f"by_{role}", "kfold"],
        "shortcuts": [f"ignore_{role}"],
    }
    results = foldgap.run(suite, jobs=1)
    sizes = {
        arm.label: made.train_counts.sum(axis=1).tolist()
        for (cell, arm), made in results.analysis.predictions.items()
        if cell.validator.traits.needs and not cell.is_baseline
    }
    assert sizes[f"ignore_{role}"] == 10 * sizes["post_split"]
    (leak,) = results.leakage.query("metric == 'roc_auc'").itertuples()
    assert (leak.validator, leak.verdict, leak.patient) == (f"by_{role}", "inflated", 0)
    assert foldgap.check(suite).fits[f"ignore_{role}"] == len(sizes[f"ignore_{role}"])


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(0, 3)), min_size=2, max_size=40), st.integers(0, 99))
def test_a_permutation_keeps_each_sites_size_and_parts_few_patients(patients, seed):
    rows, sites = np.transpose(patients)
    groups, site = np.repeat(np.arange(len(rows)), rows), np.repeat(sites, rows).astype(float)
    table = foldgap.Table.of(np.zeros((len(site), 1)), groups % 2, groups=groups, side={"site": site})
    permuted = ignore_site().rows(table, np.random.default_rng(seed)).side["site"]
    assert sorted(permuted) == sorted(site)
    assert (pd.Series(permuted).groupby(groups).nunique() > 1).sum() < len(set(sites))


def test_tune_on_test_is_the_best_of_the_same_sweep_and_shares_its_fits():
    sweep = {"use": "knn", "sweep": {"n_neighbors": [1, 5, 15]}}
    learners = [sweep, {"use": "tuned", "learner": sweep}]
    honest = run(learners=learners, validators=FIVE_TIMES)
    results = run(learners=learners, validators=FIVE_TIMES, shortcuts=["tune_on_test"], controls=0)
    swept = honest.scores[honest.scores.learner.str.startswith("knn")].set_index("learner").value
    assert (score(results, "tune_on_test"), results.fits_made) == (swept.max(), 0)
    assert results.analysis.boards[0].leaks[0].chosen == swept.idxmax()


def test_tune_on_test_goes_by_the_searchs_own_metric():
    sweep = {"use": "knn", "sweep": {"n_neighbors": [1, 3, 41]}}
    learners = [sweep, {"use": "tuned", "learner": sweep, "metric": "brier"}]
    results = run(noise_frame(), learners=learners, metrics=["recall", "brier"], shortcuts=["tune_on_test"])
    brier = results.scores.query("metric == 'brier' and arm == 'post_split' and learner.str.startswith('knn')")
    assert results.analysis.boards[0].leaks[0].chosen == brier.set_index("learner").value.idxmin()


@pytest.mark.parametrize("validator", ["kfold", "leave_one_out"])
def test_test_on_training_equals_scikit_learns_resubstitution(validator):
    frame = noise_frame(60)
    suite = noise_suite(frame, learners=["gaussian_nb"], validators=[validator], shortcuts=["test_on_training"])
    results = foldgap.run(suite | {"metrics": ["accuracy", "roc_auc"]}, jobs=1)
    X, y = frame.drop(columns="outcome"), frame.outcome == "yes"
    model = GaussianNB().fit(X, y)
    expected = [model.score(X, y), roc_auc_score(y, model.predict_proba(X)[:, 1])]
    assert results.leakage.pre_split.tolist() == pytest.approx(expected)
    assert results.leakage["copy"].tolist() == [1, 1] and foldgap.check(suite).fits["test_on_training"] == 1


def later_columns():
    frame = noise_frame(120)
    months = np.where(frame.outcome == "yes", 10, 30) + np.random.default_rng(0).normal(0, 9, 120).round(1)
    frame.loc[::9, "x1"] = np.nan
    written = pd.Series(months).map("{:.1f}".format).str.replace(".", ",").mask(frame.index % 7 == 0, "NA")
    return frame.assign(Months=written, State=np.where(months > 20, "well", "ill"))


def test_add_columns_equals_a_suite_that_keeps_them():
    common, columns = {"drop_missing": ["x1"]}, ["Months", "State"]
    shortcut = {"use": "add_columns", "label": "later", "columns": ["months", "State"]}
    results = run(later_columns(), {"drop": columns, **common}, shortcuts=[shortcut])
    assert score(results, "later") == score(run(later_columns(), {"keep": columns, **common})) > 0.85


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize(("name", "message"), [("Month", 'did you mean "Months"'), ("x0", "is a feature already")])
def test_a_column_that_no_dataset_leaves_out_is_a_mistake(name, message, is_nested):
    shortcut = {"use": "add_columns", "columns": [name]}
    shortcut = {"use": "together", "shortcuts": [shortcut, "test_on_training"]} if is_nested else shortcut
    suite = noise_suite(later_columns(), shortcuts=[shortcut])
    suite["datasets"][0]["drop"] = ["Months", "State"]
    assert message in problems_of(suite)


def test_together_is_split_among_those_that_apply():
    members = ["ignore_id", "ignore_site", "pre_split"]
    shortcuts = ["ignore_id", {"use": "together", "label": "paper", "shortcuts": members}]
    chains = {"chain": ["oversample"]}
    results = run(visits(), {"id": "patient"}, learners=[NEAREST], preprocessors=chains, shortcuts=shortcuts)
    by_hand = run(visits(), {"drop": ["patient"], "audit": False}, learners=[NEAREST], preprocessors=chains)
    assert score(results, "paper") == score(by_hand, "pre_split")
    gaps = results.leakage.set_index("shortcut").gap
    (leak,) = [each for each in results.analysis.boards[0].leaks if each.arm.label == "paper"]
    parts = {part.name: part.gaps["roc_auc"].value for part in leak.parts}
    assert parts == pytest.approx({"ignore_id": gaps["ignore_id"], "oversample": gaps["paper"] - gaps["ignore_id"]})
    assert "Of its shortcuts, that model has only ignore_id and pre_split." in results.markdown


@given(st.integers(0, 1000), st.sampled_from(["mean", "median"]))
def test_imputation_by_class_equals_pandas(seed, strategy):
    random = np.random.default_rng(seed)
    X, y = np.where(random.random((30, 3)) < 0.4, np.nan, random.normal(size=(30, 3))), np.arange(30) % 3
    X[y == 0, 0] = np.nan
    frame = pd.DataFrame(X)
    expected = frame.fillna(frame.groupby(y).transform(strategy)).fillna(frame.agg(strategy))
    found = impute(strategy=strategy, by_class=True).fit_table(foldgap.Table.of(X, y))
    np.testing.assert_allclose(found.X, expected)


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        (
            ["pre_split", "tune_on_test"],
            "Why oversample adds most: the leaky protocol tests on rows that it trained on",
        ),
        (["tune_on_test", "test_on_training"], "Why test_on_training adds most: every test row is a training row"),
    ],
)
def test_the_reason_given_is_that_of_the_largest_part(members, reason):
    tuned = {"use": "tuned", "learner": {"use": "knn", "sweep": {"n_neighbors": [1, 3]}}}
    shortcuts = [{"use": "together", "shortcuts": members}]
    markdown = run(noise_frame(), learners=[tuned], preprocessors={"o": ["oversample"]}, shortcuts=shortcuts).markdown
    assert reason.replace("_", "") in markdown.replace("\\", "").replace("_", "") and "picked" not in markdown
