"""Files in real runs."""

import pandas as pd
import pytest

import foldgap


def suite(**dataset):
    return {
        "datasets": [{"use": "file", "label": "clinic", **dataset}],
        "learners": ["naive_bayes", "j48"],
        "validators": [{"use": "kfold", "folds": 3}],
    }


def test_messy_files_give_the_scores_of_the_clean_one(clinic):
    def scores(path):
        written = suite(
            path=path if isinstance(path, pd.DataFrame) else str(path), target="outcome", positive="relapse"
        )
        foldgap.run(written, out=clinic.folder / "out", jobs=1, fresh=True, figures=False)
        return (clinic.folder / "out" / "scores.csv").read_text()

    header, *rows = clinic.mapped(
        size=lambda cell: cell.replace(".", ",") or "#N/A", outcome=str.upper, grade=str.title
    )
    messy = [["Our cohort"], [], [f"{name.upper()} " for name in header], ["years", "mm", *[""] * 4], *rows, ["Total"]]
    frame = pd.read_csv(clinic.save(clinic.text()), keep_default_na=False, na_values=[""])
    frame.to_excel(clinic.folder / "clinic.xlsx", index=False)
    expected = scores(clinic.folder / "clinic.csv")
    assert "j48" in expected
    assert scores(clinic.save(clinic.text(messy, ";").replace("\n", ";\r\n").encode("cp1252"), "messy.csv")) == expected
    assert scores(clinic.folder / "clinic.xlsx") == expected
    assert scores(frame) == expected


def test_a_mistyped_key_of_survival_is_refused_with_its_place(clinic):
    written = suite(path=str(clinic.save(clinic.text())), survival={"months": "age", "horizn": 50, "rule": "delen"})
    with pytest.raises(foldgap.FoldgapError, match=r'datasets\[0\]\.survival.*did you mean "horizon"'):
        foldgap.check(written)
