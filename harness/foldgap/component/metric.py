"""Calling a metric component, whichever of its forms it has."""

import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from foldgap.component.errors import one_line
from foldgap.component.protocols import Context, Prediction
from foldgap.component.seeds import derive_seed
from foldgap.component.spec import Spec
from foldgap.component.table import Floats, Ints, Table
from foldgap.isolation.imports import as_plugin


class Metric:
    """A metric of the suite. As an annotation, it marks a parameter that is itself a metric.

    A plain factory returns a function in scikit-learn's style, `f(actual, predicted_or_scores) -> float`. With two
    classes, 1 is the positive class and the scores are its column. With more, it gets class codes and all the
    columns, or, if it declares `uses_positive`, each class against the rest in turn.

    A batched factory returns `f(confusions[b, k, k], positive) -> [b]` if it needs labels (actual classes are rows),
    and otherwise `f(actual[n], scores[n, k], weights[b, n], starts[s], positive) -> [b, s]`: a value for each
    weighting of each stretch of rows that begins at one of `starts`. NaN means undefined.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.label = spec.label
        self.traits = spec.traits

    def score(self, table: Table, prediction: Prediction) -> float:
        """The value for one set of rows; NaN if it is undefined."""
        scorer = Scorer(self.spec, table)
        if not len(table) or not scorer.accepts(prediction.probabilities):
            return float("nan")
        if scorer.needs_labels:
            confusion = count_confusions(0, 1, table.y, prediction.labels, len(table.classes))
            return float(scorer.of_confusions(confusion)[0])
        return float(scorer.of_scores(table.y, prediction.scores, np.ones((1, len(table))), np.zeros(1, int))[0, 0])


def count_confusions(part: Ints | int, parts: int, actual: Ints, predicted: Ints, classes: int) -> Floats:
    """Parts by actual by predicted class: how many rows of each part fall there."""
    codes = (np.asarray(part, dtype=np.intp) * classes + actual) * classes + predicted
    return np.bincount(codes, minlength=parts * classes**2).reshape(parts, classes, classes).astype(np.float64)


class Scorer:
    """A metric built for one table's classes, in the batched form. It never raises: a failure gives NaN."""

    def __init__(self, spec: Spec, table: Table) -> None:
        self.spec = spec
        self.label = spec.label
        self.traits = spec.traits
        self.needs_labels = spec.traits.needs == "labels"
        self.sign = 1 if spec.traits.higher_is_better else -1
        self.failure = ""
        """Why the latest call gave a NaN, if the metric said so."""
        self._positive = table.positive
        self._classes = len(table.classes)
        context = [Context(table, derive_seed(spec.recipe))] if spec.component.takes_context else []
        self._function = self._guarded(lambda: spec.component(*context, **spec.parameters))
        self._unbuilt = self.failure

    def accepts(self, probabilities: bool) -> bool:
        return probabilities or self.traits.needs != "probabilities"

    def of_confusions(self, confusions: Floats) -> Floats:
        if self.traits.batched:
            return self._batch((len(confusions),), confusions, self._positive)
        self.failure = self._unbuilt
        codes = np.arange(self._classes**2)
        return np.array([self._plain(*np.divmod(_repeated(codes, each.ravel()), self._classes)) for each in confusions])

    def of_scores(self, actual: Ints, scores: Floats, weights: Floats, starts: Ints) -> Floats:
        if self.traits.batched:
            return self._batch((len(weights), len(starts)), actual, scores, weights, starts, self._positive)
        self.failure = self._unbuilt
        values = np.empty((len(weights), len(starts)))
        for stretch, (start, stop) in enumerate(pairwise([*starts, len(actual)])):
            for place, weighting in enumerate(weights):
                rows = _repeated(np.arange(start, stop), weighting[start:stop])
                values[place, stretch] = self._plain(actual[rows], scores[rows])
        return values

    def _batch(self, shape: tuple[int, ...], *arguments: Any) -> Floats:
        self.failure = self._unbuilt
        with np.errstate(all="ignore"):
            values = self._guarded(lambda: np.asarray(self._function(*arguments), dtype=np.float64).reshape(shape))
        return np.full(shape, np.nan) if values is None else np.where(np.isfinite(values), values, np.nan)

    def _plain(self, actual: Ints, answers: Any) -> float:
        if not len(actual):
            return np.nan
        if self._positive is None and not self.traits.uses_positive:
            return self._call(actual, answers)
        targets = np.unique(actual).tolist() if self._positive is None else [self._positive]
        values = [
            self._call(
                (actual == target).astype(int),
                (answers == target).astype(int) if self.needs_labels else answers[:, target],
            )
            for target in targets
        ]
        return sum(values) / len(values)

    def _call(self, actual: Ints, answers: Any) -> float:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            value = self._guarded(lambda: float(self._function(actual, answers)))
        # scikit-learn warns and returns 0 where a metric is undefined.
        is_undefined = any(warning.category.__name__ == "UndefinedMetricWarning" for warning in caught)
        return np.nan if is_undefined or value is None or not np.isfinite(value) else value

    def _guarded(self, action: Callable[[], Any]) -> Any:
        try:
            with as_plugin(self.spec.source):
                return action()
        except (Exception, SystemExit) as error:
            self.failure = self.failure or f"the metric raised {one_line(error)}"
            return None


def _repeated(items: Ints, weights: Floats) -> Ints:
    """Each item as often as its weight says. Fractions are carried on to the next item, so that totals hold."""
    return np.repeat(items, np.diff(np.floor(np.cumsum(weights) + 0.5), prepend=0).astype(np.intp))
