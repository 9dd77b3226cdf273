"""The conditions of association rules as features."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Column, Problem, Table
from foldgap_builtin.learners.rules import ON_RAW_DATA
from foldgap_builtin.learners.rules.miner import Algorithm, Miner, most_gained
from foldgap_builtin.parameters import Replace, takes_parameters_of
from foldgap_builtin.preprocessors.columns import with_added


@foldgap.preprocessor(**ON_RAW_DATA, changes_rows=False, uses_labels=True)
@takes_parameters_of(Miner)
def patterns(
    *,
    algorithm: Algorithm = "apriori",
    count: Annotated[int, Field(ge=1, le=5000, description="Most patterns: those that account for most rows.")] = 20,
    replace: Replace = False,
    **mining: Any,
) -> Any:
    """Adds a yes-or-no column for each frequent pattern that points to a class: the conditions of `rules`."""
    return PatternFeatures(Miner(algorithm, **mining), count, replace)


class PatternFeatures:
    def __init__(self, miner: Miner, count: int, replace: bool) -> None:
        self._miner = miner
        self._count = count
        self._replace = replace

    def fit_table(self, table: Table) -> Table:
        self._patterns = most_gained(self._miner.rules(table), self._count)
        if self._replace and not self._patterns:
            raise Problem("no pattern was found to replace the columns; lower support or confidence")
        return self.transform_table(table)

    def transform_table(self, table: Table) -> Table:
        if not self._patterns:
            return table
        met = np.column_stack([pattern.covers(table.X) for pattern in self._patterns]).astype(np.float64)
        columns = [Column(pattern.text(table.columns), ("no", "yes")) for pattern in self._patterns]
        return with_added(table, met, columns, replace=self._replace)
