"""The numbers that describe a dataset. They use all its rows, so none of them is a score."""

from typing import NamedTuple

import numpy as np

from foldgap import Floats, Ints, Table
from foldgap.sections import Described
from foldgap_builtin.description.models import information_gains, thinned

FENCE = 1.5
"""Tukey's: an outlier is more than this many interquartile ranges outside the quartiles."""
MOST_CORRELATED = 1000
CORRELATED_CELLS = 4_000_000
MOST_PAIRS = 10


class ColumnSummaries(NamedTuple):
    """One value for each column. NaN where a column has no known cell."""

    five_numbers: Floats
    """Columns by least, lower quartile, median, upper quartile and greatest."""
    whiskers: Floats
    """Columns by the least and the greatest value that is no outlier."""
    outliers: Ints
    mean: Floats
    deviation: Floats


class Pair(NamedTuple):
    first: int
    second: int
    correlation: float


class Exploration:
    """What both the tables and the figures show. Columns are given by their places in `data.table`."""

    def __init__(self, subject: Described) -> None:
        self.subject, self.data, table = subject, subject.data, subject.data.table
        flagged = subject.ids | {name for finding in subject.findings if finding.stops for name in finding.columns}
        usable = np.flatnonzero([column.name not in flagged for column in table.columns])
        self.gains = np.zeros(len(table.columns))
        if len(usable):
            self.gains[usable] = information_gains(subject.unpooled.select(usable))
        self.ranking = usable[np.argsort(-self.gains[usable], kind="stable")]
        """By falling information gain, without ids and the columns that the audit would stop a run for."""
        self.summaries = summaries_of(table.X)
        varies = ~table.nominal & (self.summaries.five_numbers[:, 4] > self.summaries.five_numbers[:, 0])
        self.correlated = self.ranking[varies[self.ranking]][:MOST_CORRELATED]
        """The numeric columns of `correlations`, in the order of `ranking`."""
        sample = thinned(table.select(self.correlated), CORRELATED_CELLS // max(1, len(self.correlated)))
        self.correlations, self.correlated_rows = correlations_of(sample.X), len(sample)
        self.pairs = _closest_pairs(self.correlations, self.correlated)


def summaries_of(X: Floats) -> ColumnSummaries:
    # numpy's nanquantile goes column by column, which takes seconds on a wide table.
    ordered = np.sort(X.T, axis=1)
    known = (~np.isnan(ordered)).sum(axis=1)
    places = np.maximum(known - 1, 0)[:, None] * np.linspace(0, 1, 5)
    below, above = (np.take_along_axis(ordered, side(places).astype(np.intp), axis=1) for side in (np.floor, np.ceil))
    five = below + (above - below) * (places % 1)
    reach = FENCE * (five[:, 3] - five[:, 1])
    low = (ordered < (five[:, 1] - reach)[:, None]).sum(axis=1)
    high = (ordered > (five[:, 3] + reach)[:, None]).sum(axis=1)
    whiskers = np.take_along_axis(ordered, np.column_stack([low, known - 1 - high]), axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.nansum(ordered, axis=1) / known
        variance = np.nansum((ordered - mean[:, None]) ** 2, axis=1) / np.maximum(known - 1, 0)
    return ColumnSummaries(five, whiskers, low + high, mean, np.sqrt(variance))


def correlations_of(X: Floats) -> Floats:
    """Pearson's, each from the rows where both columns are known. NaN with fewer than three, or no variation."""
    known = (~np.isnan(X)).astype(float)
    cells = np.nan_to_num(X - np.nansum(X, axis=0) / np.maximum(known.sum(axis=0), 1))
    rows, sums, squares = known.T @ known, cells.T @ known, (cells**2).T @ known
    with np.errstate(divide="ignore", invalid="ignore"):
        variation = squares - sums**2 / rows
        variation[(variation <= 1e-12 * squares) | (rows < 3)] = np.nan
        return np.clip((cells.T @ cells - sums * sums.T / rows) / np.sqrt(variation * variation.T), -1, 1)


def value_counts_by_class(table: Table, place: int) -> Ints:
    """A nominal column's values by classes."""
    known = ~np.isnan(table.X[:, place])
    classes = len(table.classes)
    cells = table.X[known, place].astype(np.intp) * classes + table.y[known]
    return np.bincount(cells, minlength=len(table.columns[place].values or ()) * classes).reshape(-1, classes)


def _closest_pairs(correlations: Floats, places: Ints) -> list[Pair]:
    first, second = np.triu_indices(len(places), 1)
    values = correlations[first, second]
    order = np.argsort(-np.abs(values), kind="stable")[:MOST_PAIRS]
    return [
        Pair(int(places[first[at]]), int(places[second[at]]), float(values[at]))
        for at in order
        if not np.isnan(values[at])
    ]
