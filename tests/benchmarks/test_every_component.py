"""Every learner and preprocessor through the Python API, beside its own object called bare on the same rows."""

import time
import warnings

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import foldgap
from benchmarks.racing import note, numeric
from foldgap.plan.factories import build
from foldgap.registry import installed
from foldgap.suite.parser import parse_component
from support import REQUIRED_PARAMETERS, noise_suite

COMPONENTS = [entry.component for kind in ("learner", "preprocessor") for entry in installed().of_kind(kind)]
SIZES = {"small": (300, 10), "large": (10_000, 1)}
"""Rows, and repeats of 5-fold."""


def bare_seconds(spec, table, fits):
    """None for a component that works on tables, which has no meaning outside foldgap."""
    train, test = table.take(np.arange(len(table) // 5, len(table))), table.X[: len(table) // 5]
    if any(spec.nested()) or hasattr(build(spec, train, 0), "fit_table"):
        return None
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        for seed in range(fits):
            built = build(spec, train, seed)
            if hasattr(built, "fit_resample"):
                built.fit_resample(train.X, train.y)
            elif spec.component.kind == "preprocessor":
                built.fit_transform(train.X, train.y)
                built.transform(test)
            else:
                built.fit(train.X, train.y)
                next(
                    getattr(built, name)
                    for name in ("predict_proba", "decision_function", "predict")
                    if hasattr(built, name)
                )(test)
        return time.perf_counter() - start


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("component", COMPONENTS, ids=lambda component: f"{component.kind}-{component.name}")
def test_component(benchmark, component, size):
    if component.missing_extras:
        pytest.skip("its extra is not installed")
    rows, repeats = SIZES[size]
    frame = numeric(rows * 3 // 2, 20)
    frame = frame[(frame["outcome"] == 0) | (frame.index % 3 == 0)]
    entry = {"use": component.name, **REQUIRED_PARAMETERS.get((component.kind, component.name), {})}
    grid = (
        {"learners": [entry]}
        if component.kind == "learner"
        else {"learners": ["majority"], "preprocessors": {"c": [entry]}}
    )
    suite = noise_suite(frame, validators=[{"use": "kfold", "folds": 5, "repeats": repeats}], leakage=False, **grid)
    spec = parse_component(component.kind, entry)
    bare = bare_seconds(spec, foldgap.Table.of(frame.drop(columns="outcome"), frame["outcome"]), 5 * repeats)
    results = benchmark.pedantic(foldgap.run, [suite], {"fresh": True, "jobs": 1})
    assert not results.failures
    fitting = sum(outcome.seconds.sum() for outcome in results.analysis.predictions.values())
    note(benchmark, run=benchmark.stats["min"], fits=fitting, **{"bare": bare} if bare else {})
