"""Everything else that is known about a board's cells, folded away."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from foldgap.analysis.model import Analysis, Board, Predictions
from foldgap.analysis.rows import Comparison, Row
from foldgap.report.document import MOST_ROWS, MOST_SIDE_ROWS, Block, Number, Text, TextTable, folded_table
from foldgap.report.phrases import (
    CELL_HEADER,
    NOT_AVAILABLE,
    RATE,
    Scale,
    cell_names,
    class_counts,
    count,
    counted,
    listed,
    p_value,
    ranking_scale,
    share,
)
from foldgap.report.settings import as_written

_MOST_CLASSES_IN_A_MATRIX = 30


def details(analysis: Analysis, board: Board, *, timings: bool) -> list[Block]:
    rows = [row for row in board.rows if not row.failure]
    top = rows[:MOST_SIDE_ROWS]
    only = f", for the top {len(top)} rows" * (len(top) < len(rows))
    tables = {
        f"Tests against the best and the baseline{only}": _tests(board, top),
        f"Every metric with its 95% interval{only}": _intervals(analysis, top),
        "Confusion matrix, precision and recall by class": _by_class(board, rows),
        "Fit time, class counts and added steps": _fits(board, rows, timings),
        "What was chosen inside the folds": _choices(rows),
    }
    return [folded_table(name, table, legend, 2 * MOST_ROWS) for name, (table, legend) in tables.items() if table.rows]


def _tests(board: Board, rows: Sequence[Row]) -> tuple[TextTable, str]:
    scale, tested = ranking_scale(board), [row for row in rows if row.against_best or row.against_baseline]
    tests = [test for row in tested for test in (row.against_best, row.against_baseline) if test]
    has_plain = any(test.plain_p is not None for test in tests)
    names = ["Widening", "p", "Adjusted p", *["Nadeau-Bengio p"] * has_plain, "Better / same / worse, %"]

    def summary(test: Comparison | None) -> list[Text]:
        if test is None:
            return [NOT_AVAILABLE] * (1 + len(names))
        difference = f"{scale.change(test.difference).text} ({scale.span(test.low, test.high)})"
        widening = NOT_AVAILABLE if math.isnan(test.widening) else Number(f"{test.widening:.2f}", test.widening)
        odds = " / ".join(f"{100 * each:.0f}" for each in (test.better, test.equivalent, test.worse))
        return [
            *(Number(difference, test.difference), widening),
            *(p_value(test.p), p_value(test.adjusted_p)),
            *[NOT_AVAILABLE if test.plain_p is None else p_value(test.plain_p)] * has_plain,
            Number(odds, test.better),
        ]

    legend = (
        f"Differences in {scale.label}, signed so that positive favours the row, with unadjusted 95% intervals. "
        '"Widening" is what the variance was multiplied by, and the adjusted p gives the verdict; Methods has both.'
    )
    if has_plain:
        legend += " Nadeau and Bengio's p is their test as published, on each fold's score: not widened, not adjusted."
    negligible = scale.limit(board.negligible[scale.label])
    legend += f" The Bayesian probabilities count a difference within {negligible} as the same."
    body = [[*cell_names(row.cell), *summary(row.against_best), *summary(row.against_baseline)] for row in tested]
    return TextTable([*CELL_HEADER, "Against best", *names, "Against baseline", *names], body), legend


def _intervals(analysis: Analysis, rows: Sequence[Row]) -> tuple[TextTable, str]:
    scales = [Scale.of(metric) for metric in analysis.metrics]

    def scores(row: Row) -> Iterator[Text]:
        for scale in scales:
            score = row.scores[scale.label]
            yield scale.beside(score.value, scale.interval(score.low, score.high))

    body = [[*cell_names(row.cell), *scores(row)] for row in rows if len(scales) > 1]
    return TextTable([*CELL_HEADER, *(scale.label for scale in scales)], body), "scores.csv has them in full precision."


def _by_class(board: Board, rows: Sequence[Row]) -> tuple[TextTable, str]:
    classes = board.dataset.data.table.classes
    predicted = classes if len(classes) <= _MOST_CLASSES_IN_A_MATRIX else ()
    shown = rows[: max(1, 2 * MOST_ROWS // len(classes) // max(1, len(predicted) // 4))]
    legend = "Counts, precision and recall are each worked out for a repeat, and then averaged over the repeats."
    if len(shown) < len(rows):
        legend += f" Only the first {counted(len(shown), 'model')} are shown."
    if len(classes) == 2:
        # One line for each model keeps the usual case short.
        header = [f"{actual} as {guess}" for actual in classes for guess in classes]
        header += [f"{name}: {measure}" for name in classes for measure in ("precision", "recall")]
        body: list[list[Text]] = [
            [
                *cell_names(row.cell),
                *map(count, row.confusion.ravel().tolist()),
                *(RATE.number(value) for each in row.classes for value in (each.precision, each.recall)),
            ]
            for row in shown
            if row.confusion is not None
        ]
        return TextTable([*CELL_HEADER, *header], body), f'"a as b" counts the rows of class a predicted as b. {legend}'
    body = [
        [
            *(*cell_names(row.cell), name, count(each.rows), RATE.number(each.precision), RATE.number(each.recall)),
            *map(count, counts[: len(predicted)]),
        ]
        for row in shown
        if row.confusion is not None
        for name, each, counts in zip(classes, row.classes, row.confusion.tolist(), strict=True)
    ]
    header = ["Class", "Rows", "Precision", "Recall", *(f"as {name}" for name in predicted)]
    return TextTable([*CELL_HEADER, *header], body), legend


def _fits(board: Board, rows: Sequence[Row], timings: bool) -> tuple[TextTable, str]:
    header = [*CELL_HEADER, "Fits", "Fit time", "Classes before", "Classes after", "Added in the folds", "Warnings"]
    body: list[list[Text]] = [
        [
            *(*cell_names(row.cell), count(len(outcome.size)), (fit_time if timings else _rough_time)(outcome)),
            *(class_counts(each.mean(axis=0).tolist()) for each in (outcome.train_counts, outcome.fitted_counts)),
            *(listed(sorted(outcome.added)), count(sum(outcome.warnings.values()))),
        ]
        for row in rows
        if (outcome := row.predictions)
    ]
    classes = " / ".join(board.dataset.data.table.classes)
    legend = f"Means over the honest fits. Class counts are the training rows of {classes}, before and after the chain."
    if not timings:
        legend += " Times are rough, so that a rerun writes the same report; --timings gives them as measured."
    return TextTable(header, body), legend


def fit_time(made: Predictions) -> Number:
    seconds = float(made.seconds.mean())
    return Number(f"{1000 * seconds:.1f} ms" if seconds < 1 else f"{seconds:,.1f} s", seconds)


def _rough_time(made: Predictions) -> Number:
    if (seconds := made.seconds.mean()) < 1:
        return Number("under 1 s", 0)
    floor = 10 ** int(math.log10(seconds))
    return Number(f"{floor:,} to {10 * floor:,} s", floor)


def _choices(rows: Sequence[Row]) -> tuple[TextTable, str]:
    body: list[list[Text]] = []
    for row in rows:
        values: dict[str, list[Any]] = {}
        details = row.predictions.details if row.predictions else ()
        for name, value in (item for each in details for item in each.items()):
            values.setdefault(name, []).append(value)
        body += [[*cell_names(row.cell), name.replace("_", " "), _tally(each)] for name, each in values.items()]
    legend = "Each fit chooses from its own training rows. An inner score made the choice, so it is not an estimate."
    return TextTable([*CELL_HEADER, "Detail", "Over the fits"], body), legend


def _tally(values: Sequence[Any]) -> str:
    if all(isinstance(value, float) for value in values):
        return f"mean {fmean(values):.3f}"
    tally = Counter(value if isinstance(value, str) else as_written(value) for value in values)
    return listed(f"{value} in {share(times / len(values))}" for value, times in tally.most_common())
