"""The conformance check that a plugin's author calls from pytest."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from foldgap.component.dataset import Dataset
from foldgap.component.definition import Component
from foldgap.component.errors import NotApplicable
from foldgap.component.metric import Metric
from foldgap.component.protocols import Prediction
from foldgap.component.shortcut import Procedure
from foldgap.component.spec import Spec
from foldgap.component.table import SYNTHETIC, Column, Table
from foldgap.execute.chains import Fitted, Scope, fit_chain
from foldgap.execute.layout import laid_out
from foldgap.execute.stages import Stage
from foldgap.plan.datasets import load_dataset
from foldgap.plan.effects import effects_of
from foldgap.plan.factories import build
from foldgap.plan.model import Layout, Series
from foldgap.plan.shortcuts import Shortcuts
from foldgap.plan.splits import Splits, rows_for
from foldgap.registry import Entry, installed
from foldgap.suite.parameters import REQUIRED, parameters_of
from foldgap.suite.parser import parse_component

__all__ = ["check_component"]

_SOURCE = "under-test"


def check_component(component: Component, /, **parameters: Any) -> None:
    """Raises AssertionError with every way in which the component breaks foldgap's rules.

    Give its required parameters, or any others, as they would be written in a suite. It is fitted on small tables
    whose numeric columns are x0 to x5. A shortcut's also leave out a column, Time.
    """
    __tracebackhide__ = True
    registry = replace(installed(), entries=(*installed().entries, Entry(component, _SOURCE)))
    faults = list(_documentation_faults(component))
    try:
        spec = parse_component(component.kind, {"use": f"{_SOURCE}:{component.name}", **parameters}, registry=registry)
        for fault in _CHECKS[component.kind](spec):
            faults.append(fault)
    except Exception as error:
        raise AssertionError(_listed(component, [*faults, f"it raised {type(error).__name__}: {error}"])) from error
    if faults:
        raise AssertionError(_listed(component, faults))


def _listed(component: Component, faults: list[str]) -> str:
    return "\n- ".join([f"the {component.kind} {component.name} does not conform:", *dict.fromkeys(faults)])


def _documentation_faults(component: Component) -> Iterator[str]:
    if not component.doc:
        yield "it has no docstring"
    written = inspect.signature(component.factory).parameters
    for name, parameter in parameters_of(component).items():
        if parameter.is_option:
            continue
        if written[name].annotation is inspect.Parameter.empty:
            yield f"its parameter {name} has no type annotation"
        if not parameter.description:
            yield f"its parameter {name} has no description; write Annotated[..., Field(description=...)]"
        if parameter.default is not REQUIRED and not parameter.nesting:
            try:
                parameter.validated(parameter.default)
            except Exception as error:
                yield f"the default of {name} breaks its own annotation: {error}"


def _sample(*, classes: int = 2, nominal: bool = False, missing: bool = False, seed: int = 0) -> Table:
    """Imbalanced classes that overlap, and differ in the first two columns."""
    random = np.random.default_rng(seed)
    y = random.permutation(np.repeat(np.arange(classes), [80, 30, 30][:classes]))
    X = random.normal(size=(len(y), 6))
    X[:, :2] += y[:, None]
    columns = [Column(f"x{place}") for place in range(6)]
    if nominal:
        X = np.column_stack([X, random.integers(3, size=len(y))])
        columns.append(Column("colour", ("red", "green", "blue", "never seen")))
    if missing:
        X[random.random(X.shape) < 0.05] = np.nan
    return Table.of(X, y, columns=columns)


def _capability_faults(spec: Spec, use: Callable[[Table, Table], object]) -> Iterator[str]:
    for name in ("nominal", "missing"):
        train, test = (_sample(nominal=name == "nominal", missing=name == "missing", seed=seed) for seed in (0, 1))
        try:
            use(train, test)
        except Exception as error:
            declared = f"it declares {name}=True, but" if spec.has(name) else "even with the runner's help,"
            yield f"{declared} it fails on {name} values: {type(error).__name__}: {error}"


def _input_faults(spec: Spec) -> Iterator[str]:
    """The runner hands scikit-learn objects a copy, so this calls them as other programs would."""
    table = _sample()
    built = None if any(spec.nested()) else build(spec, table, seed=0)
    X, y = table.X.copy(), table.y.copy()
    if built is None or hasattr(built, "fit_table"):
        return  # Tables are read-only, so writing to one has raised already.
    if hasattr(built, "fit_resample"):
        built.fit_resample(X, y)
    else:
        built.fit(X, y)
        getattr(built, "transform" if spec.component.kind == "preprocessor" else "predict")(X)
    if not (np.array_equal(X, table.X) and np.array_equal(y, table.y)):
        yield "it changes the arrays that it is given"


def _learner_faults(spec: Spec) -> Iterator[str]:
    def predict(train: Table, test: Table, spec: Spec = spec) -> Prediction:
        return Fitted(spec, Stage(train), (), 7, Scope(0, 0)).predict_table(test)

    train, test = _sample(), _sample(seed=1)
    first, second = predict(train, test), predict(train, test)
    if not (np.array_equal(first.labels, second.labels) and np.allclose(first.scores, second.scores, 0, 1e-12)):
        yield "it is not repeatable under one seed; draw from random_state or from context.seed"
    if first.probabilities != bool(spec.has("probabilities")):
        yield f"it should declare probabilities={first.probabilities}"
    if first.probabilities and (first.scores.min() < 0 or not np.allclose(first.scores.sum(axis=1), 1, atol=1e-5)):
        yield "its probabilities are negative, or do not add up to 1"
    if spec.has("predicts_likeliest"):
        undeclared = replace(spec.component, traits=replace(spec.traits, predicts_likeliest=False))
        if not np.array_equal(predict(train, test, replace(spec, component=undeclared)).labels, first.labels):
            yield "it declares predicts_likeliest=True, but predicts another class than the one that scores highest"
    predict(_sample(classes=3), _sample(classes=3, seed=1))
    yield from _capability_faults(spec, predict)
    yield from _input_faults(spec)


def _preprocessor_faults(spec: Spec) -> Iterator[str]:
    def fit(train: Table) -> Stage:
        return fit_chain(Stage(train), (spec,), Scope(0, 0, before_split=True))

    def use(train: Table, test: Table) -> Table:
        return fit_chain(Stage(train), (spec.in_folds,), Scope(0, 0)).apply(test)

    train = _sample()
    output, effects = fit(train).table, effects_of(spec, train)
    if not _same(output, fit(train).table):
        yield "it is not repeatable under one seed; draw from random_state or from context.seed"
    if not effects.changes_rows and not np.array_equal(output.origin, train.origin):
        yield "it adds, removes or reorders rows, but declares changes_rows=False"
    relabelled = replace(train, y=np.random.default_rng(0).permutation(train.y))
    if not (effects.changes_rows or effects.uses_labels or _same(output, fit(relabelled).table)):
        yield "its output depends on the labels, but it declares uses_labels=False"
    if spec.has("same_columns") and output.columns != train.columns:
        yield "it declares same_columns=True, but changes the columns"
    yield from _origin_faults(train, output)
    use(_sample(classes=3), _sample(classes=3, seed=1))
    yield from _capability_faults(spec, use)
    yield from _input_faults(spec)


def _origin_faults(given: Table, output: Table) -> Iterator[str]:
    if (output.parents == SYNTHETIC).any():
        yield "it makes rows that are neither copies nor between two rows of their class; set sample_indices_"
    real = np.flatnonzero(output.origin != SYNTHETIC)
    places = {row.tobytes(): place for place, row in enumerate(given.X)}
    copies_of_others = any(places.get(output.X[at].tobytes(), output.origin[at]) != output.origin[at] for at in real)
    if copies_of_others or not np.array_equal(output.y[real], given.y[output.origin[real]]):
        yield "its rows are not the ones that their origins, or its sample_indices_, name"


def _validator_faults(spec: Spec) -> Iterator[str]:
    table = _sample()
    rows = np.arange(len(table))
    side: dict[str, Any] = {"site": rows % 4.0, "time": rows * 1.0, "external": (rows >= 80) * 1.0}
    table = rows_for(spec, replace(table, side={name: side[name] for name in filter(None, [spec.traits.needs])}))
    for train, test in build(spec, table, seed=0).split(table.X, table.y, table.groups):
        if len(np.intersect1d(rows[train], rows[test])):
            yield "it puts a row on both sides of a split"
            return
    first, second = ([np.concatenate(split).tolist() for split in Splits(spec, table, 0)] for _ in range(2))
    if first != second:
        yield "it is not repeatable under one seed; draw from random_state or from context.seed"


def _metric_faults(spec: Spec) -> Iterator[str]:
    for classes in (2, 3):
        table = _sample(classes=classes)
        noise = np.random.default_rng(0).random((len(table), classes))
        values = []
        for skill in (0.1, 0.1, 2.0):
            scores = noise + skill * np.eye(classes)[table.y]
            values.append(
                Metric(spec).score(table, Prediction.from_probabilities(scores / scores.sum(axis=1)[:, None]))
            )
        if np.isnan(values).any():
            if classes == 2:
                yield "it raises, or is undefined, on ordinary predictions"
        elif values[0] != values[1]:
            yield "it is not repeatable"
        elif values[2] == values[0] or (values[2] > values[0]) != spec.traits.higher_is_better:
            yield f"it declares higher_is_better={spec.traits.higher_is_better}, but does not favour better predictions"


def _dataset_faults(spec: Spec) -> Iterator[str]:
    table, again = load_dataset(spec).table, load_dataset(spec).table
    if not (_same(table, again) and np.array_equal(table.y, again.y)):
        yield "it gives other data each time that it is loaded"
    if table.X.shape != (len(table), len(table.columns)) or not 0 <= table.y.min() <= table.y.max() < len(
        table.classes
    ):
        yield "its matrix, columns, labels and classes do not fit together"
    for cells, column in zip(table.X.T, table.columns, strict=False):
        if column.values and not np.isin(cells[~np.isnan(cells)], np.arange(len(column.values))).all():
            yield f'its column "{column.name}" has cells that are not places among its declared values'


def _shortcut_faults(spec: Spec) -> Iterator[str]:
    cells = [(honest, taken) for honest in _sample_cells() if (taken := _taken(spec, honest))]
    if not cells:
        yield "it applies to none of the sample cells"
    for honest, taken in cells:
        again = _taken(spec, honest)
        first, second = (_rows_and_splits(each) for each in (taken, again or honest))
        if first != second or _keys(taken) != _keys(again or honest):
            yield "it is not repeatable under one seed; draw from the generator that rows gets"
        if _keys(taken) == _keys(replace(honest, on_rows=taken.on_rows, on_splits=taken.on_splits)) and (
            first == _rows_and_splits(honest)
        ):
            yield "it gives an arm that is the honest one; raise foldgap.NotApplicable there"
        table = laid_out(Layout.of(taken), taken.data.table, repeat=0, seed=0).stage.table
        yield from () if taken.before_split else _origin_faults(taken.data.table, table)


def _sample_cells() -> Iterator[Procedure]:
    """With all that a built-in shortcut needs: ids, copies, a spare column, a sampler, a search, sites and times."""
    table, rows = _sample(missing=True), np.arange(110)
    table = replace(table, groups=rows // 4, side={"site": (rows // 4 % 4).astype(float), "time": rows.astype(float)})
    spare = {"Time": lambda: (Column("Time"), rows + 50.0 * table.y)}
    data = Dataset(table.frozen(), ids=rows // 2, left_out={"Time": "dropped"}, spare=spare)
    steps = tuple(parse_component("preprocessor", name) for name in ("impute", "oversample"))
    learners, changers = (parse_component("learner", "tuned"),), frozenset([steps[1].key])
    for name in ("kfold", "by_site", "by_time"):
        yield Procedure(data, parse_component("validator", name), steps, learners, row_changers=changers)


def _taken(spec: Spec, honest: Procedure) -> Procedure | None:
    try:
        return Shortcuts().take(spec, honest)
    except NotApplicable:
        return None


def _keys(procedure: Procedure) -> list[str]:
    return [Series(procedure, learner, shuffled=False).key for learner in procedure.learners]


def _rows_and_splits(procedure: Procedure) -> tuple[str, list[list[list[int]]]]:
    found = laid_out(Layout.of(procedure), procedure.data.table, repeat=0, seed=0)
    return found.stage.table.digest, [[side.tolist() for side in split] for split in found.splits]


def _same(one: Table, other: Table) -> bool:
    return one.X.shape == other.X.shape and np.allclose(one.X, other.X, 0, 1e-12, equal_nan=True)


_CHECKS: dict[str, Callable[[Spec], Iterator[str]]] = {
    "dataset": _dataset_faults,
    "preprocessor": _preprocessor_faults,
    "learner": _learner_faults,
    "validator": _validator_faults,
    "metric": _metric_faults,
    "shortcut": _shortcut_faults,
}
