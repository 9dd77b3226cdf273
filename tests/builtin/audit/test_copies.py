"""Copies are one patient; natural repeats are not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

import foldgap
from foldgap import Dataset, Table
from foldgap_builtin.datasets import breast_cancer
from support import SHARED, audited, needs_shared, noise_frame, noise_suite, opened

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def patients(table):
    return audited(Dataset(table))[0].table.groups


def same_partition(one, other):
    return np.array_equal(pd.factorize(one)[0], pd.factorize(other)[0])


@settings(max_examples=40)
@given(st.integers(0, 1000), st.sampled_from([1, 10, 100, 600]), st.sampled_from([0, 0.1]))
def test_copies_of_measurements_are_one_patient_whatever_their_labels(seed, copies, gaps):
    random = np.random.default_rng(seed)
    X = np.where(random.random((200, 12)) < gaps, np.nan, random.normal(size=(200, 12)).round(2))
    source = random.permutation(np.r_[np.arange(200), random.integers(200, size=copies)])
    assert same_partition(patients(Table.of(X[source], random.integers(2, size=len(source)))), source)


def test_copies_in_whole_number_columns_score_as_if_an_id_named_them():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers([40, 25, 12, 6, 3], size=(400, 5))).assign(
        outcome=random.integers(2, size=400)
    )
    frame = frame.iloc[np.r_[np.arange(400), random.integers(400, size=400)]]
    suite = noise_suite(frame, learners=[{"use": "knn", "n_neighbors": 1}], validators=[{"use": "kfold", "folds": 5}])

    def run(**more):
        results = foldgap.run(suite | {"datasets": [suite["datasets"][0] | more]}, figures=False)
        return results.scores.query("learner == 'knn'")["value"].item(), results.markdown.split("\n## ")[1]

    score, findings = run()
    by_patient = {"path": frame.rename_axis("patient").reset_index(), "id": "patient"}
    assert score == pytest.approx(run(**by_patient)[0], abs=0.02) and "of 800 rows are copies of another" in findings
    for overruled, sentence in (({"accept": ["copies"]}, "The suite accepts this"), ({"audit": False}, "audit off")):
        score, findings = run(**overruled)
        assert score > 0.75 and sentence in findings


def test_copies_join_the_patients_that_have_them():
    X = np.random.default_rng(0).normal(size=(60, 6))
    X[2], X[5] = X[1], X[3]
    groups = patients(Table.of(X, np.arange(60) % 2, groups=np.arange(60) // 2))
    assert same_partition(groups, np.maximum(np.arange(60) // 2, 2))


@pytest.mark.parametrize("role", ["site", "time"])
def test_a_tested_rows_copy_leaves_training_and_is_counted(role):
    frame = noise_frame(120).assign(place=np.arange(120) // 60)
    frame.iloc[60:67, :8] = frame.iloc[:7, :8].to_numpy()
    suite = noise_suite(frame, validators=[{"use": "by_time", "folds": 1} if role == "time" else "by_site"])
    suite["datasets"][0][role] = "place"
    markdown = foldgap.run(suite, figures=False).markdown
    assert "training set had 53 rows" in markdown and "left out of training: 7" in markdown


@settings(max_examples=60)
@given(st.integers(0, 1000), st.sampled_from([50, 500, 3000]), st.sampled_from([3, 6, 10]), st.booleans())
def test_natural_repeats_of_dependent_columns_stay_apart(seed, rows, columns, is_one_hot):
    random = np.random.default_rng(seed)
    X = np.digitize(random.normal(size=(rows, 1)) + random.normal(size=(rows, columns)), [0, 1.5])
    X = np.eye(3)[X].reshape(rows, -1) if is_one_hot else X
    assert len(np.unique(patients(Table.of(X, random.integers(2, size=rows))))) >= 0.995 * rows


@pytest.mark.parametrize("name", ["wbc", "ljubljana", "wpbc", "wdbc"])
def test_the_built_in_data_have_no_copies(name):
    table = getattr(breast_cancer, name)().table
    assert np.array_equal(patients(table), np.arange(len(table)))


@needs_shared
@pytest.mark.parametrize("name", ["wbc/breast-w.arff", "ljubljana/breast-cancer.arff"])
def test_nor_have_their_own_files(name):
    table = audited(opened(path=SHARED / "data" / name))[0].table
    assert len(np.unique(table.X[~np.isnan(table.X).any(axis=1)], axis=0)) < len(table) - 10
    assert np.array_equal(table.groups, np.arange(len(table)))


def test_the_row_of_everyone_without_a_symptom_is_no_copy():
    X = np.abs(np.random.default_rng(0).normal(size=(1000, 20)))
    X[::4] = 0
    assert len(np.unique(patients(Table.of(X, np.arange(1000) % 3 == 0)))) == 1000


def test_an_oversampled_file_that_is_accepted_still_keeps_its_copies_together():
    frame = noise_frame(200, positives=0.2)
    frame = pd.concat([frame, *[frame.query("outcome == 'yes'")] * 3])
    assert [each.kind for each in audited(opened(path=frame, target="outcome"))[1] if each.stops] == ["oversampled"]
    dataset, findings = audited(opened(path=frame, target="outcome", accept=["oversampled"]))
    assert dataset.table.groups.max() == 199 and not any(each.stops for each in findings)


@pytest.mark.parametrize(("copied", "expected"), [(0, []), (60, ["copies", "overlap"])])
def test_a_test_file_of_coarse_rows_is_judged_by_the_training_rows_own_repeats(copied, expected):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(5, size=(300, 5))).add_prefix("x").assign(outcome=random.integers(2, size=300))
    test = pd.concat([frame[:copied], frame[200 + copied :]])
    assert [each.kind for each in audited(opened(path=frame[:200], test=test, target="outcome"))[1]] == expected
