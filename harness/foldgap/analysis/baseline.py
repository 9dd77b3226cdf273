"""What a model would score if its answers had nothing to do with the patients.

The majority class is no fair baseline under every metric: its F1 is 0, and any model that says "positive" now and
then beats that, even on noise.
"""

from dataclasses import replace

import numpy as np

from foldgap.analysis.arms import Result
from foldgap.analysis.bench import Bench
from foldgap.analysis.comparisons import ROUNDING, can_be_paired
from foldgap.analysis.rows import Score
from foldgap.analysis.sample import Sample, mean_of_defined
from foldgap.component.metric import Scorer
from foldgap.component.table import Floats

_MOST_SHUFFLED_REPEATS, _FEWEST_SHUFFLED_REPEATS = 32, 4
_ROWS_SHUFFLED = 200_000


def score_to_beat(result: Result, majority: Score, bench: Bench) -> Score:
    """The majority class's score, or that of guessing with this model's answers, whichever is better."""
    guess = _guess(result, majority, bench)
    if majority.value is None or guess.value is None:
        return majority if guess.value is None else guess
    return guess if bench.ranking.sign * (guess.value - majority.value) > ROUNDING else majority


def _guess(result: Result, majority: Score, bench: Bench) -> Score:
    scorer, spread = bench.ranking, result.ranking.spread
    fixed = spread and spread.of_a_constant()
    if scorer.traits.chance is not None:
        return Score(scorer.traits.chance, spread=fixed)
    sample = bench.sample(result.predictions)
    if scorer.needs_labels:
        return bench.measure(sample, _OfUnrelatedLabels(scorer.spec, bench.table))
    # Shuffled scores move with the test rows' class shares, as the majority class's score does.
    shared = majority.spread if can_be_paired(majority.spread, spread) else fixed
    return Score(_shuffled(sample, bench), spread=shared)


class _OfUnrelatedLabels(Scorer):
    """Scores the confusion matrix that chance would give with the same row and column totals."""

    def of_confusions(self, confusions: Floats) -> Floats:
        actual, predicted = confusions.sum(axis=2, keepdims=True), confusions.sum(axis=1, keepdims=True)
        return super().of_confusions(actual * predicted / np.maximum(actual.sum(axis=1, keepdims=True), ROUNDING))


def _shuffled(sample: Sample, bench: Bench) -> float | None:
    """The mean score when each fit's answers are dealt out at random among its test rows."""
    predictions, random = sample.predictions, np.random.default_rng(0)
    affordable = _ROWS_SHUFFLED * sample.repeats // sample.rows
    repeats = min(_MOST_SHUFFLED_REPEATS, max(_FEWEST_SHUFFLED_REPEATS, affordable))
    fit = np.repeat(np.arange(sample.fits), predictions.size)
    values = []
    for _ in range(-(-repeats // sample.repeats)):
        order = np.argsort(fit + random.random(sample.rows))
        values.append(bench.sample(replace(predictions, scores=predictions.scores[order])).values(bench.ranking))
    mean = float(mean_of_defined(np.concatenate(values)))
    return None if np.isnan(mean) else mean
