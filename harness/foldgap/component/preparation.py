"""Imputation and one-hot encoding that know the column types."""

from typing import Literal

import numpy as np

from foldgap.component.table import Column, Floats, Table


class Imputer:
    """Fills numeric cells with the training mean or median, and nominal ones with the mode.

    A column that is all missing in training is kept, and filled with 0.
    """

    def __init__(self, strategy: Literal["mean", "median"] = "mean") -> None:
        self.strategy = strategy

    def fit_table(self, table: Table) -> Table:
        self._training = table
        self._fills: dict[int, float] = {}
        return self.transform_table(table)

    def transform_table(self, table: Table) -> Table:
        missing = np.isnan(table.X)
        if not missing.any():
            return table
        fills = np.zeros(len(table.columns))
        for place in np.flatnonzero(missing.any(axis=0)).tolist():
            if place not in self._fills:
                self._fills[place] = self._fill(place)
            fills[place] = self._fills[place]
        return table.with_features(np.where(missing, fills, table.X), table.columns)

    def _fill(self, place: int) -> float:
        cells = self._training.X[:, place]
        known = cells[~np.isnan(cells)]
        if not known.size:
            return 0.0
        if self._training.columns[place].nominal:
            return float(np.bincount(known.astype(np.intp)).argmax())
        return float(np.mean(known) if self.strategy == "mean" else np.median(known))


def one_hot(table: Table) -> Table:
    """One 0/1 column for each declared value, or a single one for two values. Missing stays missing."""
    if not table.nominal.any():
        return table
    counts = np.array(table.value_counts)
    is_spread = counts > 2
    widths = np.where(is_spread, counts, 1)
    starts = np.cumsum(widths) - widths
    missing = np.isnan(table.X) & is_spread
    # Each cell is written once: as it is, or as a 1 in its value's column.
    places = starts + np.where(is_spread & ~missing, table.X, 0).astype(np.intp)
    encoded: Floats = np.zeros((len(table), widths.sum()))
    np.put_along_axis(encoded, places, np.where(is_spread, 1.0, table.X), axis=1)
    for place in np.flatnonzero(missing.any(axis=0)):
        encoded[missing[:, place], starts[place] : starts[place] + widths[place]] = np.nan
    return table.with_features(encoded, [each for column in table.columns for each in _indicators(column)])


def _indicators(column: Column) -> list[Column]:
    if not column.values:
        return [Column(column.name)]
    values = column.values if len(column.values) > 2 else column.values[-1:]
    return [Column(f"{column.name}={value}") for value in values]
