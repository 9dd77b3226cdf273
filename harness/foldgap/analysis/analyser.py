"""From a run's predictions to everything that its reports say."""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from foldgap.analysis.arms import Result, measure_cell
from foldgap.analysis.bench import Bench
from foldgap.analysis.boards import build_board
from foldgap.analysis.claims import replay_claims
from foldgap.analysis.mean_ranks import rank_over_datasets
from foldgap.analysis.model import Analysis, Failure
from foldgap.component.spec import Spec
from foldgap.plan.model import POST_SPLIT, Arm, Cell
from foldgap.store.record import Predictions, Record, Unavailable


def analyse(record: Record) -> Analysis:
    plan, suite = record.plan, record.plan.suite
    results: dict[Cell, dict[Arm, Result]] = {}
    boards = []
    for cells in plan.boards:
        bench = Bench(cells[0].dataset.data.table, suite.metrics, _ranking_metric(record, cells), suite.seed)
        measured = {cell: measure_cell(record, cell, bench) for cell in cells}
        boards.append(build_board(measured, plan.row_changers, bench))
        results |= measured
    ranks = (rank_over_datasets([each for each in boards if each.validator is used]) for used in suite.validators)
    reported = {(cell, arm): own for cell in results for arm, own in results[cell].items() if arm.parts is None}
    outcomes = {at: result.outcome for at, result in reported.items()}
    return Analysis(
        plan,
        record.versions,
        predictions=MappingProxyType({at: made for at, made in outcomes.items() if isinstance(made, Predictions)}),
        failures=tuple(
            Failure(cell, arm, made.reason, made.culprit or cell.learner.label)
            for (cell, arm), made in outcomes.items()
            if isinstance(made, Unavailable) and made.failed
        ),
        boards=tuple(boards),
        scores=MappingProxyType({at: result.scores for at, result in reported.items()}),
        ranks=tuple(filter(None, ranks)),
        replays=replay_claims(plan, boards, results),
    )


def _ranking_metric(record: Record, cells: Sequence[Cell]) -> Spec:
    """A mean over folds gives way to the next default where a test fold lacks a class."""
    rankers, outcomes = record.plan.suite.rankers, (record.outcomes[cell, POST_SPLIT] for cell in cells)
    made = next((each for each in outcomes if isinstance(each, Predictions)), None)
    if made is None or len(rankers) == 1:
        return rankers[0]
    occurs = np.zeros((len(made.size), made.scores.shape[1]), dtype=bool)
    occurs[np.repeat(np.arange(len(made.size)), made.size), made.actual] = True
    complete = occurs[:, occurs.any(axis=0) | made.train_counts.any(axis=0)].all()
    return next(metric for metric in rankers if complete or not metric.traits.per_fold)
