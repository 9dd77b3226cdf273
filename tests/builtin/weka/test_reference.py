"""Against stored results of Weka 3.9."""

import json

import numpy as np
import pandas as pd
import pytest

import foldgap
from foldgap import Context, Table
from foldgap_builtin.learners.bayes import naive_bayes
from foldgap_builtin.learners.svm import smo
from foldgap_builtin.learners.trees import decision_stump, j48, one_r
from foldgap_builtin.preprocessors.intervals import discretize
from foldgap_builtin.preprocessors.selection import select
from foldgap_builtin.preprocessors.weka_resample import resample
from foldgap_builtin.weka.java_random import JavaRandom
from support import SHARED, needs_shared

pytestmark = needs_shared

REFERENCE = SHARED / "reference/weka"
FILES = {
    "ljubljana": "data/ljubljana/breast-cancer.arff",
    "breast-w": "data/wbc/breast-w.arff",
    "wpbc": "reference/weka/arff/wpbc.arff",
    "wdbc": "reference/weka/arff/wdbc.arff",
    "coimbra": "reference/weka/arff/coimbra.arff",
    "soybean": "data/extra/soybean.arff",
    "letter": "data/extra/letter.arff",
    "mammography": "data/extra/mammography.csv",
}
LEARNERS = {
    "J48": (j48, {}),
    "J48U": (j48, {"pruned": False}),
    "NaiveBayes": (naive_bayes, {}),
    "SMO": (smo, {}),
    "OneR": (one_r, {}),
    "DecisionStump": (decision_stump, {}),
}


@pytest.fixture(params=FILES)
def name(request):
    return request.param


@pytest.fixture
def table(name, read_arff):
    if name != "mammography":
        return read_arff(SHARED / FILES[name])
    cells = np.loadtxt(SHARED / FILES[name], delimiter=",", quotechar="'")
    return Table.of(cells[:, :-1], cells[:, -1] == 1, classes=["-1", "1"])


@pytest.fixture
def summary(name):
    return json.loads((REFERENCE / name / "summary.json").read_text())


@pytest.fixture
def predictions(name):
    return pd.read_csv(REFERENCE / name / "predictions.csv")


def test_folds_and_training_order(table, predictions, summary, weka_splits):
    splits = weka_splits(table)
    dealt = predictions.sort_values("pos")
    assert [test.tolist() for _, test in splits] == dealt.groupby("fold").row.agg(list).tolist()
    assert [train[:10].tolist() for train, _ in splits] == summary["train_order_first10"]


@pytest.mark.parametrize("learner", LEARNERS)
def test_labels_and_probabilities(learner, name, table, predictions, weka_splits, fit):
    factory, parameters = LEARNERS[learner]
    for train, test in weka_splits(table)[: 2 if (learner, name) == ("SMO", "letter") else None]:
        found = fit(factory, table.take(train), **parameters).predict_proba(table.X[test])
        np.testing.assert_array_equal(found.argmax(axis=1), predictions[f"{learner}_pred"][test])
        np.testing.assert_allclose(found.max(axis=1), predictions[f"{learner}_prob"][test], atol=1e-6)


@pytest.mark.parametrize("name", ["ljubljana", "breast-w", "soybean", "letter"])
def test_files_with_repeated_rows_through_a_suite_without_the_audit(name, predictions):
    suite = {
        "datasets": [{"use": "file", "path": str(SHARED / FILES[name]), "audit": False}],
        "learners": ["j48", "naive_bayes"],
        "validators": [{"use": "weka_kfold", "seed": 1}],
        "metrics": ["accuracy"],
    }
    found = foldgap.run(suite, figures=False).scores.set_index("learner")["value"]
    for ours, theirs in (("j48", "J48_pred"), ("naive_bayes", "NaiveBayes_pred")):
        assert found[ours] == pytest.approx((predictions[theirs] == predictions.actual).mean(), abs=1e-9)


def test_smo_on_scikit_learns_solver(table, predictions, weka_splits, fit):
    splits = weka_splits(table)[: 1 if len(table) > 1000 else None]
    found = [fit(smo, table.take(train), solver="svc").predict(table.X[test]) for train, test in splits]
    assert np.mean(np.concatenate(found) == predictions.SMO_pred[np.concatenate([test for _, test in splits])]) >= 0.99


@pytest.mark.parametrize("learner", ["J48", "J48U"])
def test_printed_tree(learner, name, table, fit):
    printed = fit(j48, table, **LEARNERS[learner][1]).describe(table.columns, table.classes)
    assert printed.strip() == (REFERENCE / name / f"{learner}.txt").read_text().strip()


@pytest.mark.parametrize(
    ("key", "parameters"),
    [
        ("cuts_mdl", {}),
        ("cuts_mdl_better_encoding", {"better_encoding": True}),
        ("cuts_equal_width_10", {"method": "equal_width"}),
    ],
)
def test_cuts(key, parameters, table, summary, fit):
    cuts = fit(discretize, table, **parameters).cuts_
    assert {table.columns[place].name: each for place, each in cuts.items()} == summary.get(key, {})


@pytest.mark.parametrize(("key", "method"), [("info_gain", "info_gain"), ("chi_squared", "chi2")])
def test_rankings(key, method, table, summary, fit):
    scores = dict(
        zip([column.name for column in table.columns], fit(select, table, method=method).scores_, strict=True)
    )
    assert scores == pytest.approx(dict(summary[key]), rel=1e-9, abs=1e-12)


def test_random_draws():
    for case in json.loads((REFERENCE / "resample_draws.json").read_text())["java_random"]:
        assert JavaRandom(case["seed"]).below(np.full(len(case["draws"]), case["bound"])).tolist() == case["draws"]


def test_resampled_rows(read_arff):
    for case in json.loads((REFERENCE / "resample_draws.json").read_text())["resample"]:
        table = read_arff(SHARED / FILES[case["dataset"]])
        parameters = {key: case[key] for key in ("bias", "percent", "replacement")}
        step = resample(Context(table, case["seed"]), times=case["passes"], **parameters)
        assert step.fit_table(table).origin.tolist() == case["rows"]


def _replayed_folds(run, table, weka_splits, fit):
    def discretized(fitted_on, *tables):
        if run.discretize == "none":
            return tables
        step = fit(discretize, fitted_on, method="mdl" if run.discretize == "mdl" else "equal_width")
        return [step.transform_table(each) for each in tables]

    def resampled(rows):
        if not run.passes:
            return rows
        return resample(Context(rows, int(run.seed)), times=run.passes, bias=run.bias).fit_table(rows)

    watched = [run.drop_missing in ("any", column.name) for column in table.columns]
    complete = table.take(np.flatnonzero(~np.isnan(table.X[:, watched]).any(axis=1)))
    if run.protocol == "pre_split":
        leaky = resampled(*discretized(table, complete))
        return [(leaky.take(train), leaky.take(test)) for train, test in weka_splits(leaky)]
    folds = [(complete.take(train), complete.take(test)) for train, test in weka_splits(complete)]
    return [(resampled(train), test) for train, test in (discretized(fold[0], *fold) for fold in folds)]


@pytest.mark.parametrize("protocol", ["original", "pre_split", "in_fold"])
def test_replay_of_basker(protocol, read_arff, weka_splits, fit):
    runs = pd.read_csv(REFERENCE / "basker_replay.csv").query("protocol == @protocol")
    settings = runs.groupby(["dataset", "discretize", "drop_missing", "bias", "seed", "passes"], dropna=False)
    assert len(settings)
    for _, same_rows in settings:
        first = next(same_rows.itertuples())
        folds = _replayed_folds(first, read_arff(SHARED / FILES[first.dataset]), weka_splits, fit)
        assert sum(len(test) for _, test in folds) == first.rows
        assert sum(np.isin(test.origin, train.origin).sum() for train, test in folds) == first.test_rows_in_train
        for run in same_rows.itertuples():
            if run.learner == "SMO" and run.seed > 1:
                continue  # The slowest of the three.
            factory, _ = LEARNERS[run.learner]
            correct = sum((fit(factory, train).predict(test.X) == test.y).sum() for train, test in folds)
            assert correct == run.correct, run
