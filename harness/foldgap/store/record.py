"""Everything that a run produced: the input of the analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from foldgap.component.table import Floats, Ints
from foldgap.plan.model import Arm, Cell, Plan


@dataclass(frozen=True, eq=False)
class Predictions:
    """The out-of-fold predictions of one cell in one arm: its fits end to end, by repeat and then fold."""

    # One entry for each fit.
    repeat: Ints
    fold: Ints
    size: Ints
    """How many test rows the fit has."""
    split_counts: Ints
    """Fits by classes: all the rows that were split, after any step before the split."""
    train_counts: Ints
    """Fits by classes: the training fold as the validator made it."""
    fitted_counts: Ints
    """Fits by classes: the rows that the learner got, after the chain."""
    seconds: Floats

    # One entry for each test row.
    origin: Ints
    """The row of `Dataset.table`; -1 for a synthetic row."""
    anchor: Ints
    """The origin, or a synthetic row's nearer parent; -1 if its parents are unknown."""
    actual: Ints
    predicted: Ints
    scores: Floats
    """Rows by classes, all finite. A learner without scores has 1 for its predicted class and 0 elsewhere."""
    contact: NDArray[np.uint8]
    """`Contact` flags."""

    probabilities: bool
    added: frozenset[str] = frozenset()
    """What the runner added inside the folds: "imputation", "one-hot encoding"."""
    warnings: Mapping[tuple[str, str], int] = field(default_factory=dict)
    """How many fits gave each warning, by the component's label and "Category: first line"."""
    details: tuple[Mapping[str, Any], ...] = ()
    """The `details_` of each model that has any, such as what `tuned` chose."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.setflags(write=False)  # Plugins' report parts get these arrays.


@dataclass(frozen=True)
class Unavailable:
    """Why an arm of a cell has no predictions."""

    reason: str
    failed: bool
    """False where the arm has no meaning, which is no failure."""
    culprit: str = ""
    """The label of the step, learner or validator that failed, however deeply it is nested; empty if unknown."""


Outcome: TypeAlias = Predictions | tuple[Predictions, ...] | Unavailable
"""Where an arm has several learners, the predictions of each."""


@dataclass(frozen=True, eq=False)
class Record:
    plan: Plan
    outcomes: Mapping[tuple[Cell, Arm], Outcome]
    """An entry for every arm of every cell."""
    versions: Mapping[str, str]
    """Python, foldgap, and each library and plugin that the suite used."""
    fits_made: int
    fits_reused: int
