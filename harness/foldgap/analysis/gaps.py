"""The gap between two arms of a cell, its interval and its verdict."""

from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from foldgap.analysis import dependence
from foldgap.analysis.distributions import t_critical
from foldgap.analysis.model import Gap, Verdict
from foldgap.analysis.sample import Sample, mean_of_defined
from foldgap.analysis.spread import degrees_of_freedom, deviations
from foldgap.component.metric import Scorer
from foldgap.component.shortcut import Procedure
from foldgap.component.table import Floats

BY_REPEAT = "t distribution of the repeats' gaps"
BY_ROW = "bootstrap over original rows with their copies"
BY_PERMUTATION = "t distribution of a single split among the permuted ones"
_REPEATS_FOR_PAIRING = 5


class Side(NamedTuple):
    procedure: Procedure
    sample: Sample


def measure_gap(gap: Gap, later: Side, earlier: Side, scorer: Scorer) -> Gap:
    """Completes a gap that holds the scores of these two arms."""
    leaky, honest = later.sample, earlier.sample
    pre, post = gap.pre_split, gap.post_split
    if pre.value is None or post.value is None:
        return gap
    value = scorer.sign * (pre.value - post.value)
    class_ratio = _class_ratio_part(leaky, honest, scorer, post.value)
    gap = replace(gap, value=value, class_ratio=class_ratio, rest=None if class_ratio is None else value - class_ratio)
    if (found := _reach(gap, later, earlier, scorer)) is None:
        return replace(gap, note="too few test rows for an interval")
    reach, method = found
    low, high = value - reach, value + reach
    return replace(gap, low=low, high=high, method=method, verdict=verdict(value, low, high, gap.negligible))


def verdict(gap: float, low: float, high: float, negligible: float) -> Verdict:
    if gap > negligible and low > 0:
        return "inflated"
    return "not_inflated" if high < negligible else "inconclusive"


def _reach(gap: Gap, later: Side, earlier: Side, scorer: Scorer) -> tuple[float, str] | None:
    """Half the width of the interval, and its method."""
    found, leaky, honest = [], later.sample, earlier.sample
    is_one_of_many = later.procedure.on_rows != earlier.procedure.on_rows and leaky.resplits and not honest.resplits
    if is_one_of_many:
        # If the shortcut is harmless, the one honest split is just another draw of the leaky ones.
        values = np.array(gap.pre_split.repeats)
    else:
        values = np.array(
            [one - other for one, other in zip(gap.pre_split.repeats, gap.post_split.repeats, strict=False)]
        )
    if (repeats := int(np.isfinite(values).sum())) >= _REPEATS_FOR_PAIRING:
        reach = _reach_of(values, is_one_of_many + 1 / repeats, repeats - 1)
        found.append((reach, BY_PERMUTATION if is_one_of_many else BY_REPEAT))
    if not found or _has_luck_of_its_own(later, earlier):
        draws = min(sample.affordable_draws(scorer) for sample in (leaky, honest))
        shifts = leaky.bootstrap_shifts(scorer, draws) - honest.bootstrap_shifts(scorer, draws)
        if (df := degrees_of_freedom(shifts, honest)) > 0:
            factor = dependence.on_these_rows(honest)
            found.append((_reach_of(shifts, factor, df), f"{BY_ROW} (variance times {factor:g})"))
    if len(found) == 2:
        return max(found)[0], f"wider of the {found[0][1]} and the {found[1][1]}"
    return found[0] if found else None


def _has_luck_of_its_own(later: Side, earlier: Side) -> bool:
    """Whether the arms differ by something that is the same in each repeat, so that repeats understate the variance.

    So it is with a column, a selection on all rows, and a fixed split. Resampled rows and new splits are drawn afresh.
    """
    if later.procedure.data.table.X is not earlier.procedure.data.table.X:
        return True
    if later.procedure.before_split != earlier.procedure.before_split:
        return _same_rows(later.sample, earlier.sample)
    if later.procedure.on_rows != earlier.procedure.on_rows:
        return earlier.sample.resplits or not later.sample.resplits
    return not earlier.sample.resplits


def _reach_of(values: Floats, factor: float, df: int) -> float:
    return t_critical(df) * sqrt(np.square(deviations(values, factor)).sum())


def _same_rows(leaky: Sample, honest: Sample) -> bool:
    return leaky.rows == honest.rows and np.array_equal(
        np.bincount(leaky.predictions.origin + 1), np.bincount(honest.predictions.origin + 1)
    )


def _class_ratio_part(leaky: Sample, honest: Sample, scorer: Scorer, honest_value: float) -> float | None:
    """What the honest predictions gain if their classes are weighted to the shares of the pre-split test rows."""
    wanted, present = (sample.confusion.sum(axis=1) / sample.confusion.sum() for sample in (leaky, honest))
    if np.allclose(wanted, present, rtol=0, atol=1e-12):
        return 0.0
    weights = np.divide(wanted, present, out=np.zeros(len(present)), where=present > 0)
    reweighted = float(mean_of_defined(honest.by_repeat(honest.values(scorer, weights))))
    return None if np.isnan(reweighted) else round(scorer.sign * (reweighted - honest_value), 12) + 0.0
