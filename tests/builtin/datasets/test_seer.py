"""On made-up records in SEER's layouts: the real files need a signed agreement."""

import csv
import gzip

import numpy as np
import pytest

from foldgap import Problem
from foldgap_builtin.datasets.seer import seer

# By start position, counted from 1.
SURVIVOR = {
    **{1: "00000001", 19: "2", 20: "01", 25: "099", 39: "1995", 43: "C504", 53: "8500", 57: "3", 58: "2", 61: "099"},
    **{64: "10", 68: "0", 69: "09", 71: "90", 92: "4", 170: "50", 236: "1", 255: "00000", 265: "1", 272: "0"},
    **{301: "0060", 305: "1", 359: "01"},
}
DEATH = {1: "00000002", 25: "045", 255: "26000", 265: "4", 272: "1", 301: "0012"}


def fixed_width(folder, *changes, line_end="\r\n"):
    lines = []
    for change in changes:
        record = [" "] * 362
        for start, text in (SURVIVOR | change).items():
            record[start - 1 : start - 1 + len(text)] = text
        lines.append("".join(record) + line_end)
    (folder / "BREAST.TXT").write_bytes("".join(lines).encode())
    return folder / "BREAST.TXT"


def cells(dataset, name):
    place, column = next((place, column) for place, column in enumerate(dataset.table.columns) if column.name == name)
    values = dataset.table.X[:, place].tolist()
    return [None if np.isnan(each) else column.values[int(each)] if column.values else each for each in values]


def test_the_research_file_gives_the_fields_of_the_study(tmp_path):
    dataset = seer(path=fixed_width(tmp_path, {}, DEATH, DEATH | {265: "0"}))
    assert {column.name: cells(dataset, column.name)[0] for column in dataset.table.columns} == {
        **{"MAR_STAT": "2", "RACE1V": "01", "PRIMSITE": "C504", "HISTO3V": "8500", "BEHO3V": "3", "GRADE": "2"},
        **{"EOD10_EX": "10", "EOD10_ND": "0", "SS_SURG": "50", "HST_STGA": "1"},
        **{"AGE_DX": 99, "EOD10_SZ": 99, "EOD10_PN": 9, "EOD10_NE": 90},
    }
    assert (dataset.table.y.tolist(), dataset.table.groups.tolist()) == ([0, 1, 1], [0, 1, 1])


def test_cleaning_counts_each_reason(tmp_path):
    unknown = [{25: "999"}, {61: "999"}, {58: "9"}, {69: "98"}, {71: "95"}, {20: "99"}, {170: "  ", 159: "99"}]
    others = [{92: "3"}, {43: "C619"}, {301: "9999"}, {301: "0059"}, DEATH | {255: "50060"}]
    path = fixed_width(tmp_path, {}, DEATH, *unknown, *others, line_end="\r")
    assert seer(path=path).dropped == {
        "not a breast tumour": 1,
        "not diagnosed in 1988-2003 (EOD_CODE is not 4)": 1,
        "no survival time": 1,
        "alive, but followed for under 60 months": 1,
        "died of another cause": 1,
        "incomplete record": 7,
    }
    assert len(seer(path=path, clean=False).table) == 11
    assert seer(path=path, survival={"rule": "delen"}).table.class_counts.tolist() == [1, 3]
    assert cells(seer(path=path, unknown={"GRADE": []}), "GRADE") == ["2", "2", "9"]


def test_the_newer_surgery_field_fills_the_older(tmp_path):
    path = fixed_width(tmp_path, {}, DEATH | {170: "  ", 159: "50"}, {170: "  ", 159: "20"})
    assert cells(seer(path=path), "SS_SURG") == ["50", "SURGPRIF 50", "SURGPRIF 20"]
    assert cells(seer(path=path, surgery_codes={"50": 50}), "SS_SURG") == ["50", "50", "SURGPRIF 20"]


def test_fields_can_be_moved_added_and_given_other_roles(tmp_path):
    path = fixed_width(tmp_path, {200: "0377"}, DEATH | {200: "0412", 255: "     "})
    layout = {"AGE_DX": [200, 3], "RADIATION": [203, 1]}
    dataset = seer(path=path, layout=layout, time="YEAR_DX", survival={"cause": "VSRTSADX"}, drop=["GRADE"])
    assert (cells(dataset, "AGE_DX"), cells(dataset, "RADIATION")) == ([37, 41], ["7", "2"])
    assert dataset.table.side["time"].tolist() == [1995, 1995]
    assert {"CODPUB", "GRADE"} < set(dataset.left_out)


def test_messages_about_the_research_file(tmp_path):
    path = fixed_width(tmp_path, {}, DEATH | {61: "999"})
    with pytest.raises(Problem, match=r'drop = \["EOD10_SZ"\]'):
        seer(path=path)
    with pytest.raises(Problem, match='no value "2"'):
        seer(path=path, survival={"dead": 2})
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(Problem, match="row 2: the record has 136 characters"):
        seer(path=path)


NAMES = [
    "Patient ID",
    "Year of diagnosis",
    "Age recode with <1 year olds",
    "Grade",
    "CS tumor size (2004-2015)",
    "Regional nodes positive (1988+)",
    "Survival months",
    "Vital status recode (study cutoff used)",
    "COD to site recode",
    "SEER cause-specific death classification",
]
GRADE = "Well differentiated; Grade I"
LIVING = ["Alive", "Alive", "Alive or dead of other cause"]
DIED = ["Dead", "Breast", "Dead (attributable to this cancer dx)"]
CASES = [
    ["00000011", "2005", "50-54 years", GRADE, "099", "09", "0071", *LIVING],
    ["00000012", "2006", "85+ years", "Undifferentiated, anaplastic", "020", "00", "0012", *DIED],
    ["00000011", "2007", "50-54 years", GRADE, "015", "01", "0060", *LIVING],
    ["00000013", "1985", "50-54 years", GRADE, "015", "01", "0160", *LIVING],
    ["00000014", "2005", "50-54 years", GRADE, "015", "01", "Unknown", *DIED],
    ["00000015", "2005", "50-54 years", GRADE, "015", "01", "0003", "Dead", "Diseases of Heart", LIVING[2]],
    ["00000016", "2005", "50-54 years", "Unknown", "015", "01", "0080", *LIVING],
    ["00000017", "2005", "50-54 years", GRADE, "Blank(s)", "01", "0080", *LIVING],
    ["00000018", "2005", "50-54 years", GRADE, "999", "01", "0080", *LIVING],
    ["00000019", "2005", "50-54 years", GRADE, "015", "98", "0080", *LIVING],
]


def export(folder, cases=CASES, names=NAMES, *, delimiter="tab", header=True, values="labels", more=""):
    variables = "".join(f"Var{number}Name={name}\n" for number, name in enumerate(names, 1))
    (folder / "cases.dic").write_text(
        f"[Export Options]\nVariable format={values}\nField delimiter={delimiter}\nMissing character=period\n"
        f"Variable names included={str(header).lower()}\n\n[Variables]\n{variables}\n{more}"
    )
    with (folder / "cases.txt").open("w", newline="") as text:
        csv.writer(text, delimiter={"tab": "\t", "comma": ","}[delimiter]).writerows([names] * header + cases)
    return folder / "cases.txt"


@pytest.mark.parametrize(("delimiter", "header", "suffix"), [("tab", True, ".txt"), ("comma", False, ".dic")])
def test_an_export_with_labels(tmp_path, delimiter, header, suffix):
    dataset = seer(path=export(tmp_path, delimiter=delimiter, header=header).with_suffix(suffix))
    assert [column.name for column in dataset.table.columns] == NAMES[2:6]
    assert (cells(dataset, NAMES[4]), cells(dataset, NAMES[5])) == ([99, 20, 15], [9, 0, 1])
    assert (dataset.table.y.tolist(), dataset.table.groups.tolist()) == ([0, 1, 0], [0, 1, 0])
    assert dataset.dropped == {
        "diagnosed before 1988": 1,
        "no survival time": 1,
        "died of another cause": 1,
        "incomplete record": 4,
    }


def test_an_export_with_codes(tmp_path):
    cases = [
        [1, 2005, 11, 1, 20, 0, 70, 1, 0, 0],
        [2, 2005, 18, 2, 30, 1, 5, 0, 46, 1],
        [3, 2005, 11, 9, 9, 9, 70, 1, 0, 0],
    ]
    more = f'[Format=Grade]\n1="{GRADE}"\n9="Unknown"\n[Format=COD to site recode]\n0="Alive"\n46="Breast"\n'
    dataset = seer(path=export(tmp_path, cases, values="numeric", more=more))
    assert dataset.table.y.tolist() == [0, 1]
    assert [cells(dataset, name) for name in NAMES[2:5]] == [["11", "18"], [GRADE, "2"], [20, 30]]


def test_an_export_with_other_names(tmp_path):
    path = export(tmp_path, names=["Case", *NAMES[1:6], "Follow-up", "State", *NAMES[8:]])
    with pytest.raises(Problem, match='no column "Survival months"'):
        seer(path=path)
    dataset = seer(path=path, id="Case", survival={"months": "Follow-up", "status": "State", "cause": NAMES[9]})
    assert dataset.table.y.tolist() == [0, 1, 0]
    assert [column.name for column in dataset.table.columns] == NAMES[2:6]


def test_tumours_found_later_are_left_out_unless_kept(tmp_path):
    path = fixed_width(tmp_path, {}, DEATH, {359: "99"})
    assert seer(path=path).left_out["MALIGCOUNT"] == "counts tumours that were found later"
    assert cells(seer(path=path, keep=["MALIGCOUNT"], clean=False), "MALIGCOUNT") == [1, 1, None]
    later = ["Sequence number", "Total number of in situ/malignant tumors for patient"]
    path = export(tmp_path, [[*case, "1st of 2 or more primaries", "02"] for case in CASES], NAMES + later)
    assert set(later) < set(seer(path=path).left_out)


def test_sizes_that_are_codes_are_missing(tmp_path):
    path = fixed_width(tmp_path, {}, DEATH, {61: "997"}, {61: "998"}, {61: "123"})
    assert cells(seer(path=path, clean=False, missing={"EOD10_SZ": [123]}), "EOD10_SZ") == [99, 99, None, None, None]


def test_codes_in_an_export_with_labels_are_categories_and_a_period_is_missing(tmp_path):
    codes = ["Histologic Type ICD-O-3", "RX Summ--Surg Prim Site (1998+)"]
    cases = [[*case, *more] for case, more in zip(CASES, [("8500", "22"), ("8520", "50"), ("8500", ".")], strict=False)]
    path = export(tmp_path, cases, NAMES + codes)
    packed = path.with_name("cases.txt.gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    path.unlink()
    dataset = seer(path=packed, clean=False)
    assert [cells(dataset, name) for name in codes] == [["8500", "8520", "8500"], ["22", "50", None]]
