"""Whether a model's mean risk matches what happened."""

import numpy as np

from foldgap.analysis.distributions import t_critical
from foldgap.analysis.rows import RiskLevel
from foldgap.analysis.sample import Sample
from foldgap.component.table import Table

NEGLIGIBLE_RISK, NEGLIGIBLE_SHARE_OF_A_RISK = 0.01, 0.1
"""A mean risk may be off by the smaller of these: one point, or a tenth of a rare outcome's share."""


def risk_level(sample: Sample, table: Table) -> RiskLevel | None:
    if not (predictions := sample.predictions).probabilities:
        return None
    rows_of_block = np.bincount(sample.blocks)
    classes = range(len(table.classes)) if table.positive is None else [table.positive]
    reach = t_critical(max(1, sample.tested_blocks - 1), len(classes))

    def level(place: int) -> RiskLevel:
        risks, happened = predictions.scores[:, place], predictions.actual == place
        predicted, observed = float(risks.mean()), float(happened.mean())
        # A patient's rows, in all repeats, count as one observation.
        by_block = np.bincount(sample.blocks, risks - happened) - (predicted - observed) * rows_of_block
        error = np.sqrt(np.square(by_block).sum()) / sample.rows
        negligible = min(NEGLIGIBLE_RISK, NEGLIGIBLE_SHARE_OF_A_RISK * min(observed, 1 - observed)) or NEGLIGIBLE_RISK
        is_off = bool(abs(predicted - observed) > max(reach * error, negligible))
        return RiskLevel(place, predicted, observed, is_off)

    return max(map(level, classes), key=lambda each: (each.is_off, abs(each.predicted - each.observed)))
