"""The leaderboard of one dataset under one validator."""

from collections.abc import Iterator, Mapping
from math import inf

from foldgap.analysis.arms import Result
from foldgap.analysis.baseline import score_to_beat
from foldgap.analysis.bench import Bench
from foldgap.analysis.extent import extent_of
from foldgap.analysis.leakage import check_cell, leaky_winner
from foldgap.analysis.model import Board
from foldgap.analysis.recommendation import recommend
from foldgap.analysis.rows import Row
from foldgap.analysis.standings import rank_rows
from foldgap.analysis.winner import correct_winner
from foldgap.plan.model import POST_SPLIT, Arm, Cell
from foldgap.store.record import Predictions

_SCOPES = {
    "site": "The intervals hold for these sites; a new site may differ by more.",
    "time": "The intervals hold for the tested period; later patients may differ by more.",
    "external": "The intervals hold for the fitted model and the population of the external rows.",
}


def build_board(results: Mapping[Cell, Mapping[Arm, Result]], row_changers: frozenset[str], bench: Bench) -> Board:
    honest = {cell: arms[POST_SPLIT] for cell, arms in results.items()}
    rows = rank_rows(honest, bench)
    leaks = [leak for row in rows for leak in check_cell(row.cell, results[row.cell], bench)]
    leaks.sort(key=lambda leak: inf if (gap := leak.gaps[bench.ranking.label].value) is None else -gap)
    winners = {
        arm.shortcut: leaky_winner(rows, [leak for leak in leaks if leak.arm == arm], bench)
        for arm in dict.fromkeys(leak.arm for leak in leaks)
    }
    validator, made = rows[0].cell.validator, honest[rows[0].cell].outcome
    return Board(
        dataset=rows[0].cell.dataset,
        validator=validator,
        ranking=bench.ranking.spec,
        negligible={scorer.label: bench.negligible(scorer) for scorer in bench.scorers},
        extent=extent_of(made, bench.table, validator) if isinstance(made, Predictions) else None,
        rows=rows,
        recommended=recommend(rows, row_changers),
        winner=correct_winner([honest[row.cell] for row in rows if row.is_contender], bench),
        leaks=tuple(leaks),
        leaky_winners={shortcut: winner for shortcut, winner in winners.items() if winner},
        bench=bench,
        notes=tuple(_notes(rows, honest, bench)),
    )


def _notes(rows: tuple[Row, ...], honest: Mapping[Cell, Result], bench: Bench) -> Iterator[str]:
    baseline, ranking = next(row for row in rows if row.cell.is_baseline), bench.ranking
    if ranking is not bench.scorers[0]:
        yield f"A test fold lacks a class, so {bench.scorers[0].label} cannot rank here."
    macro = [each.label for each in bench.scorers if each.traits.uses_positive and not each.spec.parameters.get("of")]
    if macro and bench.table.positive is None:
        yield f"With more than two classes, these are macro averages, each class against the rest: {', '.join(macro)}."
    if needs := baseline.cell.validator.traits.needs:
        yield _SCOPES[needs]
    majority = honest[baseline.cell]
    if majority.ranking.value is not None:
        by_chance = score_to_beat(majority, majority.ranking, bench).value or 0
        if abs(by_chance - majority.ranking.value) > bench.negligible(ranking):
            yield "The majority class scores worse than chance only because folds with unlike class shares are pooled."
