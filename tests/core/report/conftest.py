"""Analyses of real runs, made once for all the tests of the report."""

import contextlib

import numpy as np
import pytest

import foldgap
from support import noise_frame

TROUBLE = '''
import warnings

import foldgap


@foldgap.learner
def broken():
    """Raises."""

    class Broken:
        def fit(self, X, y):
            raise RuntimeError(f"[red]no</b> model|here in {__file__} for {self}")

        predict = fit

    return Broken()


@foldgap.learner
def anxious():
    """Warns."""
    from sklearn.dummy import DummyClassifier

    class Anxious(DummyClassifier):
        def fit(self, X, y):
            warnings.warn("this may not end well", stacklevel=1)
            return super().fit(X, y)

    return Anxious()
'''


@pytest.fixture(scope="session")
def analysed(tmp_path_factory):
    """Runs a suite in a new folder, with nothing in its store."""

    def run(suite, **options):
        with contextlib.chdir(tmp_path_factory.mktemp("run")):
            return foldgap.run(suite, jobs=1, **options).analysis

    return run


@pytest.fixture(scope="session")
def basker(analysed):
    cleaned = {"use": "ljubljana", "label": "cleaned", "drop_missing": ["node-caps"]}
    claim = {"source": "Table 2", "dataset": "cleaned", "learner": "j48", "metric": "accuracy"}
    return analysed(
        {
            "title": "Resampling before the split",
            "metrics": ["accuracy", "roc_auc"],
            "datasets": ["ljubljana", cleaned],
            "learners": ["j48", "naive_bayes"],
            "validators": [{"use": "weka_kfold", "seed": 1, "repeats": 5}],
            "preprocessors": {"none": [], "passes": [{"use": "resample", "seed": 1, "sweep": {"times": [1, 7]}}]},
            "skip": [{"dataset": "ljubljana", "preprocessor": "passes"}],
            "claims": [
                claim | {"preprocessor": "none", "value": 0.9},
                claim | {"preprocessor": "passes(times=7)", "value": 0.982, "headline": True},
            ],
        }
    )


@pytest.fixture(scope="session")
def awkward_run(analysed, tmp_path_factory):
    """Awkward labels, a dropped row, an absent dataset, a failure and a warning, read from a new folder each time."""

    def run():
        folder = tmp_path_factory.mktemp("machine")
        frame = noise_frame(rows=90, columns=3, signal=1.5).rename(columns={"x1": "<script>", "x2": "$x$"})
        frame["outcome"] = frame["outcome"].map({"yes": "=1+1", "no": "007"})
        frame["a|b"] = np.resize(["left", "right"], len(frame))
        frame["patient"] = [f"secret-{number}" for number in range(len(frame))]
        frame.loc[0, "outcome"] = ""
        frame.loc[5, "x0"] = np.nan
        frame.to_csv(folder / "clinic.csv", index=False)
        (folder / "trouble.py").write_text(TROUBLE)
        file = {"use": "file", "target": "outcome", "positive": "=1+1"}
        suite = {
            "title": "<script>alert(1)</script>",
            "metrics": ["roc_auc", "mcc"],
            "datasets": [
                file | {"label": "../a|b", "path": str(folder / "clinic.csv"), "id": "patient"},
                file | {"label": "registry", "path": str(folder / "registry.csv"), "optional": True},
            ],
            "learners": [
                {"use": "logistic", "label": "[red]$x$"},
                {"use": "tuned", "label": "=1+1", "learner": {"use": "knn", "sweep": {"n_neighbors": [1, 15]}}},
                "broken",
                "anxious",
            ],
            "validators": [{"use": "kfold", "folds": 3}],
            "preprocessors": {"007": [], "<b>": ["smote"]},
        }
        return analysed(suite, plugins=[folder / "trouble.py"])

    return run


@pytest.fixture(scope="session")
def awkward(awkward_run):
    return awkward_run()


@pytest.fixture(scope="session")
def crowded(analysed):
    """Five datasets given as DataFrames, one of them wide and with three classes, and 24 learners."""
    frames = [noise_frame(rows=60, columns=2, signal=1.5, seed=seed) for seed in range(4)]
    frames.append(noise_frame(rows=60, columns=300).assign(outcome=np.resize(["a", "b", "c"], 60)))
    return analysed(
        {
            "metrics": ["accuracy", "recall"],
            "datasets": [
                {"use": "file", "label": f"set {at}", "path": frame, "target": "outcome"}
                for at, frame in enumerate(frames)
            ],
            "learners": [{"use": "knn", "sweep": {"n_neighbors": [*range(1, 13)], "weights": ["uniform", "distance"]}}],
            "validators": [{"use": "kfold", "folds": 2}],
        }
    )
