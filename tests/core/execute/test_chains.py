from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

import foldgap
from foldgap import Column, Table
from foldgap.api.listener import Listener
from foldgap.api.plugins import open_registry
from foldgap.api.runner import execute_suite
from foldgap.execute.chains import Scope, fit_chain
from foldgap.execute.contact import Contact
from foldgap.execute.stages import Stage
from foldgap.suite.parser import parse_component
from support import TROUBLEMAKERS, noise_frame, noise_suite


def outcomes(suite, arm="post_split"):
    record = execute_suite(suite, open_registry([TROUBLEMAKERS], Listener()), jobs=1)
    return {cell.labels[1:3]: each for (cell, its_arm), each in record.outcomes.items() if its_arm.label == arm}


def chain(table, *steps, before_split=False):
    specs = tuple(parse_component("preprocessor", step) for step in steps)
    return fit_chain(Stage(table), specs, Scope(0, 0, before_split=before_split))


def test_predictions_equal_a_pipeline_fitted_on_the_training_rows():
    frame = noise_frame(signal=1)
    frame.loc[::7, "x0"] = np.nan
    steps = ["impute", "scale", {"use": "oversample", "seed": 4}]
    ours = outcomes(noise_suite(frame, learners=["logistic"], preprocessors={"c": steps}, leakage=False))[
        "c", "logistic"
    ]
    X, y = frame.drop(columns="outcome").to_numpy(), (frame["outcome"] == "yes").to_numpy(int)
    cuts = np.cumsum(ours.size)[:-1]
    for test, scores in zip(np.split(ours.origin, cuts), np.split(ours.scores, cuts), strict=True):
        train = np.setdiff1d(np.arange(len(y)), test)
        theirs = make_pipeline(
            SimpleImputer(), StandardScaler(), RandomOverSampler(random_state=4), LogisticRegression()
        )
        assert scores == pytest.approx(theirs.fit(X[train], y[train]).predict_proba(X[test]), abs=1e-9)


def test_a_shared_prefix_is_fitted_once_in_each_fold():
    first, second = {"use": "logged", "name": "first"}, {"use": "logged", "name": "second"}
    outcomes(noise_suite(learners=["naive_bayes", "one_r"], preprocessors={"a": [first], "b": [first, second]}))
    assert Counter(line.split()[0] for line in Path("fits.log").read_text().splitlines()) == {"first": 3, "second": 3}


def test_a_learner_with_inner_splits_refits_the_chain_inside_them():
    tuned = {"use": "tuned", "learner": ["naive_bayes", "one_r"], "validator": {"use": "kfold", "folds": 4}}
    outcomes(noise_suite(learners=[tuned], preprocessors={"a": ["logged"]}))
    assert Counter(len(line.split()) - 1 for line in Path("fits.log").read_text().splitlines()) == {60: 12, 80: 3}


def test_other_cells_and_their_order_change_no_score():
    def scores(learners, chains, jobs):
        suite = noise_suite(
            learners=learners, preprocessors=chains, validators=[{"use": "plain_shuffle", "repeats": 2}]
        )
        found = foldgap.run(suite, jobs=jobs, fresh=True, plugins=[TROUBLEMAKERS]).scores
        return found.query("learner == 'cart' and preprocessor == 's'").reset_index(drop=True)

    alone = scores(["cart"], {"s": ["smote"]}, jobs=1)
    crowd = [{"use": "trouble", "how": "scribbles"}, "knn", "cart"]
    assert alone["value"].notna().all()
    assert alone.equals(scores(crowd, {"o": ["oversample"], "s": ["smote"]}, jobs=2))


def test_the_suite_seed_changes_the_draws():
    first, second = (outcomes(noise_suite(seed=seed))["none", "naive_bayes"].origin for seed in (0, 1))
    assert not np.array_equal(first, second)


def test_a_raw_file_gets_imputation_and_encoding_and_says_so():
    found = outcomes(noise_suite(datasets=["ljubljana"], learners=["logistic", "j48"]))
    assert found["none", "logistic"].added == {"imputation", "one-hot encoding"}
    assert not found["none", "j48"].added
    assert not outcomes(noise_suite(learners=["logistic"]))["none", "logistic"].added


def test_an_unseen_category_and_an_empty_column_lose_no_row_and_no_column():
    columns = [Column("empty"), Column("colour", ("red", "green", "blue")), Column("size")]
    train = Table.of([[np.nan, 0, 1], [np.nan, 1, 3], [np.nan, 1, np.nan]], [0, 1, 1], columns=columns)
    test = Table.of([[5, 2, np.nan], [np.nan, np.nan, 3]], [0, 1], columns=columns)
    ready = Stage(train).ready_for(parse_component("learner", "logistic"))
    assert ready.apply(test).X.tolist() == [[5, 0, 0, 1, 2], [0, 0, 1, 0, 3]]


def test_scaling_leaves_nominal_columns_in_place():
    columns = (Column("a", ("x", "y", "z")), Column("b"), Column("c", ("x", "y")))
    scaled = chain(Table.of([[2, 10, 0], [0, 30, 1]], [0, 1], columns=columns), "scale").table
    assert (scaled.columns, scaled.X.tolist()) == (columns, [[2, -1, 0], [0, 1, 1]])


@pytest.mark.parametrize("numeric_columns", [0, 2])
def test_smote_never_interpolates_category_codes(numeric_columns):
    random = np.random.default_rng(0)
    X = np.column_stack([random.integers(4, size=(60, 2)), random.integers(100, size=(60, numeric_columns))]) * 1.0
    X[3, 0] = np.nan
    columns = [Column(name, tuple("pqrs")) for name in "ab"] + [Column(name) for name in "cd"[:numeric_columns]]
    result = chain(Table.of(X, np.arange(60) < 15, columns=columns), "smote").table
    assert result.class_counts.tolist() == [45, 45]
    assert np.isin(result.X[:, :2], range(4)).all()
    assert (result.X[:, 2:] % 1 != 0).any() == bool(numeric_columns)


@pytest.mark.parametrize("sampler", ["smote", "adasyn", "borderline_smote", "smote_enn"])
def test_synthetic_rows_lie_between_the_parents_that_they_name(sampler):
    random = np.random.default_rng(0)
    table = Table.of(random.normal(size=(150, 5)), np.arange(150) < 35)
    result = chain(table, sampler, before_split=True).table
    made_up = result.origin < 0
    assert made_up.sum() > 20
    assert np.array_equal(result.X[~made_up], table.X[result.origin[~made_up]])
    one, other = (table.X[ends] for ends in result.parents[made_up].T)
    detour = sum(np.linalg.norm(result.X[made_up] - end, axis=1) for end in (one, other))
    assert detour == pytest.approx(np.linalg.norm(one - other, axis=1))


def test_jittered_rows_are_synthetic_children_of_their_source():
    table = Table.of(np.random.default_rng(0).normal(size=(100, 3)), np.arange(100) < 20)
    jitter = {"use": "imblearn", "name": "RandomOverSampler", "params": {"shrinkage": 0.001}}
    result = chain(table, jitter, before_split=True).table
    made_up = result.origin < 0
    assert (made_up.sum(), sorted(result.origin[~made_up])) == (60, list(range(100)))
    assert result.X[made_up] == pytest.approx(table.X[result.parents[made_up, 0]], abs=0.01)


def test_natural_repeats_are_not_contamination_and_copies_are():
    suite = noise_suite(datasets=["wbc"], preprocessors={"under": ["undersample"], "over": ["oversample"]})
    before = outcomes(suite, "pre_split")
    assert not before["under", "naive_bayes"].contact.any()
    over = before["over", "naive_bayes"]
    fold = np.repeat(over.fold, over.size)
    in_training = [origin in over.origin[fold != its_fold] for origin, its_fold in zip(over.origin, fold, strict=True)]
    assert (over.contact == Contact.COPY).tolist() == in_training
    assert not outcomes(suite)["over", "naive_bayes"].contact.any()


def test_synthetic_rows_of_unknown_parents_are_never_clean():
    found = outcomes(noise_suite(datasets=["ljubljana"], preprocessors={"s": ["smote"]}), "pre_split")[
        "s", "naive_bayes"
    ]
    assert (found.contact[found.actual == 1] & Contact.UNKNOWN).all()


@pytest.mark.parametrize(
    ("validator", "step", "reason"),
    [("by_site", "smote", "no site"), ("by_time", "smote", "no time"), ("external", "oversample", "is fixed")],
)
def test_a_pre_split_arm_without_meaning_is_no_failure(validator, step, reason):
    frame = noise_frame().assign(site=np.arange(200) % 3, day=np.arange(200))
    suite = noise_suite(frame, validators=[validator], preprocessors={"c": [step]})
    suite["datasets"][0] |= {"site": "site", "time": "day", "test": frame.assign(x0=frame["x0"] + 1)}
    arm = outcomes(suite, "pre_split")["c", "naive_bayes"]
    assert reason in arm.reason
    assert not arm.failed


def test_adasyn_on_separable_classes_fails_visibly():
    suite = noise_suite(noise_frame(signal=50), preprocessors={"a": ["adasyn"]})
    suite["datasets"][0]["keep"] = ["x0"]
    assert list(foldgap.run(suite, jobs=1).failures) == [("data", "a", "naive_bayes", "kfold")]
