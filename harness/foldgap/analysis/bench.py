"""One metric of one arm: its value, its interval, or the reason why it has none."""

from functools import cache, cached_property, partial

import numpy as np

from foldgap.analysis import intervals
from foldgap.analysis.bootstrap import Bootstrap
from foldgap.analysis.negligible import negligible_difference
from foldgap.analysis.rows import Score
from foldgap.analysis.sample import Sample, mean_of_defined
from foldgap.analysis.spread import spread_of
from foldgap.component.definition import Component
from foldgap.component.metric import Scorer
from foldgap.component.spec import Spec
from foldgap.component.table import Floats, Table
from foldgap.isolation.imports import BUILT_IN
from foldgap.store.record import Predictions


def mostly_defined(values: Floats) -> bool:
    """Whether over half are not NaN. A mean of fewer would not stand for them all."""
    return 2 * int(np.isnan(values).sum()) < len(values)


class Bench:
    """What is shared by all that is measured on one board."""

    def __init__(self, table: Table, metrics: tuple[Spec, ...], ranking: Spec, seed: int) -> None:
        self.table = table
        self.scorers = [Scorer(spec, table) for spec in metrics]
        self.ranking = self.scorers[metrics.index(ranking)]
        self.class_counts = table.internal.class_counts
        """Of the rows that are split, which those of an external test file are not."""
        self._seed = seed
        self.negligible = cache(partial(negligible_difference, class_counts=self.class_counts))
        """For a scorer, the largest difference that is too small to matter."""

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.table, self._seed)

    def scorer(self, metric: Component | None) -> Scorer:
        """For a metric with its default settings, whether or not the suite lists it. None is the ranking metric."""
        if metric is None:
            return self.ranking
        defaults = {name: parameter.default for name, parameter in metric.parameters.items()}
        listed = (each for each in self.scorers if each.spec.component is metric and each.spec.parameters == defaults)
        return next(listed, None) or Scorer(Spec(metric, BUILT_IN, metric.name, defaults), self.table)

    def sample(self, predictions: Predictions) -> Sample:
        return Sample(predictions, self.bootstrap)

    def measure(self, sample: Sample, scorer: Scorer, *, is_leaky: bool = False, interval: bool = True) -> Score:
        if not scorer.accepts(sample.predictions.probabilities):
            return Score(None, note="the learner gives no probabilities")
        scorer.failure = ""
        values = sample.values(scorer)
        repeats = sample.by_repeat(values)
        by_repeat = tuple(repeats.tolist())
        note = ""
        if undefined := int(np.isnan(values).sum()):
            reason = scorer.failure or self._why_undefined(sample, scorer, values)
            if undefined < len(values):
                note = f"undefined in {undefined} of {len(values)} {'folds' if scorer.traits.per_fold else 'repeats'}"
            if not mostly_defined(values):
                return Score(None, repeats=by_repeat, note=f"{note}: {reason}" if note else reason)
            note += f", which are left out: {reason}"
        value = float(mean_of_defined(repeats))
        if not interval:
            return Score(value, repeats=by_repeat, note=note)
        spread = spread_of(sample, scorer, values, None if is_leaky else int(self.class_counts.sum()))
        if spread is None:
            return Score(value, repeats=by_repeat, note=note or "too few test rows for an interval")
        low, high = intervals.interval(value, spread.error, spread.df, scorer, sample)
        return Score(value, low, high, spread, by_repeat, note)

    def _why_undefined(self, sample: Sample, scorer: Scorer, values: Floats) -> str:
        first = int(np.flatnonzero(np.isnan(values))[0])
        edges = np.append(sample.fold_starts if scorer.traits.per_fold else sample.repeat_starts, sample.rows)
        rows = slice(edges[first], edges[first + 1])
        actual, predicted = (
            np.bincount(each[rows], minlength=sample.classes) > 0
            for each in (sample.predictions.actual, sample.predictions.predicted)
        )
        if actual.sum() == 1:
            return f"{'a test fold holds' if scorer.traits.per_fold else 'the test rows hold'} one class only"
        if scorer.needs_labels and (missed := actual & ~predicted).any():
            return f'no row was predicted as "{self.table.classes[missed.argmax()]}"'
        if not actual.all():
            return f'no test row is of the class "{self.table.classes[actual.argmin()]}"'
        return "the metric is undefined for these predictions"
