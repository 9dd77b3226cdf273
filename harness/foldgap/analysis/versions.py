"""Whether two datasets of a suite are versions of one."""

from __future__ import annotations

from pathlib import Path

from foldgap.component.table import Column, Table
from foldgap.plan.model import Loaded


def are_versions(first: Loaded, second: Loaded) -> bool:
    """A file is one dataset however it is read. Other parameters may choose a version, or other data altogether."""
    if first.spec.component is not second.spec.component:
        return False
    if first.spec.parameters.get("path") is not None:
        return _file(first) == _file(second)
    return first.spec.key == second.spec.key or _share_rows(first.data.table, second.data.table)


def _file(dataset: Loaded) -> object:
    path = dataset.spec.parameters.get("path")
    return (path.resolve(), dataset.spec.parameters.get("sheet")) if isinstance(path, Path) else id(path)


def _share_rows(first: Table, second: Table) -> bool:
    """Most rows of the smaller table are in the other, on the columns that both have, which are most of its own."""
    common = list(set(first.columns) & set(second.columns))
    if 2 * len(common) <= min(len(first.columns), len(second.columns)):
        return False
    rows = [_distinct_rows(table, common) for table in (first, second)]
    return 2 * len(rows[0] & rows[1]) > min(map(len, rows))


def _distinct_rows(table: Table, columns: list[Column]) -> set[bytes]:
    places = {column: at for at, column in enumerate(table.columns)}
    return {row.tobytes() for row in table.select([places[column] for column in columns]).X}
