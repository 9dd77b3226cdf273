"""Chooses the reader for a source. Those that need a slow library are imported only when they are used."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from foldgap import Frame, Problem
from foldgap_builtin.datasets.files import limits
from foldgap_builtin.datasets.files.arff_file import read_arff
from foldgap_builtin.datasets.files.delimited import read_delimited
from foldgap_builtin.datasets.files.grid import Grid
from foldgap_builtin.datasets.files.options import FileFormat

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ARCHIVES = (".gz", ".zip", ".bz2", ".xz", ".7z", ".zst")
_OTHER_FORMATS = (".json", ".jsonl", ".sav", ".dta", ".sas7bdat", ".rds", ".rdata", ".pkl", ".feather", ".pdf", ".docx")


def read(source: Path | Frame, file_format: FileFormat) -> Grid:
    suffix = source.suffix.lower() if isinstance(source, Path) else None
    if file_format.sheet is not None and suffix not in _WORKBOOKS:
        raise Problem("only a workbook has sheets; remove this parameter", parameter=file_format.sheet_parameter)
    if not isinstance(source, Path):
        from foldgap_builtin.datasets.files.frame import read_frame

        return read_frame(source, file_format)
    with opening(source):
        if suffix in _WORKBOOKS:
            from foldgap_builtin.datasets.files.workbook import read_workbook

            return read_workbook(source, file_format)
        if suffix in (".parquet", ".pq"):
            from foldgap_builtin.datasets.files.frame import read_parquet

            return read_parquet(source, file_format)
        if suffix == ".arff":
            if file_format.columns is not None:
                raise Problem("an ARFF file names its own columns; remove this parameter", parameter="columns")
            return read_arff(source, file_format)
        return read_delimited(source, file_format)


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Refuses what no reader can take, and turns the system's errors into messages."""
    if path.suffix.lower() in _ARCHIVES:
        raise Problem(f"{path.name} is compressed; unpack it first", parameter="path")
    if path.suffix.lower() in _OTHER_FORMATS:
        raise Problem(f"{path.suffix} files are not read; save it as CSV, xlsx, ods, ARFF or Parquet", parameter="path")
    if path.exists() and not path.is_file():
        raise Problem(f"{path} is not a file; name the data file itself", parameter="path")
    try:
        limits.enforce_bytes(path.name, path.stat().st_size)
        yield
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror or error}", parameter="path") from None
