"""The largest inputs that are read. Anything larger is refused before the work starts."""

from foldgap import Problem

BYTES = 2_000_000_000
ROWS = 10_000_000
COLUMNS = 100_000
CELLS = 250_000_000
SHEET_CELLS = 50_000_000
CATEGORIES = 10_000
CLASSES = 500
ROWS_ABOVE_HEADER = 200


def enforce(source: str, count: int, unit: str, limit: int, remedy: str) -> None:
    if count > limit:
        raise Problem(f"{source} has {count:,} {unit}, and the limit is {limit:,}; {remedy}")


def enforce_bytes(source: str, count: int) -> None:
    enforce(source, count, "bytes", BYTES, "save a sample of its rows")


def enforce_shape(source: str, rows: int, columns: int) -> None:
    enforce(source, rows, "rows", ROWS, "save a sample of them")
    enforce(source, columns, "columns", COLUMNS, "save those that matter")
    enforce(source, rows * columns, "cells", CELLS, "save fewer rows or columns")
