"""Fitting chains and learners, nested ones included. Every back end runs this code."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np

from foldgap.component.errors import Problem
from foldgap.component.metric import Metric
from foldgap.component.protocols import Prediction, Split, TableStep
from foldgap.component.seeds import derive_seed, seed_for
from foldgap.component.spec import Spec
from foldgap.component.table import Floats, Ints, Table
from foldgap.execute.adapters import Classifier, OnNumericColumns, Sampler, Transformer
from foldgap.execute.order import OnShuffledRows, shuffled, shuffled_order, with_ties_settled
from foldgap.execute.origins import with_fresh_ids
from foldgap.execute.stages import Stage
from foldgap.execute.turn import Turn, Warned
from foldgap.plan.factories import build
from foldgap.plan.splits import Splits

_ROUNDING = 1e-6
_ROUNDING_OF_A_SUM = 0.02
"""Enough for probabilities that were rounded to two places."""


def untimed(is_fitting: bool) -> None:
    """The clock of a nested fit, which counts towards the fit that contains it."""


@dataclass(frozen=True)
class Scope:
    """The circumstances of one fit, and what it notices."""

    repeat: int
    seed: int
    """Derived from the suite's seed and the fold."""
    clock: Callable[[bool], None] = untimed
    """Told False before a factory is called, as it may import or compile, and True when the fit starts."""
    before_split: bool = False
    added: set[str] = field(default_factory=set)
    warnings: Warned = field(default_factory=set)
    fitted_counts: list[Ints] = field(default_factory=list)
    """The class counts after the chain, each time that it is fitted."""


def fit_chain(stage: Stage, steps: tuple[Spec, ...], scope: Scope) -> Stage:
    for count, step in enumerate(steps):
        seed = seed_for(step, scope.repeat, scope.seed, [each.recipe for each in steps[:count]])
        stage = stage.ready_for(step)
        if step.has("numeric_only") and stage.table.nominal.all():
            continue
        turn = Turn(step, seed, set())
        stage = stage.after(step.key, partial(_make_step, step, stage.table, seed, scope, turn), turn)
        if scope.before_split:
            stage = Stage(with_fresh_ids(stage.table), stage)  # The split comes later: there are no test rows.
    return stage


def _make_step(spec: Spec, table: Table, seed: int, scope: Scope, turn: Turn, added: set[str]) -> TableStep:
    scope = replace(scope, added=added, warnings=turn.warned)
    keeps_order = spec.has("keeps_order")
    partly = spec.has("numeric_only") and table.nominal.any()
    seen = table.select(np.flatnonzero(~table.nominal)) if partly else table
    step = _built(spec, seen if keeps_order else shuffled(seen), seed, _HandedDown((), scope), scope)
    if hasattr(step, "fit_resample"):
        step = Sampler(step, trace_parents=scope.before_split)
    elif not hasattr(step, "fit_table"):
        step = Transformer(step, same_columns=spec.has("same_columns"))
    step = OnNumericColumns(step) if partly else step
    return step if keeps_order else OnShuffledRows(step)


class Fitted:
    """A learner on top of its chain."""

    def __init__(
        self, spec: Spec, root: Stage, steps: tuple[Spec, ...], seed: int, scope: Scope, weights: Floats | None = None
    ) -> None:
        self._spec, self._scope = spec, scope
        own_steps, handed_down = ((), steps) if spec.refits_chain else (steps, ())
        self._stage = fit_chain(root, own_steps, scope).ready_for(spec)
        table = self._stage.table
        if own_steps:
            scope.fitted_counts.append(table.class_counts)
        self._turn = Turn(spec, seed, scope.warnings)
        with self._turn.taken():
            if not spec.has("keeps_order"):
                table, weights = shuffled(table), None if weights is None else weights[shuffled_order(len(table))]
            self.model = _built(spec, table, seed, _HandedDown(handed_down, scope), scope)
            self._fit(table, weights, seed)

    def _fit(self, table: Table, weights: Floats | None, seed: int) -> None:
        takes_weights = weights is not None and _takes_weights(self.model)
        if not hasattr(self.model, "fit_table"):
            self.model = Classifier(self.model, predicts_likeliest=self._spec.has("predicts_likeliest"))
        if takes_weights:
            self.model.fit_table(table, sample_weight=weights)
            return
        if weights is not None:
            table = table.take(_weighted_draw(weights, seed))
        if np.count_nonzero(table.class_counts) == 1:
            self.model = _OnlyClass(int(table.y[0]))
        else:
            self.model.fit_table(table)

    def predict_table(self, table: Table) -> Prediction:
        processed = self._stage.apply(table)
        self._scope.added.update(self._stage.added)
        self._scope.warnings.update(self._stage.warnings)
        with self._turn.taken():
            prediction = _sound(self.model.predict_table(processed), table)
        if prediction.follows_scores and not self._spec.has("settles_ties"):
            prediction = with_ties_settled(prediction, self._stage.table)
        # Drops `follows_scores`, so that an ensemble which passes this on does not have the ties settled again.
        return Prediction(prediction.labels, prediction.scores, prediction.probabilities)


@dataclass(frozen=True)
class _OnlyClass:
    """An inner sample can hold a single class, which most estimators refuse. Outer folds never do."""

    label: int

    def predict_table(self, table: Table) -> Prediction:
        return Prediction.from_probabilities(np.eye(len(table.classes))[np.full(len(table), self.label)])


class _HandedDown:
    """The steps that nested learners must fit first. Siblings that are fitted on one table share them."""

    def __init__(self, steps: tuple[Spec, ...], scope: Scope) -> None:
        self.steps = steps
        self.scope = replace(scope, clock=untimed, before_split=False)
        self._root: Stage | None = None

    def root_for(self, table: Table) -> Stage:
        if self._root is None or self._root.table is not table:
            self._root = Stage(table)
        return self._root


@dataclass(frozen=True)
class _NestedLearner:
    spec: Spec
    chain: _HandedDown
    parent_seed: int

    @property
    def label(self) -> str:
        return self.spec.label

    def fit(self, table: Table, *, draw: int = 0, weights: Floats | None = None) -> Fitted:
        seed = seed_for(self.spec, self.chain.scope.repeat, self.parent_seed)
        seed = derive_seed(seed, draw) if draw else seed
        if weights is not None and self.chain.steps:
            # A step may change the rows, and the weights would no longer line up with them.
            table, weights = table.take(_weighted_draw(weights, seed)), None
        return Fitted(self.spec, self.chain.root_for(table), self.chain.steps, seed, self.chain.scope, weights)

    def without_chain(self) -> Self:
        return replace(self, chain=_HandedDown((), self.chain.scope))


@dataclass(frozen=True)
class _NestedValidator:
    spec: Spec
    scope: Scope
    parent_seed: int

    def splits(self, table: Table) -> list[Split]:
        repeats = range(self.scope.repeat * self.spec.repeats, (self.scope.repeat + 1) * self.spec.repeats)
        warned = self.scope.warnings
        return [split for repeat in repeats for split in splits_of(self.spec, table, repeat, self.parent_seed, warned)]


class _NestedMetric(Metric):
    def __init__(self, spec: Spec, scope: Scope, parent_seed: int) -> None:
        super().__init__(spec)
        self._turn = Turn(spec, parent_seed, scope.warnings)

    def score(self, table: Table, prediction: Prediction) -> float:
        with self._turn.taken():
            return super().score(table, prediction)


def splits_of(validator: Spec, table: Table, repeat: int, seed: int, warned: Warned) -> Splits:
    with Turn(validator, seed_for(validator, repeat, seed), warned).taken():
        return Splits(validator, table, repeat, seed)


def _built(spec: Spec, table: Table, seed: int, chain: _HandedDown, scope: Scope) -> Any:
    def handle(value: Spec) -> Any:
        if value.component.kind == "learner":
            return _NestedLearner(value, chain, seed)
        return (_NestedMetric if value.component.kind == "metric" else _NestedValidator)(value, scope, seed)

    scope.clock(False)
    built = build(spec, table, seed, handle)
    scope.clock(True)
    return built


def _takes_weights(model: Any) -> bool:
    method = model.fit_table if hasattr(model, "fit_table") else model.fit
    return "sample_weight" in inspect.signature(method).parameters


def _weighted_draw(weights: Floats, seed: int) -> Ints:
    return np.random.default_rng(seed).choice(len(weights), len(weights), p=weights / weights.sum())


def _require_probabilities(scores: Floats) -> None:
    if scores.min() < -_ROUNDING or scores.max() > 1 + _ROUNDING:
        raise Problem(f"its probabilities run from {scores.min():.4g} to {scores.max():.4g}, not between 0 and 1")
    totals = scores.sum(axis=1)
    total = totals[np.abs(totals - 1).argmax()]
    if abs(total - 1) > _ROUNDING_OF_A_SUM:
        raise Problem(f"its probabilities for a row add up to {total:.4g}, not to 1")


def _sound(prediction: Prediction, table: Table) -> Prediction:
    labels, count = prediction.labels, len(table.classes)
    if labels.shape != (len(table),) or prediction.scores.shape != (len(table), count):
        raise Problem("it did not give one label, and one score for each class, for every test row")
    if not np.isfinite(prediction.scores).all():
        raise Problem("it gave scores that are not finite numbers")
    if prediction.probabilities:
        _require_probabilities(prediction.scores)
    if labels.dtype.kind not in "iub":
        if labels.dtype.kind != "f" or not np.array_equal(labels, np.rint(labels)):
            raise Problem(f"it predicted {labels[0]!r}, which is not one of the class codes that it was fitted on")
        labels = labels.astype(np.intp)
    if labels.min() < 0 or labels.max() >= count:
        raise Problem(f"it predicted a class code outside 0 to {count - 1}")
    return replace(prediction, labels=labels.astype(np.intp, copy=False))
