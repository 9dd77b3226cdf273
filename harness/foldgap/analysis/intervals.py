"""From a value and its standard error to an interval that respects the metric's range."""

from math import exp, inf, sqrt

import numpy as np

from foldgap.analysis.distributions import t_critical
from foldgap.analysis.sample import Sample
from foldgap.component.metric import Scorer

_AT_THE_BOUND = 1e-9


def interval(value: float, error: float, df: int, scorer: Scorer, sample: Sample) -> tuple[float, float]:
    """Agresti and Coull's between two bounds, a logarithmic one above one bound, and otherwise a symmetric one."""
    reach = t_critical(df)
    # A model without mistakes has none in any bootstrap draw either, so the error is at least what one more row does.
    step = _step_of_a_row(scorer, sample) if scorer.needs_labels else 0.0
    if not sample.is_constant:
        error = max(error, step)
    least, most = scorer.traits.bounds or (-inf, inf)
    if least == -inf:
        low, high = value - reach * error, min(value + reach * error, most)
    elif most == inf:
        ratio = exp(min(reach * error / max(value - least, _AT_THE_BOUND), 10))
        low, high = least + (value - least) / ratio, least + (value - least) * ratio
    else:
        width = most - least
        share = (value - least) / width
        if min(share, 1 - share) > _AT_THE_BOUND:
            rows = share * (1 - share) / max((error / width) ** 2, 1e-300)
        else:
            rows = width / step if step else min(count for count in sample.all_tested.sum(axis=1) if count)
        low, high = (least + width * end for end in _agresti_coull(share, max(rows, 1), reach))
    low, high = min(value, low), max(value, high)
    if (chance := scorer.traits.chance) is not None and sample.fits > 1:
        # On noise, a chance pattern in a training fold is reversed in its test fold. That gives scores far below
        # chance, which the model fitted on all rows does not have, so the interval is extended towards chance.
        if scorer.sign > 0 and value < chance:
            high = min(most, high + min(chance - value, high - value))
        elif scorer.sign < 0 and value > chance:
            low = max(least, low - min(value - chance, value - low))
    return float(low), float(high)


def _agresti_coull(share: float, rows: float, reach: float) -> tuple[float, float]:
    pull = reach**2 / rows
    centre = (share + pull / 2) / (1 + pull)
    half = sqrt(max(centre * (1 - centre), 0) * pull / (1 + pull))
    return max(0, centre - half), min(1, centre + half)


def _step_of_a_row(scorer: Scorer, sample: Sample) -> float:
    """The most that one more test row moves the metric."""
    values = scorer.of_confusions(sample.with_one_more_row)
    return float(np.fmax.reduce(np.abs(values[1:] - values[0]), initial=0))
