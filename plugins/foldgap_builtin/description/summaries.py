"""The numbers that describe a dataset. They use all its rows, so none of them is a score."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foldgap import Dataset, Finding, Floats, Ints, Table
from foldgap.sections import Described
from foldgap_builtin.description.models import ReadableTree, information_gains, readable_tree, thinned, top_rules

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


@dataclass(frozen=True, eq=False)
class Exploration:
    """Columns are given by their places in `data.table`."""

    data: Dataset
    findings: list[Finding]
    ids: frozenset[str]
    distinct: Mapping[int, int]
    """How many values each nominal column had before the private ones were pooled."""
    missing: Ints
    incomplete_rows: int
    summaries: ColumnSummaries
    """Means nothing for nominal columns."""
    gains: Floats
    ranking: Ints
    """By falling information gain, without ids and the columns that the audit would stop a run for."""
    correlated: Ints
    """The numeric columns of `correlations`, in the order of `ranking`."""
    correlations: Floats
    correlated_rows: int
    pairs: list[Pair]
    tree: ReadableTree | None
    rules: str | None


def explore(subject: Described) -> Exploration:
    table = subject.data.table
    flagged = subject.ids | {name for finding in subject.findings if finding.stops for name in finding.columns}
    usable = np.flatnonzero([column.name not in flagged for column in table.columns])
    gains = np.zeros(len(table.columns))
    if len(usable):
        gains[usable] = information_gains(subject.unpooled.select(usable))
    ranking = usable[np.argsort(-gains[usable], kind="stable")]

    summaries = summaries_of(table.X)
    varies = ~table.nominal & (summaries.five_numbers[:, 4] > summaries.five_numbers[:, 0])
    correlated = ranking[varies[ranking]][:MOST_CORRELATED]
    sample = thinned(table.select(correlated), CORRELATED_CELLS // max(1, len(correlated)))
    correlations = correlations_of(sample.X)
    gaps = np.isnan(table.X)
    return Exploration(
        data=subject.data,
        findings=subject.findings,
        ids=subject.ids,
        distinct={
            place: int(value_counts_by_class(subject.unpooled, place).any(axis=1).sum())
            for place in np.flatnonzero(table.nominal).tolist()
        },
        missing=gaps.sum(axis=0),
        incomplete_rows=int(gaps.any(axis=1).sum()),
        summaries=summaries,
        gains=gains,
        ranking=ranking,
        correlated=correlated,
        correlations=correlations,
        correlated_rows=len(sample),
        pairs=_closest_pairs(correlations, correlated),
        tree=readable_tree(table, ranking),
        rules=top_rules(table, ranking),
    )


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
