"""The results as named columns, for CSV files and DataFrames alike. None and NaN are empty cells."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from foldgap.analysis.model import Analysis, Gap, Leak, Predictions
from foldgap.component.table import SYNTHETIC
from foldgap.plan.model import PRE_SPLIT, Cell
from foldgap.report.phrases import portable

Columns: TypeAlias = dict[str, Any]

_CELL = ("dataset", "preprocessor", "learner", "validator")
_CONTAMINATION = ("touched", "copy", "synthetic", "parent", "child", "unknown", "test_rows", "distinct_rows")
_PREDICTION = ("repeat", "fold", "row", "actual", "predicted", "score")


def scores_columns(analysis: Analysis) -> Columns:
    rows = (
        (*cell.labels, arm.label, metric, score.value, score.low, score.high, portable(score.note))
        for (cell, arm), scores in analysis.scores.items()
        for metric, score in scores.items()
    )
    return _columns((*_CELL, "arm", "metric", "value", "low", "high", "note"), rows)


def ranking_columns(analysis: Analysis) -> Columns:
    rows = (
        (
            *(*row.cell.labels, row.rank),
            "best" if row is board.best else row.against_best and row.against_best.effect,
            row.against_baseline and row.against_baseline.effect,
            row is board.recommended,
        )
        for board in analysis.boards
        for row in board.rows
    )
    return _columns((*_CELL, "rank", "against_best", "against_baseline", "recommended"), rows)


def leakage_columns(analysis: Analysis) -> Columns:
    names = (
        *(*_CELL, "metric", "pre_split", "post_split", "gap", "low", "high", "verdict", *_CONTAMINATION),
        *("class_ratio", "rest", "pre_split_shuffled", "post_split_shuffled", "method", "note", "shortcut", "patient"),
    )
    leaks = _in_order(analysis)
    return _columns(names, (_leak_row(leak, metric, gap) for leak in leaks for metric, gap in leak.gaps.items()))


def steps_columns(analysis: Analysis) -> Columns:
    columns = _parts(leak for leak in _in_order(analysis) if leak.arm == PRE_SPLIT)
    return {name: cells for name, cells in columns.items() if name != "shortcut"}


def parts_columns(analysis: Analysis) -> Columns:
    """Apart from steps.csv, in which a cell's lines sum to one gap."""
    return _parts(leak for leak in _in_order(analysis) if leak.arm != PRE_SPLIT)


def _parts(leaks: Iterable[Leak]) -> Columns:
    rows = (
        (*leak.cell.labels, metric, part.name, gap.value, gap.low, gap.high, leak.arm.label)
        for leak in leaks
        if len(leak.parts) > 1
        for metric in leak.gaps
        for part in leak.parts
        for gap in [part.gaps[metric]]
    )
    return _columns((*_CELL, "metric", "step", "gap", "low", "high", "shortcut"), rows)


def _in_order(analysis: Analysis) -> Iterator[Leak]:
    leaks = {(leak.cell, leak.arm): leak for board in analysis.boards for leak in board.leaks}
    return (leaks[at] for at in analysis.scores if at in leaks)


def _leak_row(leak: Leak, metric: str, gap: Gap) -> Sequence[Any]:
    return (
        *(*leak.cell.labels, metric, gap.pre_split.value, gap.post_split.value),
        *(gap.value, gap.low, gap.high, gap.verdict),
        *(leak.contamination and getattr(leak.contamination, name) for name in _CONTAMINATION),
        *(gap.class_ratio, gap.rest),
        *(control and control.value for control in (gap.pre_split_shuffled, gap.post_split_shuffled)),
        *(gap.method, portable(gap.note), leak.arm.label, leak.contamination and leak.contamination.patient),
    )


def claims_columns(analysis: Analysis) -> Columns:
    names = (
        *("source", *_CELL, "metric", "arm", "claimed", "replayed", "honest", "majority", "flags"),
        *("replayed_first", "replayed_lowest", "replayed_highest", "honest_first", "reached", "headline", "note"),
    )
    rows = (
        (
            *(getattr(each.claim, name) for name in ("source", *_CELL, "metric")),
            *(each.arm.label, each.claim.value, each.replayed.value, each.honest.value, each.majority.value),
            *(" ".join(each.flags), each.replayed.first),
            *(end(each.replayed.defined, default=None) for end in (min, max)),
            *(each.honest.first, each.reached, each.claim.headline),
            "; ".join(filter(None, [each.claim.note, portable(each.note)])),
        )
        for each in analysis.replays
    )
    return _columns(names, rows)


def predictions_header(analysis: Analysis) -> list[str]:
    tables = (each.data.table for each in analysis.plan.datasets)
    per_class = {f"score_{name}": None for table in tables if table.positive is None for name in table.classes}
    return [*_CELL, "arm", *_PREDICTION, *per_class]


def predictions_parts(analysis: Analysis) -> Iterator[Columns]:
    """One arm of one cell at a time. A column that is the same throughout is a single value."""
    empty = dict.fromkeys(predictions_header(analysis), np.nan)
    for (cell, arm), made in analysis.predictions.items():
        yield empty | dict(zip(_CELL, cell.labels, strict=True)) | {"arm": arm.label} | _predicted(cell, made)


def _predicted(cell: Cell, made: Predictions) -> Columns:
    data = cell.dataset.data
    classes, positive = np.array(data.table.classes, dtype=object), data.table.positive
    columns = {
        "repeat": np.repeat(made.repeat, made.size),
        "fold": np.repeat(made.fold, made.size),
        "row": np.where(made.origin == SYNTHETIC, np.nan, data.source_rows[made.origin]),
        "actual": classes[made.actual],
        "predicted": classes[made.predicted],
        "score": made.scores[np.arange(len(made.scores)), made.predicted if positive is None else positive],
    }
    if positive is None:
        columns |= {f"score_{name}": scores for name, scores in zip(classes, made.scores.T, strict=True)}
    return columns


def _columns(names: Sequence[str], rows: Iterable[Sequence[Any]]) -> Columns:
    values = list(zip(*rows, strict=True)) or [()] * len(names)
    return {name: list(column) for name, column in zip(names, values, strict=True)}
