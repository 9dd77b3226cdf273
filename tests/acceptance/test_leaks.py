"""Data with nothing to learn: honest scores must sit at chance, and leaks must be called."""

import numpy as np
import pytest

import foldgap
from support import noise_frame, noise_suite

FOREST = {"use": "random_forest", "n_estimators": 20}


def test_noise_scores_at_chance_after_the_split_and_is_inflated_before_it():
    frames = [noise_frame(rows=300, columns=20, positives=0.15, seed=seed) for seed in range(10)]
    suite = noise_suite(
        datasets=[
            {"use": "file", "label": str(at), "path": each, "target": "outcome"} for at, each in enumerate(frames)
        ],
        preprocessors={
            "smote": ["smote"],
            "oversample": ["oversample"],
            "select": [{"use": "select", "method": "f_test", "k": 3}],
        },
        learners=[FOREST, "logistic"],
        validators=[{"use": "kfold", "folds": 5}],
        metrics=["roc_auc"],
        controls=0,
    )
    results = foldgap.run(suite)
    honest = results.scores.query("arm == 'post_split'").groupby(["preprocessor", "learner"])["value"].mean()
    assert honest.tolist() == pytest.approx([0.5] * 7, abs=0.05)
    verdicts = results.leakage.query("preprocessor == 'smote' and learner == 'random_forest'")["verdict"]
    assert verdicts.tolist() == ["inflated"] * 10


def near_copies(patients, seed):
    """Five rows for each patient, whose label is random."""
    random = np.random.default_rng([seed, 1])
    frame = noise_frame(rows=patients, columns=5, positives=0.5, seed=seed).assign(patient=random.permutation(patients))
    frame = frame.loc[frame.index.repeat(5)].reset_index(drop=True)
    frame.iloc[:, :5] += random.normal(scale=0.01, size=(len(frame), 5))
    return frame.assign(site=random.integers(3, size=len(frame)), day=random.permutation(len(frame)))


def test_near_copies_of_patients_score_at_chance_with_id_under_every_validator():
    frame = near_copies(300, seed=0)
    # Some of each patient's visits are at other sites, later, or in the external file.
    is_external = np.random.default_rng(1).random(len(frame)) < 0.15
    frame["site"] = np.where(frame.index % 5 == 0, frame["site"], frame["patient"] % 3)
    frame["day"] = frame["patient"] + frame.index % 5
    dataset = {"use": "file", "path": frame[~is_external], "test": frame[is_external], "target": "outcome"}
    dataset |= {"site": "site", "time": "day", "accept": ["shared_ids"]}
    nearest = {"use": "knn", "n_neighbors": 1}
    many = [{"use": name, "repeats": 5} for name in ("holdout", "bootstrap")]
    validators = ["kfold", "weka_kfold", "leave_one_out", "by_site", "by_time", "external", *many]
    suite = noise_suite(datasets=[{**dataset, "id": "patient"}], learners=[nearest], validators=validators)
    scores = foldgap.run(suite).scores.query("learner == 'knn'")
    assert scores["value"].tolist() == pytest.approx([0.5] * 8, abs=0.1)
    careless = {**dataset, "drop": ["patient"], "accept": ["repeated_ids", "dropped_ids"]}
    leaky = foldgap.run({**suite, "datasets": [careless], "validators": ["kfold"]}).scores.query("learner == 'knn'")
    assert leaky["value"].item() > 0.95


def test_near_copies_score_at_chance_inside_tuned():
    tuned = {"use": "tuned", "learner": {"use": "knn", "sweep": {"n_neighbors": [1, 3]}}, "metric": "accuracy"}
    suite = noise_suite(near_copies(200, seed=2).drop(columns=["site", "day"]), learners=[tuned])
    suite["datasets"][0]["id"] = "patient"
    outcomes = foldgap.run(suite).analysis.predictions
    inner = [each["inner_score"] for predictions in outcomes.values() for each in predictions.details]
    assert inner == pytest.approx([0.5] * 3, abs=0.12)


def test_unique_ids_give_the_same_leakage_as_no_ids():
    frame = noise_frame().assign(patient=[f"P{at}" for at in np.random.default_rng(0).permutation(200)])
    found = []
    for role in ({"id": "patient"}, {"drop": ["patient"]}):
        suite = noise_suite(frame, learners=["cart"], preprocessors={"o": ["oversample"], "s": ["smote"]})
        suite["datasets"][0] |= role
        found.append(foldgap.run(suite, fresh=True).leakage)
    assert found[0].equals(found[1])
    assert "inflated" in found[0]["verdict"].tolist()


def test_noise_does_not_beat_a_majority_class_that_pooling_has_pushed_to_zero():
    results = foldgap.run(noise_suite(noise_frame(rows=80), validators=["leave_one_out"], metrics=["roc_auc_pooled"]))
    assert results.scores.query("learner == 'majority'")["value"].item() == 0
    assert "does not clearly beat guessing" in results.markdown
    assert "It beats" not in results.markdown
