"""Chooses the reader for a source. Those that need a slow library are imported only when they are used."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from foldgap import Frame, Problem
from foldgap_builtin.datasets.files.contents import Contents, contents_of
from foldgap_builtin.datasets.files.delimited import read_delimited
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat

_Kind = Literal["workbook", "arff", "parquet", "package", "frame", "text"]

_BY_SUFFIX: dict[str, _Kind] = {
    ".arff": "arff",
    ".parquet": "parquet",
    ".pq": "parquet",
    **dict.fromkeys((".sav", ".zsav", ".por", ".dta", ".xpt", ".sas7bdat"), "package"),
}
_OTHER_FORMATS = (".json", ".jsonl", ".rds", ".rdata", ".pkl", ".feather", ".pdf", ".docx")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_MARKUP_START = re.compile(rb"\s*<(?:!doctype|html|table|\?xml|meta)\b", re.IGNORECASE)
_START_BYTES = 100_000


def read(source: Path | Frame, file_format: FileFormat) -> Grid:
    if not isinstance(source, Path):
        from foldgap_builtin.datasets.files.frame import read_frame

        _check_parameters("frame", file_format)
        return read_frame(source, file_format)
    with contents_of(source) as contents:
        kind = _kind(contents)
        _check_parameters(kind, file_format)
        return _reader(kind)(contents, file_format)


def _kind(contents: Contents) -> _Kind:
    """By its first bytes where names mislead: programs save text as .xls, and KEEL's files end in .dat."""
    start = contents.read(_START_BYTES).removeprefix(b"\xef\xbb\xbf")
    remedy = "save it as CSV, xlsx, ods, ARFF or Parquet"
    if contents.suffix in _OTHER_FORMATS:
        raise Problem(f"{contents.suffix} files are not read; {remedy}", parameter="path")
    if contents.suffix in _BY_SUFFIX:
        return _BY_SUFFIX[contents.suffix]
    if _MARKUP_START.match(start):
        raise Problem(f"{contents.name} holds HTML or XML; open it in a spreadsheet, and {remedy}", parameter="path")
    return "workbook" if start.startswith(_WORKBOOK_STARTS) else "arff" if _ARFF_START.match(start) else "text"


def _check_parameters(kind: _Kind, file_format: FileFormat) -> None:
    if file_format.sheet is not None and kind != "workbook":
        raise Problem("only a workbook has sheets; remove this parameter", parameter=file_format.sheet_parameter)
    if file_format.columns is not None and kind == "arff":
        raise Problem("an ARFF file names its own columns; remove this parameter", parameter="columns")
    if not file_format.landmark and kind != "arff":
        raise Problem('name the column to predict, as in target = "outcome"', parameter="target")


def _reader(kind: _Kind) -> Callable[[Contents, FileFormat], Grid]:
    match kind:
        case "workbook":
            from foldgap_builtin.datasets.files.workbook import read_workbook

            return read_workbook
        case "arff":
            from foldgap_builtin.datasets.files.arff_file import read_arff

            return read_arff
        case "parquet":
            from foldgap_builtin.datasets.files.frame import read_parquet

            return read_parquet
        case "package":
            from foldgap_builtin.datasets.files.packages import read_package

            return read_package
    return read_delimited
