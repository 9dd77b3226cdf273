"""Did resampling help? Each chain that changes rows, against the same chain without those steps."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldgap.analysis.calibration import slope_and_intercept
from foldgap.analysis.comparing import compare_each
from foldgap.analysis.measuring import Bench, Measured
from foldgap.analysis.model import Calibration, Resampling, Versus
from foldgap.analysis.results import Result
from foldgap.analysis.rows import Row, Score
from foldgap.component.metric import Metric, Scorer
from foldgap.component.spec import Spec
from foldgap.plan.model import Cell
from foldgap.registry import installed
from foldgap.store.record import Predictions


@dataclass(frozen=True)
class _Diagnosis:
    ranking: Measured
    auc: Measured
    calibration: Calibration | None


def judge_resampling(
    rows: Sequence[Row], honest: Mapping[Cell, Result], row_changers: frozenset[str], bench: Bench
) -> tuple[Resampling, ...]:
    if not (pairs := _with_their_plain_rows(rows, row_changers)):
        return ()
    auc, brier = _standard("roc_auc", bench), _standard("brier", bench)
    found = {row: _diagnose(honest[row.cell], auc, brier, bench) for row in {row for pair in pairs for row in pair}}
    shifted = {plain: _shift_threshold(honest[plain.cell].predictions, bench) for plain in {pair[1] for pair in pairs}}

    def versus(part: str, scorer: Scorer) -> list[Versus]:
        measured = [(getattr(found[row], part), getattr(found[plain], part)) for row, plain in pairs]
        tests = zip(measured, compare_each(measured, scorer, bench), strict=True)
        return [Versus(first.score.value, second.score.value, test) for (first, second), test in tests]

    by_ranking, by_auc = versus("ranking", bench.ranking), versus("auc", auc)
    by_shift = compare_each([(found[row].ranking, shifted[plain]) for row, plain in pairs], bench.ranking, bench)
    return tuple(
        Resampling(
            row,
            plain,
            ranking=by_ranking[place],
            auc=by_auc[place],
            calibration=found[row].calibration,
            plain_calibration=found[plain].calibration,
            depends_on_threshold=bench.ranking.needs_labels,
            shifted=shifted[plain].score.value,
            against_shifted=by_shift[place],
            note=shifted[plain].score.note if shifted[plain].score.value is None else "",
        )
        for place, (row, plain) in enumerate(pairs)
    )


def _with_their_plain_rows(rows: Sequence[Row], row_changers: frozenset[str]) -> list[tuple[Row, Row]]:
    ran = [row for row in rows if row.failure is None and not row.cell.is_baseline]
    by_content = {(row.cell.chain.key, row.cell.learner.key): row for row in ran}
    pairs = []
    for row in ran:
        others = tuple(key for key in row.cell.chain.key if key not in row_changers)
        if others != row.cell.chain.key and (plain := by_content.get((others, row.cell.learner.key))):
            pairs.append((row, plain))
    return pairs


def _standard(name: str, bench: Bench) -> Scorer:
    """One of foldgap's own metrics, whether or not the suite lists it."""
    entry = installed().find("metric", f"foldgap:{name}")
    defaults = {key: parameter.default for key, parameter in entry.component.parameters.items()}
    spec = Spec(entry.component, entry.source, name, defaults)
    listed = (each for each in bench.scorers if each.spec.component is spec.component and each.spec.key == spec.key)
    return next(listed, None) or Metric(spec).on(bench.table)


def _diagnose(result: Result, auc: Scorer, brier: Scorer, bench: Bench) -> _Diagnosis:
    predictions, positive = result.predictions, bench.table.positive
    sample = bench.sample(predictions)
    area = result.measured[auc.label] if auc in bench.scorers else bench.measure(sample, auc)
    if not predictions.probabilities:
        return _Diagnosis(result.ranking, area, None)
    line = (
        (None, None)
        if positive is None
        else slope_and_intercept((predictions.actual == positive).astype(float), predictions.scores[:, positive])
    )
    return _Diagnosis(result.ranking, area, Calibration(float(sample.values(brier).mean()), *line))


def _shift_threshold(predictions: Predictions, bench: Bench) -> Measured:
    """Predicts the class whose probability most exceeds its share of the fit's training rows, as balancing would."""
    if not bench.ranking.needs_labels:
        return Measured(Score(None, note=f"a threshold does not change {bench.ranking.label}"))
    if not predictions.probabilities:
        return Measured(Score(None, note="the learner gives no probabilities"))
    counts = np.repeat(predictions.train_counts, predictions.size, axis=0)
    lifts = np.divide(predictions.scores, counts, out=np.zeros(counts.shape), where=counts > 0)
    return bench.measure(bench.sample(replace(predictions, predicted=lifts.argmax(axis=1))), bench.ranking)
