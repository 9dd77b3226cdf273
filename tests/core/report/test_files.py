"""The files that a run writes."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

from foldgap import Results
from foldgap.report.folder import REPORT_FILES
from foldgap.report.outputs import write_report
from support import ROOT


def written(analysis, name="out", *, figures=False, predictions=False):
    write_report(analysis, Path(name), figures=figures, predictions=predictions)
    return {path.name: path.read_text(encoding="utf-8") for path in Path(name).iterdir() if path.name[0] != "."}


def read(name):
    return pd.read_csv(Path("out", name), dtype={"actual": str})


def test_a_plainer_rerun_removes_figures_and_predictions(basker):
    full = written(basker, figures=True, predictions=True)
    figures = {name for name in full if name.endswith(".svg")}
    assert figures >= {"scores-1.svg", "scores-2.svg", "sweep-2.svg", "leakage-2.svg", "curves-2.svg"}
    assert set(re.findall(r"\]\((\S+\.svg)\)", full["leaderboard.md"])) == figures
    assert full["report.html"].count("<img") == len(figures)
    plain = written(basker)
    assert set(plain) == {*REPORT_FILES, "claims.csv"}
    assert ".svg" not in plain["leaderboard.md"]


def test_a_refit_in_another_folder_writes_the_same_bytes(awkward, awkward_run):
    assert written(awkward, "a", figures=True, predictions=True) == written(
        awkward_run(), "b", figures=True, predictions=True
    )


def test_no_file_names_a_folder_or_a_patient_or_lets_a_label_loose(awkward, tmp_path_factory):
    files = written(awkward, figures=True)
    assert all(re.fullmatch(r"[a-z]+(-\d+)?\.[a-z]+", name) for name in files)
    for name, text in files.items():
        assert str(tmp_path_factory.getbasetemp()) not in text, name
        assert "secret-" not in text, name
        if name.endswith((".md", ".html", ".svg", ".tex")):
            assert "<b>" not in text and "<script>alert" not in text, name
        if name.endswith(".csv"):
            assert not any(field.startswith("=") for row in csv.reader(text.splitlines()) for field in row)
    labels = [each.text for each in ElementTree.fromstring(files["scores-1.svg"]).findall(".//{*}text")]
    assert "[red]$x$ with <b>" in labels


def test_scores_are_in_full_precision_and_failures_are_empty_with_a_reason(awkward):
    written(awkward)
    scores = read("scores.csv")
    assert ",".join(scores.columns) == "dataset,preprocessor,learner,validator,arm,metric,value,low,high,note"
    expected = [score.value for each in awkward.scores.values() for score in each.values()]
    with Path("out/scores.csv").open(encoding="utf-8") as file:
        assert [float(row["value"]) if row["value"] else None for row in csv.DictReader(file)] == expected
    broken = scores[scores["learner"] == "broken"]
    assert broken["value"].isna().all() and broken["note"].str.contains("model|here", regex=False).all()


def test_leakage_and_claims_hold_the_verdicts(basker):
    written(basker)
    leakage = read("leakage.csv")
    opening = "dataset,preprocessor,learner,validator,metric,pre_split,post_split,gap,low,high,verdict,"
    assert ",".join(leakage.columns).startswith(opening)
    np.testing.assert_allclose(leakage["gap"], leakage["pre_split"] - leakage["post_split"])
    worst = leakage.query("metric == 'accuracy' and learner == 'j48' and preprocessor == 'passes(times=7)'").iloc[0]
    assert (worst["verdict"], worst["test_rows"], worst["synthetic"]) == ("inflated", 278, 0)
    claim = read("claims.csv").iloc[1]
    assert (claim["replayed_first"], claim["honest_first"]) == pytest.approx((273 / 278, 161 / 278))
    assert "inflated" in claim["flags"].split()


def test_scores_can_be_recomputed_from_the_predictions(basker):
    written(basker, predictions=True)
    cell = "dataset == 'cleaned' and preprocessor == 'passes(times=7)' and learner == 'j48' and arm == 'post_split'"
    rows, scores = read("predictions.csv").query(cell), read("scores.csv").query(cell).set_index("metric")["value"]
    assert accuracy_score(rows["actual"], rows["predicted"]) == pytest.approx(scores["accuracy"])
    folds = [fold for _, fold in rows.groupby(["repeat", "fold"])]
    aucs = [roc_auc_score(fold["actual"] == "recurrence-events", fold["score"]) for fold in folds]
    assert np.mean(aucs) == pytest.approx(scores["roc_auc"])


def test_predictions_count_rows_as_the_file_does_and_leave_synthetic_ones_empty(awkward):
    text = written(awkward, predictions=True)["predictions.csv"]
    assert text.startswith("dataset,preprocessor,learner,validator,arm,repeat,fold,row,actual,predicted,score\n")
    rows = [row for row in csv.DictReader(text.splitlines()) if row["learner"] == "[red]$x$"]
    # The file's first row has no label.
    assert {row["row"] for row in rows if row["arm"] == "post_split"} == {str(number) for number in range(1, 90)}
    assert {row["actual"] for row in rows if row["arm"] == "pre_split" and not row["row"]} == {"'=1+1"}
    assert {row["actual"] for row in rows} == {"007", "'=1+1"}


def test_several_classes_get_a_column_each_in_the_file_and_the_frame(crowded):
    written(crowded, predictions=True)
    from_file = read("predictions.csv")
    pd.testing.assert_frame_equal(
        from_file, Results(crowded, None, 0, 0).predictions.astype({"row": float}), check_dtype=False
    )
    per_class = from_file.set_index("dataset")[["score_a", "score_b", "score_c"]]
    assert per_class.loc["set 0"].isna().all(axis=None)
    np.testing.assert_array_equal(per_class.loc["set 4"].max(axis=1), from_file.query("dataset == 'set 4'")["score"])


def test_the_manifest_identifies_the_run_without_holding_its_data(awkward, crowded):
    manifest = json.loads(written(awkward)["manifest.json"])
    dataset = manifest["datasets"]["../a|b"]
    assert (dataset["sha256"], dataset["rows_read"]) == (awkward.plan.datasets[0].data.table.digest, 90)
    assert manifest["suite"]["datasets"][0]["path"] == "clinic.csv"
    assert manifest["versions"]["numpy"] == np.__version__
    assert json.loads(written(crowded)["manifest.json"])["suite"]["datasets"][0]["path"] == "a DataFrame"


def test_figures_are_bounded_and_include_the_critical_difference_diagram(crowded):
    figures = [name for name in written(crowded, figures=True) if name.endswith(".svg")]
    assert len(figures) == 12
    assert "ranks-1.svg" in figures


def test_tables_without_rows_keep_their_headers(basker):
    empty = replace(basker, boards=(), scores={}, predictions={}, replays=())
    for name in ("scores", "ranking", "leakage", "claims", "predictions"):
        without, full = (getattr(Results(each, None, 0, 0), name) for each in (empty, basker))
        assert (len(without), list(without)) == (0, list(full))


def test_writing_imports_nothing_heavy_until_a_figure_is_wanted():
    script = "import sys, foldgap.report.outputs, foldgap.report.terminal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "pandas", "sklearn", "scipy.stats"} & set(loaded)


def test_latex_has_every_row_and_metric(basker):
    latex = written(basker)["leaderboard.tex"]
    assert latex.count(r"\begin{table}") == 2 * len(basker.boards)
    assert r"75.52\%" in latex and r"Learner & roc\_auc \\" in latex
    assert latex.count("majority (baseline)") == 4


def test_the_manual_names_every_file_column_and_key(basker):
    manual = (ROOT / "docs" / "outputs.md").read_text(encoding="utf-8")
    files = written(basker, predictions=True)
    columns = [column for name, text in files.items() if name.endswith(".csv") for column in text.split()[0].split(",")]
    names = [*files, *columns, *json.loads(files["manifest.json"])]
    assert [name for name in names if f"`{name}`" not in manual] == []
