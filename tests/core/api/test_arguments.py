"""What programs pass to run, check and describe."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import foldgap
from support import noise_frame, noise_suite, problems_of, write


@foldgap.learner
def mine():
    """A component that lives in the caller's process."""
    return LogisticRegression()


def identities(suite):
    parsed = foldgap.check(suite).plan.suite
    return [(spec.label, spec.key, spec.repeats) for spec in parsed.specs()], parsed.seed, parsed.skipped


@pytest.mark.parametrize(
    "values", [np.arange(1, 4), [*np.arange(1, 4)], range(1, 4), (1, 2, 3), pd.Series([1, 2, 3])], ids=type
)
def test_a_sweep_takes_any_series(values):
    def suite(series):
        return noise_suite(learners=[{"use": "knn", "sweep": {"n_neighbors": series}}])

    assert identities(suite(values)) == identities(suite([1, 2, 3]))


def test_numpy_values_and_tuples_work_anywhere_in_a_suite():
    def suite(whole, real, truth, series, row):
        network = {"hidden_layer_sizes": row([4, 2]), "max_iter": whole(5)}
        return noise_suite(
            seed=whole(3),
            leakage=truth(False),
            metrics=series(["accuracy", "f1"]),
            learners=row(
                [
                    {"use": "svm", "C": real(0.1), "seed": whole(1)},
                    {"use": "logistic", "sweep": {"C": series([real(0.1), real(10)])}},
                    {"use": "sklearn", "name": "MLPClassifier", "params": network},
                ]
            ),
            preprocessors={"few": row([{"use": "keep_columns", "columns": series(["x0", "x1"])}]), "all": row([])},
            validators=[{"use": "kfold", "folds": whole(3), "repeats": whole(2)}],
            skip=row([{"preprocessor": "few", "learner": series(["svm"])}]),
        )

    plain = identities(suite(int, float, bool, list, list))
    assert identities(suite(np.int64, np.float32, np.bool_, np.array, tuple)) == plain


def test_a_numpy_sweep_reuses_the_fits_and_writes_the_report_of_a_plain_one():
    def run(values, out):
        suite = noise_suite(learners=[{"use": "knn", "sweep": {"n_neighbors": values}}])
        return foldgap.run(suite, out=out, figures=np.False_, jobs=np.int64(1))

    run([1, 3], "plain")
    assert run(np.array([1, 3]), "numpy").fits_made == 0
    assert "knn(n_neighbors=3)" in json.loads(Path("numpy/manifest.json").read_text())["learners"]
    assert Path("numpy/manifest.json").read_text() == Path("plain/manifest.json").read_text()


def test_a_parameter_that_asks_for_an_array_or_a_tuple_gets_it():
    plugin = """
        from typing import Any

        import numpy as np

        import foldgap

        @foldgap.dataset
        def given(*, x: np.ndarray, y: Any, names: tuple[str, str]):
            "Arrays as they are."
            return foldgap.Table.of(x[:, None], y.astype(int), classes=names)
    """
    dataset = {"use": "given", "x": np.random.default_rng(0).random(40), "y": np.arange(40) % 2, "names": ("a", "b")}
    checked = foldgap.check(noise_suite(datasets=[dataset]), plugins=write("arrays.py", plugin))
    assert checked.plan.datasets[0].data.table.classes == ("a", "b")


@pytest.mark.parametrize("call", [foldgap.run, foldgap.check, foldgap.describe])
@pytest.mark.parametrize("plugins", [[mine], mine, [np], [None]])
def test_a_live_plugin_is_told_where_to_go(call, plugins):
    with pytest.raises(foldgap.FoldgapError, match=r'plugins should be paths .* plugins=\["mine.py"\]'):
        call(noise_suite(), plugins=plugins)


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (LogisticRegression(), "not a Python object of type LogisticRegression"),
        ({"use": "knn", "sweep": {"n_neighbors": {1, 2}}}, "list of values, not a Python object of type set"),
        ({"use": "knn", "n_neighbors": np.float64(1.5)}, "should be a whole number, not 1.5"),
        ({"use": "knn", "n_neighbors": np.arange(1, 3)}, "write sweep.n_neighbors = [1, 2]"),
    ],
)
def test_a_wrong_value_is_shown_as_what_it_is(learner, message):
    assert message in problems_of(noise_suite(learners=[learner]))


@pytest.mark.parametrize(
    ("call", "name", "value"),
    [
        *((foldgap.run, "suite", value) for value in (None, ["wbc"], noise_frame(), b"s.toml", "s\0.toml")),
        *((foldgap.run, "jobs", value) for value in ("2", 1.5)),
        *((foldgap.run, name, True) for name in ("out", "readme", "scheduler", "client", "listener")),
        (foldgap.run, "predictions", "no"),
        (foldgap.check, "suite", 3),
        (foldgap.describe, "source", np.ones((9, 2))),
        (foldgap.describe, "out", 3),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, name, value):
    first = "source" if call is foldgap.describe else "suite"
    with pytest.raises(foldgap.FoldgapError, match=f"^{name} should be"):
        call(**{first: noise_suite(), name: value})
    assert not list(Path().iterdir())
