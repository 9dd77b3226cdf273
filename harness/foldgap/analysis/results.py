"""A cell's arms, measured: what the later steps of the analysis work from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from foldgap.analysis.measuring import Bench, mostly_defined
from foldgap.analysis.rows import ClassScore, Score
from foldgap.analysis.sample import Sample, mean_of_defined
from foldgap.component.table import Floats
from foldgap.plan.model import POST_SPLIT, Arm, Cell
from foldgap.store.record import Predictions, Record, Unavailable


@dataclass(frozen=True, eq=False)
class Result:
    """One arm of one cell."""

    outcome: Predictions | Unavailable
    scores: Mapping[str, Score]
    ranking: Score
    """The one of those that ranks the board."""
    confusion: Floats | None = None
    classes: tuple[ClassScore, ...] = ()

    @property
    def predictions(self) -> Predictions:
        assert isinstance(self.outcome, Predictions)
        return self.outcome


def measure_cell(record: Record, cell: Cell, bench: Bench) -> dict[Arm, Result]:
    return {arm: _measure_arm(record.outcomes[cell, arm], arm, bench) for arm in cell.arms}


def _measure_arm(outcome: Predictions | Unavailable, arm: Arm, bench: Bench) -> Result:
    if isinstance(outcome, Unavailable):
        note = f"failed: {outcome.reason}" if outcome.failed else outcome.reason
        missing = Score(None, note=note)
        return Result(outcome, {scorer.label: missing for scorer in bench.scorers}, missing)
    sample = bench.sample(outcome)
    scores = {scorer.label: bench.measure(sample, scorer, pre_split=arm.before_split) for scorer in bench.scorers}
    ranking = scores[bench.ranking.label]
    if arm != POST_SPLIT:
        return Result(outcome, scores, ranking)
    return Result(outcome, scores, ranking, sample.confusion, _class_scores(sample, bench.table.classes))


def _class_scores(sample: Sample, names: tuple[str, ...]) -> tuple[ClassScore, ...]:
    hits, actual, predicted = (np.einsum(f"{axes}->ir", sample.confusions) for axes in ("rii", "rij", "rji"))
    precisions, recalls = (
        [float(mean_of_defined(each)) if mostly_defined(each) else None for each in hits / np.where(rows, rows, np.nan)]
        for rows in (predicted, actual)
    )
    return tuple(map(ClassScore, names, actual.mean(axis=1).tolist(), precisions, recalls))
