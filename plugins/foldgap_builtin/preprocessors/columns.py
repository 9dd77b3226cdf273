"""Keeps, drops and adds columns."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Column, Floats, Problem, Table, suggest
from foldgap_builtin.parameters import ON_ANY_COLUMNS

Names = Annotated[list[str], Field(min_length=1, description="The columns' names.")]


def _names_exist(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming, keep: bool) -> Iterator[str]:
    if upcoming.columns is not None:
        yield from NamedColumns(parameters["columns"], keep).problems(upcoming.columns)


@foldgap.preprocessor(**ON_ANY_COLUMNS, keeps_order=True, check=partial(_names_exist, keep=True))
def keep_columns(*, columns: Names) -> Any:
    """Keeps only the named columns."""
    return NamedColumns(columns, keep=True)


@foldgap.preprocessor(**ON_ANY_COLUMNS, keeps_order=True, check=partial(_names_exist, keep=False))
def drop_columns(*, columns: Names) -> Any:
    """Drops the named columns."""
    return NamedColumns(columns, keep=False)


class NamedColumns:
    """Keeps the named columns, or all the others, in the table's order."""

    def __init__(self, names: Sequence[str], keep: bool) -> None:
        self._names = dict.fromkeys(names)
        self._keep = keep

    def problems(self, columns: Sequence[Column]) -> Iterator[str]:
        present = dict.fromkeys(column.name for column in columns)
        for name in self._names:
            if name not in present:
                yield f'there is no feature "{name}" at this step; {suggest(name, present)}'
        if not self._keep and present.keys() <= self._names.keys():
            yield "this drops every column; leave at least one"

    def fit_table(self, table: Table) -> Table:
        if problems := list(self.problems(table.columns)):
            raise Problem(*problems, parameter="columns")
        self._places = [at for at, column in enumerate(table.columns) if (column.name in self._names) == self._keep]
        return self.transform_table(table)

    def transform_table(self, table: Table) -> Table:
        return table.select(self._places)


def with_added(table: Table, features: Floats, columns: Sequence[Column], *, replace: bool) -> Table:
    """The table with these features after its own, or in their place."""
    if replace:
        return table.with_features(features, columns)
    return table.with_features(np.hstack([table.X, features]), [*table.columns, *columns])
