"""Public files as people keep them, through `init` and `run`. The levels are balanced accuracies, to 3 points."""

import tomllib
from pathlib import Path

import pytest

import foldgap
from foldgap.api.first_suite import init_suite
from support import SHARED, needs_shared, problems_of, suggested

pytestmark = needs_shared


def suite_for(name, target, **more):
    Path("suite.toml").unlink(missing_ok=True)
    init_suite(SHARED / "data/field" / name, target=target)
    return {
        "datasets": [tomllib.loads(Path("suite.toml").read_text(encoding="utf-8"))["datasets"][0] | more],
        "learners": [{"use": "random_forest", "n_estimators": 30}],
        "validators": [{"use": "kfold", "folds": 5, "repeats": 3}],
        "metrics": ["balanced_accuracy"],
    }


def run(suite):
    results = foldgap.run(suite, figures=False)
    return results.scores.query("learner != 'majority'")["value"].mean(), results.markdown.split("\n## ")[1]


@pytest.mark.parametrize(
    ("name", "target", "level"), [("maternal.csv", "RiskLevel", 0.659), ("parkinsons.data", "status", 0.629)]
)
def test_copies_and_people_stay_together(name, target, level):
    assert run(suite_for(name, target))[0] == pytest.approx(level, abs=0.03)


def test_a_file_with_more_copies_of_the_dead():
    score, findings = run(suite_for("seer7109.csv", "Status"))
    assert score == pytest.approx(0.564, abs=0.03) and 'raise the share of "Dead" from 15% to 37%' in findings


def test_a_file_that_is_mostly_copies_runs():
    score, findings = run(suite_for("heart1025.csv", "target"))
    assert score < 0.87 and "723 of 1,025 rows are copies" in findings


def test_zeros_are_named_with_their_line():
    findings = run(suite_for("pima.csv", "Outcome"))[1].replace("\\", "")
    line = next(each for each in suggested(findings) if "missing" in each)
    assert line == {"missing": dict.fromkeys(["Glucose", "BloodPressure", "SkinThickness", "Insulin", "BMI"], [0])}  # noqa: RUF024
    assert "not measured" not in run(suite_for("pima.csv", "Outcome", **line))[1]


def test_three_other_tests_of_the_same_disease():
    (line,) = [
        each for each in suggested(run(suite_for("cervical.csv", "Biopsy"))[1].replace("\\", "")) if "drop" in each
    ]
    assert line == {"drop": ["Schiller", "Hinselmann", "Cytology"]}
    # With 6% positives, only a resampled model predicts any.
    grid = {"learners": ["logistic"], "preprocessors": {"smote": ["impute", "scale", "smote"]}, "leakage": False}
    assert run(suite_for("cervical.csv", "Biopsy", **line) | grid)[0] == pytest.approx(0.561, abs=0.03)


@pytest.mark.parametrize(
    ("name", "target", "shape"),
    [
        ("ckd_raw.arff", "class", (400, 24)),
        ("stroke.csv", "stroke", (5110, 10)),
        ("kaggle_data.csv", "diagnosis", (569, 30)),
    ],
)
def test_untidy_files_are_read_whole(name, target, shape):
    assert foldgap.check(suite_for(name, target)).plan.datasets[0].data.table.X.shape == shape


def test_people_inside_names_stop_a_suite_that_only_drops_them():
    suite = suite_for("parkinsons.data", "status", id=None, drop=["name"])
    assert suggested(problems_of(suite))[0] == {"id": {"column": "name", "pattern": "S[0-9]+"}}
