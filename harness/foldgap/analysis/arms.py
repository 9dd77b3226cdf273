"""A cell's arms, measured: what the later steps of the analysis work from."""

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType

from foldgap.analysis.bench import Bench
from foldgap.analysis.rows import Score
from foldgap.plan.model import Arm, Cell
from foldgap.store.record import Predictions, Record, Unavailable


@dataclass(frozen=True, eq=False)
class Result:
    """One arm of one cell."""

    outcome: Predictions | Unavailable
    scores: Mapping[str, Score]
    ranking: Score
    """The one of those that ranks the board."""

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
        return Result(outcome, MappingProxyType({scorer.label: missing for scorer in bench.scorers}), missing)
    sample = bench.sample(outcome)
    scores = {scorer.label: bench.measure(sample, scorer, pre_split=arm.before_split) for scorer in bench.scorers}
    return Result(outcome, MappingProxyType(scores), scores[bench.ranking.label])
