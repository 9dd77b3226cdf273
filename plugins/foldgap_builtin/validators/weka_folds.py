"""Weka's stratified cross-validation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from pydantic import Field

import foldgap
from foldgap import Ints, Problem
from foldgap_builtin.weka.java_random import JavaRandom, swapped


def _enough_rows(parameters: foldgap.Parameters, upcoming: foldgap.Upcoming) -> Iterator[str]:
    if upcoming.class_counts and (folds := parameters["folds"]) > (rows := sum(upcoming.class_counts.values())):
        yield _too_many(folds, rows)


@foldgap.validator(check=_enough_rows)
def weka_kfold(
    context: foldgap.Context, *, folds: Annotated[int, Field(ge=2, description="How many folds.")] = 10
) -> Any:
    """Stratified cross-validation as Weka deals it. With `seed = 1` the folds are those of Weka's default.

    A class may have fewer rows than there are folds.
    """
    return WekaKFold(folds, context.seed)


def _too_many(folds: int, rows: int) -> str:
    return f"{folds} folds need at least {folds} rows, and there are {rows}; set folds = {rows} or less"


@dataclass(frozen=True)
class WekaKFold:
    """Training rows come in Weka's order, on which resampling inside a fold depends."""

    folds: int
    seed: int

    def split(self, X: Any, labels: Ints, groups: Any = None) -> Iterator[tuple[Ints, Ints]]:
        if self.folds > len(labels):
            raise Problem(_too_many(self.folds, len(labels)), parameter="folds")
        random = JavaRandom(self.seed)
        grouped = _grouped_by_class(random.shuffled(np.arange(len(labels))), labels)
        tests = [grouped[fold :: self.folds].copy() for fold in range(self.folds)]
        dealt = np.concatenate(tests)
        start = 0
        for test in tests:
            yield random.shuffled(np.delete(dealt, slice(start, start + len(test)))), test
            start += len(test)


def _grouped_by_class(rows: Ints, labels: Ints) -> Ints:
    """Swaps the rows of the first row's class to the front, and so on with the rest. This is not a stable sort."""
    groups = []
    while len(rows):
        alike = np.flatnonzero(labels[rows] == labels[rows[0]])
        group, rows = np.split(swapped(rows, alike), [len(alike)])
        groups.append(group)
    return np.concatenate(groups)
