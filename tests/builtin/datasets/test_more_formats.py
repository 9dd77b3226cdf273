"""Packed files, R's tables, the files of statistical packages, and ARFF as Weka and KEEL write it."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from foldgap import Problem
from foldgap_builtin.components.file import file
from foldgap_builtin.datasets.files import limits, packages

NAN = np.nan


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file(clinic, suffix, library, monkeypatch):
    path = clinic.save(library.compress(clinic.text().encode("cp1252")), f"a.csv.{suffix}")
    clinic.assert_same(clinic.load(path))
    monkeypatch.setattr(limits, "BYTES", path.stat().st_size + 1)
    assert "partly unpacked" in str(clinic.refusal(path))
    monkeypatch.undo()
    assert f"a.csv.{suffix} cannot be" in str(clinic.refusal(clinic.save(path.read_bytes()[:-20], path.name)))


def test_a_zip_of_one_file(clinic):
    with zipfile.ZipFile(path := clinic.folder / "a.zip", "w") as archive:
        archive.writestr("data/a.csv", clinic.text())
        archive.writestr("__MACOSX/._a.csv", "")
    clinic.assert_same(clinic.load(path))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("b.csv", "")
    assert "holds 2 files" in str(clinic.refusal(path))


def test_text_saved_as_xls(clinic):
    clinic.assert_same(clinic.load(clinic.save(clinic.text(separator="\t"), "export.xls")))


@pytest.mark.parametrize(("separator", "quoting"), [(" ", 1), ("\t", 0), (",", 1)])
def test_rs_row_names(clinic, separator, quoting):
    rows = [clinic.header, *([str(at), *row] for at, row in enumerate(clinic.rows, 1))]
    dataset = clinic.load(clinic.text(rows, separator, quoting=quoting))
    clinic.assert_same(dataset)
    assert list(dataset.left_out) == ["column 1"]


def test_unquoted_decimal_commas_are_no_row_names(clinic):
    assert "row 2: it has 4 cells" in str(clinic.refusal("no,size,outcome\n1,2,5,well\n2,3,5,relapse\n"))


STUDY = pd.DataFrame({"age": [40.0, 999, 90, 62], "grade": [3.0, 1, 9, 2], "outcome": [2.0, 1, 2, 1]})
LABELS = {
    "age": {90: "90 or older"},
    "grade": {1: "low", 2: "middle", 3: "high", 9: "not stated"},
    "outcome": {1: "well", 2: "relapse"},
}


@pytest.mark.parametrize("suffix", ["sav", "zsav", "dta"])
def test_value_labels_and_missing_codes(clinic, suffix):
    path = clinic.folder / f"study.{suffix}"
    if suffix == "dta":
        frame = STUDY.astype(object).replace({999: "a", 9: "b"})
        pyreadstat.write_dta(
            frame, path, variable_value_labels=LABELS, missing_user_values={"age": ["a"], "grade": ["b"]}
        )
    else:
        ranges = {"age": [999], "grade": [9]}
        pyreadstat.write_sav(
            STUDY, path, variable_value_labels=LABELS, missing_ranges=ranges, compress=suffix == "zsav"
        )
    table = clinic.load(path).table
    np.testing.assert_array_equal(table.X, [[40, 2], [NAN, 0], [90, NAN], [62, 1]])
    assert [column.values for column in table.columns] == [None, ("low", "middle", "high")]
    assert (table.y == table.positive).tolist() == [True, False, True, False]
    np.testing.assert_array_equal(clinic.load(path, numeric=["grade"]).table.X[:, 1], [3, 1, NAN, 2])


@pytest.mark.parametrize(("suffix", "write"), [("xpt", pyreadstat.write_xport), ("por", pyreadstat.write_por)])
def test_transport_files(clinic, suffix, write):
    write(STUDY, path := clinic.folder / f"study.{suffix}")
    assert clinic.load(path, positive=2).table.X.tolist() == STUDY.iloc[:, :2].to_numpy().tolist()


def test_the_extra_is_named_where_it_is_absent(clinic, monkeypatch):
    monkeypatch.setattr(packages, "find_spec", lambda name: None)
    assert 'pip install "foldgap[stats]"' in str(clinic.refusal(clinic.save(b"", "a.sas7bdat")))


HEAD = "@relation r\n@attribute a real\n@attribute b {'x y',z,}\n@attribute outcome {well,relapse}\n@data\n"


def test_rows_that_weka_reads(clinic):
    rows = "1,z,well,\n2\t'x y'\trelapse\n\t?, z,,well % it's checked\n{0 4, 2 relapse} % sparse\n"
    table = clinic.load(clinic.save(HEAD + rows, "a.arff")).table
    np.testing.assert_array_equal(np.c_[table.X, table.y], [[1, 1, 0], [2, 0, 1], [NAN, 1, 0], [4, 0, 1]])


@pytest.mark.parametrize(
    ("pattern", "cells", "days"),
    [
        ('"ddMMyyyy"', ["01022015", "02012015"], [16467, 16437]),
        ("MM/dd/yy", ["01/02/68", "02/01/69"], [-730, -334]),
        ("\"yyyy-MM-dd'T'HH:mm\"", ["1970-01-02T12:00", "1970-01-01T06:00"], [1.5, 0.25]),
        ("'d MMM yyyy h a'", ["'1 Feb 1970 6 PM'", "'3 Jan 1970 6 AM'"], [31.75, 2.25]),
    ],
)
def test_dates_in_their_declared_format(clinic, pattern, cells, days):
    head = HEAD.replace("{'x y',z,}", f"date {pattern}")
    path = clinic.save(f"{head}1,{cells[0]},well\n2,{cells[1]},relapse\n", "a.arff")
    assert clinic.load(path, time="b").table.side["time"].tolist() == days
    assert clinic.load(path).left_out == {"b": "dates"}
    path = clinic.save(f"{head}1,{cells[0]},well\n2,soon,relapse\n", "a.arff")
    assert 'row 7, column "b": "soon" cannot be read in its declared format' in str(clinic.refusal(path))


def test_keel_declares_its_inputs_and_output(clinic):
    text = (
        "@relation r\n@attribute no integer[1,2]\n@attribute Class {positive, negative}\n@attribute a real [0.0, 9.5]\n"
        "@inputs a\n@outputs Class\n@data\n1, negative, <null>\n2, positive, 9.5\n"
    )
    dataset = file(path=clinic.save(text, "a.dat"))
    np.testing.assert_array_equal(dataset.table.X, [[NAN], [9.5]])
    assert (dataset.target, dataset.table.y.tolist(), dataset.table.positive) == ("Class", [1, 0], 0)
    assert list(dataset.left_out) == ["no"]


def test_only_a_declared_target_may_be_left_out_and_its_positive_class_is_then_told(clinic):
    dataset = file(path=clinic.save(HEAD + "1,z,well\n2,z,relapse\n", "a.arff"))
    assert dataset.table.classes[dataset.table.positive] == "relapse" and '"relapse"' in dataset.notes[0]
    with pytest.raises(Problem, match="name the column to predict"):
        file(path=clinic.save(clinic.text()))
