"""How closely single columns follow the class."""

import math

import numpy as np

from foldgap import Floats, Ints, Table


def sample_of(table: Table, rows: int) -> Table:
    """About this many rows, in their order, shared evenly among the classes so that a rare one is kept whole."""
    if len(table) <= rows:
        return table
    random = np.random.default_rng(0)
    present = np.flatnonzero(table.class_counts)
    share = max(20, rows // len(present))
    members = (np.flatnonzero(table.y == label) for label in present)
    chosen = [random.choice(each, min(share, len(each)), replace=False) for each in members]
    return table.take(np.sort(np.concatenate(chosen)))


def first_rows(table: Table) -> Table:
    """One row of each patient, as copies and visits repeat any value."""
    return table.take(np.unique(table.groups, return_index=True)[1]) if table.repeats_patients else table


def distinct_values(X: Floats) -> Ints:
    """How many different known values each column has; 1 if it has none."""
    return (np.diff(np.sort(X, axis=0), axis=0) > 0).sum(axis=0) + 1


def ranks(values: Floats) -> Floats:
    """From 1. Equal values share the mean of theirs."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[codes]


def rank_lean(values: Floats, in_class: Floats | Ints) -> tuple[float, float]:
    """The chance that a row of the class has a higher value than another row (the AUC), and its z-score."""
    known = ~np.isnan(values)
    inside = in_class[known].astype(bool)
    size, others = int(inside.sum()), int((~inside).sum())
    if not (size and others):
        return 0.5, 0.0
    places = ranks(values[known])
    auc = float(places[inside].mean() - places[~inside].mean()) / len(places) + 0.5
    spread = float(places.std()) / math.sqrt(size * others * (len(places) - 1))
    return auc, (auc - 0.5) / spread if spread else 0.0


def cross_table(values: Floats, y: Ints) -> Floats:
    """Counts, distinct values by classes. Missing is a value."""
    codes = np.unique(values, return_inverse=True)[1]
    classes = int(y.max()) + 1
    return np.bincount(codes * classes + y, minlength=(codes.max() + 1) * classes).reshape(-1, classes).astype(float)


def dependence(counts: Floats) -> float:
    """Pearson's chi-squared of a table of counts, as a z-score (Wilson and Hilferty's approximation)."""
    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    if freedom < 1:
        return 0.0
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    statistic = float(((counts - expected) ** 2 / expected).sum())
    variance = 2 / (9 * freedom)
    return ((statistic / freedom) ** (1 / 3) - 1 + variance) / math.sqrt(variance)


def lookup_accuracy(values: Floats, y: Ints) -> float:
    """Balanced accuracy of giving each row the likeliest class of the other rows with its value."""
    counts = cross_table(values, y)
    counts = counts[:, counts.any(axis=0)]
    sizes = counts.sum(axis=0)
    if len(sizes) < 2:
        return 0.0
    shares = counts / sizes
    second, best = np.sort(shares, axis=1)[:, -2:].T
    rival = np.where(shares == best[:, None], second[:, None], best[:, None])
    return float((shares * ((counts - 1) / sizes > rival)).sum() / len(sizes))


def threshold_accuracy(X: Floats, y: Ints) -> Floats:
    """For each column, the balanced accuracy on its known cells of the best cuts between the classes.

    With the classes in order of their mean rank, each cut gains the largest gap between two distribution functions.
    """
    columns = np.ascontiguousarray(X.T)
    order = columns.argsort(axis=1)
    ordered = np.take_along_axis(columns, order, axis=1)
    labels = np.where(np.isnan(ordered), -1, y[order])
    can_cut = ordered[:, :-1] < ordered[:, 1:]
    below = np.stack([np.cumsum(labels == label, axis=1, dtype=np.float32) for label in np.unique(y)])
    below /= np.maximum(below[:, :, -1:], 1)
    below = np.take_along_axis(below, np.argsort(-below.sum(axis=2), axis=0)[:, :, None], axis=0)[:, :, :-1]
    has_both = below[1:, :, -1:] > 0
    gaps = ((below[:-1] - below[1:]) * (can_cut & has_both)).max(axis=2, initial=0)
    return (1 + gaps.sum(axis=0, dtype=np.float64)) / len(below)


def binomial_surprise(hits: int, trials: int, rate: float) -> float:
    """Minus the log of Chernoff's bound on the chance of so many hits at this rate."""
    share = hits / trials
    if share <= rate:
        return 0.0
    misses = trials - hits
    return hits * math.log(share / rate) + (misses * math.log((1 - share) / (1 - rate)) if misses else 0)
