"""One learner on files of many shapes, beside pandas.read_csv and scikit-learn's cross_validate(n_jobs=2)."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from benchmarks.racing import COLD, foldgap_run, honest_scores, note, numeric, python, race, registry
from support import write

PEER = """
    import numpy as np, pandas as pd
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold, StratifiedShuffleSplit
    from sklearn.model_selection import cross_validate
    from sklearn.naive_bayes import GaussianNB
    from sklearn.svm import SVC
    from sklearn.tree import DecisionTreeClassifier
    {imports}

    frame = pd.read_csv("data.csv")
    y, X = frame.pop("outcome").to_numpy(), pd.get_dummies(frame).to_numpy(float)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    print({work})
"""


def peer(learner, *, metric="accuracy", cv="folds", imports="", name="peer.py"):
    work = f'cross_validate({learner}, X, y, cv={cv}, scoring="{metric}", n_jobs=2)["test_score"].mean()'
    return python(name, PEER.format(imports=imports, work=work))


def ours(learner, *, metric="accuracy", validator='"kfold"', name="s.toml"):
    text = f"""
        leakage = false
        metrics = ["{metric}"]
        datasets = [{{ use = "file", path = "data.csv", target = "outcome" }}]
        learners = [{learner}]
        validators = [{validator}]
    """
    return foldgap_run(write(name, text), *COLD)


def best_score():
    return max(value for (_, learner, _), value in honest_scores().items() if learner != "majority")


def wdbc():
    return load_breast_cancer(as_frame=True).frame.rename(columns={"target": "outcome"})


def forest_speed_up(benchmark, frame, rounds):
    """How many times as fast as the plain peer the fast engine is, once their AUCs are seen to agree."""
    pytest.importorskip("sklearnex")
    frame.to_csv("data.csv", index=False)
    forest = "RandomForestClassifier(random_state=0)"
    fast_import = "from sklearnex.ensemble import RandomForestClassifier"
    fast, theirs, theirs_fast, plain = race(
        benchmark,
        ours('{ use = "random_forest", engine = "fast" }', metric="roc_auc"),
        peer(forest, metric="roc_auc"),
        peer(forest, metric="roc_auc", imports=fast_import, name="fast.py"),
        ours('"random_forest"', metric="roc_auc", name="plain.toml"),
        rounds=rounds,
    )
    assert best_score() == pytest.approx(float(theirs.output), abs=0.005)
    note(benchmark, fast=fast.seconds, plain=plain.seconds, peer=theirs.seconds, peer_fast=theirs_fast.seconds)
    note(
        benchmark, ratio=theirs.seconds / fast.seconds, auc=best_score(), peer_auc=float(theirs.output), busy=plain.busy
    )
    return theirs.seconds / fast.seconds


def test_a_large_forest_is_three_times_as_fast(benchmark):
    assert forest_speed_up(benchmark, numeric(20_000, 20), rounds=1) >= 3


def test_a_small_forest_has_the_peers_auc(benchmark):
    """Its time is mostly start-up, so it is recorded and has no goal."""
    forest_speed_up(benchmark, wdbc(), rounds=3)


def many_valued(rows):
    codes = np.random.default_rng(1).integers(400, size=rows)
    return numeric(rows, 20).assign(hospital=[f"h{code}" for code in codes])


SHAPES = {
    "one small file": (wdbc, '"gaussian_nb"', "GaussianNB()"),
    "many rows": (lambda: registry(150_000), '"gaussian_nb"', "GaussianNB()"),
    "5000 columns": (lambda: numeric(400, 5000), '"logistic"', "LogisticRegression()"),
    "26 classes": (lambda: numeric(20_000, 20, classes=26), '"cart"', "DecisionTreeClassifier()"),
    "400 categories": (lambda: many_valued(20_000), '"logistic"', "LogisticRegression()"),
    "leave-one-out": (lambda: numeric(2000, 20), '"logistic"', "LogisticRegression()"),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shape(benchmark, shape):
    make, learner, estimator = SHAPES[shape]
    make().to_csv("data.csv", index=False)
    validator, cv = ('"leave_one_out"', "LeaveOneOut()") if shape == "leave-one-out" else ('"kfold"', "folds")
    mine, theirs = race(benchmark, ours(learner, validator=validator), peer(estimator, cv=cv))
    assert best_score() == pytest.approx(float(theirs.output), abs=0.05 if shape == "5000 columns" else 0.01)
    note(benchmark, ours=mine.seconds, peer=theirs.seconds, ratio=theirs.seconds / mine.seconds)


def test_one_holdout_with_many_learners(benchmark):
    numeric(6000, 20).to_csv("data.csv", index=False)
    values = np.geomspace(0.1, 30, 40).round(3).tolist()
    cv = "StratifiedShuffleSplit(1, test_size=0.25, random_state=0)"
    search = f"GridSearchCV(SVC(), dict(C={values}), cv={cv}, n_jobs=2, refit=False).fit(X, y).best_score_"
    mine, theirs = race(
        benchmark,
        ours(f'{{ use = "svm", sweep.C = {values} }}', validator='"holdout"'),
        python("peer.py", PEER.format(imports="", work=search)),
    )
    assert best_score() == pytest.approx(float(theirs.output), abs=0.03)
    note(benchmark, ours=mine.seconds, peer=theirs.seconds, ratio=theirs.seconds / mine.seconds, busy=mine.busy)
