import tomllib
from pathlib import Path

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE

import foldgap
from foldgap.api.first_suite import init_suite
from support import SHARED, needs_shared, noise_frame

SUITE = Path("suite.toml")


def started(frame, target="outcome", **options):
    frame.to_csv("clinic.csv", index=False)
    return init_suite(Path("clinic.csv"), target=target, **options)


def checked():
    foldgap.check(SUITE)
    return tomllib.loads(SUITE.read_text(encoding="utf-8"))


METABRIC_LATER = {
    "Overall Survival (Months)",
    "Relapse Free Status (Months)",
    "Relapse Free Status",
    "Patient's Vital Status",
}
COHORTS = [
    ("seer/seer-breast-cancer-teng2019.csv", "Status", "Dead", None, {"Survival Months"}),
    ("survival/rotterdam.csv", "death", None, "pid", {"rownames", "dtime", "rtime", "recur"}),
    (
        "survival/brca_metabric_clinical_data.tsv",
        "Overall Survival Status",
        "1:DECEASED",
        "Patient ID",
        {"Sample ID", *METABRIC_LATER},
    ),
    ("coimbra/dataR2.csv", "Classification", "2", None, set()),
]


@needs_shared
@pytest.mark.parametrize(("name", "target", "positive", "id_column", "dropped"), COHORTS)
def test_real_cohorts_as_they_stand(name, target, positive, id_column, dropped):
    init_suite(SHARED / "data" / name, target=target)
    (dataset,) = checked()["datasets"]
    assert (dataset.get("positive"), dataset.get("id"), set(dataset.get("drop", ()))) == (positive, id_column, dropped)


def test_init_then_run_scores_a_sorted_file_of_noise_at_chance():
    frame = noise_frame(60, 3, positives=0.5).sort_values("outcome").assign(row=range(60))
    started(frame)
    suite = checked()
    assert suite["datasets"][0]["drop"] == ["row"]
    scores = foldgap.run({**suite, "learners": ["j48"]}, jobs=1, figures=False).scores
    assert scores[scores["metric"] == "balanced_accuracy"]["value"].max() < 0.7


@pytest.mark.parametrize(
    ("positives", "chains"),
    [
        (50, ["plain"]),
        (20, ["plain", "smote", "undersample"]),
        (7, ["plain", "oversample", "undersample"]),
        (2, ["plain", "oversample", "undersample"]),
    ],
)
def test_the_grid_fits_the_rarest_class(positives, chains):
    started(noise_frame(100, positives=positives / 100))
    assert list(checked()["preprocessors"]) == chains


def test_folds_are_counted_in_patients():
    patient = np.arange(100) // 5
    started(noise_frame(100).assign(patient=patient, outcome=(patient % 7 == 0) * 1))
    suite = checked()
    assert (suite["datasets"][0]["id"], suite["validators"][0]["folds"]) == ("patient", 3)


def test_a_class_of_one_row_is_left_out_and_said_so():
    frame = noise_frame()
    frame.loc[0, "outcome"] = "unsure"
    lines = started(frame)
    assert checked()["datasets"][0]["missing"] == {"outcome": ["unsure"]}
    assert any("unsure" in line for line in lines)


def test_two_classes_need_two_rows_each():
    with pytest.raises(foldgap.FoldgapError, match=r'at least two patients.*"yes"'):
        started(noise_frame(100, positives=0.01))


@pytest.mark.parametrize(
    ("common", "rare", "chosen"),
    [
        ("malignant", "benign", "malignant"),
        ("relapse", "no relapse", "relapse"),
        (4, 2, "4"),
        ("left", "right", "right"),
    ],
)
def test_a_positive_class_is_chosen_and_explained(common, rare, chosen):
    frame = noise_frame()
    started(frame.assign(outcome=frame["outcome"].map({"no": common, "yes": rare})))
    assert checked()["datasets"][0]["positive"] == chosen
    assert "# Chosen because" in SUITE.read_text()


def test_a_mistyped_positive_is_not_replaced_by_a_guess():
    with pytest.raises(foldgap.FoldgapError, match='did you mean "yes"'):
        started(noise_frame(), positive="yess")
    assert not Path("suite.toml").exists()


def test_oversampling_is_left_for_the_user_to_accept():
    frame = noise_frame()
    features, labels = SMOTE(random_state=0).fit_resample(frame.drop(columns="outcome"), frame["outcome"])
    lines = started(features.assign(outcome=labels))
    assert any(line.startswith("The run will stop") for line in lines)
    with pytest.raises(foldgap.FoldgapError, match="oversampled"):
        foldgap.check(SUITE)
    SUITE.write_text(SUITE.read_text().replace("# accept", "accept"))
    assert checked()["datasets"][0]["accept"] == ["oversampled"]


@pytest.mark.parametrize("text", ['a"b\\n', "x\nseed = 5", "[red]$x$|<script>", "=1+1 # é", "a\x1b[31m\x7f"])
def test_users_text_stays_text(text):
    frame = noise_frame()
    frame = frame.assign(**{text: range(200)}, outcome=frame["outcome"].map({"no": "plain", "yes": text}))
    lines = started(frame.rename(columns={"outcome": f"{text}!"}), f"{text}!")
    suite = checked()
    assert suite["seed"] == 0
    assert [name.split() for name in suite["datasets"][0]["drop"]] == [text.split()]
    assert suite["datasets"][0]["positive"].split() == text.split()
    assert all(line.isprintable() for line in lines)


def test_the_path_is_written_from_the_suites_folder():
    Path("suites").mkdir()
    started(noise_frame(), out=Path("suites/one.toml"))
    assert foldgap.check("suites/one.toml").plan.datasets
    assert 'path = "../clinic.csv"' in Path("suites/one.toml").read_text()


def test_reading_options_are_passed_on():
    noise_frame(columns=2).to_csv("bare.data", header=False, index=False)
    init_suite(Path("bare.data"), target="c", columns=["a", "b", "c"], missing=["-9"], encoding="latin-1")
    (dataset,) = checked()["datasets"]
    assert (dataset["columns"], dataset["missing"], dataset["encoding"]) == (["a", "b", "c"], ["-9"], "latin-1")


def test_it_never_overwrites():
    Path("suite.toml").write_text("mine")
    with pytest.raises(foldgap.FoldgapError, match="never overwrites"):
        started(noise_frame())
    assert Path("suite.toml").read_text() == "mine"


def test_a_missing_folder_and_a_file_of_only_leaks_are_explained():
    with pytest.raises(foldgap.FoldgapError, match="cannot be written"):
        started(noise_frame(), out=Path("absent/suite.toml"))
    with pytest.raises(foldgap.FoldgapError, match="no feature is left"):
        started(noise_frame()[["outcome"]].assign(row=range(200)))
