"""Workbooks, ARFF, Parquet and DataFrames."""

import datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from foldgap_builtin.components.file import file
from support import SHARED, needs_shared


@pytest.fixture
def frame(clinic):
    texts = pd.DataFrame(clinic.rows, columns=clinic.header)
    return texts.assign(**{name: [float(cell or "nan") for cell in texts[name]] for name in clinic.header[:3]})


def workbook(clinic, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(clinic.folder / "clinic.xlsx")
    return clinic.folder / "clinic.xlsx"


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_table_away_from_the_corner_of_a_later_sheet(clinic, frame, suffix):
    path = clinic.folder / f"clinic.{suffix}"
    with pd.ExcelWriter(path, engine={"xlsx": "openpyxl", "ods": "odf"}[suffix]) as writer:
        pd.DataFrame({"column": ["outcome"], "meaning": ["what happened"]}).to_excel(
            writer, sheet_name="Notes", index=False
        )
        frame.to_excel(writer, sheet_name="Data", index=False, startrow=2, startcol=1)
    for sheet in (None, "data", 2):
        clinic.assert_same(clinic.load(path, sheet=sheet))
    problem = clinic.refusal(path, sheet="Dta")
    assert problem.parameter == "sheet" and 'did you mean "Data"?' in str(problem)


def test_numbers_as_text_and_error_cells_in_a_workbook(clinic):
    rows = clinic.mapped(
        age=int, size=lambda cell: (float(cell) if "1" in cell else cell.replace(".", ",")) or "#DIV/0!"
    )
    dataset = clinic.load(workbook(clinic, Data=[["Our cohort"], [], *rows, ["Total", "=SUM(B4:B63)"]]))
    clinic.assert_same(dataset)
    assert dataset.dropped == {"a totals row": 1}


def test_a_message_gives_the_row_that_the_spreadsheet_shows(clinic):
    rows = clinic.mapped(age=int)
    rows[5][0] = "fifty"
    assert 'clinic.xlsx, row 8, column "age": "fifty"' in str(clinic.refusal(workbook(clinic, Data=[[], [], *rows])))


def test_two_sheets_with_the_target_need_a_choice_and_one_can_be_the_test_set(clinic):
    path = workbook(clinic, Ours=clinic.mapped()[:41], Theirs=[clinic.header, *clinic.rows[40:]])
    assert 'sheet = "Ours"' in str(clinic.refusal(path))
    dataset = clinic.load(path, sheet="Ours", test_sheet="Theirs")
    clinic.assert_same(dataset)
    assert dataset.table.side["external"].sum() == 20


def test_an_id_merged_over_a_patients_rows_belongs_to_each(clinic):
    path = workbook(
        clinic, Data=[["patient", "x", "outcome"], ["A", 1, "well"], [None, 2, "well"], ["B", 3, "relapse"]]
    )
    book = openpyxl.load_workbook(path)
    book.active.merge_cells("A2:A3")
    book.save(path)
    assert clinic.load(path, id="patient").table.groups.tolist() == [0, 0, 1]


def test_a_headerless_sheet(clinic):
    clinic.assert_same(clinic.load(workbook(clinic, Data=clinic.rows), columns=clinic.header))


def test_a_far_stray_cell_is_refused_before_the_sheet_is_unpacked(clinic):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "outcome", "x"
    book.save(clinic.folder / "vast.xlsx")
    assert "XFD1048576" in str(clinic.refusal(clinic.folder / "vast.xlsx"))


def test_a_dataframe_and_its_parquet_file(clinic, frame):
    frame = frame.astype({"grade": pd.CategoricalDtype(["très haut", "low", "high", "unused"]), "age": "Int64"})
    before = frame.copy()
    frame.to_parquet(clinic.folder / "clinic.parquet")
    clinic.assert_same(clinic.load(frame))
    clinic.assert_same(clinic.load(clinic.folder / "clinic.parquet"))
    pd.testing.assert_frame_equal(frame, before)


def test_the_types_of_a_dataframe():
    frame = pd.DataFrame(
        {
            "stage": pd.Categorical(["b", "a", None, "b"], ["b", "a"], ordered=True),
            "code": pd.Categorical([10, 2, 2, 10]),
            "smoker": [True, False, None, True],
            "dose": [Decimal("1.5"), 2, "3", pd.NA],
            "stay": pd.to_timedelta([1, 2, None, 4], unit="D"),
            "seen": [datetime.date(2024, 1, day) for day in range(1, 5)],
            0: [1.0, 0.0, 0.0, 1.0],
        },
        index=pd.Index([2**60, 2**60 + 1, 2**60, 5], name="patient"),
    )
    dataset = file(path=frame, target="0", id="patient")
    assert [column.values for column in dataset.table.columns] == [
        ("b", "a"),
        ("2", "10"),
        ("False", "True"),
        None,
        None,
    ]
    expected = [[0, 1, 1, 1.5, 1], [1, 0, 0, 2, 2], [np.nan, 0, np.nan, 3, np.nan], [0, 1, 1, np.nan, 4]]
    np.testing.assert_array_equal(dataset.table.X, expected)
    assert dataset.left_out == {"patient": "the patient id", "seen": "dates"}
    assert dataset.table.groups.tolist() == [0, 1, 0, 2]
    assert dataset.table.classes == ("0", "1")


ARFF = """% a comment
@RELATION our cohort
@attribute\tscore\tinteger [1,10]
@attribute 'tumour size' REAL % in mm
@attribute grade{3, 1, 2, 'not known'}
@attribute seen date "yyyy-MM-dd"
@attribute outcome {relapse,well}
@DATA
1.7,2.5,1,2024-01-31,well

% another
?,-1e2,'not known',2024-02-01,relapse
{1 4, 3 2024-02-02}
"""


def test_arff_keeps_declared_orders_and_does_not_truncate_integers(clinic):
    dataset = clinic.load(clinic.save(ARFF, "a.arff"))
    np.testing.assert_array_equal(dataset.table.X, [[1.7, 2.5, 1], [np.nan, -100, 3], [0, 4, 0]])
    assert dataset.table.columns[2].values == ("3", "1", "2", "not known")
    assert (dataset.table.classes, dataset.table.positive) == (("relapse", "well"), 0)
    assert dataset.left_out == {"seen": "dates"}


@pytest.mark.parametrize("row", ["1,2,7,?,well", "1,50%,1,?,well", "1,2", "1,2,'5%,?,well", "1,2,5%d,?,well"])
def test_a_bad_arff_row_is_named(clinic, row):
    assert "a.arff, line 14" in str(clinic.refusal(clinic.save(ARFF + row, "a.arff")))


def test_a_long_malformed_list_of_arff_values_is_named(clinic):
    text = ARFF.replace("'not known'}", "a," * 60 + "not known}")
    assert "a.arff, line 5: the type of grade" in str(clinic.refusal(clinic.save(text, "a.arff")))


def test_a_csv_test_set_takes_the_categories_of_an_arff_file(clinic):
    test = clinic.save("Outcome,seen,grade,tumour size,score\nWELL,2024-03-01,2,1,1\n")
    table = clinic.load(clinic.save(ARFF, "a.arff"), test=test).table
    assert (table.X[-1].tolist(), table.y[-1]) == ([1, 1, 2], 1)


@needs_shared
@pytest.mark.parametrize(
    ("name", "parameters", "shape", "counts"),
    [
        ("wbc/breast-w.arff", {"target": "class", "positive": "malignant"}, (699, 9), [458, 241]),
        ("coimbra/dataR2.csv", {"target": "Classification", "positive": 2}, (116, 9), [52, 64]),
        ("extra/mammography.csv", {"target": "g", "positive": 1, "columns": list("abcdefg")}, (11183, 6), [10923, 260]),
        ("seer/seer-breast-cancer-teng2019.csv", {"target": "Status", "positive": "Dead"}, (4024, 14), [3408, 616]),
        ("survival/rotterdam.csv", {"target": "death"}, (2982, 15), [1710, 1272]),
    ],
)
def test_real_files_load_as_they_stand(name, parameters, shape, counts):
    table = file(path=SHARED / "data" / name, **parameters).table
    assert (table.X.shape, table.class_counts.tolist()) == (shape, counts)


@needs_shared
def test_metabric_has_the_numbers_that_pandas_reads():
    path = SHARED / "data/survival/brca_metabric_clinical_data.tsv"
    dataset = file(path=path, target="Overall Survival Status", positive="1:DECEASED")
    expected = pd.read_csv(path, sep="\t").dropna(subset=dataset.target)
    assert dataset.source_rows.tolist() == expected.index.tolist()
    np.testing.assert_allclose(dataset.table.X[:, ~dataset.table.nominal], expected.select_dtypes("number"), 1e-12)
