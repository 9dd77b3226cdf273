import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import foldgap
from foldgap.api.runner import execute_suite
from foldgap_builtin.validators.random_splits import kfold
from support import noise_frame, write

THREE = ["logistic", "gaussian_nb", "knn"]
INNER = {"use": "kfold", "folds": 4, "seed": 3}
NEAREST = {"use": "knn", "n_neighbors": 1}


class InnerFolds:
    """The folds of INNER, for scikit-learn."""

    def get_n_splits(self, *data, **more):
        return 4

    def split(self, X, y, groups=None):
        return kfold(foldgap.Context(foldgap.Table.of(X, y), 3), folds=4).split(X, y, groups)


def three():
    return [("a", LogisticRegression()), ("b", GaussianNB()), ("c", KNeighborsClassifier())]


def scaled(estimator):
    return make_pipeline(StandardScaler(), estimator)


def two_classes():
    return noise_frame(160, 4, signal=1.5)


def three_classes():
    frame = two_classes()
    return frame.assign(outcome=np.where(frame.x1 + frame.x2 / 2 > 0.7, "zero", frame.outcome))


def suite_of(frame, learner, chain=(), **dataset):
    return {
        "datasets": [{"use": "file", "path": frame, "target": "outcome", **dataset}],
        "preprocessors": {"chain": list(chain)},
        "learners": [learner],
        "validators": [{"use": "kfold", "folds": 2}],
        "metrics": ["balanced_accuracy"],
        "leakage": False,
    }


def outcome_of(suite, arm="post_split"):
    outcomes = execute_suite(suite, jobs=1).outcomes
    [found] = [each for (cell, its_arm), each in outcomes.items() if not cell.is_baseline and its_arm.label == arm]
    assert not hasattr(found, "reason"), found.reason
    return found


def beside(reference, frame, learner, chain=()):
    """Our predictions, and for each fold the reference fitted on the same rows, with the test rows and their places."""
    ours = outcome_of(suite_of(frame, learner, chain))
    X, y = frame.drop(columns="outcome").to_numpy(), ours.actual[np.argsort(ours.origin)]

    def folds():
        for places in np.split(np.arange(len(y)), np.cumsum(ours.size)[:-1]):
            train = np.setdiff1d(ours.origin, ours.origin[places])
            yield reference.fit(X[train], y[train]), X[ours.origin[places]], places

    return ours, folds()


@pytest.mark.parametrize("frame", [two_classes, three_classes])
@pytest.mark.parametrize(
    ("learner", "chain", "reference"),
    [
        (
            {"use": "voting", "learners": THREE, "weights": [3, 1, 2]},
            [],
            VotingClassifier(three(), voting="soft", weights=[3, 1, 2]),
        ),
        (
            {"use": "stacking", "learners": THREE, "validator": INNER},
            ["scale"],
            StackingClassifier([(name, scaled(each)) for name, each in three()], cv=InnerFolds()),
        ),
        (
            "logistic",
            [{"use": "stacked_features", "learners": THREE, "validator": INNER}],
            StackingClassifier(three(), cv=InnerFolds()),
        ),
    ],
    ids=["voting", "stacking", "stacked_features"],
)
def test_probabilities_are_scikit_learns(frame, learner, chain, reference):
    ours, folds = beside(reference, frame(), learner, chain)
    assert ours.probabilities
    for model, X, places in folds:
        np.testing.assert_allclose(ours.scores[places], model.predict_proba(X), atol=1e-6)


@pytest.mark.parametrize(
    ("frame", "learner", "reference"),
    [
        (two_classes, {"use": "voting", "learners": THREE, "vote": "hard"}, VotingClassifier(three())),
        *(
            (
                frame,
                {"use": "adaboost", "learner": {"use": "cart", "max_depth": 1}, "size": 15, "learning_rate": 0.7},
                AdaBoostClassifier(n_estimators=15, learning_rate=0.7, random_state=0),
            )
            for frame in (two_classes, three_classes)
        ),
    ],
)
def test_votes_are_scikit_learns(frame, learner, reference):
    ours, folds = beside(reference, frame(), learner)
    assert not ours.probabilities
    for model, X, places in folds:
        assert ours.predicted[places].tolist() == model.predict(X).tolist()


def test_bagging_converges_to_scikit_learns():
    reference = BaggingClassifier(DecisionTreeClassifier(), n_estimators=150, random_state=0)
    ours, folds = beside(reference, two_classes(), {"use": "bagging", "learner": "cart", "size": 150})
    for model, X, places in folds:
        assert np.abs(ours.scores[places] - model.predict_proba(X)).mean() < 0.04


@pytest.mark.parametrize("metric", ["accuracy", "roc_auc"])
def test_tuned_is_a_grid_search_over_the_whole_pipeline(metric):
    penalties = [0.03, 1, 30]
    learner = {
        "use": "tuned",
        "learner": {"use": "svm", "sweep": {"C": penalties}},
        "validator": INNER,
        "metric": metric,
    }
    search = GridSearchCV(scaled(SVC()), {"svc__C": penalties}, cv=InnerFolds(), scoring=metric)
    ours, folds = beside(search, two_classes(), learner, ["scale"])
    for details, (model, X, places) in zip(ours.details, folds, strict=True):
        assert details["chosen"] == f"svm(C={model.best_params_['svc__C']})"
        assert details["inner_score"] == pytest.approx(model.best_score_)
        assert ours.predicted[places].tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("metric", ["brier", "precision"])
def test_neither_a_higher_loss_nor_an_undefined_score_wins(metric):
    ours = outcome_of(suite_of(two_classes(), {"use": "tuned", "learner": ["majority", "logistic"], "metric": metric}))
    assert [each["chosen"] for each in ours.details] == ["logistic"] * 2


@pytest.mark.parametrize(
    ("metrics", "settings", "expected"),
    [
        (None, {}, "roc_auc"),
        (["f1", "roc_auc"], {}, "f1"),
        (["f1"], {"metric": "kappa"}, "kappa"),
        (["brier"], {"learner": ["lda", "logistic"]}, "brier"),
        (["brier"], {}, "roc_auc"),
        (["roc_auc"], {"validator": "leave_one_out"}, "balanced_accuracy"),
        (["brier"], {"validator": "leave_one_out"}, "balanced_accuracy"),
    ],
)
def test_tuned_follows_the_suites_first_metric_where_it_can(metrics, settings, expected):
    suite = suite_of(two_classes(), {"use": "bagging", "learner": {"use": "tuned", **settings}}) | {"metrics": metrics}
    [bagging] = foldgap.check({key: value for key, value in suite.items() if value is not None}).plan.suite.learners
    assert bagging.parameters["learner"].parameters["metric"].name == expected


def test_the_first_metric_refits_tuned_and_no_other_does():
    suite = suite_of(two_classes(), "tuned")
    lists = ["roc_auc"], ["roc_auc", "f1"], ["f1", "roc_auc"]
    assert [execute_suite(suite | {"metrics": metrics}, jobs=1).fits_made for metrics in lists] == [4, 0, 2]


def test_inner_folds_that_all_lack_a_class_are_pooled():
    single_rows = {"use": "holdout", "test_size": 0.01, "stratified": False, "repeats": 30}
    learner = {"use": "tuned", "learner": ["majority", "lda"], "metric": "roc_auc", "validator": single_rows}
    ours = outcome_of(suite_of(two_classes(), learner))
    assert [each["chosen"] for each in ours.details] == ["lda"] * 2
    assert any("folds were pooled" in warning for _, warning in ours.warnings)


def test_a_plugins_validator_is_not_taken_for_the_built_in_of_its_name():
    plugin = write("mine.py", """
        import foldgap

        @foldgap.validator
        def kfold():
            from sklearn.model_selection import ShuffleSplit
            return ShuffleSplit()
    """)  # fmt: skip
    suite = suite_of(two_classes(), "lda", [{"use": "stacked_features", "validator": "mine:kfold"}])
    assert foldgap.check(suite | {"validators": ["holdout"]}, plugins=[plugin]).plan.row_changers


def test_a_choice_without_any_score_is_owned_up_to():
    ours = outcome_of(suite_of(two_classes(), {"use": "tuned", "learner": ["majority"], "metric": "precision"}))
    assert [each["inner_score"] for each in ours.details] == [None, None]
    assert any("precision was undefined" in warning for _, warning in ours.warnings)


def test_inner_folds_without_a_class_are_left_out_of_a_mean():
    frame = noise_frame(100, 2, positives=0.08, signal=2)
    few_rows = {"use": "holdout", "test_size": 0.1, "stratified": False, "repeats": 20}
    learner = {"use": "tuned", "learner": ["majority", "lda"], "metric": "roc_auc", "validator": few_rows}
    ours = outcome_of(suite_of(frame, learner))
    assert all(each["inner_score"] > 0.5 for each in ours.details)


def test_inner_splits_respect_ids():
    frame = noise_frame(150, 4, positives=0.5)
    frame = pd.concat([frame.assign(patient=[f"p{row}" for row in frame.index])] * 4, ignore_index=True)
    ours = outcome_of(suite_of(frame, {"use": "tuned", "learner": [NEAREST]}, id="patient"))
    assert max(each["inner_score"] for each in ours.details) < 0.65


def test_stacking_before_the_split_repeats_patients_across_it():
    step = {
        "use": "stacked_features",
        "learners": THREE,
        "validator": {"use": "holdout", "test_size": 0.25, "repeats": 10},
    }
    suite = suite_of(two_classes(), "logistic", [step]) | {"leakage": True, "controls": 0}
    honest, leaky = outcome_of(suite), outcome_of(suite, "pre_split")
    assert sorted(honest.origin) == list(range(160))
    assert honest.fitted_counts.sum(axis=1).tolist() == [200, 200]
    assert not honest.contact.any()
    assert len(leaky.origin) == 400
    assert (leaky.contact > 0).mean() > 0.5


def test_ensembles_nest_over_learners_without_weights_or_probabilities():
    boosted = {"use": "adaboost", "learner": "knn", "size": 3}
    bagged = {"use": "bagging", "size": 2, "learner": {"use": "tuned", "validator": {"use": "kfold", "folds": 2}}}
    voted = {"use": "voting", "learners": [boosted, bagged, "lda"]}
    learner = {
        "use": "stacking",
        "learners": [voted, "svm"],
        "final": {"use": "bagging", "learner": "logistic", "size": 2},
    }
    ours = outcome_of(suite_of(two_classes(), learner, ["scale", "oversample"]))
    assert ours.probabilities
    assert roc_auc_score(ours.actual, ours.scores[:, 1]) > 0.7


@pytest.mark.parametrize("learner", ["bagging", "adaboost"])
def test_a_member_may_see_only_one_class(learner):
    frame = noise_frame(30, 2, positives=0.07, signal=2)
    assert len(outcome_of(suite_of(frame, {"use": learner, "learner": "svm"})).predicted) == 30


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        ({"use": "voting", "learners": ["lda", "svm"], "vote": "soft"}, "svm gives no probabilities to average"),
        ({"use": "bagging", "learner": {"use": "bagging", "learner": "svm"}, "vote": "soft"}, "no probabilities"),
        ({"use": "voting", "learners": THREE, "weights": [1, 2]}, "2 weights for 3 learners"),
        ({"use": "voting", "learners": []}, "learners"),
        ({"use": "tuned", "metric": "brier"}, "which brier needs"),
        ({"use": "tuned", "metric": "roc_auc", "validator": "leave_one_out"}, "every class in each inner test fold"),
    ],
)
def test_bad_combinations_are_refused_before_any_fit(learner, message):
    with pytest.raises(foldgap.FoldgapError, match=message):
        execute_suite(suite_of(two_classes(), learner), jobs=1)


def test_a_mistyped_column_is_refused_before_any_fit():
    with pytest.raises(foldgap.FoldgapError, match='did you mean "x1"'):
        execute_suite(suite_of(two_classes(), "lda", ["scale", {"use": "drop_columns", "columns": ["X1"]}]), jobs=1)
