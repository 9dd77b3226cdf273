"""Weka's supervised Resample filter."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Ints, Problem, Table
from foldgap_builtin.parameters import AS_IN_WEKA, takes_parameters_of
from foldgap_builtin.weka.java_random import JavaRandom

MOST_ROWS = 50_000_000


@dataclass(frozen=True)
class Resample:
    seed: int
    _: KW_ONLY
    times: Annotated[int, Field(ge=1, le=1000, description="Passes, each on the output of the last.")] = 1
    bias: Annotated[float, Field(ge=0, le=1, description="0 keeps the class counts; 1 makes them equal.")] = 0.0
    percent: Annotated[float, Field(gt=0, le=1e6, description="Size of each pass's output, against its input.")] = 100.0
    replacement: Annotated[bool, Field(description="Whether a row can be drawn more than once.")] = True

    def fit_table(self, table: Table) -> Table:
        return table.take(self.rows(table.y))

    def transform_table(self, table: Table) -> Table:
        return table

    def rows(self, y: Ints) -> Ints:
        """The places of the drawn rows, grouped by class. Every pass starts again from the same seed."""
        members: list[Ints] = [np.flatnonzero(y == label) for label in np.flatnonzero(np.bincount(y))]
        for draws in self.draws([len(rows) for rows in members]):
            random = JavaRandom(self.seed)
            members = [self._drawn(random, rows, count) for rows, count in zip(members, draws, strict=True)]
        return np.concatenate(members)

    def draws(self, class_counts: list[int]) -> list[list[int]]:
        """For each pass, how many rows each class gets."""
        passes = []
        for _ in range(self.times):
            total, present = sum(class_counts), np.count_nonzero(class_counts)
            wanted = [
                int(self.percent / 100 * ((1 - self.bias) * count + self.bias * total / present)) if count else 0
                for count in class_counts
            ]
            class_counts = wanted if self.replacement else list(map(min, wanted, class_counts))
            if not any(class_counts):
                raise Problem(f"percent = {self.percent:g} leaves no rows; raise it")
            if sum(class_counts) > MOST_ROWS:
                raise Problem(f"resampling would make more than {MOST_ROWS:,} rows; lower percent or times")
            passes.append(class_counts)
        return passes

    def _drawn(self, random: JavaRandom, rows: Ints, count: int) -> Ints:
        if self.replacement:
            return rows[random.below(np.full(count, len(rows)))]
        return random.shuffled(rows, swaps=count)[len(rows) - count :]


def _leaves_rows(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if upcoming.class_counts:
        try:
            Resample(seed=0, **parameters).draws(list(upcoming.class_counts.values()))
        except Problem as problem:
            yield from problem.problems


@foldgap.preprocessor(**AS_IN_WEKA, changes_rows=True, uses_labels=True, same_columns=True, check=_leaves_rows)
@takes_parameters_of(Resample)
def resample(context: foldgap.Context, **settings: Any) -> Any:
    """Draws rows at random within each class, as Weka's supervised Resample. With `seed = 1` they are Weka's rows."""
    return Resample(context.seed, **settings)
