"""Ranking a board's cells by their honest scores, and testing them against the best and the baseline."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from foldgap.analysis.arms import Result
from foldgap.analysis.baseline import score_to_beat
from foldgap.analysis.bench import Bench, mostly_defined
from foldgap.analysis.comparisons import compare_each, compare_with_best
from foldgap.analysis.nadeau_bengio import plain_p, tested_per_trained
from foldgap.analysis.risk import risk_level
from foldgap.analysis.rows import ClassScore, Comparison, Row
from foldgap.analysis.sample import Sample, mean_of_defined
from foldgap.component.table import Floats
from foldgap.plan.model import Cell
from foldgap.store.record import Unavailable


def merit(value: float, sign: int) -> float:
    """Higher is better, and scores that differ only by rounding are equal."""
    return round(sign * value, 12)


def rank_rows(honest: Mapping[Cell, Result], bench: Bench) -> tuple[Row, ...]:
    values = {cell: result.ranking.value for cell, result in honest.items()}
    merits = {cell: merit(value, bench.ranking.sign) for cell, value in values.items() if value is not None}
    ranked = sorted(merits, key=lambda cell: (-merits[cell], not cell.is_baseline, cell.labels))
    rank_of: dict[float, int] = {}
    for rank, cell in enumerate(ranked, start=1):
        rank_of.setdefault(merits[cell], rank)
    rows = [_row(cell, honest[cell], rank_of[merits[cell]], bench) for cell in ranked]
    unranked = (_row(cell, result, None, bench) for cell, result in honest.items() if cell not in merits)
    return (*(_tested(rows, honest, bench) if rows else ()), *unranked)


def _tested(rows: list[Row], honest: Mapping[Cell, Result], bench: Bench) -> list[Row]:
    cells, best = [row.cell for row in rows], rows[0].cell
    baseline = next(cell for cell in honest if cell.is_baseline)
    majority = honest[baseline].ranking
    bars = {cell: score_to_beat(honest[cell], majority, bench) for cell in cells if cell is not baseline}
    guesses = {cell: bar.value for cell, bar in bars.items() if bar is not majority}
    pairs = [(honest[cell].ranking, bar) for cell, bar in bars.items()]
    against_baseline = dict(zip(bars, compare_each(pairs, bench.ranking, bench), strict=True))
    against_best = dict(zip(cells, compare_with_best([honest[cell].ranking for cell in cells], bench), strict=True))
    # The best row and the majority class meet in both families of tests, and must get one answer.
    for cell, test in against_baseline.items():
        if test and cell not in guesses and best in (cell, baseline):
            against_best |= {cell: test} if best is baseline else {baseline: test.turned_round()}

    correction = tested_per_trained(honest[best].predictions, best.validator, bench)

    @cache
    def by_fit(cell: Cell) -> Floats:
        return bench.sample(honest[cell].predictions).values_by_fit(bench.ranking)

    def with_plain_p(test: Comparison | None, cell: Cell, other: Cell | None) -> Comparison | None:
        if test is None or other is None or correction is None:
            return test
        return replace(test, plain_p=plain_p(by_fit(cell), by_fit(other), correction))

    return [
        replace(
            row,
            against_best=with_plain_p(test := against_best[cell], cell, best),
            against_baseline=with_plain_p(against_baseline.get(cell), cell, None if cell in guesses else baseline),
            guess=guesses.get(cell),
            like_best=cell is not best and (test is None or test.effect == "unclear"),
        )
        for row, cell in zip(rows, cells, strict=True)
    ]


def _row(cell: Cell, result: Result, rank: int | None, bench: Bench) -> Row:
    if isinstance(result.outcome, Unavailable):
        return Row(cell, None, result.scores, failure=result.outcome.reason)
    sample = bench.sample(result.outcome)
    risk = risk_level(sample, bench.table)
    return Row(cell, rank, result.scores, None, result.outcome, risk, sample.confusion, _class_scores(sample))


def _class_scores(sample: Sample) -> tuple[ClassScore, ...]:
    hits, actual, predicted = (np.einsum(f"{axes}->ir", sample.confusions) for axes in ("rii", "rij", "rji"))
    precisions, recalls = (
        [float(mean_of_defined(each)) if mostly_defined(each) else None for each in hits / np.where(rows, rows, np.nan)]
        for rows in (predicted, actual)
    )
    return tuple(map(ClassScore, actual.mean(axis=1).tolist(), precisions, recalls))
