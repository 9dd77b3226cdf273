"""Columns that can be read in more than one way: each gets its right reading, or a message."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from foldgap import Problem
from foldgap_builtin.components.file import file
from support import suggested

NAN = np.nan


@pytest.mark.parametrize(
    "cells",
    [
        ["AA"] * 90 + ["Aa"] * 2 + ["aa"],
        ["AaBb", "AABb", "aabb"] * 5,
        ["CcDee", "ccDEe"] * 5,
        ["AB", "Ab", "O"] * 5,
        ["A", "a"] * 5,
        ["0042", "042", "7"] * 5,
    ],
)
def test_codes_that_differ_in_case_or_zeros_stay_apart(one_column, cells):
    dataset = one_column(cells, nominal=["x"])
    values = dataset.table.columns[0].values
    assert [values[int(code)] for code in dataset.table.X[:, 0]] == cells
    assert "apart" in dataset.remarks[0]
    blanked = one_column(cells, nominal=["x"], missing=[cells[0]]).table.X[:, 0]
    assert np.isnan(blanked).tolist() == [cell == cells[0] for cell in cells]
    assert (
        len(one_column(cells, nominal=["x"], recode={"x": {cells[-1]: cells[0]}}).table.columns[0].values)
        == len(values) - 1
    )


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        (["Yes"] * 20 + ["yes"] * 2 + ["No"] * 9 + ["NO"] * 8, '"NO" as "No" (8 cells), "yes" as "Yes" (2 cells)'),
        (["M", "M", "m", "F", "F", "f"] * 4, '"f" as "F" (4 cells), "m" as "M" (4 cells)'),
        (["AB"] * 50 + ["ab", "O"], '"ab" as "AB" (1 cell)'),
        (["1", "1", "1.0", "2"] * 4, '"1.0" as "1" (4 cells)'),
    ],
)
def test_slips_and_words_merge_and_each_is_told(one_column, cells, told):
    dataset = one_column(cells, nominal=["x"])
    assert len(dataset.table.columns[0].values) == 2 and told in dataset.remarks[0]


def test_classes_that_differ_in_case_stay_apart():
    assert file(path=pd.DataFrame({"x": range(18), "y": ["Ab", "AB", "O"] * 6}), target="y").table.classes == (
        "Ab",
        "AB",
        "O",
    )


def test_a_test_file_may_have_its_own_habit_of_case(clinic):
    test = clinic.save("x,outcome\n" + "ny,well\nca,relapse\n" * 5, "test.csv")
    assert clinic.load("x,outcome\n" + "NY,well\nCA,relapse\n" * 9, test=test).table.value_counts == (2,)


def test_ids_with_decimals_are_texts(one_column):
    assert one_column([f"1.{visit}" for visit in range(1, 101)], id="x").table.groups.max() == 99


def test_recode_swaps_at_once_and_refuses_what_is_not_there(one_column):
    assert one_column([1, 2, 2], recode={"x": {"1": 2, "2": 1}}).table.X[:, 0].tolist() == [2, 1, 1]
    with pytest.raises(Problem, match='no value "pso"; did you mean "pos"'):
        one_column(["pos", "neg"], recode={"x": {"pso": "positive"}})


@pytest.mark.parametrize("decimal", [None, "."])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("8.31", "8,436", 8.436), ("8310.5", "8,436", 8436), ("8310", "8.436", 8436), ("8.31", "8,5", 8.5)],
)
def test_each_file_settles_its_own_marks(clinic, first, second, expected, decimal):
    test = clinic.save(f"x;z;outcome\n{second};1,5;well\n", "test.csv")
    table = clinic.load(f"x,z,outcome\n{first},1.250,well\n{first},2.5,relapse\n", test=test, decimal=decimal).table
    assert table.X.tolist() == [[float(first), 1.25], [float(first), 2.5], [expected, 1.5]]


def test_a_thousands_comma_in_a_file_of_decimal_commas(clinic):
    text = "x;z;outcome\n1,250;1,5;well\n12,400;2,25;relapse\n"
    as_thousands, as_decimal = suggested(str(clinic.refusal(text)))
    assert clinic.load(text, **as_thousands).table.X.tolist() == [[1250, 1.5], [12400, 2.25]]
    assert clinic.load(text, **as_decimal).table.X.tolist() == [[1.25, 1.5], [12.4, 2.25]]


@pytest.mark.parametrize(
    "cells",
    [
        ["45%", "30%", "12%", "0.45"],
        [f"{size} mm" for size in range(10, 20)] + [f"1.{size} cm" for size in range(10)],
        [f"{size}mm" for size in range(10, 40)] + ["2cm"] * 9,
    ],
)
def test_two_units_in_one_column_stop(one_column, cells):
    with pytest.raises(Problem, match="is not in the unit of") as caught:
        one_column(cells)
    for line in suggested(str(caught.value)):
        assert one_column(cells, **line).table.columns[-1].name == "plain"


@pytest.mark.parametrize("rows", [4, 600])
def test_na_is_missing_in_text_where_the_file_writes_it_among_numbers(clinic, rows):
    text = "x,region,outcome\n" + "".join(
        f"{row}.5,{('NA', 'EU')[row % 2]},{('well', 'relapse')[row % 2]}\n" for row in range(rows)
    )
    assert not np.isnan(clinic.load(text).table.X).any()
    dataset = clinic.load(text.replace("\n1.5,", "\nNA,"))
    assert (
        np.isnan(dataset.table.X).sum(axis=0).tolist() == [1, rows / 2]
        and f"{rows // 2} cells of" in dataset.remarks[0]
    )
    assert clinic.load(text.replace("\n1.5,", "\nNA,"), recode={"region": {"NA": "America"}}).table.value_counts == (
        0,
        2,
    )


HISTOLOGY = ["Invasive ductal carcinoma", "Invasive lobular carcinoma"] * 40 + [
    f"Rare kind of tumour {at}" for at in "abcdef"
]


@pytest.mark.parametrize(
    "cells",
    [["1:20", "1:40", "1:80", "1:160"] * 3, ["1:20", "1:40"] * 3, ["0-2", "2019-03-05", "2019-06-08"] * 3, HISTOLOGY],
)
def test_titres_mangled_ranges_and_rare_diagnoses_are_categories(one_column, cells):
    assert set(one_column(cells).table.columns[0].values) == set(cells)


def test_a_few_dates_beside_a_word_are_still_dates(one_column):
    assert one_column(["2019-03-05", "2019-06-08", "2020-01-01", "alive"] * 3).left_out == {"x": "dates"}


@given(
    st.integers(1950, 2005), st.integers(1, 44), st.sampled_from(["%d/%m/%y", "%d%b%y", "%d.%m.%y %H:%M", "%b %d, %y"])
)
def test_two_digit_years_stay_in_order(first, years, form):
    dates = [datetime.datetime(year, 3, 15) for year in range(first, first + years + 1)]
    frame = pd.DataFrame({"seen": [each.strftime(form) for each in dates], "x": 1, "y": np.arange(len(dates)) % 2})
    days = file(path=frame, target="y", time="seen").table.side["time"]
    assert days.tolist() == [(each - datetime.datetime(1970, 1, 1)).days for each in dates]


@pytest.mark.parametrize("cells", [["13/01/20", "13/01/70"], [f"{15 + day % 5}-03-{day:02}" for day in range(1, 32)]])
def test_two_digit_years_that_nothing_settles_stop(one_column, cells):
    with pytest.raises(Problem, match="write it with four"):
        one_column(cells, time="x")


def test_features_in_other_rows_than_the_outcome_stop(clinic):
    rows = "".join(f"{at},{40 + at},,\n{at},,{at % 4},{('well', 'relapse')[at % 2]}\n" for at in range(20))
    text = "record,age,visits,outcome\n" + rows
    message = str(clinic.refusal(text, id="record"))
    assert '"age" almost only in rows without "outcome"' in message
    assert len(clinic.load(text, id="record", **suggested(message)[0]).table) == 20


def test_a_missing_code_in_single_precision_or_with_a_unit(clinic, one_column):
    pd.DataFrame({"x": np.float32([-99.9, 1.5]), "outcome": ["well", "relapse"]}).to_parquet(
        clinic.folder / "a.parquet"
    )
    np.testing.assert_array_equal(clinic.load(clinic.folder / "a.parquet", missing=[-99.9]).table.X[:, 0], [NAN, 1.5])
    np.testing.assert_array_equal(one_column(["999%", "5%"], missing={"*": [999]}).table.X[:, 0], [NAN, 5])
