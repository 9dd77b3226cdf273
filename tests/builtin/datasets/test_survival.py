"""Targets derived from follow-up."""

import pandas as pd
import pytest

from foldgap import Problem
from foldgap_builtin.components.file import file
from support import SHARED, needs_shared

COHORT = pd.DataFrame(
    [
        (60, "Alive", None),
        (59.9, "Alive", None),
        (59.9, "Dead", "Breast"),
        (10, "Dead", "Heart"),
        (10, "Dead", None),
        (60, "Dead", "Breast"),
        (None, "Alive", None),
        (80, None, None),
        (0, "dead", "breast"),
    ],
    columns=["months", "status", "cause"],
).assign(age=range(9))
ZAND = {"months": "Months", "status": "status", "dead": "Dead", "cause": "cause", "of": "Breast"}


def classes_by_row(dataset):
    return {int(row): dataset.table.classes[y] for row, y in zip(dataset.source_rows, dataset.table.y, strict=True)}


def test_zands_rule_counts_every_dropped_row_by_reason():
    dataset = file(path=COHORT, survival=ZAND)
    assert classes_by_row(dataset) == {0: "survived", 2: "not survived", 8: "not survived"}
    assert dataset.table.classes[dataset.table.positive] == "not survived"
    assert dataset.dropped == {
        "no survival time": 1,
        "vital status unknown": 1,
        "alive, but followed for under 60 months": 1,
        "died after 60 months or more": 1,
        "cause of death unknown": 1,
        "died of another cause": 1,
    }


@pytest.mark.parametrize("rule", ["zand", "delen"])
def test_source_columns_are_never_features(rule):
    assert [column.name for column in file(path=COHORT, survival=ZAND | {"rule": rule}).table.columns] == ["age"]
    with pytest.raises(Problem, match="named by both keep and survival"):
        file(path=COHORT, survival=ZAND | {"rule": rule}, keep=["months"])


def test_delens_rule_looks_at_the_months_alone():
    dataset = file(path=COHORT, survival=ZAND | {"rule": "delen"})
    assert dataset.table.y.tolist() == [0, 1, 1, 1, 1, 0, 0, 1]
    assert dataset.dropped == {"no survival time": 1}


@pytest.mark.parametrize(
    ("times", "settings"),
    [([23.9, 24], {"horizon": 24}), ([1825, 1826], {"unit": "days"}), ([4.99, 5], {"unit": "years"})],
)
def test_horizon_and_unit(times, settings):
    frame = pd.DataFrame({"time": times, "died": [1, 0], "age": [1, 2]})
    assert file(path=frame, survival={"months": "time", "status": "died", "dead": 1} | settings).table.y.tolist() == [
        1,
        0,
    ]


@pytest.mark.parametrize(
    ("survival", "message"),
    [
        (ZAND | {"dead": "Ded"}, 'no value "Ded"; did you mean "Dead"'),
        (ZAND | {"of": ["Breast", "Brest"]}, 'no value "Brest"'),
        (ZAND | {"months": "monts"}, 'did you mean "months"'),
        (ZAND | {"alive": "dead"}, "both dead and alive"),
        (ZAND | {"unit": "days"}, "check unit and horizon"),
        ({"months": "months", "status": "status"}, "dead = "),
        ({"months": "months", "status": "status", "dead": "Dead", "cause": "cause"}, "go together"),
        ({"months": "months", "status": "age", "dead": 2}, "give both dead and alive"),
        ({}, "months = "),
    ],
)
def test_mistakes_are_refused(survival, message):
    with pytest.raises(Problem, match=message):
        file(path=COHORT, survival=survival)


def test_a_negative_time_is_refused_until_it_is_called_missing():
    frame = COHORT.fillna({"months": -1})
    with pytest.raises(Problem, match=r'row 7, column "months": "-1" is not a survival time'):
        file(path=frame, survival=ZAND)
    assert file(path=frame, survival=ZAND, missing={"months": -1}).dropped["no survival time"] == 1


@needs_shared
def test_zands_rule_on_metabric():
    survival = {
        "months": "Overall Survival (Months)",
        "status": "Overall Survival Status",
        "dead": "1:DECEASED",
        "cause": "Patient's Vital Status",
        "of": "Died of Disease",
    }
    dataset = file(path=SHARED / "data/survival/brca_metabric_clinical_data.tsv", survival=survival)
    assert (dataset.table.class_counts.tolist(), sum(dataset.dropped.values())) == ([773, 337], 1399)


@needs_shared
def test_zands_rule_on_the_seer_extract():
    survival = {"months": "Survival Months", "status": "Status", "dead": "Dead"}
    dataset = file(path=SHARED / "data/seer/seer-breast-cancer-teng2019.csv", survival=survival)
    assert (dataset.table.class_counts.tolist(), sum(dataset.dropped.values())) == ([2654, 449], 921)
