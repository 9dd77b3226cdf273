"""Paired tests between scores that have the same test rows."""

from collections.abc import Sequence

import numpy as np

from foldgap.analysis.bench import Bench
from foldgap.analysis.distributions import t_above, t_critical, t_tail
from foldgap.analysis.multiplicity import max_t
from foldgap.analysis.rows import Comparison, Score
from foldgap.analysis.spread import Spread, covariance, variances_of_differences
from foldgap.component.metric import Scorer
from foldgap.component.table import Floats, Ints

ROUNDING = 1e-12
"""Scores that differ by less are equal."""


def can_be_paired(first: Spread | None, second: Spread | None) -> bool:
    return first is not None and second is not None and first.shape == second.shape and first.test_df > 0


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
    df = min(spread.test_df for spread in spreads)
    variances, factors = variances_of_differences(spreads, first, second)
    differences = values[first] - values[second]
    floor = _least_errors(scores, first, second, df)
    errors = np.maximum(np.sqrt(variances * factors), floor)
    p = np.where(np.abs(differences) > ROUNDING, 2 * t_tail(np.abs(differences) / errors, df), 1.0)
    adjusted = max_t(p, covariance([spread.estimates[0] for spread in spreads]), first, second)

    differences, errors, variances = differences[:wanted], errors[:wanted], variances[:wanted]
    # The interval stops at the largest differences that the metric's range allows.
    bounds = scorer.traits.bounds or (-np.inf, np.inf)
    ranges = [(each.value, each.value) if _is_constant(each) else bounds for each in scores]
    least, most = np.sort(scorer.sign * np.array(ranges, dtype=np.float64)).T
    low = np.fmax(differences - t_critical(df) * errors, (least[first] - most[second])[:wanted])
    high = np.fmin(differences + t_critical(df) * errors, (most[first] - least[second])[:wanted])
    # Under a flat prior, the posterior of a difference is the same t distribution (Corani and Benavoli).
    better, worse = t_tail((bench.negligible(scorer) + np.outer([-1, 1], differences)) / errors, df)
    widening = np.divide(errors**2, variances, out=np.full(wanted, np.nan), where=variances > ROUNDING**2)
    columns = (differences, low, high, p[:wanted], adjusted[:wanted], better, np.maximum(1 - better - worse, 0), worse)
    return [Comparison(*row) for row in np.column_stack([*columns, widening]).tolist()]


def _least_errors(scores: Sequence[Score], first: Ints, second: Ints, df: int) -> Floats:
    """For each pair, a standard error that holds where the estimated one cannot be trusted."""
    spreads = [each.spread for each in scores if each.spread]
    values, lows, highs = np.array([[each.value, each.low, each.high] for each in scores], dtype=np.float64).T
    # Two or three patients can agree by chance, and then show no variance. No test is surer than a sign test on them.
    errors = np.abs(values[first] - values[second]) / t_above(0.5 ** spreads[0].rarer_patients, df)
    # Against a constant, such as an AUC of 0.5, the verdict must not contradict the score's own interval.
    is_constant = np.array([_is_constant(each) for each in scores])
    for own, other in ((first, second), (second, first)):
        reach = np.where(values[other] > values[own], highs[own] - values[own], values[own] - lows[own])
        errors = np.fmax(errors, np.where(is_constant[other] & ~is_constant[own], reach / t_critical(df), 0))
    return np.maximum(errors, ROUNDING)


def _is_constant(score: Score) -> bool:
    return score.low is None or score.high is None or score.high - score.low < ROUNDING
