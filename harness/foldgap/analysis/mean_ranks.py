"""Comparing over three or more datasets: mean ranks, Friedman's test and Nemenyi's (Demšar, 2006)."""

from collections.abc import Sequence
from math import inf, sqrt
from statistics import mode

import numpy as np

from foldgap.analysis.model import Board, MeanRank, Ranks
from foldgap.analysis.rows import ALPHA
from foldgap.analysis.versions import are_versions
from foldgap.component.table import Floats

_FEWEST_DATASETS = 3


def rank_over_datasets(boards: Sequence[Board]) -> Ranks | None:
    """The boards have one validator."""
    # A dataset on which nothing but the baseline was ranked would leave nothing to compare.
    ranked = [board for board in boards if board.contenders]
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
    from scipy.stats import chi2, rankdata, studentized_range  # Slow to import, and most suites have fewer datasets.

    ranks = rankdata([[board[name] for name in names] for board in places], axis=1)
    order = np.argsort(ranks.mean(axis=0), kind="stable")
    means = ranks.mean(axis=0)[order]
    error = sqrt(len(names) * (len(names) + 1) / (12 * len(boards)))
    critical = error * float(studentized_range.ppf(1 - ALPHA, len(names), inf))
    against_first = studentized_range.sf((means - means[0]) / error, len(names), inf)
    statistic = _friedman(ranks)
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
        p=float(chi2.sf(statistic, len(names) - 1)),
        critical_difference=critical,
        left_out=tuple(sorted(set(everyone) - set(names))),
    )


def _friedman(ranks: Floats) -> float:
    """The statistic, corrected for ties. scipy's `friedmanchisquare` refuses two methods."""
    entries = ranks.shape[1]
    centred = ranks - (entries + 1) / 2
    return float((entries - 1) * np.square(centred.sum(axis=0)).sum() / (np.square(centred).sum() or 1))
