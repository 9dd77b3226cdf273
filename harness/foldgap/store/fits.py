"""What the store is told of one fit: its predictions, or why there are none."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np


class StoredFit(NamedTuple):
    repeat: int
    fold: int
    folds: int
    """How many folds the repeat has."""
    seconds: float
    notes: str
    """JSON: "probabilities", "split_counts", "train_counts", "fitted_counts", and whichever others have content."""
    rows: bytes
    """One `row_type` record for each test row."""


class FitFailure(NamedTuple):
    """Why a series could not be fitted. It is not stored, so the next run tries again."""

    reason: str
    is_fault: bool = True
    """False where the arm has no meaning."""
    culprit: int = 0
    """The `Spec.mark` of the component that failed; 0 if unknown."""


@cache
def row_type(classes: int) -> np.dtype[Any]:
    numbers = [("origin", "<i4"), ("anchor", "<i4"), ("actual", "<i2"), ("predicted", "<i2"), ("contact", "u1")]
    return np.dtype([*numbers, ("scores", "<f8", (classes,))])
