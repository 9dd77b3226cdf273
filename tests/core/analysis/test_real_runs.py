"""The analysis of what the runner really stores, under every built-in validator."""

import numpy as np
import pytest

from foldgap.analysis.analyser import analyse
from foldgap.api.runner import execute_suite
from foldgap_builtin.sections.sampler_effects import judge_resampling
from support import noise_frame


@pytest.fixture(scope="module")
def boards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real_runs")
    frame = noise_frame(rows=100, columns=3, signal=1.5)
    frame = frame.assign(patient=np.arange(100) // 2, centre=list("aabb") * 25, day=np.arange(100) // 2 * 7 % 10)
    frame[:80].to_csv(folder / "ours.csv", index=False)
    frame[80:].to_csv(folder / "theirs.csv", index=False)
    dataset = {"use": "file", "path": str(folder / "ours.csv"), "test": str(folder / "theirs.csv"), "target": "outcome"}
    suite = {
        "metrics": ["balanced_accuracy", "roc_auc_pooled", "brier", {"use": "recall", "of": "no"}],
        "datasets": [dataset | {"id": "patient", "site": "centre", "time": "day"}],
        "preprocessors": {"plain": [], "balanced": ["oversample"]},
        "learners": ["naive_bayes"],
        "validators": [
            {"use": "kfold", "folds": 3, "repeats": 5},
            {"use": "holdout", "repeats": 3},
            {"use": "bootstrap", "repeats": 5},
            "leave_one_out",
            "by_site",
            {"use": "by_time", "folds": 2},
            "external",
        ],
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        analysis = analyse(execute_suite(suite, jobs=1))
    assert not analysis.failures
    return {board.validator.label: board for board in analysis.boards}


def test_every_score_has_an_interval_and_every_row_a_test(boards):
    for board in boards.values():
        assert all(each.low <= each.value <= each.high for row in board.rows for each in row.scores.values())
        assert all(row.against_best for row in board.rows[1:])
        samplers = frozenset(row.cell.chain.key[-1] for row in board.rows if row.cell.chain.steps)
        assert len(judge_resampling(board, samplers)) == 1


def test_class_counts_leave_out_the_external_rows(boards):
    for name in ("kfold", "holdout", "bootstrap", "leave_one_out"):
        [leak] = boards[name].leaks
        assert sum(leak.counts_before) == 80
        assert leak.counts_after == pytest.approx([max(leak.counts_before)] * 2, rel=0.1)
        assert leak.contamination.copy > 0
        assert leak.gaps["brier"].pre_split_shuffled.value > 0


def test_an_external_test_set_has_no_gap(boards):
    [leak] = boards["external"].leaks
    assert leak.gaps["brier"].value is None
    assert "failed" not in leak.gaps["brier"].note
    assert "external rows" in boards["external"].notes[0]
