import os
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier
from sklearn.utils.estimator_checks import check_estimator

from foldgap_builtin.weka import J48, SMO, DecisionStump, NaiveBayes, OneR

every_estimator = pytest.mark.parametrize("estimator", [J48, NaiveBayes, SMO, OneR, DecisionStump])


@pytest.fixture
def clinic():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": pd.array([None, *random.integers(30, 90, 89)], dtype="Int64"),
            "ward": ["north", "south", "west"] * 30,
            "grade": pd.Categorical(random.choice(["low", "high", None], 90), categories=["low", "middle", "high"]),
            "smoker": random.random(90) < 0.5,
        }
    )
    return frame, np.where(frame.ward == "south", "ill", "well")


@every_estimator
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator(), on_skip=None, on_fail=None)
    assert len(results) > 40
    assert [result for result in results if result["status"] == "failed"] == []


@every_estimator
def test_frames_with_text_categories_and_gaps(estimator, clinic):
    frame, y = clinic
    before = frame.copy()
    model = pickle.loads(pickle.dumps(estimator().fit(frame, y)))
    assert model.predict(frame).tolist() == y.tolist()
    pd.testing.assert_frame_equal(frame, before)


@every_estimator
def test_an_unseen_value_counts_as_missing(estimator, clinic):
    frame, y = clinic
    model = estimator().fit(frame, y)
    np.testing.assert_array_equal(
        model.predict_proba(frame.assign(ward="east")), model.predict_proba(frame.assign(ward=None))
    )


def test_values_are_matched_by_name_and_not_by_code(clinic):
    frame, y = clinic
    recoded = frame.assign(ward=pd.Categorical(frame.ward, categories=["south", "west", "north"]))
    assert J48().fit(frame, y).predict(recoded).tolist() == y.tolist()


def test_a_fitted_tree_prints_with_its_names(clinic):
    assert str(J48(min_leaf=3)) == "J48(min_leaf=3)"
    assert "ward = north: well (30.0)\nward = south: ill (30.0)\n" in str(J48().fit(*clinic))


def test_numbers_can_be_declared_nominal():
    X, y = np.array([[10], [20], [30]] * 5), [0, 1, 0] * 5
    assert "x0 = 20: 1 (5.0)" in str(J48(nominal=[0]).fit(X, y))
    assert "site = 20: 1 (5.0)" in str(J48(nominal=["site"]).fit(pd.DataFrame(X, columns=["site"]), y))
    assert J48(nominal=[0]).fit(X, y).predict([[20], [30]]).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (J48(confidence=0.9), "confidence = 0.9"),
        (SMO(C=0), "C = 0"),
        (OneR(nominal=["wart"]), 'did you mean "ward"'),
        (NaiveBayes(nominal=[4]), "a place from 0 to 3"),
    ],
)
def test_bad_parameters(model, message, clinic):
    with pytest.raises(ValueError, match=message):
        model.fit(*clinic)


def test_columns_in_another_order_are_refused(clinic):
    frame, y = clinic
    with pytest.raises(ValueError, match="same order"):
        J48().fit(frame, y).predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize("base", [DecisionStump(), J48(min_leaf=30)])
def test_scikit_learns_boosting_improves_on_its_base(base):
    X, y = load_breast_cancer(return_X_y=True)
    assert AdaBoostClassifier(base, n_estimators=20).fit(X, y).score(X, y) > base.fit(X, y).score(X, y) + 0.02


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("code", "spared"),
    [
        ("from foldgap_builtin.weka import NaiveBayes; NaiveBayes().fit([[0], [1]], [0, 1])", {"numba"}),
        ("import foldgap_builtin.learners.trees.c45, foldgap_builtin.learners.trees.one_column", {"sklearn", "pandas"}),
        ("import foldgap_builtin; foldgap_builtin.foldgap_components()", {"numba", "pandas", "scipy", "sklearn"}),
    ],
)
def test_slow_imports_are_spared(code, spared):
    assert not spared & set(python(f"{code}; import sys; print(*sys.modules)").split())


def test_kernels_work_where_no_cache_can_be_written(tmp_path):
    # The source lies where no folder can be made beside it, whoever runs the test, and so does the user's cache.
    (tmp_path / "__pycache__").touch()
    (tmp_path / "doubling.py").write_text(
        "from foldgap_builtin.weka.kernels.compiler import INT, entry\n@entry(INT)\ndef double(n): return 2 * n\n"
    )
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "__pycache__"))
    assert python("from doubling import double; print(double(21), double.stats.cache_path)", **blocked) == "42 None\n"
