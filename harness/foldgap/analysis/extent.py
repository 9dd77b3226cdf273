"""The rows that a board's models were trained and tested on."""

from collections.abc import Iterator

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
    needs = validator.traits.needs
    withheld = np.fromiter(_withheld(predictions, table, needs) if needs else (), np.intp)
    return Extent(np.bincount(tested, minlength=len(table.classes)), predictions.train_counts, periods, withheld)


def _withheld(predictions: Predictions, table: Table, needs: str) -> Iterator[int]:
    for rows in np.split(predictions.origin, np.cumsum(predictions.size)[:-1]):
        could_train = np.ones(len(table), dtype=bool) if needs == "external" else ~table.external
        could_train[rows] = False
        if needs == "time":
            could_train &= table.side["time"] < table.side["time"][rows].min()
        yield int(np.isin(table.groups[could_train], table.groups[rows]).sum())
