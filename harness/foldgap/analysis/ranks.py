"""Comparing over three or more datasets: mean ranks, Friedman's test and Nemenyi's (Demšar, 2006)."""

from __future__ import annotations

from collections.abc import Sequence
from math import pi, sqrt
from statistics import mode

import numpy as np
from scipy.special import chdtrc, ndtr

from foldgap.analysis.model import Board, MeanRank, Ranks
from foldgap.analysis.rows import ALPHA
from foldgap.analysis.versions import are_versions
from foldgap.component.table import Floats

_FEWEST_DATASETS = 3


def rank_over_datasets(boards: Sequence[Board]) -> Ranks | None:
    """The boards have one validator."""
    # A dataset on which nothing but the baseline was ranked would leave nothing to compare.
    ranked = [board for board in boards if any(row.rank and not row.cell.is_baseline for row in board.rows)]
    if len(ranked) < _FEWEST_DATASETS:
        return None
    metric = mode(board.ranking for board in ranked)
    boards, versions = [], []
    for board in (each for each in ranked if each.ranking is metric):
        # The tests need independent datasets, so only the first version of each counts.
        if any(are_versions(board.dataset, earlier.dataset) for earlier in boards):
            versions.append(board.dataset.label)
        else:
            boards.append(board)
    if len(boards) < _FEWEST_DATASETS:
        return None
    places = [{row.cell.labels[1:3]: row.rank for row in board.rows if not row.cell.is_baseline} for board in boards]
    everyone = sorted({name for board in places for name in board})
    names = [name for name in everyone if all(board.get(name) for board in places)]
    if len(names) < 2:
        return None
    ranks = np.array([_mid_ranks(np.array([board[name] for name in names])) for board in places])
    order = np.argsort(ranks.mean(axis=0), kind="stable")
    means = ranks.mean(axis=0)[order]
    error = sqrt(len(names) * (len(names) + 1) / (12 * len(boards)))
    critical = error * _critical_range(len(names))
    against_first = _range_tail((means - means[0]) / error, len(names))
    statistic, p = _friedman(ranks)
    return Ranks(
        validator=boards[0].validator,
        metric=metric,
        datasets=tuple(board.dataset.label for board in boards),
        versions=tuple(versions),
        entries=tuple(
            MeanRank(names[at][0], names[at][1], float(mean), float(tail))
            for at, mean, tail in zip(order, means, against_first, strict=True)
        ),
        statistic=statistic,
        p=p,
        critical_difference=critical,
        groups=_groups(means, critical),
        left_out=tuple(sorted(set(everyone) - set(names))),
    )


def _mid_ranks(places: Floats) -> Floats:
    ordered = np.sort(places)
    return (ordered.searchsorted(places, "left") + ordered.searchsorted(places, "right") + 1) / 2


def _friedman(ranks: Floats) -> tuple[float, float]:
    entries = ranks.shape[1]
    centred = ranks - (entries + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = float((entries - 1) * np.square(centred.sum(axis=0)).sum() / np.square(centred).sum())
    return statistic, float(chdtrc(entries - 1, statistic))


def _range_tail(ranges: Floats, count: int) -> Floats:
    """The probability that the range of `count` standard normal values is larger."""
    distinct, inverse = np.unique(ranges.round(12), return_inverse=True)
    largest, step = np.linspace(-9, 9, 361, retstep=True)
    density = np.exp(-(largest**2) / 2) / sqrt(2 * pi)
    within = (ndtr(largest) - ndtr(largest - distinct[:, None])) ** (count - 1)
    return (1 - count * step * (within @ density)).clip(0, 1)[inverse].reshape(ranges.shape)


def _critical_range(count: int) -> float:
    low, high = 0.0, 16.0
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (middle, high) if _range_tail(np.array([middle]), count)[0] > ALPHA else (low, middle)
    return low


def _groups(means: Floats, critical: float) -> tuple[tuple[int, int], ...]:
    ends = (means.searchsorted(means + critical, "right") - 1).tolist()
    return tuple(
        (first, last) for first, last in enumerate(ends) if last > first and (not first or last > ends[first - 1])
    )
