"""The shortcut of keeping columns that are not known when the prediction is made."""

from typing import Annotated

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Dataset, NotApplicable, Shortcut, Table, suggest, toml_value


def _keeping(parameters: foldgap.Parameters) -> str:
    first, *others = map(toml_value, parameters["columns"])
    more = f"{len(others):,} more columns as features" if len(others) > 1 else f"{''.join(others)} as features"
    return f"Keeping {first} and {more}" if others else f"Keeping {first} as a feature"


@foldgap.shortcut(doing=_keeping, control=False)
def add_columns(
    *, columns: Annotated[list[str], Field(min_length=1, description="Columns of the dataset that are no features.")]
) -> Shortcut:
    """Lets in columns that the suite leaves out, such as the follow-up time.

    It applies to the datasets that leave out all of them.
    """

    def widened(data: Dataset) -> Table:
        table, names = data.table, dict.fromkeys(_own_name(name, data) for name in columns)
        if not (added := [data.spare[name]() for name in names if name not in (each.name for each in table.columns)]):
            return table
        X = np.column_stack([table.X, *(values for _, values in added)])
        return table.with_features(X, [*table.columns, *(column for column, _ in added)])

    return Shortcut(table=widened)


def _own_name(written: str, data: Dataset) -> str:
    if written in data.spare:
        return written
    folded = written.strip().casefold()
    if found := next((name for name in data.spare if name.casefold() == folded), None):
        return found
    if folded == data.target.casefold():
        raise NotApplicable(f"{toml_value(written)} is the target", parameter="columns")
    if any(column.name.casefold() == folded for column in data.table.columns):
        raise NotApplicable(
            f"{toml_value(written)} is a feature already; drop it from the dataset", parameter="columns"
        )
    raise NotApplicable(
        f"no column {toml_value(written)} is left out; {suggest(written, data.spare)}", parameter="columns"
    )
