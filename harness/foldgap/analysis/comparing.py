"""Paired tests between scores that have the same test rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from foldgap.analysis.distributions import t_critical, t_tail
from foldgap.analysis.measuring import Bench
from foldgap.analysis.multiplicity import max_t
from foldgap.analysis.rows import Comparison, Score
from foldgap.analysis.spread import Spread, covariance, variances_of_differences
from foldgap.component.metric import Scorer
from foldgap.component.table import Ints

ROUNDING = 1e-12
"""Scores that differ by less are equal."""


def can_be_paired(first: Spread | None, second: Spread | None) -> bool:
    return first is not None and second is not None and first.shape == second.shape


def compare_each(pairs: Sequence[tuple[Score, Score]], scorer: Scorer, bench: Bench) -> list[Comparison | None]:
    """The first of each pair against the second, adjusted over these pairs. None for a pair that cannot be tested."""
    paired = [at for at, (one, other) in enumerate(pairs) if can_be_paired(one.spread, other.spread)]
    testable = [at for at in paired if can_be_paired(pairs[at][0].spread, pairs[paired[0]][0].spread)]
    if not testable:
        return [None] * len(pairs)
    scores = {id(each): each for at in testable for each in pairs[at]}
    places = {identity: place for place, identity in enumerate(scores)}
    first, second = np.array([[places[id(each)] for each in pairs[at]] for at in testable]).T
    tests = _family(list(scores.values()), first, second, len(testable), scorer, bench)
    return list(map(dict(zip(testable, tests, strict=True)).get, range(len(pairs))))


def compare_with_best(ranked: Sequence[Score], bench: Bench) -> list[Comparison | None]:
    """Each score against the first. Any of them could have come first, so the tests are adjusted over all pairs."""
    testable = [at for at, each in enumerate(ranked) if can_be_paired(each.spread, ranked[0].spread)]
    if len(testable) < 2:
        return [None] * len(ranked)
    second, first = np.triu_indices(len(testable), 1)
    tests = _family([ranked[at] for at in testable], first, second, len(testable) - 1, bench.ranking, bench)
    return list(map(dict(zip(testable[1:], tests, strict=True)).get, range(len(ranked))))


def _family(
    scores: Sequence[Score], first: Ints, second: Ints, wanted: int, scorer: Scorer, bench: Bench
) -> list[Comparison]:
    """Tests `first` against `second`, which are places in `scores`, and returns the first `wanted` of the tests."""
    spreads = [each.spread for each in scores if each.spread]
    values = scorer.sign * np.array([each.value for each in scores], dtype=np.float64)
    df = min(spread.df for spread in spreads)
    variances, factors = variances_of_differences(spreads, first, second)
    differences, errors = values[first] - values[second], np.maximum(np.sqrt(variances * factors), ROUNDING)
    p = np.where(np.abs(differences) > ROUNDING, 2 * t_tail(np.abs(differences) / errors, df), 1.0)
    adjusted = max_t(p, covariance([spread.estimates[0] for spread in spreads]), first, second)

    differences, errors = differences[:wanted], errors[:wanted]
    reach = t_critical(df) * errors
    # Under a flat prior, the posterior of a difference is the same t distribution (Corani and Benavoli).
    better, worse = t_tail((bench.negligible(scorer) + np.outer([-1, 1], differences)) / errors, df)
    columns = (
        *(differences, differences - reach, differences + reach, p[:wanted], adjusted[:wanted]),
        *(better, np.maximum(1 - better - worse, 0), worse, factors[:wanted]),
    )
    return [Comparison(*row) for row in np.column_stack(columns).tolist()]
