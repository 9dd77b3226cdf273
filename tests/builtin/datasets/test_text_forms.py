"""The ways in which people and programs save one table as text."""

import csv

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from foldgap import Problem
from foldgap_builtin.datasets.files import delimited, limits


def european(cell):
    return cell.replace(".", ",")


def grouped(mark):
    return lambda cell: f"{int(cell):,}".replace(",", mark)


FORMS = {
    "clean": lambda c: c.text(),
    "semicolons": lambda c: c.text(separator=";"),
    "tabs": lambda c: c.text(separator="\t"),
    "bars": lambda c: c.text(separator="|"),
    "all quoted": lambda c: c.text(quoting=csv.QUOTE_ALL),
    "space after separator": lambda c: c.text(separator=";").replace(";", "; "),
    "decimal commas": lambda c: c.text(c.mapped(size=european), ";"),
    "quoted decimal commas": lambda c: c.text(c.mapped(size=european)),
    "thousands commas": lambda c: c.text(c.mapped(platelets=grouped(","))),
    "thousands points": lambda c: c.text(c.mapped(size=european, platelets=grouped(".")), ";"),
    "thousands spaces": lambda c: c.text(c.mapped(size=european, platelets=grouped("\u202f")), ";"),
    "thousands apostrophes": lambda c: c.text(c.mapped(platelets=grouped("'")), ";"),
    "typographic minus": lambda c: c.text().replace("-", "\u2212"),
    "exponents": lambda c: c.text(c.mapped(age=lambda cell: f"{int(cell):.3E}")),
    "utf-8 with a BOM": lambda c: c.text().encode("utf-8-sig"),
    "utf-16": lambda c: c.text(separator="\t").encode("utf-16"),
    "utf-16 big-endian": lambda c: ("\ufeff" + c.text()).encode("utf-16-be"),
    "cp1252": lambda c: c.text().encode("cp1252"),
    "separate accents": lambda c: c.text().replace("è", "e\u0300", 4),
    "crlf": lambda c: c.text().replace("\n", "\r\n"),
    "cr": lambda c: c.text().replace("\n", "\r"),
    "no final line end": lambda c: c.text().rstrip(),
    "sep line": lambda c: "sep=;\n" + c.text(separator=";"),
    "title": lambda c: "The outcome of our cohort, 2024\n\n" + c.text(separator=";"),
    "title that is the target": lambda c: "Outcome,,,,,\n" + c.text(),
    "export details": lambda c: "exported,2024-01-31\npredict,outcome\n\n" + c.text(),
    "group names above": lambda c: "Patient,,,Tumour,,Outcome\n" + c.text(),
    "merged header cells": lambda c: c.text(
        [["age", "labs", "", *c.header[3:]], ["", *c.header[1:3], "", "", ""], *c.rows]
    ),
    "empty rows": lambda c: c.text([c.header, [], *c.rows[:5], [""] * 6, ["  "], *c.rows[5:], [], [""] * 6]),
    "trailing separator": lambda c: c.text().replace("\n", ",\n"),
    "trailing separator on some rows": lambda c: c.text().replace("well\n", "well,\n"),
    "unnamed index": lambda c: c.text([["", *c.header], *([place, *row] for place, row in enumerate(c.rows))]),
    "header in capitals and spaces": lambda c: c.text([[f" {name.upper()} " for name in c.header], *c.rows]),
    "labels in several spellings": lambda c: c.text().replace("relapse", " Relapse ", 3).replace("well", "WELL.", 2),
    "categories in another case": lambda c: c.text().replace("low", "LOW").replace("high", "High ", 2),
    **{
        f"{sign} in numbers": lambda c, sign=sign: c.text(c.mapped(size=lambda cell: cell or sign))
        for sign in ("?", "n/a", "NaN", "None", "-", "#N/A", "#DIV/0!")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_as_the_clean_file(clinic, form):
    dataset = clinic.load(FORMS[form](clinic))
    clinic.assert_same(dataset)
    assert not dataset.dropped
    assert [column.name.lower() for column in dataset.table.columns] == clinic.header[:5]


@pytest.mark.parametrize(
    ("place", "row", "reason"),
    [
        (0, ["years", "mm", "10^9/l", "", "", ""], "a units row"),
        (0, ["(years)", "(mm)", "1", "(grade)", "-", "yes/no"], "a units row"),
        (60, ["Total", "301.5", "", "", "", ""], "a totals row"),
        (60, ["3301", "301.5", "99", "", "", "Total"], "a totals row"),
        (60, ["Source: our registry"], "a footnote"),
        (30, ["age", "size", "platelets", "grade", "therapy", "outcome"], "a repeated header"),
        (30, ["50", "1.5", "1000", "other", "None", ""], "no label"),
        (30, ["50", "pending", "1000", "low", "None", "?"], "no label"),
        (30, ["50", "1.5", "1000", "low", "None", "NA"], "no label"),
    ],
)
def test_rows_that_are_no_patient_are_left_out_and_counted(clinic, place, row, reason):
    dataset = clinic.load([clinic.header, *clinic.rows[:place], row, *clinic.rows[place:]])
    clinic.assert_same(dataset)
    assert dataset.dropped == {reason: 1}
    assert dataset.source_rows.tolist() == [each for each in range(61) if each != place]


@pytest.mark.parametrize("totals", ["Total,21,3", "21,21,3", "Total,21,1", "Mean,3.5,0.5"])
def test_a_totals_row_under_numeric_labels_is_no_class(clinic, totals):
    rows = "".join(f"{row},{row},{row % 2}\n" for row in range(1, 7))
    dataset = clinic.load(f"a,b,outcome\n{rows}{totals}\n", positive=1)
    assert dataset.dropped == {"a totals row": 1}
    assert dataset.table.classes == ("0", "1")


def test_a_total_mastectomy_in_the_last_row_is_a_patient(clinic):
    dataset = clinic.load("surgery,age,outcome\n" + "partial,50,0\npartial,61,1\n" * 3 + "total,55,1\n", positive=1)
    assert len(dataset.table) == 7


def test_a_label_may_equal_the_name_of_the_target(clinic):
    dataset = clinic.load(",site,relapse\n" + "a,left,relapse\nb,right,well\n" * 3, target="relapse")
    assert dataset.table.y.tolist() == [1, 0] * 3


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_headerless_file(clinic, separator):
    text = clinic.text(clinic.mapped(size=european)[1:], separator)
    clinic.assert_same(clinic.load(text, columns=clinic.header))
    assert "columns = [...]" in str(clinic.refusal(text))
    problem = clinic.refusal(text, columns=clinic.header[1:])
    assert problem.parameter == "columns"
    assert "5 names are given" in str(problem) and "6 cells" in str(problem)


def test_a_faulty_first_row_of_a_headerless_file_is_no_title(clinic):
    assert "row 1: it has 7 cells" in str(clinic.refusal("1," + clinic.text(clinic.rows), columns=clinic.header))


def test_columns_aligned_with_spaces(clinic):
    dataset = clinic.load(" 1.5   20 well\n12.25   3 relapse \n", columns=["a", "b", "outcome"])
    assert dataset.table.X.tolist() == [[1.5, 20], [12.25, 3]]


def test_given_names_skip_a_header_that_repeats_them(clinic):
    clinic.assert_same(clinic.load(columns=clinic.header))


def test_an_unusual_separator_can_be_named(clinic):
    clinic.assert_same(clinic.load(clinic.text(separator="~"), separator="~"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "Größe", "€ 5 à côté", "naïve", "Río", "À"])
def test_accents_survive_in_a_tiny_file(clinic, encoding, word):
    dataset = clinic.load(f"x,outcome\n{word},well\n{word},relapse\n".encode(encoding))
    assert dataset.table.columns[0].values == (word,)


def test_one_accent_at_the_end_of_a_large_file_decides_the_encoding(clinic):
    padding = "x" * 100_000
    text = "x,y,outcome\n" + f"a,{padding},well\n" * 110 + "é,b,relapse\n"
    assert clinic.load(text.encode("cp1252")).table.columns[0].values == ("a", "é")


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "cp1252"])
def test_a_note_names_the_encoding(clinic, encoding):
    assert clinic.load(clinic.text().encode(encoding)).notes[-1] == f'The file "clinic.csv" was read as {encoding}.'


@pytest.mark.parametrize(("encoding", "line_end"), [("cp1252", "\r"), ("mac_roman", "\r"), ("cp850", "\n")])
def test_text_that_would_be_garbled_stops_until_its_encoding_is_named(clinic, encoding, line_end):
    data = line_end.join(["x,outcome", "Zürich,well", "Zürich,relapse"]).encode(encoding)
    assert clinic.refusal(data).parameter == "encoding"
    dataset = clinic.load(data, encoding=encoding)
    assert dataset.table.columns[0].values == ("Zürich",)
    assert encoding in dataset.notes[-1]


def test_another_encoding_can_be_named(clinic):
    word = "грудь"
    data = f"x,outcome\n{word},well\n{word},relapse\n".encode("cp1251")
    assert clinic.load(data, encoding="cp1251").table.columns[0].values == (word,)
    assert clinic.refusal(data, encoding="utf-8").parameter == "encoding"
    assert clinic.refusal(data, encoding="klingon").parameter == "encoding"


def test_a_row_with_too_many_cells_is_named(clinic):
    text = clinic.text() + "50,1,5,1000,low,None,well\n"
    assert "clinic.csv, row 62: it has 7 cells, but the header has 6" in str(clinic.refusal(text))


def test_a_labelled_row_with_too_few_cells_needs_pad(clinic):
    text = "outcome,a,b\nwell,1,2\nrelapse,3\n"
    assert "row 3" in str(clinic.refusal(text)) and "pad = true" in str(clinic.refusal(text))
    assert str(clinic.load(text, pad=True).table.X.tolist()) == "[[1.0, 2.0], [3.0, nan]]"


@pytest.mark.parametrize("closing", ["", '2,b",well\n'])
def test_an_open_quote_does_not_swallow_rows(clinic, closing):
    text = 'n,x,outcome\n1,a,well\n2,"a,relapse\n' + "3,a,well\n4,b,relapse\n" * 3 + closing
    assert "row 3: a quote" in str(clinic.refusal(text))


def test_a_cell_may_span_lines(clinic):
    dataset = clinic.load('x,outcome\n"one\ntwo\nthree",well\n"one\ntwo\nthree",relapse\n')
    assert dataset.table.columns[0].values == ("one two three",)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\n \n", "is empty"),
        ("a.csv", b"x,outcome\n", "has no data rows"),
        ("a.csv", b"x,outcome\n1,\n2,?\n", "no label: 2"),
        ("a.csv", b"outcome\nwell\nrelapse\n", "no column that can be a feature"),
        ("a.csv", bytes(range(256)), "not text"),
        pytest.param("a.csv", b"x" * 200_000, "holds no table", id="one endless cell"),
        pytest.param("a.csv", b'x,outcome\n"1,a\n' + b"1,a\n" * 50_000, "row 2: a cell has over", id="endless quote"),
        ("a.csv.gz", b"\x1f\x8b", "unpack it first"),
        ("a.sav", b"$FL2", "cannot be read"),
        ("a.rds", b"X", "save it as CSV"),
        ("a.7z", b"7z", "unpack it first"),
        ("a.xls", b"<html><table>", "holds HTML or XML"),
        ("a.xlsx", b"\xd0\xcf\x11\xe0", "cannot be read as a workbook"),
        ("a.ods", b"PK\x03\x04", "cannot be read as a workbook"),
        ("a.parquet", b"PAR1", "cannot be read as Parquet"),
        ("a.arff", b"x,outcome\n", "no @data line"),
    ],
)
def test_unreadable_files_get_a_message(clinic, name, content, message):
    assert message in str(clinic.refusal(clinic.save(content, name)))


@pytest.mark.parametrize("limit", ["BYTES", "ROWS", "COLUMNS", "CELLS"])
def test_limits_are_enforced(clinic, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    assert f"{limit.lower()}, and the limit is 5" in str(clinic.refusal())


STRAYS = ["", "NA", "true", "null", "1e3", " 2", "1,5", "007", "[1]", "1],[2", "x", "9007199254740993"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 1000), st.sampled_from(",\t;"), st.sampled_from([0, 3, 7]), st.sampled_from([None, *STRAYS]))
def test_plain_lines_read_as_quoted_ones_do(clinic, monkeypatch, seed, separator, place, stray):
    monkeypatch.setattr(delimited, "_BATCH_ROWS", 40)
    random = np.random.default_rng(seed)
    rows = [[*map(str, row)] for row in random.normal(size=(150, 7)).round(2)]
    if stray is not None:
        rows[random.integers(150)][random.integers(7)] = stray
    for at, row in enumerate(rows):
        row.insert(place, ("well", "relapse")[at % 2])
    header = [*"abcdefg"[:place], "outcome", *"abcdefg"[place:]]

    def read(quoting):
        try:
            table = clinic.load(clinic.text([header, *rows], separator, quoting=quoting)).table
        except Problem as problem:
            return str(problem)
        return table.X.tobytes(), table.y.tolist(), table.classes

    assert read(csv.QUOTE_MINIMAL) == read(csv.QUOTE_ALL)
