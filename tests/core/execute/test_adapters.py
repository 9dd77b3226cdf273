"""A learner's scores are right, or are refused with the reason."""

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import foldgap
from foldgap import Spec, Table
from foldgap.execute.chains import Fitted, Scope
from foldgap.execute.stages import Stage

IRIS = Table.of(*load_iris(return_X_y=True))


def scores_of(estimator, table):
    spec = Spec(foldgap.learner(name="mine")(lambda: estimator), "test", "mine", {})
    return Fitted(spec, Stage(table), (), 1, Scope(0, 0)).predict_table(table).scores


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda given: given[:1], r"shape \(1, 2\) for 150 rows"),
        (lambda given: given[0], r"shape \(2,\) for 150 rows"),
        (lambda given: given[:, 1:], r"shape \(150, 1\)"),
        (lambda given: 100 * given, "not between 0 and 1"),
        (np.log, "not between 0 and 1"),
        (lambda given: given / 2, "add up to 0.5"),
    ],
)
def test_probabilities_that_are_none_are_refused(spoil, reason):
    class Spoilt(LogisticRegression):
        def predict_proba(self, X):
            return spoil(super().predict_proba(X))

    with pytest.raises(foldgap.Problem, match=reason):
        scores_of(Spoilt(), Table.of(IRIS.X, IRIS.y == 2))


@pytest.mark.parametrize("wrap", [lambda svm: svm, make_pipeline])
def test_an_svm_that_would_score_pairs_scores_classes(wrap):
    scores = scores_of(wrap(SVC(decision_function_shape="ovo")), IRIS)
    assert min(roc_auc_score(IRIS.y == label, scores[:, label]) for label in range(3)) > 0.98


def test_scores_of_pairs_that_cannot_be_mended_are_refused():
    with pytest.raises(foldgap.Problem, match="not for each pair"):
        scores_of(GridSearchCV(SVC(), {"decision_function_shape": ["ovo"]}), IRIS)
