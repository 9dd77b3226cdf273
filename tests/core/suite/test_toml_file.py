from pathlib import Path

import pytest

from foldgap import FoldgapError
from foldgap.suite.parser import load_suite
from support import write

TEXT = 'title = "Récidive à 5 ans"\ndatasets = ["wdbc"]\nlearners = ["svm"]\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_suite_reads_the_same_however_it_was_saved(encoding, line_end):
    Path("s.toml").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    if (encoding, line_end) == ("cp1252", "\r"):  # It cannot be told from MacRoman.
        with pytest.raises(FoldgapError, match="saved as UTF-8"):
            load_suite("s.toml")
    else:
        assert load_suite("s.toml").title == "Récidive à 5 ans"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('validators = [{ use = "kfold" }]\n[preprocessors]\nC4.5 = ["scale"]', 'put the name in quotes: "C4.5"'),
        ("metrics = [\u201cf1\u201d]", "typographic quotes"),
        ("```", "markdown page"),
        ("leakage = False", "lower case"),
        ("timeout = 0,5", "with a point"),
        ("metrics = [accuracy]", "put text in quotes"),
        ('description = "data\\clinic.csv"', "backslash"),
    ],
)
def test_toml_surprises_are_named(line, cause):
    with pytest.raises(FoldgapError, match=cause):
        load_suite(write("s.toml", TEXT + line))


def test_a_backslash_that_toml_accepts_is_still_caught():
    with pytest.raises(FoldgapError, match="backslash starts an escape"):
        load_suite(write("s.toml", 'learners = ["svm"]\ndatasets = [{ use = "file", path = "data\\new.csv" }]'))


def test_a_missing_suite_names_its_neighbour():
    write("clinic.toml", TEXT)
    with pytest.raises(FoldgapError, match=r'did you mean "clinic\.toml"'):
        load_suite("klinic.toml")


def test_a_data_file_in_place_of_a_suite_points_to_init():
    with pytest.raises(FoldgapError, match=r"foldgap init clinic\.csv"):
        load_suite(write("clinic.csv", "a,b\n1,2\n"))


@pytest.mark.parametrize("title", ["≥5", "Рецидив", "€"])
def test_a_short_utf_8_suite_is_not_taken_for_cp1252(title):
    assert load_suite(write("s.toml", TEXT.replace("Récidive à 5 ans", title))).title == title
