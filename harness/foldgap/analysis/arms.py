"""A cell's arms, measured: what the later steps of the analysis work from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import MappingProxyType

from foldgap.analysis.bench import Bench
from foldgap.analysis.rows import Score
from foldgap.component.metric import Scorer
from foldgap.component.spec import Spec
from foldgap.plan.model import Arm, Cell
from foldgap.store.record import Predictions, Record, Unavailable


@dataclass(frozen=True, eq=False)
class Result:
    """One arm of one cell."""

    outcome: Predictions | Unavailable
    scores: Mapping[str, Score]
    ranking: Score
    """The one of those that ranks the board."""
    chosen: str = ""
    """Where the arm has several learners, the label of the one that counts."""

    @property
    def predictions(self) -> Predictions:
        assert isinstance(self.outcome, Predictions)
        return self.outcome


def measure_cell(record: Record, cell: Cell, bench: Bench) -> dict[Arm, Result]:
    results = {}
    for arm, procedure in cell.procedures.items():
        if isinstance(outcome := record.outcomes[cell, arm], tuple):
            best = _best_of(outcome, procedure.metric, bench)
            results[arm] = replace(_measure_arm(outcome[best], arm, bench), chosen=procedure.learners[best].label)
        else:
            results[arm] = _measure_arm(outcome, arm, bench)
    return results


def _best_of(rivals: Sequence[Predictions], metric: Spec | None, bench: Bench) -> int:
    """Of equal ones, the first. Where the outer folds define the metric for none, the one that ranks decides."""
    for scorer in ([Scorer(metric, bench.table)] if metric else []) + [bench.ranking]:
        values = [bench.measure(bench.sample(each), scorer, interval=False).value for each in rivals]
        if defined := [place for place, value in enumerate(values) if value is not None]:
            return max(defined, key=lambda place: scorer.sign * (values[place] or 0))
    return 0


def _measure_arm(outcome: Predictions | Unavailable, arm: Arm, bench: Bench) -> Result:
    if isinstance(outcome, Unavailable):
        note = f"failed: {outcome.reason}" if outcome.failed else outcome.reason
        missing = Score(None, note=note)
        return Result(outcome, MappingProxyType({scorer.label: missing for scorer in bench.scorers}), missing)
    measure = partial(bench.measure, bench.sample(outcome), is_leaky=bool(arm.shortcut), interval=arm.parts is None)
    scores = {scorer.label: measure(scorer) for scorer in bench.scorers}
    return Result(outcome, MappingProxyType(scores), scores[bench.ranking.label])
