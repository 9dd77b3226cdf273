"""Through the runner, on the built-in data."""

import csv
from pathlib import Path

import pytest

import foldgap
from foldgap.testing import check_component
from foldgap_builtin.learners.svm import smo
from foldgap_builtin.preprocessors.intervals import discretize
from foldgap_builtin.preprocessors.selection import select

WEKA_FOLDS = [{"use": "weka_kfold", "seed": 1}]


def rows_of(name):
    with Path("out", name).open(newline="") as file:
        return list(csv.DictReader(file))


def test_wekas_accuracies_on_ljubljana():
    learners = ["j48", "naive_bayes", "smo"]
    suite = {"datasets": ["ljubljana"], "learners": learners, "validators": WEKA_FOLDS, "metrics": ["accuracy"]}
    foldgap.run(suite, out="out", jobs=1, figures=False)
    found = {row["learner"]: float(row["value"]) for row in rows_of("scores.csv") if row["arm"] == "post_split"}
    assert [round(100 * found[learner], 2) for learner in learners] == [75.52, 71.68, 69.58]


@pytest.mark.parametrize(
    ("component", "parameters"),
    [
        (discretize, {"method": "equal_width"}),
        (select, {"method": "chi2", "k": 2}),
        (select, {"method": "f_test", "k": 2}),
        (select, {"method": "variance", "k": 2}),
        (smo, {"solver": "svc"}),
    ],
)
def test_other_settings_conform(component, parameters):
    check_component(component, **parameters)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"use": "discretize", "bins": 5}, 'set method = "equal_width"'),
        ({"use": "discretize", "method": "equal_width", "better_encoding": True}, 'set method = "mdl"'),
        ({"use": "resample", "percent": 0.1}, "leaves no rows"),
    ],
)
def test_settings_that_cannot_work_are_refused_before_the_run(step, message):
    suite = {"datasets": ["wpbc"], "learners": ["j48"], "validators": WEKA_FOLDS, "preprocessors": {"chain": [step]}}
    with pytest.raises(foldgap.FoldgapError, match=message):
        foldgap.run(suite, out="out", jobs=1, figures=False)
