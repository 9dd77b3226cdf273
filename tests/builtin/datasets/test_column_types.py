"""What a column is taken to hold."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from foldgap import Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.cell_text import key, keys_of, number, tidy
from foldgap_builtin.datasets.files.collectors import TextColumn

NAN = np.nan


def assert_numbers(dataset, expected):
    assert dataset.table.columns[0].name == "x" and not dataset.table.columns[0].nominal
    np.testing.assert_array_equal(dataset.table.X[:, 0], expected)


@pytest.mark.parametrize("cells", [["1.5", "2.5", "3.5"] * 5, ["1", "2", "3"] * 5, list(map(str, range(2000)))])
@pytest.mark.parametrize("stray", ["pending", "<5", "12 mm", "inf", "1e999", "1_000", "2024-01-05"])
def test_a_stray_word_among_numbers_is_named(one_column, cells, stray):
    with pytest.raises(Problem) as caught:
        one_column([*cells, stray, "1"])
    assert f'clinic.csv, row {len(cells) + 2}, column "x": "{stray}" is not a number' in str(caught.value)
    for remedy in ({"missing": [stray]}, {"missing": {"X": stray}}, {"numeric": ["x"]}):
        assert_numbers(one_column([*cells, stray, "1"], **remedy), [*map(float, cells), NAN, 1])
    assert stray in one_column([*cells, stray], nominal=["x"]).table.columns[0].values


def test_measurements_with_many_words_are_still_not_categories(one_column):
    with pytest.raises(Problem, match=r'"<0\.5" is not a number \(nor are 19 more'):
        one_column(["0.7", "1.25", "3.5", "9.1"] + ["<0.5"] * 20)


def test_codes_with_letters_are_categories_and_the_report_says_so(one_column):
    dataset = one_column(["1", "2", "3", "4a", "4b"] * 4)
    assert dataset.table.columns[0].values == ("1", "2", "3", "4a", "4b")
    assert "mixes numbers and words" in dataset.remarks[0]


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        (["1,234", "12,5"], ";", [1.234, 12.5]),
        (["1,234", "0,125"], ",", [1.234, 0.125]),
        (["1,234", "12.5"], ",", [1234, 12.5]),
        (["1.234", "1.234.567"], ";", [1234, 1234567]),
        (["1.234", "12.345"], ",", [1.234, 12.345]),
        (["1.5", "2,5"], ";", [1.5, 2.5]),
        (["45%", "12.5 %"], ",", [45, 12.5]),
        (["$1,200.50", "$3"], ",", [1200.5, 3]),
        ([f"{size} mm" for size in range(20)], ",", range(20)),
    ],
)
def test_numbers_that_have_one_reading(one_column, cells, separator, expected):
    assert_numbers(one_column(cells, separator), expected)


@pytest.mark.parametrize(("cell", "separator"), [("1,234", ","), ("1,234", ";"), ("1.234", ";"), ("1.234", "\t")])
def test_a_number_with_two_readings_needs_decimal(one_column, cell, separator):
    with pytest.raises(Problem, match=f'row 3, column "x": "{cell}" can be read in two ways; write decimal'):
        one_column(["950", cell], separator)
    assert_numbers(one_column(["950", cell], separator, decimal=cell[1]), [950, 1.234])
    assert_numbers(one_column(["950", cell], separator, decimal=",."[cell[1] == ","]), [950, 1234])


def test_the_other_columns_settle_the_decimal_mark(clinic):
    rows = "".join(f"{1 + row}.250;{row},5;{('well', 'relapse')[row % 2]}\n" for row in range(100))
    assert clinic.load("x;y;outcome\n" + rows).table.X[2].tolist() == [3250, 2.5]


def test_hundreds_beside_three_decimals_outweigh_the_other_columns(clinic):
    assert '"1,250" can be read in two ways' in str(clinic.refusal("x;y;outcome\n950;1,5;well\n1,250;2;relapse\n"))


def test_a_missing_code_belongs_to_its_column(clinic):
    text = "a,b,outcome\n999,999,well\n999.0,1,relapse\n5,2,well\n"
    np.testing.assert_array_equal(clinic.load(text, missing={"a": [999]}).table.X, [[NAN, 999], [NAN, 1], [5, 2]])
    np.testing.assert_array_equal(clinic.load(text, missing=[999]).table.X, [[NAN, NAN], [NAN, 1], [5, 2]])


def test_none_and_na_are_categories_but_a_question_mark_is_missing(one_column):
    table = one_column(["None", "NA", "mild", "?", ""]).table
    assert table.columns[0].values == ("mild", "NA", "None")
    np.testing.assert_array_equal(table.X[:, 0], [2, 1, 0, NAN, NAN])


def test_numbers_as_categories_sort_by_value_and_keep_their_spelling(one_column):
    assert one_column(["10", "9", "9.0", "9", "1.10", "1.1"], nominal=["x"]).table.columns[0].values == (
        "1.1",
        "1.10",
        "9",
        "10",
    )


def test_letter_case_can_be_made_to_matter(one_column):
    assert one_column(["Yes", "yes"], match_case=["x"]).table.columns[0].values == ("Yes", "yes")


def test_hostile_looking_text_stays_text(one_column):
    values = ["$x$", "<script>", "=1+1", "[red]", "a|b"]
    assert one_column(values * 3).table.columns[0].values == tuple(values)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-31", "2024-02-01"],
        ["31/01/2024", "01/02/2024"],
        ["1/31/24", "2/1/24"],
        ["31.01.2024", "1.2.2024"],
        ["31 Jan 2024", "1 Feb 2024"],
        ["January 31, 2024", "February 1, 2024"],
        ["2024-01-31T01:00:00+01:00", "2024-02-01 00:00"],
    ],
)
def test_dates_are_left_out_unless_kept_or_used_as_time(one_column, cells):
    assert one_column(cells).left_out == {"x": "dates"}
    assert_numbers(one_column([*cells, "NA"], keep=["x"]), [19753, 19754, NAN])
    assert one_column(cells, time="x").table.side["time"].tolist() == [19753, 19754]


def test_dates_with_two_readings_need_day_first(one_column):
    cells = ["01/02/2024", "02/01/2024"]
    with pytest.raises(Problem, match=r'row 2, column "x": "01/02/2024".*day_first = true'):
        one_column(cells, time="x")
    assert one_column(cells, time="x", day_first=True).table.side["time"].tolist() == [19754, 19724]
    assert one_column(cells, time="x", day_first=False).table.side["time"].tolist() == [19724, 19754]


@pytest.mark.parametrize("wrong", ["01/13/2024", "31/02/2024", "soon"])
def test_a_stray_among_dates_is_named(one_column, wrong):
    with pytest.raises(Problem, match=f'row 4, column "x": "{wrong}" is not a date'):
        one_column(["30/01/2024", "31/01/2024", wrong], time="x")


def test_free_text_is_left_out_unless_kept(one_column):
    cells = [f"seen in ward {row} and sent home" for row in range(12)] + ["nothing"] * 30
    assert one_column(cells).left_out == {"x": "free text"}
    assert len(one_column(cells, keep=["x"]).table.columns[0].values) == 13


@pytest.mark.parametrize(
    "cells",
    [
        [f"MB-{row:04}" for row in range(50)],
        [f"A{row}" if row % 3 else str(row) for row in range(90)],
        ["10-14", "5-9", "0-4"] * 3,
        ["Moderately differentiated; Grade II", "Well differentiated; Grade I"] * 5,
    ],
)
def test_ids_ranges_and_long_labels_are_categories(one_column, cells):
    assert set(one_column(cells).table.columns[0].values) == set(cells)


def test_too_many_categories_are_refused(one_column, monkeypatch):
    monkeypatch.setattr(limits, "CATEGORIES", 3)
    with pytest.raises(Problem, match="4 categories, and the limit is 3"):
        one_column(list("abcd") * 30)


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(["{!r}", "{:,.3f}", "{:.17e}"]))
def test_a_number_has_one_value_under_either_convention(value, form):
    text = form.format(value)
    assert number(text, ".") == number(text.translate(str.maketrans(".,", ",.")), ",") == float(text.replace(",", ""))


@given(st.lists(st.floats(-1e15, 1e15).map(repr), min_size=30, max_size=60, unique=True), st.sampled_from(".,"))
def test_numbers_converted_in_bulk_equal_those_converted_singly(texts, mark):
    column = TextColumn(marks=".,")
    column.add([text.replace(".", mark) for text in [*texts, "0.5", "", "NA"]])
    np.testing.assert_array_equal(column.finish().numbers, [*map(float, texts), 0.5, NAN, NAN])


@given(st.lists(st.text("aB1 0.'éÉ-", max_size=5).map(tidy)))
def test_the_short_cut_gives_the_same_keys(texts):
    assert keys_of(texts) == list(map(key, texts))
