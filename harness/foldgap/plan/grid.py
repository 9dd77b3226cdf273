"""From a suite to its cells."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from foldgap.component.errors import FoldgapError
from foldgap.component.shortcut import Procedure
from foldgap.component.spec import Spec
from foldgap.plan.arms import Arms
from foldgap.plan.datasets import load_all, load_and_audit, none_present, placed
from foldgap.plan.effects import Effects, effects_of
from foldgap.plan.model import POST_SPLIT, Arm, Cell, Loaded, Plan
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
    arms = Arms(suite)
    for dataset in datasets:
        # A factory sees the table, and may return a sampler for one dataset only.
        effects: dict[str, Effects] = {}
        for step in suite.steps:
            try:
                effects[step.key] = effects.get(step.key) or effects_of(step, dataset.data.table)
            except FoldgapError as error:
                raise FoldgapError(*problems, *placed(suite.name, step, error)) from None
        changers = frozenset(key for key, effect in effects.items() if effect.changes_rows)
        users = frozenset(key for key, effect in effects.items() if effect.uses_labels)
        for validator in suite.validators:
            for chain, learner, is_baseline in _board(suite, dataset, validator):
                honest = Procedure(
                    dataset.data, validator, chain.steps, (learner,), row_changers=changers, label_users=users
                )
                procedures = {POST_SPLIT: honest} if is_baseline else arms.of(honest)
                repeats = {arm: _repeats(suite, validator, arm, procedure) for arm, procedure in procedures.items()}
                cells.append(Cell(dataset, chain, learner, validator, repeats, procedures, is_baseline))
        row_changers |= changers
    # A shortcut may be meant for a dataset that is not at hand.
    unused, refusals = arms.unused(every_dataset=not (absent or problems))
    return Plan(suite, tuple(datasets), absent, tuple(cells), frozenset(row_changers), unused), problems + refusals


def _repeats(suite: Suite, validator: Spec, arm: Arm, procedure: Procedure) -> int:
    return min(validator.repeats, suite.controls) if arm.shuffled else max(validator.repeats, procedure.repeats)


def _board(suite: Suite, dataset: Loaded, validator: Spec) -> Iterator[tuple[Chain, Spec, bool]]:
    """Its chains and learners, each pair with whether it is the baseline."""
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
    yield from ((*pair, pair == baseline) for pair in pairs)
