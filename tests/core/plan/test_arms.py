"""The mechanism behind every shortcut: arms, shared fits, parts, claims, and a plugin's own."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldgap
from foldgap.api.first_suite import init_suite
from support import noise_frame, noise_suite, problems_of, write

BY_CLASS = {"use": "impute", "by_class": True}
FOREST = {"use": "random_forest", "n_estimators": 10}
EASY_ROWS = """
    import numpy as np

    import foldgap


    @foldgap.shortcut(doing="Dropping the hard rows")
    def drop_hard():
        '''Removes the rows that the first column gets wrong, as if they were mislabelled.'''

        def easy(table, random):
            return table.take(np.flatnonzero((table.X[:, 0] > 0) == (table.y == 1)))

        return foldgap.Shortcut(rows=easy)
"""


def gappy():
    frame = noise_frame(150, columns=3)
    return frame.assign(x0=frame.x0.mask(frame.index % 2 == 0), x1=frame.x1.mask(frame.index % 3 == 0))


def run(chains, **changes):
    suite = noise_suite(gappy(), learners=[FOREST], metrics=["roc_auc", "brier"], preprocessors=chains, **changes)
    return foldgap.run(suite, jobs=1, out="out")


def values(results, arm):
    scores = results.scores.query("arm == @arm and learner != 'majority' and metric == 'roc_auc'")
    return scores.set_index("preprocessor").value


def test_settings_for_the_leaky_arm_leave_the_honest_one_alone_and_share_its_fits():
    plain = run({"plain": ["impute", "scale", "smote"]}, leakage=False)
    marked = run({"marked": [BY_CLASS, {"use": "scale", "before_split": True}, "smote"]}, leakage=False)
    assert values(marked, "post_split").item() == values(plain, "post_split").item() and marked.fits_made == 0


def test_steps_after_the_marked_one_stay_in_the_folds():
    results = run({"marked": [{"use": "scale", "before_split": True}, "oversample"], "alone": ["scale"]})
    (leak,) = results.analysis.boards[0].leaks
    made = results.analysis.predictions[leak.cell, leak.arm]
    assert leak.cell.chain.label == "marked" and leak.contamination.touched == 0
    assert (made.train_counts.tolist(), made.fitted_counts.tolist()) == ([[70, 30]] * 3, [[70, 70]] * 3)


def test_a_gap_is_split_by_step_and_the_right_one_is_blamed():
    results = run({"both": [BY_CLASS, "scale", "smote", "minmax"], "first": [BY_CLASS]})
    steps, gaps = pd.read_csv("out/steps.csv"), results.leakage.set_index(["preprocessor", "metric"]).gap
    assert ",".join(steps) == "dataset,preprocessor,learner,validator,metric,step,gap,low,high"
    assert steps.step.tolist() == ["impute", "smote"] * 2 and (steps.low < steps.high).all()
    assert steps.groupby("metric").gap.sum().to_dict() == pytest.approx(gaps["both"].to_dict())
    assert set(results.scores.arm) == {"post_split", "pre_split", "post_split_shuffled", "pre_split_shuffled"}
    assert "impute has seen the test rows' labels" in results.markdown and "are synthetic." not in results.markdown
    assert "+ smote before the split" in Path("out/steps-1.svg").read_text()


def test_check_counts_the_fits_that_a_run_makes():
    tuned = {"use": "tuned", "learner": {"use": "knn", "sweep": {"n_neighbors": [1, 3]}}}
    shortcuts = ["tune_on_test", "test_on_training", {"use": "together", "shortcuts": ["pre_split", "tune_on_test"]}]
    chains = {"a": [BY_CLASS, "smote"], "b": ["impute", "smote"]}
    suite = noise_suite(gappy(), learners=[tuned], preprocessors=chains, shortcuts=shortcuts)
    assert sum(foldgap.check(suite).fits.values()) == foldgap.run(suite, jobs=1).fits_made
    assert foldgap.run(suite).fits_made == 0


def test_a_plugins_shortcut_gets_a_gap_a_verdict_a_control_and_a_claim():
    plugin = write("hard.py", EASY_ROWS)
    assert len(plugin.read_text().strip().splitlines()) < 15
    claim = {"source": "A paper", "arm": "cleaned", "value": 0.9, "tolerance": 0.05}
    suite = noise_suite(noise_frame(), shortcuts=[{"use": "drop_hard", "label": "cleaned"}], claims=[claim])
    results = foldgap.run(suite, plugins=[plugin], out="out")
    (leak,) = results.leakage.itertuples()
    assert (leak.shortcut, leak.verdict) == (
        "cleaned",
        "inflated",
    ) and leak.pre_split_shuffled > leak.post_split_shuffled + 0.1
    assert results.claims["flags"].item() == "reproduced inflated no_better_than_majority"
    assert "Dropping the hard rows (cleaned) gives" in results.markdown and "rows that cleaned kept" in results.markdown
    assert "published" in Path("out/steps-1.svg").read_text()
    write("hard.py", EASY_ROWS.replace("> 0", "> 0.5"))
    assert foldgap.run(suite, plugins=[plugin]).fits_made == 6


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        ("3", "a shortcut returns foldgap.Shortcut"),
        ("foldgap.Shortcut(table=lambda data: data.table.take([0, 1]))", "should have the dataset's rows and labels"),
        ("foldgap.Shortcut(procedure=lambda procedure: None)", "should give a foldgap.Procedure"),
        ("foldgap.Shortcut(procedure=lambda procedure: 1 / 0)", "could not be set up: ZeroDivisionError"),
    ],
)
def test_a_shortcut_that_cannot_be_set_up_is_named(returned, message):
    plugin = write("bad.py", f"import foldgap\n@foldgap.shortcut\ndef bad():\n    return {returned}")
    problems = problems_of(noise_suite(shortcuts=["bad"]), plugins=[plugin])
    assert problems.startswith("suite: shortcuts[0]: ") and message in problems


@pytest.mark.parametrize("function", ["rows=lambda table, random: None", "splits=lambda splits: []"])
def test_one_that_fails_in_a_repeat_fails_only_its_own_arm(function):
    plugin = write("bad.py", f"import foldgap\n@foldgap.shortcut\ndef bad():\n    return foldgap.Shortcut({function})")
    results = foldgap.run(noise_suite(shortcuts=["bad", "test_on_training"]), plugins=[plugin])
    assert [(each.arm.label, each.culprit) for each in results.analysis.failures] == [("bad", "bad")]
    assert results.leakage.gap.notna().tolist() == [False, True]


def test_a_failed_search_spares_the_cell_that_shares_a_candidate():
    plugin = write("bad.py", "import foldgap\n@foldgap.learner\ndef bad():\n    raise ValueError('no')")
    learners = [{"use": "tuned", "learner": ["naive_bayes", "bad"]}, "naive_bayes"]
    results = foldgap.run(noise_suite(learners=learners, shortcuts=["tune_on_test"]), plugins=[plugin], jobs=1)
    assert [labels[2] for labels in results.failures] == ["tuned"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"shortcuts": "ignore_id"}, 'write shortcuts = ["ignore_id"]'),
        ({"shortcuts": ["ignore_ids"]}, 'did you mean "ignore_id"'),
        ({"shortcuts": ["ignore_id", "ignore_id"]}, "is also labelled"),
        ({"shortcuts": [{"use": "ignore_id", "label": "post_split"}]}, "is kept for an honest or shuffled arm"),
        ({"claims": [{"source": "s", "value": 0.9, "arm": "ignore_id"}]}, 'no shortcut labelled "ignore_id"'),
    ],
)
def test_mistakes_in_the_suite(changes, message):
    assert message in problems_of(noise_suite(**changes))


def test_the_findings_name_the_largest_gap_first():
    suite = noise_suite(noise_frame(), learners=["cart"], preprocessors={"o": ["oversample"]})
    results = foldgap.run(suite | {"shortcuts": ["test_on_training"]})
    gaps, text = results.leakage.set_index("shortcut").gap, results.markdown
    assert gaps["test_on_training"] > gaps["pre_split"] > 0.1
    assert 0 < text.index("Testing on the training rows") < text.index("Preprocessing before the split")
    assert foldgap.run(suite | {"shortcuts": ["test_on_training"], "leakage": False}).leakage.empty


def test_init_writes_the_shortcuts_that_apply():
    frame = noise_frame(100).rename(columns={"outcome": "died"})
    frame["survival months"] = np.random.default_rng(0).exponential(np.where(frame.died == "yes", 10, 60)).round(1)
    frame.to_csv("plain.csv", index=False, columns=["x0", "x1", "died"])
    frame.loc[np.repeat(np.arange(100), 2)].assign(x0=np.random.default_rng(1).random(200)).to_csv(
        "visits.csv", index_label="patient"
    )
    for name in ("plain", "visits"):
        init_suite(Path(f"{name}.csv"), Path(f"{name}.toml"), target="died")
    assert "shortcuts" not in Path("plain.toml").read_text()
    assert list(foldgap.check("visits.toml").fits)[:4] == ["post_split", "ignore_id", "add_columns", "pre_split"]


def timed_visits():
    frame = noise_frame(160).assign(patient=np.arange(160) // 2, day=np.arange(160) // 2)
    return {"use": "file", "path": frame, "target": "outcome", "id": "patient", "time": "day"}


def test_class_counts_are_those_of_all_rows_even_if_some_are_never_tested():
    suite = noise_suite(datasets=[timed_visits()], validators=["by_time"], preprocessors={"o": ["oversample"]})
    results = foldgap.run(suite | {"shortcuts": ["ignore_time", "ignore_id"]})
    counts = {leak.arm.label: leak.counts_after for leak in results.analysis.boards[0].leaks}
    assert counts == {"pre_split": (112, 112), "ignore_time": (112, 48)}
    assert "parts no patient's rows anyway" in results.markdown and "has no id, so it may fall" in results.markdown


def test_a_selection_can_see_the_external_file_and_what_is_not_measured_is_said():
    dataset = {"use": "file", "path": noise_frame(40, 500), "test": noise_frame(40, 500, seed=1), "target": "outcome"}
    chains = {"picked": [{"use": "select", "method": "f_test", "k": 20}], "copied": ["oversample"]}
    results = foldgap.run(
        noise_suite(datasets=[dataset], validators=["external"], preprocessors=chains, metrics=["roc_auc"])
    )
    assert results.leakage.gap.tolist()[0] > 0.2 and "could not be measured for 1 more model" in results.markdown


def test_imputation_by_class_cannot_follow_the_marked_step():
    chains = {"late": [{"use": "scale", "before_split": True}, BY_CLASS]}
    assert "counts only before the split" in problems_of(noise_suite(preprocessors=chains))


def test_together_has_its_parts_in_a_file_and_repeats_no_finding():
    shortcuts = [{"use": "together", "shortcuts": ["pre_split", "test_on_training"]}, "test_on_training"]
    results = run({"plain": ["impute"], "filled": [BY_CLASS]}, shortcuts=shortcuts)
    parts = pd.read_csv("out/parts.csv").query("metric == 'roc_auc'")
    gap = results.leakage.query("shortcut == 'together' and metric == 'roc_auc' and preprocessor == 'filled'").gap
    assert parts.step.tolist() == ["impute", "test_on_training"] and parts.gap.sum() == pytest.approx(gap.item())
    assert "(together) would inflate 1 of 1 model checked" in results.markdown
