"""What a report says about real runs is what was done."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import foldgap
from support import SHARED, cli, needs_shared, noise_frame, noise_suite, write

REPEATED = [{"use": "kfold", "folds": 5, "repeats": 3}]


def without_metrics(frame=None, **changes):
    return {key: value for key, value in noise_suite(frame, **changes).items() if key != "metrics"}


def section(results, title):
    return results.markdown.partition(f"## {title}")[2].partition("\n## ")[0].replace("\\", "")


def test_auc_ranks_by_default_and_gives_way_where_folds_cannot_give_it():
    suite = without_metrics(learners=["naive_bayes", "majority"], validators=["kfold", "leave_one_out"])
    results = foldgap.run(suite, jobs=1, out="report")
    assert "ranked by roc_auc" in section(results, "Leaderboard: data under kfold")
    assert re.search(
        "ranked by balanced_accuracy.*roc_auc cannot rank", section(results, "Leaderboard: data under leave")
    )
    assert results.ranking["rank"].notna().all()


def test_a_metric_that_the_suite_chose_is_never_replaced():
    with pytest.raises(foldgap.FoldgapError, match="roc_auc ranks"):
        foldgap.check(noise_suite(metrics=["roc_auc", "accuracy"], validators=["leave_one_out"]))


def test_a_balanced_model_ranks_first_but_is_neither_recommended_nor_said_to_help():
    suite = noise_suite(
        noise_frame(rows=800, columns=3, positives=0.15, signal=1.2),
        learners=["logistic"],
        metrics=["balanced_accuracy"],
        validators=REPEATED,
        preprocessors={"plain": [], "balanced": ["undersample"]},
        leakage=False,
    )
    findings = section(foldgap.run(suite, jobs=1, out="report"), "Findings")
    assert re.search(
        r"best model on data is logistic with balanced.*but its risks are too high.*observed 15\.0%", findings
    )
    assert "No model is recommended" in findings
    assert re.search(
        r"not shown to do more than a shifted.*better in 1 \(1 clearly\) and worse in none of 1 comparison", findings
    )
    assert Path("report/ranking.csv").read_text().splitlines() == [
        "dataset,preprocessor,learner,validator,rank,against_best,against_baseline,recommended",
        "data,balanced,logistic,kfold,1,best,better,false",
        "data,plain,logistic,kfold,2,worse,better,false",
        "data,none,majority,kfold,3,worse,,false",
    ]


@needs_shared
def test_init_and_run_recommend_sound_risks_on_the_seer_extract():
    cli("init", SHARED / "data/seer/seer-breast-cancer-teng2019.csv", "--target", "Status", "--positive", "Dead")
    suite = Path("suite.toml")
    suite.write_text(f"leakage = false\n{suite.read_text()}")  # Only to save time: it changes no honest score.
    results, cell = foldgap.run(suite, out=False), ["preprocessor", "learner"]
    chosen = results.predictions.merge(results.ranking.query("recommended")[cell], on=cell)
    assert chosen["score"].mean() == pytest.approx(0.153, abs=0.02)


def test_f1_on_noise_is_no_skill():
    suite = noise_suite(noise_frame(), learners=["knn"], metrics=["f1"], validators=REPEATED)
    findings = section(foldgap.run(suite | {"preprocessors": {"smote": ["smote"]}}, jobs=1), "Findings")
    assert "does not clearly beat guessing" in findings
    assert "It beats" not in findings


def test_sensitivity_is_recall():
    scores = foldgap.run(noise_suite(metrics=["sensitivity", "recall"]), jobs=1).scores.groupby("metric")["value"]
    assert scores.get_group("sensitivity").tolist() == scores.get_group("recall").tolist()


def test_each_board_counts_its_own_rows():
    frame = noise_frame(rows=200, signal=1)
    frame.assign(seen=pd.date_range("2020-01-01", periods=200)).to_csv("train.csv", index=False)
    noise_frame(rows=80, positives=0.5, seed=1).assign(seen="2021-01-01").to_csv("test.csv", index=False)
    dataset = {"use": "file", "label": "data", "path": "train.csv", "test": "test.csv", "target": "outcome"}
    validators = ["external", {"use": "kfold", "folds": 5}, {"use": "by_time", "folds": 1}]
    results = foldgap.run(noise_suite(datasets=[dataset | {"time": "seen"}], validators=validators), jobs=1, out="out")
    late = (frame["outcome"][100:] == "yes").sum()
    expected = [
        "The training set had 200 rows (60 positive), and 80 rows (40 positive) were tested.",
        "Each training set had 160 rows (48 positive), and 200 rows (60 positive) were tested.",
        f"had 100 rows ({60 - late} positive), and 100 rows ({late} positive) were tested. "
        "The tested period is 2020-04-10 to 2020-07-18.",
    ]
    for text in (results.markdown, Path("out/leaderboard.tex").read_text()):
        assert all(sentence in text for sentence in expected)
        assert "280 rows" not in text


def test_versions_of_a_dataset_count_once_and_the_baseline_is_no_method():
    datasets = ["wpbc", {"use": "wpbc", "label": "timed", "time": True}, "wbc", "ljubljana"]
    results = foldgap.run(noise_suite(datasets=datasets, learners=["naive_bayes", "lda"]), jobs=1)
    across = section(results, "Across datasets")
    assert "over wpbc, wbc and ljubljana" in across
    assert "versions of a dataset that counts: timed" in across
    assert "majority" not in across


def test_a_cleaned_copy_is_a_version_and_a_tie_is_shared():
    frames = [noise_frame(rows=60, signal=1.5, seed=seed) for seed in range(3)]
    frames.append(frames[0].drop(columns="x7")[5:])
    datasets = [{"use": "file", "label": f"d{at}", "path": each, "target": "outcome"} for at, each in enumerate(frames)]
    learners = ["lda", {"use": "lda", "label": "twin"}]
    results = foldgap.run(noise_suite(datasets=datasets, learners=learners), jobs=1)
    assert re.search("Over 3 datasets.*1.50, for lda and twin", section(results, "Findings"))


def test_other_data_from_one_component_are_other_datasets():
    plugin = write(
        "drawn.py",
        '''
        import numpy as np

        import foldgap


        @foldgap.dataset
        def drawn(*, number: int = 0):
            """Noise."""
            random = np.random.default_rng(number)
            return foldgap.Table.of(random.normal(size=(60, 3)), random.permutation(60) % 2)
        ''',
    )
    suite = noise_suite(datasets=[{"use": "drawn", "sweep": {"number": [1, 2, 3]}}], learners=["naive_bayes", "lda"])
    assert "Over 3 datasets" in foldgap.run(suite, jobs=1, plugins=[plugin]).markdown


def test_a_test_can_be_redone_from_the_methods_text():
    """By the paragraph's recipe, from the predictions, with scikit-learn and scipy."""
    from scipy import stats
    from sklearn.metrics import roc_auc_score

    tuner = {"use": "tuned", "learner": {"use": "knn", "sweep": {"n_neighbors": [1, 9]}}}
    validators = [{"use": "kfold", "folds": 5, "repeats": 4}]
    results = foldgap.run(noise_suite(learners=[tuner], metrics=["roc_auc"], validators=validators), jobs=1)
    methods = section(results, "Methods")
    assert re.search(r"tuned split each training set again, by kfold\(folds = 5.*by roc_auc", methods)
    assert "the variance over the J fits, times 1/J + test rows / training rows (19 degrees of freedom)" in methods
    assert "max-T" in methods
    widening = float(re.search(r"intervals, that variance was multiplied by ([\d.]*\d)", methods)[1])
    base, slope, most = map(float, re.search(r"smaller of (\S+) \+ (\S+) k s and (\S+) \(1 - s\)", methods).groups())

    fits = results.predictions.query("learner == 'tuned'").groupby(["repeat", "fold"])
    aucs = np.array([roc_auc_score(fit["actual"] == "yes", fit["score"]) for _, fit in fits]).reshape(4, 5)
    variance = aucs.var(ddof=1) * (1 / 20 + 1 / 4)
    share = aucs.mean(axis=1).var(ddof=1) / variance
    row, t = results.analysis.boards[0].best, stats.t.ppf(0.975, 19)
    implied = ((aucs.mean() - row.scores["roc_auc"].low) / t) ** 2 / variance
    factor = max(1, min(base + slope * 5 * share, most * (1 - share)), implied)
    assert row.against_baseline.widening == pytest.approx(factor)
    p, plain_p = (2 * stats.t.sf((aucs.mean() - 0.5) / (variance * each) ** 0.5, 19) for each in (factor, 1))
    assert (row.against_baseline.adjusted_p, row.against_baseline.plain_p) == pytest.approx((p, plain_p), rel=1e-6)
    assert "Nadeau-Bengio p" in results.markdown

    rows = aucs.mean() * (1 - aucs.mean()) / (variance * widening)
    centre = (aucs.mean() * rows + t**2 / 2) / (rows + t**2)
    half = t * (centre * (1 - centre) / (rows + t**2)) ** 0.5
    assert (row.scores["roc_auc"].low, row.scores["roc_auc"].high) == pytest.approx((centre - half, centre + half))


@pytest.mark.parametrize("repeats", [1, 5])
def test_the_legend_of_a_gap_follows_its_method(repeats):
    validator = {"use": "kfold", "folds": 3, "repeats": repeats}
    suite = noise_suite(noise_frame(positives=0.3), preprocessors={"more": ["oversample"]}, validators=[validator])
    results = foldgap.run(suite)
    draws_patients = results.leakage["method"].str.contains("bootstrap").any()
    assert draws_patients == (repeats == 1)
    assert ("not over new patients" in results.markdown) != draws_patients


def test_the_methods_name_only_what_ran():
    methods = section(foldgap.run(noise_suite(validators=["holdout"], learners=["naive_bayes", "lda"])), "Methods")
    assert "Nadeau" not in methods
    assert all(each in methods for each in ("multiplied by 1.08", "multiplied by 1.2", "stretched by 4%", "Agresti"))
