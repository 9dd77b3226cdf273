"""Whether two datasets of a suite are versions of one."""

from pathlib import Path

from foldgap.component.table import Column, Table
from foldgap.plan.model import Loaded


def are_versions(first: Loaded, second: Loaded) -> bool:
    """A file is one dataset however it is read. So are copies, and tables that differ by a few rows or columns."""
    if first.spec.parameters.get("path") is not None and _file(first) == _file(second):
        return True
    return _share_rows(first.data.table, second.data.table)


def _file(dataset: Loaded) -> object:
    path = dataset.spec.parameters.get("path")
    return (path.resolve(), dataset.spec.parameters.get("sheet")) if isinstance(path, Path) else id(path)


def _share_rows(first: Table, second: Table) -> bool:
    """Most rows of each class of the smaller table are in that class of the other, on the columns that both have."""
    smaller, larger = sorted((first, second), key=len)
    common = list(set(first.columns) & set(second.columns))
    if 2 * len(common) <= min(len(first.columns), len(second.columns)):
        return False
    few, many = _rows_by_class(smaller, common), _rows_by_class(larger, common)
    return all(2 * len(rows & many.get(name, set())) > len(rows) for name, rows in few.items() if rows)


def _rows_by_class(table: Table, columns: list[Column]) -> dict[str, set[bytes]]:
    places = {column: at for at, column in enumerate(table.columns)}
    X = table.select([places[column] for column in columns]).X
    return {name: {row.tobytes() for row in X[table.y == code]} for code, name in enumerate(table.classes)}
