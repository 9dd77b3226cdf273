"""The rows that a board's models were trained and tested on."""

import numpy as np

from foldgap.analysis.model import Extent
from foldgap.component.spec import Spec
from foldgap.component.table import Table
from foldgap.store.record import Predictions


def extent_of(predictions: Predictions, table: Table, validator: Spec) -> Extent:
    """From the honest predictions of any cell, as all cells of a board have the same splits."""
    tested = table.y[np.flatnonzero(np.bincount(predictions.origin))]
    periods: tuple[tuple[float, float], ...] = ()
    if validator.traits.needs == "time":
        times, starts = table.side["time"][predictions.origin], np.cumsum(predictions.size) - predictions.size
        ends = (reduce.reduceat(times, starts).tolist() for reduce in (np.minimum, np.maximum))
        periods = tuple(sorted(set(zip(*ends, strict=True))))
    return Extent(np.bincount(tested, minlength=len(table.classes)), predictions.train_counts, periods)
