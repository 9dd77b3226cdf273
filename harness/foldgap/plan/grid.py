"""From a suite to its cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from foldgap.component.errors import FoldgapError, Problem
from foldgap.component.spec import Spec
from foldgap.plan.datasets import load_and_audit
from foldgap.plan.effects import Effects, effects_of
from foldgap.plan.model import POST_SPLIT, POST_SPLIT_SHUFFLED, PRE_SPLIT, PRE_SPLIT_SHUFFLED, Arm, Cell, Loaded, Plan
from foldgap.registry import Registry
from foldgap.suite.model import Chain, Suite
from foldgap.suite.parameters import MissingFile
from foldgap.suite.parser import InvalidSuite, SuiteSource, load_suite


def read_suite(source: SuiteSource, registry: Registry) -> Suite:
    """Like `load_suite`, but an invalid suite's error also has what is wrong with its data."""
    try:
        return load_suite(source, registry)
    except InvalidSuite as error:
        raise FoldgapError(*error.problems, *_load_all(error.name, error.datasets)[2]) from None


def make_plan(suite: Suite) -> tuple[Plan, list[str]]:
    """The grid over the datasets that loaded, and the problems with those that did not."""
    datasets, absent, problems = _load_all(suite.name, suite.datasets)
    if not datasets:
        raise FoldgapError(
            *problems or dict.fromkeys(f"{suite.name}: {spec.place}: {absent[spec.label]}" for spec in suite.datasets)
        )
    cells: list[Cell] = []
    row_changers: set[str] = set()
    for dataset in datasets:
        # A factory sees the table, and may return a sampler for one dataset only.
        effects: dict[str, Effects] = {}
        for step in suite.steps:
            try:
                effects[step.key] = effects.get(step.key) or effects_of(step, dataset.data.table)
            except FoldgapError as error:
                raise FoldgapError(*problems, *placed(suite.name, step, error)) from None
        cells += [cell for validator in suite.validators for cell in _board(suite, dataset, validator, effects)]
        row_changers |= {key for key, effect in effects.items() if effect.changes_rows}
    return Plan(suite, tuple(datasets), absent, tuple(cells), frozenset(row_changers)), problems


def _load_all(name: str, specs: Iterable[Spec]) -> tuple[list[Loaded], dict[str, str], list[str]]:
    """The datasets that loaded, how to get those whose file is absent, and the problems."""
    datasets: list[Loaded] = []
    absent: dict[str, str] = {}
    problems: list[str] = []
    for spec in specs:
        try:
            datasets.append(load_and_audit(spec))
        except MissingFile as missing:
            absent[spec.label] = f"{str(missing).rstrip('.')}. {spec.options.get('obtain', '')}".strip()
            if not spec.options.get("optional"):
                problems.append(f"{name}: {spec.place}: {absent[spec.label]}")
        except FoldgapError as error:
            problems += placed(name, spec, error)
    return datasets, absent, list(dict.fromkeys(problems))


def placed(suite_name: str, spec: Spec, error: FoldgapError) -> list[str]:
    parameter = f".{error.parameter}" if isinstance(error, Problem) and error.parameter else ""
    return [f"{suite_name}: {spec.place}{parameter}: {problem}" for problem in error.problems]


def _board(suite: Suite, dataset: Loaded, validator: Spec, effects: Mapping[str, Effects]) -> Iterator[Cell]:
    pairs = [
        (chain, learner)
        for chain, learner in product(suite.chains, suite.learners)
        if (dataset.label, chain.label, learner.label, validator.label) not in suite.skipped
    ]
    if not pairs:
        return
    plain = [(chain, learner) for chain, learner in pairs if not chain.steps]
    baseline = next((pair for pair in plain if pair[1].component is suite.baseline.component), None)
    if baseline is None:
        taken = {chain.label for chain, learner in pairs if learner.label == suite.baseline.label}
        label = "none"
        while label in taken or any(chain.label == label and chain.steps for chain in suite.chains):
            label = f"({label})"
        baseline = next((chain for chain in suite.chains if chain.label == label), Chain(label)), suite.baseline
        pairs.append(baseline)
    for chain, learner in pairs:
        arms: dict[Arm, int] = {POST_SPLIT: validator.repeats}
        can_leak = any(effects[step.key].changes_rows or effects[step.key].uses_labels for step in chain.steps)
        if suite.leakage and can_leak:
            arms[PRE_SPLIT] = validator.repeats
            if controls := min(suite.controls, validator.repeats):
                arms[POST_SPLIT_SHUFFLED] = arms[PRE_SPLIT_SHUFFLED] = controls
        yield Cell(dataset, chain, learner, validator, arms, is_baseline=(chain, learner) == baseline)
