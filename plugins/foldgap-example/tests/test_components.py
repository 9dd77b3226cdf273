from pathlib import Path

import foldgap_example
import numpy as np
import pytest

import foldgap
from foldgap.testing import check_component


@pytest.mark.parametrize("component", foldgap_example.foldgap_components(), ids=lambda component: component.name)
def test_conforms(component):
    check_component(component)


def test_npv_is_the_share_of_cleared_rows_that_are_negative():
    npv = foldgap_example.example_npv()
    assert npv(np.array([0, 0, 0, 1, 1]), np.array([0, 0, 1, 0, 1])) == pytest.approx(2 / 3)


def test_a_constant_column_is_found():
    table = foldgap.Table.of([[1, 7], [2, 7]], [0, 1])
    assert [finding.columns for finding in foldgap_example.example_constant(foldgap.Dataset(table))] == [("x2",)]


def test_the_suite_comes_near_the_best_possible_accuracy_and_reports_its_range(tmp_path, monkeypatch):
    suite = Path(__file__).resolve().parent.parent / "suite.toml"
    monkeypatch.chdir(tmp_path)
    results = foldgap.run(suite, out=False)
    assert not results.failures
    accuracy = results.scores.query("learner == 'example_centroid' and metric == 'accuracy'")["value"]
    assert accuracy.max() == pytest.approx(0.977, abs=0.03)
    assert results.markdown.count("The best model scored from 0.9") == 2
