"""From a suite to its cells."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

from foldgap.component.errors import FoldgapError
from foldgap.component.spec import Spec
from foldgap.plan.datasets import load_all, load_and_audit, none_present, placed
from foldgap.plan.effects import Effects, effects_of
from foldgap.plan.model import POST_SPLIT, POST_SPLIT_SHUFFLED, PRE_SPLIT, PRE_SPLIT_SHUFFLED, Arm, Cell, Loaded, Plan
from foldgap.registry import Registry
from foldgap.suite.model import Chain, Suite
from foldgap.suite.parser import InvalidSuite, SuiteSource, load_suite


def read_suite(source: SuiteSource, registry: Registry) -> Suite:
    """Like `load_suite`, but an invalid suite's error also has what is wrong with its data."""
    try:
        return load_suite(source, registry)
    except InvalidSuite as error:
        *_, problems = load_all(error.name, error.datasets, partial(load_and_audit, registry=registry))
        raise FoldgapError(*error.problems, *problems) from None


def make_plan(suite: Suite, registry: Registry) -> tuple[Plan, list[str]]:
    """The grid over the datasets that loaded, and the problems with those that did not."""
    datasets, absent, problems = load_all(suite.name, suite.datasets, partial(load_and_audit, registry=registry))
    if not datasets:
        raise FoldgapError(*problems or none_present(suite, absent))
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
